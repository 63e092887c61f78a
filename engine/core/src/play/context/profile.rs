//! Says which function each unit of work was done in, for `simulate --profile`.

use super::Context;
use crate::base::ids::FunctionId;
use crate::play::coverage::Spent;

pub struct ProfileMark {
    start: u64,
    /// The work of the functions that the same caller has called before.
    in_siblings: u64,
}

impl Context<'_> {
    /// Call it before a function runs, and give its result to `stop_profile` afterwards.
    #[cold]
    pub fn start_profile(&mut self) -> ProfileMark {
        ProfileMark {
            start: self.work_so_far(),
            in_siblings: std::mem::take(&mut self.calls.stopwatch.in_callees),
        }
    }

    #[cold]
    pub fn stop_profile(&mut self, mark: ProfileMark, function: FunctionId, is_interpreted: bool) {
        let all = self.work_so_far().saturating_sub(mark.start);
        let in_callees = std::mem::replace(&mut self.calls.stopwatch.in_callees, mark.in_siblings + all);
        let work = all.saturating_sub(in_callees);
        let spent = Spent { calls: 1, work, interpreted: if is_interpreted { work } else { 0 } };
        self.coverage.iter().for_each(|coverage| coverage.add_work(function, spent));
    }

    fn work_so_far(&self) -> u64 {
        self.budget.spent_by_engine() + self.calls.stopwatch.finished_steps + self.calls.usage.work
    }
}
