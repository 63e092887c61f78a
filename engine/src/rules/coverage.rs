//! What has been seen of a game's content while it was played, for `check`, `test` and `simulate --profile`.
//! No game reads it, so it cannot change one.

use std::cell::{Cell, RefCell};

use serde::Serialize;

use crate::base::ids::{FunctionId, IdVec, TypeId};
use crate::script::compile::code::GiveUp;

pub struct Coverage {
    /// Whether a card of the type has been played or resolved.
    pub played: IdVec<TypeId, Cell<bool>>,
    /// Whether a card of the type was in a game that `check` or `test` played.
    pub appeared: IdVec<TypeId, Cell<bool>>,
    /// Why the function's code last left a call to the interpreter that then went well.
    pub gave_up: IdVec<FunctionId, Cell<Option<GiveUp>>>,
    pub profile: RefCell<IdVec<FunctionId, Spent>>,
    pub watches_destructions: Cell<bool>,
    /// Whether an `after_move` would have acted on its card's destruction, had that been a move.
    pub missed_destruction: IdVec<FunctionId, Cell<bool>>,
    /// Set when a hook that only reads tries to change something.
    pub refused_a_change: Cell<bool>,
}

/// A function's own work: its steps and its operations, less those of the functions and hooks that it calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Spent {
    pub calls: u64,
    pub work: u64,
    /// The part of the work that was interpreted.
    pub interpreted: u64,
}

impl Coverage {
    pub fn new(types: usize, functions: usize) -> Self {
        Self {
            played: vec![Cell::new(false); types].into(),
            appeared: vec![Cell::new(false); types].into(),
            gave_up: vec![Cell::new(None); functions].into(),
            watches_destructions: Cell::new(false),
            missed_destruction: vec![Cell::new(false); functions].into(),
            refused_a_change: Cell::new(false),
            profile: RefCell::new(vec![Spent::default(); functions].into()),
        }
    }
}

impl Spent {
    pub fn absorb(&mut self, other: Self) {
        self.calls = self.calls.saturating_add(other.calls);
        self.work = self.work.saturating_add(other.work);
        self.interpreted = self.interpreted.saturating_add(other.interpreted);
    }
}
