//! Tracks whether the running script may be acting on something that a seat does not know.
//!
//! A script asks one seat, in private, where in the deck a card goes. The other seats watch the card leave the table,
//! but they must not see where it lands. The engine cannot follow an answer through a script's variables, so it takes
//! everything that the script does after a private input to depend on that input.
//!
//! A hook starts with the secrets of the hook that set it off. A card's effect starts with none, since everybody has
//! seen the card played.

use super::Context;
use crate::base::ids::{CardId, ZoneId};
use crate::content::definition::Visibility;
use crate::play::call_stack::Secrets;

impl Context<'_> {
    /// A card is played or used. If that is in plain sight, its effect starts with no secrets. Gives those so far.
    #[inline(always)]
    pub fn show_action(&mut self, card: CardId) -> Secrets {
        let is_seen = self.state.viewers(card) == self.rules.everyone;
        if is_seen { std::mem::take(&mut self.calls.secrets) } else { self.calls.secrets }
    }

    /// The seats that cannot tell where in `zone` the card has just been put lose track of the cards there.
    #[inline(always)]
    pub fn hide_place(&mut self, card: CardId, zone: ZoneId, has_index: bool) {
        if !self.state.tracks_knowledge() {
            return;
        }
        let Secrets { mut unknown_to, last_asked, .. } = self.calls.secrets;
        // A place that a script works out may come from a picked card, or from a hidden one.
        if has_index && self.rules.computes_places {
            unknown_to |= self.rules.everyone - last_asked;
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
