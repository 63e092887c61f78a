//! Counts the work of a step, so that one that never ends is stopped at the same point on every machine.

#[derive(Clone, Copy)]
pub struct Budget {
    /// The engine's work since the machine was made.
    spent: u64,
    /// The count at which the step runs out. A script's own work brings it closer.
    deadline: u64,
}

impl Budget {
    pub fn new(allowance: u64) -> Self {
        Self { spent: 0, deadline: allowance }
    }

    /// Allows this much from now on, whatever was left.
    #[inline]
    pub fn allow(&mut self, work: u64) {
        self.deadline = self.spent + work;
    }

    #[inline(always)]
    pub fn charge(&mut self, work: usize) {
        self.spent += work as u64;
    }

    /// Kept apart from the engine's work, because a profile counts a script's steps by itself.
    #[inline(always)]
    pub fn charge_script(&mut self, work: u64) {
        self.deadline = self.deadline.saturating_sub(work);
    }

    #[inline(always)]
    pub fn is_exceeded(&self) -> bool {
        self.spent > self.deadline
    }

    #[inline]
    pub fn left(&self) -> u64 {
        self.deadline.saturating_sub(self.spent)
    }

    pub fn spent_by_engine(&self) -> u64 {
        self.spent
    }
}
