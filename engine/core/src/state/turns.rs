//! Whose turn comes next.

use super::State;
use crate::base::ids::Seat;
use crate::rules::Ruleset;

impl State {
    /// It comes straight after this turn, and so before any extra turn that was given earlier.
    pub fn add_extra_turn(&mut self, seat: Seat) {
        self.extra_turns.push(seat);
    }

    pub fn upcoming_seat(&self) -> Seat {
        self.extra_turns.last().copied().unwrap_or(self.progress.next_seat)
    }

    /// An extra turn leaves the order of the ordinary turns as it is.
    #[inline]
    pub fn start_turn(&mut self, rules: &Ruleset) -> Seat {
        let progress = &mut self.progress;
        let seat = self.extra_turns.pop().unwrap_or_else(|| {
            let seat = progress.next_seat;
            progress.next_seat = rules.seat_after(seat);
            seat
        });
        (progress.turn, progress.seat) = (progress.turn + 1, seat);
        seat
    }
}
