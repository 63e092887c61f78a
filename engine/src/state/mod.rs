//! A position: plain data, cheap to copy, with its own random generator.

pub mod determinize;
mod knowledge;

use std::cell::Cell;

use crate::base::chance::{Chance, mix};
use crate::base::limits;
use crate::base::text::Pin;
use crate::base::value::{CardId, Seat, Text, TypeId, Value, ZoneId};
use crate::rules::memo::FaceId;
use crate::rules::{Ruleset, Seats};

/// How a card came to be, which says what a seat that never saw it can assume.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// It follows from the rules alone.
    Fixed,
    /// Its type follows from the rules, and its params were rolled.
    Rolled,
    Generated,
    /// A script made it after something secret had happened, so it could be anything.
    Scripted,
}

#[derive(Clone, Debug)]
pub struct Card {
    pub card_type: TypeId,
    pub zone: ZoneId,
    /// When it arrived in its zone, on the state's clock.
    pub arrived: u32,
    /// The seats that know it now, and those that have ever known it as it is.
    pub known_by: Seats,
    pub seen_by: Seats,
    pub origin: Origin,
    /// How often it was played or resolved.
    pub plays: u16,
    pub face: Option<FaceId>,
    /// A hash of its type, params and values, or 0 until one is needed.
    pub mark: Cell<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Setup,
    /// A position was laid out in place of `setup`.
    Given,
    Turns,
    Over,
}

/// The part of the state that has a fixed size.
#[derive(Clone, Debug)]
pub struct Progress {
    pub chance: Chance,
    pub phase: Phase,
    pub turn: u32,
    pub seat: Seat,
    pub next_seat: Seat,
    pub clock: u32,
    /// How many questions each seat has answered.
    pub answered: [u32; limits::SEATS],
    pub decisions: u64,
    pub work: u64,
    /// Groups tried, of a size that has too many combinations for the memo to learn soon.
    pub rare_groups: u64,
    pub has_shuffled: bool,
    /// Whether a script may have learnt something that a seat does not know.
    pub has_secrets: bool,
    /// The seats from which a change to some card's values was hidden.
    pub missed_a_change: Seats,
}

/// What one seat has noticed during a step. Only a searching bot watches.
#[derive(Clone, Debug, Default)]
pub struct Observer {
    pub seat: Seats,
    /// For each card, how often it came into view.
    pub sightings: Vec<u32>,
    pub digest: u64,
    /// Whether the cards that the seat does not know have changed since they were last redrawn.
    pub is_stale: bool,
}

#[derive(Clone, Debug)]
pub struct State {
    pub progress: Progress,
    pub cards: Vec<Card>,
    /// Each card's params and values, `stride` apart.
    pub slots: Vec<Value>,
    pub stride: usize,
    pub zones: Vec<Vec<CardId>>,
    /// Zones between which a card has passed unseen share a number here.
    pub pools: Vec<usize>,
    /// Empty places in zones that keep places, in order.
    pub gaps: Vec<(ZoneId, usize)>,
    /// The game's values, then each seat's.
    pub values: Vec<Value>,
    pub tracked: Vec<(Text, i64)>,
    pub observer: Observer,
    /// Keeps the texts that scripts built, and that this state holds, from being freed.
    pub pins: Vec<Pin>,
    /// Whether it may hold such a text.
    pub needs_pins: bool,
}

impl Progress {
    /// What the game so far would cost to play again. Limits use `work`, which takes every group as remembered.
    pub fn cost(&self) -> u64 {
        self.work + self.rare_groups * limits::FREE_PREDICATE_WORK
    }
}

impl State {
    pub fn new(rules: &Ruleset, seed: u64) -> Self {
        let definition = &rules.definition;
        let seat_values = (0..rules.seats).flat_map(|_| &definition.seat_values);
        Self {
            progress: Progress {
                chance: Chance::new(seed),
                phase: Phase::Setup,
                turn: 0,
                seat: 0,
                next_seat: 0,
                clock: 0,
                answered: Default::default(),
                decisions: 0,
                work: 0,
                rare_groups: 0,
                has_shuffled: false,
                has_secrets: false,
                missed_a_change: 0,
            },
            cards: Vec::new(),
            slots: Vec::new(),
            stride: rules.stride,
            zones: vec![Vec::new(); rules.zones.len()],
            pools: (0..rules.zones.len()).collect(),
            gaps: Vec::new(),
            values: definition.game_values.iter().chain(seat_values).map(|field| field.start).collect(),
            tracked: Vec::new(),
            observer: Observer::default(),
            pins: Vec::new(),
            needs_pins: false,
        }
    }

    /// Becomes a copy of `other` without allocating. Nobody watches the copy.
    pub fn copy_from(&mut self, other: &Self) {
        self.progress = other.progress.clone();
        self.cards.clone_from(&other.cards);
        self.slots.clone_from(&other.slots);
        self.zones.clone_from(&other.zones);
        self.pools.clone_from(&other.pools);
        self.gaps.clone_from(&other.gaps);
        self.values.clone_from(&other.values);
        self.tracked.clone_from(&other.tracked);
        self.observer.seat = 0;
        self.observer.is_stale = false;
        self.pins.clone_from(&other.pins);
        self.needs_pins = other.needs_pins;
    }

    /// To be called for every value that a script stores.
    #[inline]
    pub fn note_stored(&mut self, rules: &Ruleset, value: Value) {
        self.needs_pins |= matches!(value, Value::Text(text) if rules.definition.texts.is_passing(text));
    }

    /// Pins the built texts that it holds, and those among `others`, in place of those pinned before.
    pub fn pin_texts(&mut self, rules: &Ruleset, others: impl IntoIterator<Item = Value>) {
        let tracked = self.tracked.iter().map(|&(name, _)| Value::Text(name));
        let held = self.values.iter().chain(&self.slots).copied().chain(tracked).filter(|_| self.needs_pins);
        let pin = |value| if let Value::Text(text) = value { rules.definition.texts.pin(text) } else { None };
        self.pins = held.chain(others).filter_map(pin).collect();
        self.needs_pins &= !self.pins.is_empty();
    }

    #[inline]
    pub fn slot(&self, card: CardId, slot: usize) -> Value {
        self.slots[card * self.stride + slot]
    }

    pub fn slots_of(&self, card: CardId) -> &[Value] {
        &self.slots[card * self.stride..][..self.stride]
    }

    #[inline]
    pub fn slots_mut(&mut self, card: CardId) -> &mut [Value] {
        self.cards[card].mark.set(0);
        &mut self.slots[card * self.stride..][..self.stride]
    }

    pub fn params_of(&self, rules: &Ruleset, card: CardId) -> &[Value] {
        &self.slots_of(card)[..rules.definition.types[self.cards[card].card_type].params.len()]
    }

    /// The label of the card's TOML, whatever its `label` hook would say.
    pub fn plain_label(&self, rules: &Ruleset, card: CardId) -> String {
        let (card_type, texts) =
            (&rules.definition.types[self.cards[card].card_type], &rules.definition.texts);
        card_type.label.fill(|field| {
            let slot = texts.find(field).and_then(|name| card_type.slot(name));
            match slot.map_or(Value::None, |slot| self.slot(card, slot)) {
                Value::Seat(seat) => rules.seat_name(seat).to_owned(),
                value => texts.show(value),
            }
        })
    }

    /// Where a seat's values start in `values`; the game's start at 0.
    pub fn values_start(rules: &Ruleset, seat: Seat) -> usize {
        rules.definition.game_values.len() + seat * rules.definition.seat_values.len()
    }

    /// Adds a card whose params `set_params` fills in, and shows it to those who see `zone`.
    #[inline(always)]
    pub fn add_card(
        &mut self,
        rules: &Ruleset,
        card_type: TypeId,
        zone: ZoneId,
        origin: Origin,
        set_params: impl FnOnce(&mut [Value], &mut Chance),
    ) -> CardId {
        let (card, start) = (self.cards.len(), self.slots.len());
        self.progress.clock += 1;
        let (arrived, viewers) = (self.progress.clock, rules.zones[zone].viewers);
        self.cards.push(Card {
            card_type,
            zone,
            arrived,
            known_by: viewers,
            seen_by: viewers,
            origin,
            plays: 0,
            face: None,
            mark: Cell::new(0),
        });
        self.slots.extend_from_slice(rules.blank(card_type));
        set_params(&mut self.slots[start..], &mut self.progress.chance);
        self.put(card, zone, None);
        if viewers & self.observer.seat != 0 {
            self.note_sighting(rules, card);
        }
        self.observer.is_stale = self.observer.seat != 0;
        card
    }

    /// Makes `card` a fresh one of another type, where it is. Its params are still to be set.
    pub fn recast(&mut self, rules: &Ruleset, card: CardId, card_type: TypeId) -> &mut [Value] {
        (self.cards[card].card_type, self.cards[card].face) = (card_type, None);
        let slots = self.slots_mut(card);
        slots.copy_from_slice(rules.blank(card_type));
        slots
    }

    /// Moves a card, with all that follows for who knows what.
    #[inline(always)]
    pub fn relocate(&mut self, rules: &Ruleset, card: CardId, to: ZoneId, index: Option<usize>) {
        let from = self.cards[card].zone;
        if from != to {
            self.pass(from, to, rules.everyone & !rules.zones[from].viewers & !rules.zones[to].viewers);
            self.progress.clock += 1;
            (self.cards[card].zone, self.cards[card].arrived) = (to, self.progress.clock);
        }
        if let Some(index) = self.zones[from].iter().position(|&held| held == card) {
            self.zones[from].remove(index);
            if rules.zones[from].keep_places {
                self.open_gap(from, index);
            }
        }
        self.put(card, to, index);
        self.show(rules, card, rules.zones[to].viewers);
    }

    fn open_gap(&mut self, zone: ZoneId, index: usize) {
        let own = self.gaps.iter().filter(|gap| gap.0 == zone);
        let place = own.fold(index, |place, gap| place + usize::from(gap.1 <= place));
        self.gaps.insert(self.gaps.partition_point(|&gap| gap < (zone, place)), (zone, place));
    }

    #[inline(always)]
    fn put(&mut self, card: CardId, zone: ZoneId, place: Option<usize>) {
        if place.is_none() && self.gaps.is_empty() {
            self.zones[zone].push(card)
        } else {
            self.put_among(card, zone, place)
        }
    }

    fn put_among(&mut self, card: CardId, zone: ZoneId, place: Option<usize>) {
        match place.or_else(|| self.gaps.iter().find(|gap| gap.0 == zone).map(|gap| gap.1)) {
            Some(place) => self.put_at(card, zone, place),
            None => self.zones[zone].push(card),
        }
    }

    fn put_at(&mut self, card: CardId, zone: ZoneId, place: usize) {
        let gaps_before = self.gaps.iter().filter(|gap| gap.0 == zone && gap.1 < place).count();
        match self.gaps.iter().position(|&gap| gap == (zone, place)) {
            Some(filled) => drop(self.gaps.remove(filled)),
            None => {
                self.gaps.iter_mut().filter(|gap| gap.0 == zone && gap.1 > place).for_each(|gap| gap.1 += 1)
            }
        }
        let cards = &mut self.zones[zone];
        cards.insert((place - gaps_before).min(cards.len()), card);
    }

    /// Fills the places that are still empty from the end of their zone.
    #[inline]
    pub fn close_gaps(&mut self) {
        while let Some(&(zone, last_gap)) = self.gaps.last() {
            let places = self.zones[zone].len() + self.gaps.iter().filter(|gap| gap.0 == zone).count();
            if last_gap + 1 >= places {
                self.gaps.pop();
            } else if let Some(card) = self.zones[zone].pop() {
                self.put(card, zone, None);
            }
        }
    }

    /// Equal for cards that are alike, whatever their ids and whatever the process has interned before.
    pub fn mark(&self, rules: &Ruleset, card: CardId) -> u64 {
        let held = &self.cards[card];
        if held.mark.get() == 0 {
            held.mark.set(
                self.slots_of(card)
                    .iter()
                    .fold(held.card_type as u64, |hash, &value| mix(hash, stable_bits(rules, value))),
            );
        }
        held.mark.get()
    }
}

/// A value's bits, without the numbering of texts and cards.
pub fn stable_bits(rules: &Ruleset, value: Value) -> u64 {
    match value {
        Value::Text(text) => rules
            .definition
            .texts
            .get(text)
            .bytes()
            .fold(7, |hash: u64, byte| hash.wrapping_mul(0x0100_0000_01B3) ^ u64::from(byte)),
        Value::Card(_) => 1 << 62,
        Value::Seat(seat) => 1 << 61 | seat as u64,
        Value::True | Value::False => 1 << 60 | value.bits(),
        other => other.bits(),
    }
}
