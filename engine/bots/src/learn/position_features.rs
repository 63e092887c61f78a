//! What the network is told of a position: the question, the values, and a census of the cards.

use cardwright_core::base::ids::{CardId, TypeId, ZoneId};
use cardwright_core::base::value::Value;
use cardwright_core::state::Presumed;

use super::census::{Census, Total};
use super::describer::{Describer, FeatureKind, LIST_ITEMS, SMALL_ZONE};
use super::keys::{bucket, join, relation};

/// What one card adds to its owner's count of a kind, and to its zone's.
const OWNED: f32 = 0.25;
const IN_ZONE: f32 = 0.5;
const PENDING_EFFECTS: usize = 2;
/// A move's card has its like counted in at most so many of the seat's zones.
const COLLECTIONS: usize = 6;

impl Describer<'_> {
    pub fn position(&mut self, picks: &[usize]) {
        self.question();
        self.picks(picks);
        self.values();
        self.zones();
        self.kinds();
    }

    fn question(&mut self) {
        let (rules, ask, state) = (self.rules, self.ask, self.state);
        self.add(FeatureKind::Seat.of(self.seat.index() as u64), 1.0);
        self.add(FeatureKind::OnTurn.of(relation(rules, self.seat, Some(state.progress().seat))), 1.0);
        self.number(FeatureKind::Round.of(0), self.round());
        self.text(FeatureKind::Prompt.of(0), ask.prompt.as_key(), 1.0);
        self.number(FeatureKind::Answers.of(0), ask.answers_in_step.into());
        let mut history = 0;
        for (age, note) in state.recent_notes().into_iter().enumerate().filter(|(_, note)| *note != 0) {
            history = join(history, note);
            self.add(join(FeatureKind::Note.of(age as u64), note), 0.5);
        }
        if history != 0 {
            self.add(FeatureKind::Note.of(history), 0.5);
        }
        self.held(FeatureKind::Previous.of(self.question), ask.previous);
        if let Some(card) = self.subject() {
            self.card_alone(FeatureKind::Subject.of(self.question), card);
        }
        let pending = state.pending().count();
        for (age, effect) in state.pending().skip(pending.saturating_sub(PENDING_EFFECTS)).enumerate() {
            let role = join(
                FeatureKind::Pending.of((pending.min(PENDING_EFFECTS) - age) as u64),
                relation(rules, self.seat, Some(effect.controller)),
            );
            self.add(join(role, self.encoder.keys.of_type(effect.card_type)), 1.0);
            self.held(role, effect.target);
        }
    }

    fn round(&self) -> i64 {
        i64::from(self.state.progress().turn) / self.rules.seats as i64
    }

    /// The known card that the question is likely about.
    pub fn subject(&self) -> Option<CardId> {
        let picked = match self.ask.previous {
            Value::Card(card) => Some(card),
            Value::Ability(ability) => Some(ability.card()),
            _ => None,
        };
        let latest = self.state.pending().last().map(|effect| effect.card);
        self.ask.subject.or(latest).or(picked).filter(|&card| self.state.knows(self.seat, card))
    }

    /// The cards that have been picked so far are counted as a zone of their own.
    fn picks(&mut self, picks: &[usize]) {
        if picks.is_empty() {
            return;
        }
        let (role, picked) = (FeatureKind::Picked.of(self.question), self.rules.limbo);
        self.number(role, picks.len() as i64);
        for &pick in picks.iter().rev().take(2 * LIST_ITEMS) {
            match self.ask.options[pick] {
                Value::Card(card) if self.state.knows(self.seat, card) => {
                    let profile = self.look_up(card);
                    self.count_card(picked, card, profile);
                }
                other => self.held(role, other),
            }
        }
        self.totals(role, picked);
        self.encoder.collections.push((Census::of_zone(picked), FeatureKind::Picked.of(0)));
    }

    fn values(&mut self) {
        let (rules, scores) = (self.rules, &self.ask.derived.scores);
        for (index, field) in rules.definition.game_values.iter().enumerate() {
            let name = self.encoder.keys.name(rules, field.name);
            self.held(name, self.state.shared_value(index));
        }
        for other in rules.seat_ids() {
            self.seat_values(relation(rules, self.seat, Some(other)), other);
        }
        let rivals =
            (rules.everyone - rules.teams[self.seat]).iter().filter_map(|rival| scores.get(rival.index()));
        if let Some(best) = if rules.definition.lowest_wins { rivals.min() } else { rivals.max() } {
            self.number(FeatureKind::Lead.of(0), scores[self.seat.index()].saturating_sub(*best));
        }
    }

    fn zones(&mut self) {
        let (rules, state) = (self.rules, self.state);
        let owners = &mut self.encoder.owners;
        owners.clear();
        for (zone, declared) in rules.zones.iter_enumerated() {
            owners.push(declared.owner);
            if owners[state.pool_of(zone)] != declared.owner && zone != rules.limbo {
                owners[state.pool_of(zone)] = None;
            }
        }
        rules.zone_ids().for_each(|zone| self.zone(zone));
        if state.pool_of(rules.limbo) != rules.limbo {
            for &card in state.zone(rules.limbo).iter().filter(|&&card| !state.knows(self.ask.seat, card)) {
                self.hidden_card(card);
            }
        }
        for (pool, presumed, card_type, slots) in state.vanished(self.seat) {
            let params = &slots[..rules.definition.types[card_type].params.len()];
            self.unseen(pool, presumed, card_type, |this| {
                this.encoder.census.look_up_face(rules, &mut this.encoder.keys, card_type, params)
            });
        }
    }

    fn zone(&mut self, zone: ZoneId) {
        let (rules, state) = (self.rules, self.state);
        let (place, kind, cards, owner) =
            (self.place(zone), rules.zone_kind(zone), state.zone(zone), rules.zones[zone].owner);
        self.number(FeatureKind::Count.of(place), cards.len() as i64);
        let is_market = owner.is_none() && !kind.stacked && (kind.piles || cards.len() > SMALL_ZONE);
        let mut has_known = false;
        for &card in cards {
            if !state.knows(self.seat, card) {
                self.hidden_card(card);
                continue;
            }
            let profile = self.look_up(card);
            if let Some(owner) = owner {
                self.count_owned(owner, profile);
            }
            if is_market {
                self.market_card(join(place, self.encoder.census.profile(profile).face.key), card);
            } else if !kind.stacked {
                self.count_card(zone, card, profile);
                has_known = true;
            }
        }
        if has_known {
            self.totals(place, zone);
            if owner == Some(self.seat) && self.encoder.collections.len() < COLLECTIONS {
                self.encoder.collections.push((Census::of_zone(zone), place));
            }
        }
        // In a hand, the order is not for others to know.
        if rules.blind_to(zone).is_empty() && owner.is_none() && !kind.piles {
            if let Some(face) = cards.last().and_then(|&top| self.face(top)) {
                self.add(join(FeatureKind::Top.of(place), face.key), 0.5);
                self.encoder.landmarks.push((FeatureKind::Top.of(place), face, zone));
            }
            if let Some(face) = cards.first().filter(|_| !kind.stacked).and_then(|&first| self.face(first)) {
                self.encoder.landmarks.push((place, face, zone));
            }
        }
    }

    #[inline(always)]
    fn count_owned(&mut self, owner: cardwright_core::base::ids::Seat, profile: usize) {
        let kinds = if owner == self.seat { usize::MAX } else { 1 };
        self.encoder.census.count(self.encoder.census.of_seat(owner), profile, kinds);
    }

    /// Adds a known card to its zone's counts and totals.
    #[inline(always)]
    fn count_card(&mut self, zone: ZoneId, card: CardId, profile: usize) {
        let place = self.place(zone);
        self.encoder.census.count(Census::of_zone(zone), profile, usize::MAX);
        self.marks(place, card, IN_ZONE);
        for at in 0.. {
            match self.field(card, at) {
                None => break,
                Some((field, Value::Int(number))) => self.encoder.census.add(zone, field.number, number),
                Some((_, Value::None | Value::False)) => {}
                Some((field, other)) => self.state_of_card(
                    join(place, self.encoder.census.field_keys[field.number]),
                    other,
                    IN_ZONE,
                ),
            }
        }
    }

    /// The sum and the highest of each number in a zone.
    pub fn totals(&mut self, role: u64, zone: ZoneId) {
        for field in 0..self.encoder.census.field_keys.len() {
            let (Total { sum, most }, feature) =
                (self.encoder.census.total(zone, field), join(role, self.encoder.census.field_keys[field]));
            self.amount(feature, sum);
            if most != 0 {
                self.amount(FeatureKind::Most.of(feature), most);
            }
        }
    }

    /// The census's counts. A count of several is also a feature of its own, since a third card may complete a set.
    fn kinds(&mut self) {
        for at in 0..self.encoder.census.counted.len() {
            let census = &self.encoder.census;
            let (group, kind) = census.counted[at];
            let (count, key) = (census.count_of(group.into(), kind), census.kinds[usize::from(kind)]);
            let (role, share, is_own) = match census.meaning(group.into()) {
                Ok(zone) => (self.place(zone), IN_ZONE, self.rules.zones[zone].owner == Some(self.seat)),
                Err(owner) => {
                    (FeatureKind::Owned.of(relation(self.rules, self.seat, Some(owner))), OWNED, false)
                }
            };
            self.add(join(role, key), share * f32::from(count));
            if count > 1 && is_own {
                self.add(join(join(role, key), bucket(count.into())), 0.5);
            }
        }
    }

    /// One of many in a shared zone, where what is left of it matters more than the zone's totals.
    fn market_card(&mut self, role: u64, card: CardId) {
        let (rules, state) = (self.rules, self.state);
        let card_type = &rules.definition.types[state.card_type(card)];
        let mut left = if rules.zones[state.zone_of(card)].piles { state.pile_size(card) as i64 } else { 0 };
        for &value in &state.slots(card)[card_type.params.len()..card_type.slots.len()] {
            if let Value::Int(number) = value {
                left = left.saturating_add(number);
            }
        }
        self.add(role, (64 / (2 + left.unsigned_abs().min(62))) as f32 / 32.0);
        if (1..8).contains(&left) {
            self.add(join(role, left as u64), 0.5);
        }
    }

    #[inline(always)]
    fn hidden_card(&mut self, card: CardId) {
        let state = self.state;
        self.unseen(
            state.pool_of(state.zone_of(card)),
            state.presumed(self.seat, card),
            state.card_type(card),
            |this| this.look_up(card),
        );
    }

    /// Counted for its pool, never for its zone: where in the pool it lies is the secret.
    #[inline(always)]
    fn unseen(
        &mut self,
        pool: ZoneId,
        presumed: Presumed,
        card_type: TypeId,
        look_up: impl FnOnce(&mut Self) -> usize,
    ) {
        let owner = self.encoder.owners[pool];
        let owned = || FeatureKind::Owned.of(relation(self.rules, self.seat, owner));
        match (presumed, owner) {
            (Presumed::Nothing, _) => {}
            (Presumed::Type, _) => self.add(join(owned(), self.encoder.keys.of_type(card_type)), OWNED),
            (Presumed::Face, Some(owner)) => {
                let profile = look_up(self);
                self.count_owned(owner, profile);
            }
            (Presumed::Face, None) => {
                let (role, profile) = (owned(), look_up(self));
                let face = self.encoder.census.profile(profile).face;
                self.add(join(role, face.key), OWNED / 2.0);
                if self.encoder.keys.has_families() {
                    self.encoder.outstanding.push(face);
                }
            }
        }
    }
}
