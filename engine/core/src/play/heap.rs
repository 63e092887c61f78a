//! The items of arrays and maps: the constant pool's, then those of the running calls.
//!
//! It is a stack. A call's items go when it returns, unless an event holds them, and all go at the next step.
//! That is why a state stores only [`Stored`](crate::base::value::Stored) values, which never point here.

use std::ops::{Deref, DerefMut};

use crate::base::ids::CardId;
use crate::base::value::{Run, Value};

pub struct Heap {
    items: Vec<Value>,
    constants: usize,
    /// The items below this are held by an event.
    floor: usize,
}

impl Heap {
    pub fn new(constants: &[Value]) -> Self {
        Self { items: constants.to_vec(), constants: constants.len(), floor: 0 }
    }

    #[inline]
    pub fn start_step(&mut self) {
        self.items.truncate(self.constants);
        self.floor = 0;
    }

    /// Keeps what is here now until the step ends.
    pub fn hold(&mut self) {
        self.floor = self.items.len();
    }

    /// Frees the items from `mark` on, unless they are held.
    #[inline(always)]
    pub fn release(&mut self, mark: usize) {
        self.items.truncate(mark.max(self.floor));
    }

    #[inline(always)]
    pub fn items(&self, run: Run) -> &[Value] {
        &self.items[run.indices()]
    }

    /// The card at a place that is known to hold one.
    #[inline(always)]
    pub fn card(&self, at: usize) -> CardId {
        if let Value::Card(card) = self.items[at] { card } else { CardId::default() }
    }

    /// The items pushed since it was `start` long.
    #[inline(always)]
    pub fn run_from(&self, start: usize) -> Run {
        Run::new(start, self.items.len() - start)
    }

    #[inline]
    pub fn push_all(&mut self, items: impl IntoIterator<Item = Value>) -> Run {
        let start = self.items.len();
        self.items.extend(items);
        self.run_from(start)
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(self.push_all(items))
    }
}

impl Deref for Heap {
    type Target = Vec<Value>;

    #[inline(always)]
    fn deref(&self) -> &Vec<Value> {
        &self.items
    }
}

impl DerefMut for Heap {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<Value> {
        &mut self.items
    }
}
