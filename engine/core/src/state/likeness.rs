//! What a seat cannot follow in cards that another seat handles out of its sight.
//!
//! Whoever holds a hand, or picks in private from a deck, could take any of its cards and nobody would see which. So
//! the order of a hand says nothing, a change to one card could be to any, and like cards cannot be told apart: if
//! south knows of one Ace in north's hand and north plays an Ace, south must take it for that one.

use super::position::State;
use crate::base::ids::{CardId, Seat, SeatSet, ZoneId};
use crate::rules::Ruleset;

impl State {
    /// Notes that `seat` picks among the cards of this zone, where the others cannot watch.
    #[inline]
    pub(super) fn hand_over(&mut self, zone: ZoneId, seat: SeatSet) {
        if !self.handled.contains(&(zone, seat)) {
            self.handled.push((zone, seat));
        }
    }

    /// The seats that cannot see which of the zone's cards is handled.
    #[inline(always)]
    pub(super) fn unable_to_follow(&self, rules: &Ruleset, zone: ZoneId) -> SeatSet {
        let blind = rules.blind_to(zone);
        if !rules.zones[zone].viewers.is_empty() {
            return blind;
        }
        let pickers = self.handled.iter().filter(|(handled, _)| *handled == zone);
        pickers.fold(SeatSet::NONE, |unable, &(_, picker)| unable | (blind - picker))
    }

    /// `seats` are about to see the card. Those that know a like one in its zone, other than `beside`, take it for that.
    #[inline(always)]
    pub fn mistake_for_like(&mut self, rules: &Ruleset, card: CardId, seats: SeatSet, beside: &[CardId]) {
        let zone = self.cards[card].zone;
        let seats = (seats - self.cards[card].known_by) & self.unable_to_follow(rules, zone);
        if !self.may_know[zone].overlaps(seats) {
            return;
        }
        let cards = self.cards.as_slice();
        if self.zones[zone].iter().any(|&other| cards[other].known_by.overlaps(seats)) {
            self.find_like(rules, card, seats, beside);
        }
    }

    #[inline(never)]
    fn find_like(&mut self, rules: &Ruleset, card: CardId, mut seats: SeatSet, beside: &[CardId]) {
        let zone = self.cards[card].zone;
        for place in 0..self.zones[zone].len() {
            let twin = self.zones[zone][place];
            let mistaken = self.cards[twin].known_by & seats;
            if !mistaken.is_empty() && self.are_alike(rules, card, twin) && !beside.contains(&twin) {
                self.trade_knowledge(card, twin, mistaken);
                seats = seats - mistaken;
            }
        }
    }

    fn are_alike(&self, rules: &Ruleset, one: CardId, other: CardId) -> bool {
        let all = self.omniscient();
        all.card_type(one) == all.card_type(other)
            && all.params(rules, one) == all.params(rules, other)
            && all.hash(rules, one) == all.hash(rules, other)
    }

    /// To `seats`, `twin` becomes the stranger that `card` was.
    #[cold]
    fn trade_knowledge(&mut self, card: CardId, twin: CardId, seats: SeatSet) {
        let (seen_by, origin) = (self.cards[card].seen_by & seats, self.cards[card].origin);
        let twin = &mut self.cards[twin];
        (twin.known_by, twin.seen_by) = (twin.known_by - seats, (twin.seen_by - seats) | seen_by);
        self.cards[card].origin = std::mem::replace(&mut twin.origin, origin);
        self.observer.is_stale |= seats.overlaps(self.observer.seat);
    }

    /// The zone as `seat` may see it. In another's hand, the cards that it knows come first, in a fixed order.
    pub fn zone_for(&self, rules: &Ruleset, seat: Seat, zone: ZoneId) -> Vec<CardId> {
        let mut cards = self.zones[zone].clone();
        if rules.is_anothers_hand(zone, seat) {
            let hash = |card| self.knows(seat, card).then(|| self.omniscient().hash(rules, card));
            cards.sort_by_key(|&card| std::cmp::Reverse(hash(card)));
        }
        cards
    }

    /// Puts the others' hands in the order that `seat` sees, so that a bot learns nothing from the true one.
    pub fn blur(&mut self, rules: &Ruleset, seat: Seat) {
        for zone in rules.zone_ids().filter(|&zone| rules.is_anothers_hand(zone, seat)) {
            if self.zones[zone].iter().any(|&card| self.knows(seat, card)) {
                self.zones[zone] = self.zone_for(rules, seat, zone);
            }
        }
    }
}
