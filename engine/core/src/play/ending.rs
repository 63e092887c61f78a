//! How a game ended.

use crate::base::ids::SeatSet;

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub scores: smallvec::SmallVec<[i64; 4]>,
    /// Whole teams. There are several in a draw.
    pub winners: SeatSet,
    /// The winners, if they are one seat or one team; else nobody.
    pub outright: SeatSet,
    /// Whether the game was stopped before it was over.
    pub is_cut_off: bool,
}

impl Ending {
    pub fn cut_off(scores: smallvec::SmallVec<[i64; 4]>) -> Self {
        Self { scores, winners: SeatSet::NONE, outright: SeatSet::NONE, is_cut_off: true }
    }
}
