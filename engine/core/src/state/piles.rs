//! Zones of piles. Only a pile's top card exists, and it counts the like cards under it.

use super::card::Origin;
use super::position::State;
use crate::base::ids::CardId;
use crate::rules::Ruleset;

impl State {
    /// The card and those under it.
    pub fn pile_size(&self, card: CardId) -> usize {
        self.cards[card].under as usize + 1
    }

    pub fn set_pile_size(&mut self, card: CardId, size: u32) {
        self.cards[card].under = size - 1;
    }

    /// Lays a card that has come to a zone of piles on the pile of its like, if there is one.
    /// Gives the card that it covers, which from then on is only counted.
    pub fn stack(&mut self, rules: &Ruleset, card: CardId) -> Option<CardId> {
        self.turn_face_up(rules, card);
        let (zone, all) = (self.zone_of(card), self.omniscient());
        let is_like = |&other: &CardId| {
            other != card
                && all.card_type(other) == all.card_type(card)
                && all.params(rules, other) == all.params(rules, card)
        };
        let covered = self.zones[zone].iter().copied().find(is_like)?;
        self.cards[card].under =
            self.cards[card].under.saturating_add(self.cards[covered].under).saturating_add(1);
        self.swap_places(card, covered);
        self.cards[covered].under = 0;
        self.relocate(rules, covered, rules.limbo, None);
        self.clear_marks(covered);
        Some(covered)
    }

    /// Takes a card off its pile, so that it can leave alone. The next is made, and takes its place.
    pub fn unstack(&mut self, rules: &Ruleset, card: CardId) {
        let Some(under) = std::mem::take(&mut self.cards[card].under).checked_sub(1) else { return };
        let all = self.omniscient();
        let (card_type, params) =
            (all.card_type(card), smallvec::SmallVec::<[_; 8]>::from(all.params(rules, card)));
        let next = self.add(rules, card_type, self.zone_of(card), Origin::Fixed, |slots, _| {
            slots[..params.len()].copy_from_slice(&params)
        });
        self.cards[next].under = under;
        self.swap_places(card, next);
    }

    fn swap_places(&mut self, one: CardId, other: CardId) {
        for held in &mut self.zones[self.cards[one].zone] {
            if *held == one || *held == other {
                *held = if *held == one { other } else { one };
            }
        }
    }
}
