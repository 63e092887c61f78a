//! Who knows which card.

use crate::base::chance::mix;
use crate::base::value::{CardId, Seat, Value, ZoneId};
use crate::rules::{Ruleset, Seats};
use crate::state::{State, stable_bits};

impl State {
    #[inline]
    pub fn knows(&self, seat: Seat, card: CardId) -> bool {
        self.cards[card].known_by >> seat & 1 == 1
    }

    #[inline(always)]
    pub fn show(&mut self, rules: &Ruleset, card: CardId, seats: Seats) {
        let shown = &mut self.cards[card];
        let newcomers = seats & !shown.known_by;
        shown.known_by |= seats;
        shown.seen_by |= seats;
        if newcomers & self.observer.seat != 0 {
            self.note_sighting(rules, card);
        }
    }

    #[inline]
    pub fn show_zone(&mut self, rules: &Ruleset, zone: ZoneId, seats: Seats) {
        if self.observer.seat & seats != 0 {
            return (0..self.zones[zone].len())
                .for_each(|place| self.show(rules, self.zones[zone][place], seats));
        }
        let cards = self.cards.as_mut_slice();
        for &card in &self.zones[zone] {
            cards[card].known_by |= seats;
            cards[card].seen_by |= seats;
        }
    }

    #[cold]
    pub fn note_sighting(&mut self, rules: &Ruleset, card: CardId) {
        if self.observer.sightings.len() <= card {
            self.observer.sightings.resize(card + 1, 0);
        }
        self.observer.sightings[card] += 1;
        self.observe(self.mark(rules, card));
    }

    pub fn observe(&mut self, word: u64) {
        self.observer.digest = mix(self.observer.digest, word);
    }

    /// A card is about to go from one zone to another, and the `blind` seats see neither.
    #[inline(always)]
    pub fn pass(&mut self, from: ZoneId, to: ZoneId, blind: Seats) {
        if blind != 0 {
            self.pass_unseen(from, to, blind);
        }
    }

    fn pass_unseen(&mut self, from: ZoneId, to: ZoneId, blind: Seats) {
        let (kept, merged) = (self.pools[from].min(self.pools[to]), self.pools[from].max(self.pools[to]));
        if kept != merged {
            self.pools.iter_mut().filter(|pool| **pool == merged).for_each(|pool| *pool = kept);
        }
        self.lose_track(from, blind);
    }

    /// `seats` no longer know any card in `zone`.
    #[inline]
    pub fn lose_track(&mut self, zone: ZoneId, seats: Seats) {
        if seats != 0 {
            let cards = self.cards.as_mut_slice();
            for &card in &self.zones[zone] {
                cards[card].known_by &= !seats;
            }
            self.observer.is_stale |= seats & self.observer.seat != 0;
        }
    }

    /// Those who cannot see a card lose track of it when it changes.
    #[inline]
    pub fn changed(&mut self, rules: &Ruleset, card: CardId) {
        let blind = rules.everyone & !rules.zones[self.cards[card].zone].viewers;
        if blind != 0 {
            self.observer.is_stale |= self.cards[card].known_by & blind & self.observer.seat != 0;
            self.cards[card].known_by &= !blind;
            self.progress.missed_a_change |= if self.progress.has_secrets { blind } else { 0 };
        }
    }

    /// A hash of a value as `seat` sees it.
    pub fn glimpse(&self, rules: &Ruleset, seat: Seat, value: Value) -> u64 {
        match value {
            Value::Card(card) if self.knows(seat, card) => {
                mix(self.mark(rules, card), self.cards[card].zone as u64)
            }
            other => stable_bits(rules, other),
        }
    }

    /// A hash of everything that `seat` sees. Without `in_order`, a zone's order is left out of it.
    pub fn digest(&self, rules: &Ruleset, seat: Seat, in_order: bool) -> u64 {
        let mut digest = u64::from(self.progress.turn) << 8 | self.progress.seat as u64;
        for cards in &self.zones[..rules.limbo] {
            let marks =
                cards.iter().map(|&card| if self.knows(seat, card) { self.mark(rules, card) } else { 1 });
            let turn_by = u32::from(in_order) * 7;
            digest = mix(digest, marks.fold(0, |sum: u64, mark| sum.rotate_left(turn_by).wrapping_add(mark)));
        }
        self.values.iter().fold(digest, |digest, &value| mix(digest, self.glimpse(rules, seat, value)))
    }
}
