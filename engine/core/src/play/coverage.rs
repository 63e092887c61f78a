//! Records what has run in some games, for `check`, `test` and `simulate --profile`.
//!
//! Whoever wants it hands a `Coverage` to the games. They only write to it, so it cannot change one. Several threads
//! can share it, if each has loaded the same files.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use crate::base::ids::{FunctionId, IdVec, TypeId};
use crate::base::value::Value;
use crate::rules::Ruleset;
use crate::script::compile::code::GiveUp;

pub struct Coverage {
    types: IdVec<TypeId, Flags>,
    functions: IdVec<FunctionId, Flags>,
    profile: Option<Mutex<IdVec<FunctionId, Spent>>>,
    /// Whether the games should look for the mistakes in `traps`, which takes extra calls.
    pub watches_traps: bool,
}

#[derive(Clone, Copy)]
pub enum TypeFact {
    /// A card of the type was played or resolved.
    Played,
    /// A card of the type was in a game.
    Appeared,
}

#[derive(Clone, Copy)]
pub enum FunctionFact {
    Ran,
    ReturnedSomething,
    ReturnedFalse,
    /// It is an `after_move` that would have acted on its card's destruction, had that been a move.
    MissedDestruction,
    /// It is an `is_over` that was true when a turn returned, and false after the `after_turn` hooks.
    WasUndone,
    /// Its compiled code left a call to the interpreter, which then went well.
    GaveUp(GiveUp),
}

/// A function's own work: its steps and its operations, less those of the functions and hooks that it calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Spent {
    pub calls: u64,
    pub work: u64,
    /// The part of the work that was interpreted.
    pub interpreted: u64,
}

#[derive(Default)]
struct Flags(AtomicU16);

impl Flags {
    fn has(&self, bit: u16) -> bool {
        self.0.load(Relaxed) >> bit & 1 == 1
    }

    fn set(&self, bit: u16) {
        // Nearly always it is set already, and a read does not make the threads contend.
        if !self.has(bit) {
            self.0.fetch_or(1 << bit, Relaxed);
        }
    }
}

impl FunctionFact {
    fn bit(self) -> u16 {
        match self {
            Self::Ran => 0,
            Self::ReturnedSomething => 1,
            Self::ReturnedFalse => 2,
            Self::MissedDestruction => 3,
            Self::WasUndone => 4,
            Self::GaveUp(reason) => 5 + reason as u16,
        }
    }
}

impl Coverage {
    pub fn new(rules: &Ruleset) -> Self {
        Self {
            types: rules.definition.types.iter().map(|_| Flags::default()).collect(),
            functions: rules.program.functions.iter().map(|_| Flags::default()).collect(),
            profile: None,
            watches_traps: false,
        }
    }

    /// One that also counts each function's work.
    pub fn with_profile(rules: &Ruleset) -> Self {
        let profile = vec![Spent::default(); rules.program.functions.len()];
        Self { profile: Some(Mutex::new(profile.into())), ..Self::new(rules) }
    }

    pub fn watching_traps(self) -> Self {
        Self { watches_traps: true, ..self }
    }

    pub fn note_type(&self, card_type: TypeId, fact: TypeFact) {
        self.types[card_type].set(fact as u16);
    }

    pub fn type_has(&self, card_type: TypeId, fact: TypeFact) -> bool {
        self.types[card_type].has(fact as u16)
    }

    pub fn note_function(&self, function: FunctionId, fact: FunctionFact) {
        self.functions[function].set(fact.bit());
    }

    pub fn function_has(&self, function: FunctionId, fact: FunctionFact) -> bool {
        self.functions[function].has(fact.bit())
    }

    #[inline(never)]
    pub(super) fn note_result(&self, function: FunctionId, result: Value) {
        self.note_function(function, FunctionFact::Ran);
        if result != Value::None {
            self.note_function(function, FunctionFact::ReturnedSomething);
        }
        if result == Value::False {
            self.note_function(function, FunctionFact::ReturnedFalse);
        }
    }

    pub fn is_profiling(&self) -> bool {
        self.profile.is_some()
    }

    pub(super) fn add_work(&self, function: FunctionId, spent: Spent) {
        if let Some(profile) = &self.profile {
            profile.lock().unwrap_or_else(PoisonError::into_inner)[function].absorb(spent);
        }
    }

    /// The work of each function so far. It is empty unless this is profiling.
    pub fn profile(&self) -> Vec<Spent> {
        let copy =
            |profile: &Mutex<IdVec<_, _>>| profile.lock().unwrap_or_else(PoisonError::into_inner).raw.clone();
        self.profile.as_ref().map(copy).unwrap_or_default()
    }
}

impl Spent {
    pub fn absorb(&mut self, other: Self) {
        self.calls = self.calls.saturating_add(other.calls);
        self.work = self.work.saturating_add(other.work);
        self.interpreted = self.interpreted.saturating_add(other.interpreted);
    }
}
