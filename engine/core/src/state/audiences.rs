//! Remembers which cards have a hook in force, since a turn asks that far more often than it moves a card.

use crate::base::ids::{CardId, FunctionId};

/// An audience is the active cards that have one hook. It depends on where cards lie, when they came and what they
/// are. The clock tells of the first two, and whatever changes a card's type calls `forget`.
#[derive(Debug, Default)]
pub(super) struct Audiences {
    pub(super) clock: u32,
    pub(super) known: Vec<KnownAudience>,
    pub(super) cards: Vec<CardId>,
}

#[derive(Clone, Copy, Debug)]
pub struct KnownAudience {
    pub(super) hook: FunctionId,
    pub(super) start: u32,
    pub(super) end: u32,
    /// How many cards were looked at to find it.
    pub scanned: u32,
}

/// A search copies many states that it never asks, so a copy starts with nothing.
impl Clone for Audiences {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Audiences {
    pub(super) fn forget(&mut self) {
        self.known.clear();
        self.cards.clear();
    }
}
