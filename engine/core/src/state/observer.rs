//! What a searching bot's seat has noticed during a step.

use crate::base::ids::{CardId, IdVec, SeatSet};

/// For each card, how often it has come into a seat's view.
pub type Sightings = IdVec<CardId, u32>;

/// What one seat has noticed during a step. Only a searching bot observes.
#[derive(Clone, Debug, Default)]
pub(super) struct Observer {
    /// Empty if nobody observes.
    pub seat: SeatSet,
    pub sightings: Sightings,
    /// A hash of all that it was shown and told, in order.
    pub history: u64,
    /// The same piece by piece, if that is wanted.
    pub details: Option<Vec<u64>>,
    /// Whether the cards that the seat does not know have changed since they were last redrawn.
    pub is_stale: bool,
}
