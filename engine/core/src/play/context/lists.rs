//! Lists on their way between a script and the state.

use super::Context;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::value::{Run, Value};
use crate::base::wording::grouped;
use crate::script::operation::{Outcome, fail};

impl Context<'_> {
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
                "a list holds cards, seats, zones, integers, booleans or texts, not {}",
                other.kind_name()
            ));
        }
        self.spend(8 * run.len())?;
        Ok(Value::Kept(self.state.keep_list(self.rules, self.heap.items(run))))
    }

    /// The items of a list, wherever they lie.
    pub fn items_of(&self, value: Value) -> Option<Vec<Value>> {
        match value {
            Value::Kept(list) => Some(self.state.list(list).to_vec()),
            Value::List(run) => Some(self.heap.items(run).to_vec()),
            _ => None,
        }
    }

    pub fn are_equal(&self, one: Value, other: Value) -> bool {
        match (one, other) {
            _ if one == other => true,
            (Value::List(one), Value::List(other)) => {
                one.len() == other.len()
                    && self
                        .heap
                        .items(one)
                        .iter()
                        .zip(self.heap.items(other))
                        .all(|(&a, &b)| self.are_equal(a, b))
            }
            (Value::Map(one), Value::Map(other)) => {
                // Maps that came from a script are sorted alike, so the search starts at the same place.
                let theirs = self.heap.items(other);
                let has = |at: usize, entry: &[Value]| {
                    let mut rest = theirs[at..].chunks(2).chain(theirs[..at].chunks(2));
                    rest.find(|twin| twin[0] == entry[0])
                        .is_some_and(|twin| self.are_equal(twin[1], entry[1]))
                };
                one.len() == other.len()
                    && self.heap.items(one).chunks(2).enumerate().all(|(at, entry)| has(2 * at, entry))
            }
            _ => false,
        }
    }
}
