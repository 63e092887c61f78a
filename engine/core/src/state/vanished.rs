//! What a seat may presume of the cards that it cannot see.
//!
//! A card that is transformed out of a seat's sight must stay among those that the seat expects. Say a shuffled deck
//! of One to Five has its top card made a Dud. Were the Three simply gone from the deck, a bot could count what is
//! left and name it. So the Three is kept here, and to that seat any of the five may be the one that vanished.

use super::card::{Card, Origin, Vanished};
use super::cards::Revealed;
use super::position::State;
use crate::base::ids::{CardId, Seat, TypeId, ZoneId};
use crate::base::limits;
use crate::base::value::Value;
use crate::rules::Ruleset;

/// How much of a hidden card a seat can count on being somewhere in the card's pool.
#[derive(Clone, Copy, PartialEq)]
pub enum Presumed {
    Face,
    Type,
    Nothing,
}

impl Card {
    fn presumed(&self, seat: Seat) -> Presumed {
        match self.origin {
            _ if self.seen_by.contains(seat) => Presumed::Face,
            Origin::Fixed => Presumed::Face,
            Origin::Rolled => Presumed::Type,
            Origin::Generated | Origin::Scripted => Presumed::Nothing,
        }
    }
}

impl State {
    /// Call it just before the card becomes another.
    #[inline]
    pub(super) fn keep_vanished(&mut self, rules: &Ruleset, card: CardId) {
        let blind = rules.blind_to(self.cards[card].zone) | self.cards[card].covered_from;
        if !blind.is_empty() && self.vanished.len() < limits::CARDS {
            self.clear_values(rules, card);
            self.omniscient().hash(rules, card);
            let slots = self.omniscient().slots(card).into();
            self.vanished.push(Vanished { card: self.cards[card].clone(), slots, blind });
        }
    }

    /// The first of the zones among which this one's hidden cards may lie.
    #[inline]
    pub fn pool_of(&self, zone: ZoneId) -> ZoneId {
        self.pools[zone]
    }
}

impl<'a> Revealed<'a> {
    #[inline]
    pub fn presumed(self, seat: Seat, card: CardId) -> Presumed {
        self.cards[card].presumed(seat)
    }

    /// The pool, type and slots of each card that has vanished, and that `seat` still counts on.
    pub fn vanished(self, seat: Seat) -> impl Iterator<Item = (ZoneId, Presumed, TypeId, &'a [Value])> {
        let state = self.state();
        let expected = state.vanished.iter().filter(move |gone| gone.blind.contains(seat));
        expected.map(move |Vanished { card, slots, .. }| {
            (state.pools[card.zone], card.presumed(seat), card.card_type, slots.as_slice())
        })
    }
}
