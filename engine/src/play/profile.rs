//! Says which function each unit of work was done in, for `simulate --profile`.

use crate::base::ids::FunctionId;
use crate::play::machine::Machine;
use crate::rules::coverage::Spent;

#[derive(Default)]
pub(super) struct Stopwatch {
    /// The steps of the hooks that have returned.
    finished_steps: u64,
    /// The work of the running function's callees.
    in_callees: u64,
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn profiled<T>(
        &mut self,
        function: FunctionId,
        is_interpreted: bool,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if self.rules.settings.is_profiled { self.measured(function, is_interpreted, run) } else { run(self) }
    }

    #[cold]
    fn measured<T>(
        &mut self,
        function: FunctionId,
        is_interpreted: bool,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (start, in_siblings) = (self.work_so_far(), std::mem::take(&mut self.stopwatch.in_callees));
        let result = run(self);
        let all = self.work_so_far().saturating_sub(start);
        let work = all.saturating_sub(std::mem::replace(&mut self.stopwatch.in_callees, in_siblings + all));
        let spent = Spent { calls: 1, work, interpreted: if is_interpreted { work } else { 0 } };
        self.rules.coverage.profile.borrow_mut()[function].absorb(spent);
        result
    }

    /// A hook counts its steps from 0.
    #[cold]
    pub(super) fn profiled_hook<T>(
        &mut self,
        function: FunctionId,
        is_interpreted: bool,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.calls.usage.work = 0;
        let result = self.profiled(function, is_interpreted, run);
        self.stopwatch.finished_steps += self.calls.usage.work;
        result
    }

    fn work_so_far(&self) -> u64 {
        self.budget.spent_by_engine() + self.stopwatch.finished_steps + self.calls.usage.work
    }
}
