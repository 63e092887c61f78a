//! Lists on their way between a script and the state.

use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::value::{Run, Value};
use crate::base::wording::grouped;
use crate::play::machine::Machine;
use crate::script::operation::{Outcome, fail};

impl Machine<'_> {
    /// A stored value as a script gets it: a list becomes an array of its own.
    #[inline(always)]
    pub fn for_script(&mut self, value: Value) -> Value {
        let Value::Kept(list) = value else { return value };
        self.heap.list(self.state.list(list).iter().copied())
    }

    /// What to store for `new`, in place of `old`. An array with the items of `old` gives `old` itself.
    #[inline(always)]
    pub fn for_state(&mut self, old: Value, new: Value) -> Outcome {
        match (old, new) {
            (Value::Kept(list), Value::List(run)) if self.state.list(list) == self.heap.items(run) => Ok(old),
            (Value::Kept(_), Value::List(run)) => self.keep_list(run),
            _ => Ok(new),
        }
    }

    pub fn keep_list(&mut self, run: Run) -> Outcome {
        if run.len() > limits::LIST_ITEMS {
            let most = grouped(limits::LIST_ITEMS as u64);
            return Err(Diagnostic::limit(format!("a list may hold at most {most} items")).into());
        }
        if let Some(other) = self.heap.items(run).iter().find(|item| !item.is_plain_option()) {
            return fail(format!(
                "a list holds cards, seats, integers, booleans or texts, not {}",
                other.kind_name()
            ));
        }
        self.spend(8 * run.len())?;
        Ok(Value::Kept(self.state.keep_list(self.rules, self.heap.items(run))))
    }
}
