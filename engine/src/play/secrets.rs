//! Tracks whether the running script may be acting on something that a seat does not know.
//!
//! A script asks one seat, in private, where in the deck a card goes. The other seats watch the card leave the table,
//! but they must not see where it lands. The engine cannot follow an answer through a script's variables, so it takes
//! everything that the script does after a private input to depend on that input.
//!
//! A hook starts with the secrets of the hook that set it off. A card's effect starts with none, since everybody has
//! seen the card played.

use crate::base::ids::{CardId, Seat, SeatSet, ZoneId};
use crate::base::value::Value;
use crate::content::definition::Visibility;
use crate::play::machine::Machine;

#[derive(Clone, Copy, Default)]
pub struct Secrets {
    /// The seats that do not know some answer, roll or secret value that the script has had.
    pub unknown_to: SeatSet,
    /// The seat that answered last.
    last_asked: Option<Seat>,
    /// Whether the script has read anything at all that the seat of the `Ledger` does not know.
    pub is_hidden_from_ledger: bool,
}

impl Secrets {
    /// A pick among cards does not count, since what then happens to the card follows the rules for who knows one.
    #[inline(always)]
    pub fn note_pick(&mut self, options: &[Value], unknown_to: SeatSet) {
        let is_card = |option: &Value| matches!(option, Value::Card(_) | Value::Ability(_));
        if options.len() > 1 && !options.iter().all(is_card) {
            self.unknown_to |= unknown_to;
        }
    }

    #[inline(always)]
    pub fn note_asked(&mut self, seat: Seat) {
        self.last_asked = Some(seat);
    }
}

impl Machine<'_> {
    /// A card is played or used. If that is in plain sight, its effect starts with no secrets. Gives those so far.
    #[inline(always)]
    pub(super) fn show_action(&mut self, card: CardId) -> Secrets {
        let is_seen = self.state.viewers(card) == self.rules.everyone;
        if is_seen { std::mem::take(&mut self.calls.secrets) } else { self.calls.secrets }
    }

    /// The seats that cannot tell where in `zone` the card has just been put lose track of the cards there.
    #[inline(always)]
    pub(super) fn hide_place(&mut self, card: CardId, zone: ZoneId, has_index: bool) {
        let Secrets { mut unknown_to, last_asked, .. } = self.calls.secrets;
        // A place that a script works out may come from a picked card, or from a hidden one.
        if has_index && self.rules.computes_places {
            unknown_to |= self.rules.everyone - last_asked.map_or(SeatSet::NONE, SeatSet::only);
        }
        if unknown_to.is_empty() {
            return;
        }
        // The order of a hand says nothing anyway.
        if self.rules.zone_kind(zone).visible == Visibility::None
            || has_index && self.state.is_face_down(card)
        {
            self.state.mix_up(self.rules, zone, unknown_to);
        }
    }
}
