//! What the network is told of a position: all that the asked seat can see or count, and nothing else.
//!
//! No feature is written for any game. Each is a hash of names that the game itself uses, such as "my `hand` holds a
//! `steal`" or "the next seat's `life` is about 12". [`super::move_features`] describes the moves.
//!
//! This is feature hashing (Weinberger and others, 2009), except that a hash gets a row of weights only once it has come up
//! several times.

use cardwright_core::base::ids::{CardId, IdVec, Seat, TypeId, ZoneId};
use cardwright_core::base::value::Value;
use cardwright_core::play::question::Ask;
use cardwright_core::rules::Ruleset;
use cardwright_core::state::{Presumed, Revealed, State};

use super::keys::{Face, Keys, Words, bucket, join, relation, zone_key};
use super::network::{Inputs, Network};
use crate::moves::Choice;

/// What one card adds to its owner's count of its face.
pub const OWNED: f32 = 0.25;
/// A shared zone with no more cards than this may be a trick, and is compared with as a whole.
pub const SMALL_ZONE: usize = 8;
/// Of a list, only the last items are looked at.
const LIST_ITEMS: usize = 8;

/// Keeps features of different kinds apart.
#[derive(Clone, Copy)]
pub enum FeatureKind {
    Seat = 10,
    OnTurn,
    Round,
    Prompt,
    Answers,
    Previous,
    Picked,
    Note,
    Score,
    Lead,
    Count,
    Owned,
    Hidden,
    Top,
    Pile,
    Silenced,
    Tag,
    Place,
    Family,
    Option,
    Enough,
    Beyond,
}

impl FeatureKind {
    #[inline(always)]
    pub fn of(self, key: u64) -> u64 {
        join(self as u64, key)
    }
}

/// Working memory, kept between choices.
pub struct Encoder {
    pub keys: Keys,
    pub inputs: Inputs,
    /// The cards that a move is compared with, each with the role that it has and the zone that it lies in.
    pub(super) landmarks: Vec<(u64, Face, ZoneId)>,
    /// The hidden cards that others may hold, in a game with families.
    pub(super) outstanding: Vec<Face>,
    /// For each pool, the seat that owns all its zones.
    owners: IdVec<ZoneId, Option<Seat>>,
}

/// Describes one choice.
pub(super) struct Describer<'a> {
    pub rules: &'a Ruleset,
    pub network: &'a Network,
    pub state: Revealed<'a>,
    pub ask: &'a Ask,
    pub seat: Seat,
    pub prompt: Words,
    pub encoder: &'a mut Encoder,
    /// Whether features go to the move that is being described, and not to the position.
    pub is_move: bool,
}

impl Encoder {
    pub fn new(rules: &Ruleset) -> Self {
        let (inputs, landmarks, outstanding) = Default::default();
        Self { keys: Keys::new(rules), inputs, landmarks, outstanding, owners: IdVec::new() }
    }

    pub fn encode(&mut self, rules: &Ruleset, network: &Network, choice: &Choice) {
        self.inputs.start(network);
        self.landmarks.clear();
        self.outstanding.clear();
        let (ask, state) = (choice.ask, choice.state.omniscient());
        let prompt = self.keys.words(rules, ask.prompt.as_key());
        let mut describer =
            Describer { rules, network, state, ask, seat: ask.seat, prompt, encoder: self, is_move: false };
        describer.question(choice.picks);
        describer.values();
        describer.zones();
        describer.encoder.inputs.end_position();
        describer.is_move = true;
        for candidate in choice.moves {
            describer.action(candidate.action, choice.picks);
            let market_card = describer.market_type(candidate.action);
            describer.encoder.inputs.end_move(market_card);
        }
    }
}

impl Describer<'_> {
    #[inline(always)]
    pub fn add(&mut self, feature: u64, amount: f32) {
        if self.is_move {
            self.encoder.inputs.add_to_move(self.network, feature, amount);
        } else {
            self.encoder.inputs.add_to_position(self.network, feature, amount);
        }
    }

    /// As an amount, from which the network can do sums, and as a bucket, in which it can tell one from none.
    #[inline]
    pub fn number(&mut self, feature: u64, number: i64) {
        self.add(join(feature, bucket(number)), 0.5);
        self.amount(feature, number);
    }

    #[inline]
    pub fn amount(&mut self, feature: u64, number: i64) {
        let near = number.clamp(-16, 16);
        if near != 0 {
            self.add(feature, near as f32 / 8.0);
        }
        if near != number {
            self.add(FeatureKind::Beyond.of(feature), (number - near).clamp(-96, 96) as f32 / 32.0);
        }
    }

    /// `None` unless the seat knows the card.
    #[inline]
    pub fn face(&mut self, card: CardId) -> Option<Face> {
        self.state.knows(self.seat, card).then(|| self.encoder.keys.face(self.rules, self.state, card))
    }

    fn question(&mut self, picks: &[usize]) {
        let (rules, ask, progress) = (self.rules, self.ask, self.state.progress().clone());
        self.add(FeatureKind::Seat.of(self.seat.index() as u64), 1.0);
        self.add(FeatureKind::OnTurn.of(relation(rules, self.seat, Some(progress.seat))), 1.0);
        self.number(FeatureKind::Round.of(0), i64::from(progress.turn).div_euclid(rules.seats as i64));
        self.add(FeatureKind::Prompt.of(self.prompt.first), 1.0);
        self.add(FeatureKind::Prompt.of(self.prompt.whole), 0.5);
        self.number(FeatureKind::Answers.of(0), ask.answers_in_step.into());
        for (age, note) in self.state.recent_notes().into_iter().enumerate().filter(|(_, note)| *note != 0) {
            self.add(join(FeatureKind::Note.of(age as u64), note), 0.5);
        }
        self.held(FeatureKind::Previous.of(self.prompt.first), ask.previous);
        if let Value::Card(card) = ask.previous
            && self.state.knows(self.seat, card)
        {
            self.figures(FeatureKind::Previous.of(self.prompt.first), card);
        }
        if !picks.is_empty() {
            self.number(FeatureKind::Picked.of(self.prompt.first), picks.len() as i64);
        }
        for &pick in picks.iter().rev().take(LIST_ITEMS) {
            self.held(FeatureKind::Picked.of(0), ask.options[pick]);
        }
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

    pub fn seat_values(&mut self, role: u64, owner: Seat) {
        let (rules, start) = (self.rules, State::values_start(self.rules, owner));
        for (index, field) in rules.definition.seat_values.iter().enumerate() {
            if !rules.kept_from[start + index].contains(self.seat) {
                let name = self.encoder.keys.name(rules, field.name);
                let stored = self.state.shared_value(start + index);
                self.held(join(role, name), self.ask.derived.current(Value::Seat(owner), field.name, stored));
            }
        }
        if let Some(&score) = self.ask.derived.scores.get(owner.index()) {
            self.number(FeatureKind::Score.of(role), score);
        }
    }

    /// Whatever a value holds.
    pub fn held(&mut self, role: u64, value: Value) {
        match value {
            Value::None | Value::False => {}
            Value::Int(number) => self.number(role, number),
            Value::Seat(other) => self.add(join(role, relation(self.rules, self.seat, Some(other))), 1.0),
            Value::Ability(ability) => {
                self.held(join(role, ability.index() as u64), Value::Card(ability.card()))
            }
            Value::Card(card) => {
                let Some(face) = self.face(card) else { return self.add(FeatureKind::Hidden.of(role), 1.0) };
                self.add(join(role, face.key), 1.0);
                if !self.is_move && self.encoder.landmarks.len() < LIST_ITEMS {
                    self.encoder.landmarks.push((role, face, self.rules.limbo));
                }
            }
            Value::Kept(list) => {
                let state = self.state;
                self.number(FeatureKind::Count.of(role), state.list(list).len() as i64);
                for (age, &item) in state.list(list).iter().rev().take(LIST_ITEMS).enumerate() {
                    self.held(join(role, age.min(2) as u64), item);
                }
            }
            other => {
                let value = self.encoder.keys.value(self.rules, other);
                self.add(join(role, value), 1.0);
            }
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
        for zone in rules.zone_ids() {
            self.zone(zone);
        }
        for &card in state.zone(rules.limbo) {
            if state.pool_of(rules.limbo) != rules.limbo && !state.knows(self.seat, card) {
                self.hidden_card(card);
            }
        }
        for (pool, presumed, card_type, slots) in state.vanished(self.seat) {
            let params = &slots[..rules.definition.types[card_type].params.len()];
            self.unseen(pool, presumed, card_type, |keys| keys.face_of(rules, card_type, params));
        }
    }

    fn zone(&mut self, zone: ZoneId) {
        let (rules, state) = (self.rules, self.state);
        let (place, kind, cards) =
            (zone_key(rules, self.seat, zone), rules.zone_kind(zone), state.zone(zone));
        let owner = rules.zones[zone].owner;
        let owned = FeatureKind::Owned.of(relation(rules, self.seat, owner));
        self.number(FeatureKind::Count.of(place), cards.len() as i64);
        for &card in cards {
            let Some(face) = self.face(card) else {
                self.hidden_card(card);
                continue;
            };
            if owner.is_some() {
                self.add(join(owned, face.key), OWNED);
            }
            if owner.is_none() && !kind.stacked && cards.len() > SMALL_ZONE {
                self.market_card(join(place, face.key), card);
            } else if !kind.stacked {
                self.add(join(place, face.key), 0.5);
                self.figures(place, card);
            }
        }
        // In a hand, the order is not for others to know.
        if rules.blind_to(zone).is_empty() && owner.is_none() {
            if let Some(face) = cards.last().and_then(|&top| self.face(top)) {
                self.add(join(FeatureKind::Top.of(place), face.key), 0.5);
                self.encoder.landmarks.push((FeatureKind::Top.of(place), face, zone));
            }
            if let Some(face) = cards.first().filter(|_| !kind.stacked).and_then(|&first| self.face(first)) {
                self.encoder.landmarks.push((place, face, zone));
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
        self.add(role, 2.0 / (2 + left.unsigned_abs().min(64)) as f32);
    }

    /// A known card's tags, and its current params and values. In a position they add up over its zone.
    pub fn figures(&mut self, role: u64, card: CardId) {
        let (rules, state) = (self.rules, self.state);
        let card_type = &rules.definition.types[state.card_type(card)];
        let share = if self.is_move { 1.0 } else { 0.5 };
        if state.is_silenced(card) {
            self.add(FeatureKind::Silenced.of(role), share);
        }
        for &tag in &card_type.tags {
            let tag = self.encoder.keys.name(rules, tag);
            self.add(join(FeatureKind::Tag.of(role), tag), share);
        }
        for (&name, &stored) in card_type.slots.iter().zip(state.slots(card)) {
            let value = self.ask.derived.current(Value::Card(card), name, stored);
            if matches!(value, Value::None | Value::False | Value::Int(0)) {
                continue;
            }
            let feature = join(role, self.encoder.keys.name(rules, name));
            match value {
                Value::Int(number) if self.is_move => self.number(feature, number),
                Value::Int(number) => self.amount(feature, number),
                Value::True | Value::Text(_) => {
                    let value = self.encoder.keys.value(rules, value);
                    self.add(join(feature, value), share);
                }
                _ => self.add(feature, share),
            }
        }
    }

    fn hidden_card(&mut self, card: CardId) {
        let (rules, state) = (self.rules, self.state);
        let (pool, presumed) = (state.pool_of(state.zone_of(card)), state.presumed(self.seat, card));
        self.unseen(pool, presumed, state.card_type(card), |keys| keys.face(rules, state, card));
    }

    /// Counted for its pool, never for its zone: where in the pool it lies is the secret.
    #[inline]
    fn unseen(
        &mut self,
        pool: ZoneId,
        presumed: Presumed,
        card_type: TypeId,
        face: impl FnOnce(&mut Keys) -> Face,
    ) {
        let owner = self.encoder.owners[pool];
        let owned = FeatureKind::Owned.of(relation(self.rules, self.seat, owner));
        match presumed {
            Presumed::Nothing => {}
            Presumed::Type => self.add(join(owned, self.encoder.keys.of_type(card_type)), OWNED),
            Presumed::Face => {
                let face = face(&mut self.encoder.keys);
                self.add(join(owned, face.key), OWNED);
                if owner.is_none() && self.encoder.keys.has_families() {
                    self.encoder.outstanding.push(face);
                }
            }
        }
    }
}
