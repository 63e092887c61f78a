//! Who knows which card.
//!
//! A seat knows a card from when it sees it until it could no longer point to it at a table. Say south watches north
//! take the Ace into a hand that already holds a hidden Two. South knows the Ace, and where it is. Then north puts
//! one card face down on the deck. South saw neither end of that move, so it loses track of every card in the hand,
//! whichever went: were it to keep the Ace, it would learn that the Two had gone. The hand and the deck are now one
//! *pool*, a set of zones among which the Ace could be anywhere.
//!
//! So each rule here forgets by what a seat could see happen, never by what really happened. Two games that look
//! alike to a seat then leave it knowing the same, which is what makes its view safe to show.

use super::cards::Revealed;
use super::hash::hash_of_text;
use super::hash::stable_bits;
use super::observer::Sightings;
use super::position::State;
use crate::base::ids::{CardId, Seat, SeatSet, ZoneId};
use crate::base::rng::mix;
use crate::base::value::Value;
use crate::rules::Ruleset;

impl State {
    /// Saves the time that following who knows what takes, in a game that no seat will look at: one between random
    /// players, with no log. What the state then says of knowledge is out of date.
    ///
    /// Only a face-down card lets knowledge change how a game goes, so a game that can have one goes on tracking it.
    pub fn stop_tracking_knowledge(&mut self, rules: &Ruleset) {
        self.tracks_knowledge = rules.turns_face_down || self.secrecy.has_face_down;
    }

    #[inline(always)]
    pub fn tracks_knowledge(&self) -> bool {
        self.tracks_knowledge
    }

    /// The seats that know the card now.
    #[inline]
    pub fn viewers(&self, card: CardId) -> SeatSet {
        self.cards[card].known_by
    }

    #[inline]
    pub fn knows(&self, seat: Seat, card: CardId) -> bool {
        self.viewers(card).contains(seat)
    }

    /// Whether the seat has ever known the card as it is.
    pub fn has_seen(&self, seat: Seat, card: CardId) -> bool {
        self.cards[card].seen_by.contains(seat)
    }

    pub fn has_rolled_since(&self, earlier: &Self) -> bool {
        self.rng != earlier.rng
    }

    #[inline(always)]
    pub fn show(&mut self, rules: &Ruleset, card: CardId, seats: SeatSet) {
        let shown = &mut self.cards[card];
        let newcomers = seats - shown.known_by;
        shown.known_by |= seats;
        shown.seen_by |= seats;
        self.may_know[shown.zone] |= shown.known_by;
        if newcomers.overlaps(self.observer.seat) {
            self.note_sighting(rules, card);
        }
    }

    /// Shows a seat a card that it may pick, unless the card is face down to it.
    #[inline(always)]
    pub fn offer(&mut self, rules: &Ruleset, card: CardId, seat: SeatSet) {
        let offered = &self.cards[card];
        let (zone, covered_from) = (offered.zone, offered.covered_from);
        if !rules.zones[zone].viewers.overlaps(seat) {
            self.hand_over(zone, seat);
            self.show(rules, card, seat - covered_from);
        }
    }

    #[inline]
    pub fn offer_zone(&mut self, rules: &Ruleset, zone: ZoneId, seat: SeatSet) {
        // A seat already knows what it may of a zone that it sees.
        if !self.tracks_knowledge || !rules.blind_to(zone).overlaps(seat) {
            return;
        }
        self.hand_over(zone, seat);
        if seat.overlaps(self.observer.seat) || self.secrecy.has_face_down {
            for place in 0..self.zones[zone].len() {
                let card = self.zones[zone][place];
                self.show(rules, card, seat - self.cards[card].covered_from);
            }
            return;
        }
        self.may_know[zone] |= seat;
        let cards = self.cards.as_mut_slice();
        for &card in &self.zones[zone] {
            cards[card].known_by |= seat;
            cards[card].seen_by |= seat;
        }
    }

    pub fn is_face_down(&self, card: CardId) -> bool {
        self.cards[card].is_face_down
    }

    /// Only `viewers` may look at it from now on. Those who know it go on knowing it while they can point to it.
    pub fn turn_face_down(&mut self, rules: &Ruleset, card: CardId, viewers: SeatSet) {
        (self.cards[card].is_face_down, self.cards[card].covered_from) = (true, rules.everyone - viewers);
        self.secrecy.has_face_down = true;
        self.show(rules, card, viewers);
    }

    pub fn turn_face_up(&mut self, rules: &Ruleset, card: CardId) {
        (self.cards[card].is_face_down, self.cards[card].covered_from) = (false, SeatSet::NONE);
        self.show(rules, card, rules.zones[self.cards[card].zone].viewers);
    }

    /// As if it had come face down: only its owner has seen it, and only where it can look.
    pub fn lay_face_down(&mut self, rules: &Ruleset, card: CardId) {
        let zone = &rules.zones[self.cards[card].zone];
        let owner = zone.owner.map_or(SeatSet::NONE, SeatSet::only) & zone.viewers;
        (self.cards[card].known_by, self.cards[card].seen_by) = (owner, owner);
        self.turn_face_down(rules, card, owner);
    }

    /// Tells every seat a note. One that `names_a_card` is not among the recent notes, so that nothing which a bot learns
    /// depends on a label.
    pub fn announce(&mut self, rules: &Ruleset, value: Value, names_a_card: bool) {
        let ([latest, earlier, _], hash) = (self.recent_notes, stable_bits(rules, value));
        if !names_a_card {
            self.recent_notes = [hash, latest, earlier];
        }
        if self.is_observed() {
            self.observe(hash);
            self.observe_pieces(rules, [value]);
        }
    }

    pub fn recent_notes(&self) -> [u64; 3] {
        self.recent_notes
    }

    /// A card is about to go from one zone to another, and some seat sees it in neither. The `blind` do not see which leaves.
    pub(super) fn pass_unseen(&mut self, from: ZoneId, to: ZoneId, blind: SeatSet) {
        let (kept, merged) = (self.pools[from].min(self.pools[to]), self.pools[from].max(self.pools[to]));
        if kept != merged {
            self.pools.iter_mut().filter(|pool| **pool == merged).for_each(|pool| *pool = kept);
        }
        self.lose_track(from, blind);
    }

    /// `seats` no longer know any card in `zone`.
    #[inline(always)]
    pub(super) fn lose_track(&mut self, zone: ZoneId, seats: SeatSet) {
        if self.may_know[zone].overlaps(seats) {
            let cards = self.cards.as_mut_slice();
            for &card in &self.zones[zone] {
                cards[card].known_by = cards[card].known_by - seats;
            }
            self.may_know[zone] = self.may_know[zone] - seats;
        }
        self.observer.is_stale |= seats.overlaps(self.observer.seat);
    }

    /// Those who cannot see a card's zone lose track of the card when it changes.
    #[inline]
    pub(super) fn hide_change(&mut self, rules: &Ruleset, card: CardId) {
        let changed = &mut self.cards[card];
        let (zone, blind) = (changed.zone, rules.blind_to(changed.zone) | changed.covered_from);
        if !blind.is_empty() {
            self.observer.is_stale |= (changed.known_by & blind).overlaps(self.observer.seat);
            changed.known_by = changed.known_by - blind;
            self.lose_track(zone, self.unable_to_follow(rules, zone));
            if self.secrecy.has_secrets {
                self.secrecy.missed_a_change |= blind;
            }
        }
    }

    /// From here on, notes what `seat` sees, and has hidden cards redrawn before any is read.
    pub fn start_observing(&mut self, seat: Seat, in_detail: bool) {
        self.observer.sightings.clear();
        self.observer.details = in_detail.then(Vec::new);
        (self.observer.seat, self.observer.history, self.observer.is_stale) = (SeatSet::only(seat), 0, true);
    }

    pub fn stop_observing(&mut self) {
        (self.observer.seat, self.observer.is_stale) = (SeatSet::NONE, false);
    }

    #[inline(always)]
    pub(super) fn is_observed(&self) -> bool {
        !self.observer.seat.is_empty()
    }

    /// Adds to the observing seat's history.
    pub fn observe(&mut self, word: u64) {
        self.observer.history = mix(self.observer.history, word);
        self.observer.details.iter_mut().for_each(|details| details.push(word));
    }

    /// Adds the words and items of values that the observing seat is shown to the details, if they are kept.
    pub fn observe_pieces(&mut self, rules: &Ruleset, values: impl IntoIterator<Item = Value>) {
        if let Some((mut details, seat)) = self.observer.details.take().zip(self.observer.seat.iter().next())
        {
            values.into_iter().for_each(|value| self.omniscient().pieces(rules, seat, value, &mut details));
            self.observer.details = Some(details);
        }
    }

    /// What the observing seat has been shown, and what it sees now, each piece by piece.
    pub fn details(&self, rules: &Ruleset, seat: Seat) -> [Vec<u64>; 2] {
        let (all, mut sights) = (self.omniscient(), Vec::new());
        all.survey(rules, seat, true, |sight| sights.push(sight));
        all.values_known_to(rules, seat).for_each(|value| all.pieces(rules, seat, value, &mut sights));
        for card in self.card_ids().filter(|&card| self.knows(seat, card)) {
            all.slots(card).iter().for_each(|&value| all.pieces(rules, seat, value, &mut sights));
        }
        [self.observer.details.clone().unwrap_or_default(), sights]
    }

    pub fn history(&self) -> u64 {
        self.observer.history
    }

    pub fn sightings(&self) -> &Sightings {
        &self.observer.sightings
    }

    #[cold]
    pub(super) fn note_sighting(&mut self, rules: &Ruleset, card: CardId) {
        if self.observer.sightings.len() <= card.index() {
            self.observer.sightings.resize(card.index() + 1, 0);
        }
        self.observer.sightings[card] += 1;
        self.observe(self.omniscient().hash(rules, card));
    }
}

impl Revealed<'_> {
    /// A hash of a value as `seat` sees it.
    pub fn seen_hash(self, rules: &Ruleset, seat: Seat, value: Value) -> u64 {
        match value {
            Value::Card(card) if self.knows(seat, card) => {
                mix(self.hash(rules, card), self.zone_of(card).index() as u64)
            }
            Value::Effect(id) => {
                let effect = self.effect(id);
                // Effects may aim at each other.
                let target = if let Value::Effect(_) = effect.target {
                    0
                } else {
                    self.seen_hash(rules, seat, effect.target)
                };
                let source =
                    mix(effect.card_type.index() as u64, stable_bits(rules, Value::Text(effect.name)));
                mix(source ^ effect.controller.index() as u64, target)
            }
            other => stable_bits(rules, other),
        }
    }

    /// A hash of the cards in each zone, in any order, and of all values. The turn's number is left out.
    pub fn position_hash(self, rules: &Ruleset) -> u64 {
        let zones = self.zones[..rules.limbo].iter().map(|cards| {
            let hashes = cards.iter().map(|&card| self.hash(rules, card) ^ u64::from(self.cards[card].under));
            hashes.fold(0, u64::wrapping_add)
        });
        zones
            .chain(self.values.iter().map(|&value| stable_bits(rules, value)))
            .fold(self.upcoming_seat().index() as u64, mix)
    }

    /// A string by its words and a list by its items, since each may tell a secret of its own.
    fn pieces(self, rules: &Ruleset, seat: Seat, value: Value, pieces: &mut Vec<u64>) {
        match value {
            Value::Text(text) => {
                let text = rules.definition.strings.get(text);
                pieces.extend(text.split(|character: char| !character.is_alphanumeric()).map(hash_of_text));
            }
            Value::Kept(list) => {
                self.list(list).iter().for_each(|&item| self.pieces(rules, seat, item, pieces))
            }
            other => pieces.push(self.seen_hash(rules, seat, other)),
        }
    }

    /// A hash of everything that `seat` sees. Without `in_order`, a zone's order is left out of it.
    pub fn digest(self, rules: &Ruleset, seat: Seat, in_order: bool) -> u64 {
        let mut digest = 0;
        self.survey(rules, seat, in_order, |sight| digest = mix(digest, sight));
        digest
    }

    /// Gives `see` a hash of each zone, buff and value, as `seat` sees it.
    #[inline]
    fn survey(self, rules: &Ruleset, seat: Seat, in_order: bool, mut see: impl FnMut(u64)) {
        see(u64::from(self.progress.turn) << 8 | self.progress.seat.index() as u64);
        for (zone, cards) in self.zones[..rules.limbo].iter_enumerated() {
            let hashes = cards.iter().map(|&card| {
                if self.knows(seat, card) {
                    self.hash(rules, card) ^ u64::from(self.cards[card].under)
                } else {
                    1
                }
            });
            let turn_by = u32::from(in_order && !rules.is_anothers_hand(zone, seat)) * 7;
            see(hashes.fold(0, |sum: u64, hash| sum.rotate_left(turn_by).wrapping_add(hash)));
        }
        self.values_known_to(rules, seat).for_each(|value| see(self.seen_hash(rules, seat, value)));
        self.pending().for_each(|effect| see(self.seen_hash(rules, seat, Value::Effect(effect.id))));
        for buff in &self.buffs {
            let is_secret = || {
                rules.definition.seat_values.iter().any(|field| field.name == buff.name && field.is_secret)
            };
            if matches!(buff.target, Value::Seat(holder) if holder == seat || !is_secret()) {
                see(buff.target.bits() ^ buff.hash(rules));
            }
        }
    }

    fn values_known_to(self, rules: &Ruleset, seat: Seat) -> impl Iterator<Item = Value> {
        let values = self.state().values.iter().zip(&rules.kept_from);
        values.filter(move |(_, kept_from)| !kept_from.contains(seat)).map(|(&value, _)| value)
    }
}
