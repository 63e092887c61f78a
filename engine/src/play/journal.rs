//! Turns what happens into events, when somebody will read them.

use std::sync::Arc;

use crate::base::diagnostic::{Cause, Diagnostic};
use crate::base::ids::{CardId, IdVec, Seat, SeatSet, TypeId, ZoneId};
use crate::base::limits;
use crate::base::value::{Text, Value};
use crate::content::definition::Visibility;
use crate::content::template::Reading;
use crate::observe::event::{Event, Mention, Shown, Undo};
use crate::observe::view::{Card, Fields, Item};
use crate::play::machine::{Ending, Machine};
use crate::rules::Ruleset;
use crate::script::operation::{Halt, Outcome};

const EVENT_BYTES: usize = 100;
const MAX_PRINTS: usize = 1000;

#[derive(Clone, Default)]
pub struct Journal {
    pub is_on: bool,
    /// A step that is run again stays silent until this answer, the first new one. 0 means never.
    pub starts_at_answer: usize,
    pub events: Vec<Event>,
    /// For each event, the card whose hook set it off, by itself or through others.
    pub causes: Vec<Option<Shown>>,
    /// How many events there were each time that a turn had begun, or a play was done.
    pub rests: Vec<usize>,
    /// The rest at which the step is to be unwound, and whether it was.
    pub stops_at: Option<usize>,
    pub has_stopped: bool,
    /// In the order of their places.
    pub undos: Vec<Undo>,
    /// What scripts printed.
    pub prints: Vec<String>,
    /// The first fault of a hook that was called only for the log.
    pub fault: Option<Diagnostic>,
    /// A limit takes long to reach, so once such a hook has met one, the log calls no more.
    has_met_limit: bool,
    /// The latest description of each card, shared by every event in which it is the same.
    latest: IdVec<CardId, Option<Described>>,
    bytes: usize,
}

#[derive(Clone)]
struct Described {
    card: Arc<Card>,
    /// The type and slots that it was made from, unless a hook or another card has a say in it too.
    source: Option<(TypeId, Vec<Value>)>,
}

impl Machine<'_> {
    #[inline]
    pub(super) fn log(&mut self, describe: impl FnOnce(&mut Self) -> Outcome<Event>) -> Outcome<()> {
        if self.journal.is_on { self.write(describe) } else { Ok(()) }
    }

    #[cold]
    fn write(&mut self, describe: impl FnOnce(&mut Self) -> Outcome<Event>) -> Outcome<()> {
        let event = self.aside(describe)?;
        self.count_bytes(if let Event::Note { text } = &event { text.len() } else { 0 })?;
        let (card, bytes) = (self.calls.frames.iter().find_map(|frame| frame.card), self.journal.bytes);
        let cause = card.and_then(|(card, _)| self.aside(|machine| machine.shown(card)).ok());
        // A cause is no part of the record.
        self.journal.bytes = bytes;
        self.journal.events.push(event);
        self.journal.causes.push(cause);
        Ok(())
    }

    /// Marks a moment that everybody can tell has come, unless it is within some card's effect.
    #[inline(always)]
    pub(super) fn rest(&mut self) -> Outcome<()> {
        if self.journal.is_on { self.mark_rest() } else { Ok(()) }
    }

    #[cold]
    fn mark_rest(&mut self) -> Outcome<()> {
        let journal = &mut self.journal;
        if self.calls.frames.iter().any(|frame| frame.card.is_some()) {
            return Ok(());
        }
        journal.rests.push(journal.events.len());
        journal.has_stopped = journal.stops_at == Some(journal.events.len());
        if journal.has_stopped { Err(Halt::Wait) } else { Ok(()) }
    }

    /// Whether a watcher would see the card in this zone.
    pub(super) fn is_public_in(&self, card: CardId, zone: ZoneId) -> bool {
        zone != self.rules.limbo
            && self.rules.zone_kind(zone).visible == Visibility::All
            && !self.state.is_face_down(card)
    }

    pub(super) fn is_public(&self, card: CardId) -> bool {
        self.is_public_in(card, self.state.zone_of(card))
    }

    #[inline]
    pub(super) fn when_logging<T>(
        &mut self,
        look: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<Option<T>> {
        if self.journal.is_on { self.aside(look).map(Some) } else { Ok(None) }
    }

    /// Looks at the game for a reader. The game is charged nothing, so it goes the same way unread.
    #[cold]
    pub(super) fn aside<T>(&mut self, look: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let (budget, heap, traces) = (self.budget, self.heap.len(), self.state.traces());
        let (frames, is_on) =
            (std::mem::take(&mut self.calls.frames), std::mem::take(&mut self.journal.is_on));
        let (departed, secrets) = (std::mem::take(&mut self.departed), self.calls.secrets);
        self.budget.allow(limits::STEP_WORK);
        let result = look(self);
        (self.departed, self.calls.secrets) = (departed, secrets);
        (self.calls.frames, self.journal.is_on, self.budget) = (frames, is_on, budget);
        self.heap.truncate(heap);
        self.state.restore(traces);
        result
    }

    /// Calls a hook that an unlogged game would not, and whose fault must therefore not stop this one.
    fn for_the_log<T>(&mut self, call: impl FnOnce(&mut Self) -> Outcome<T>) -> Option<T> {
        match (!self.journal.has_met_limit).then(|| call(self))? {
            Ok(result) => return Some(result),
            Err(Halt::Fault(fault)) => {
                self.journal.has_met_limit = fault.0.cause == Cause::Limit;
                self.journal.fault.get_or_insert(fault);
            }
            Err(Halt::Wait) => {}
        }
        None
    }

    fn count_bytes(&mut self, bytes: usize) -> Outcome<()> {
        self.journal.bytes += EVENT_BYTES + bytes;
        if self.journal.bytes <= limits::LOG_BYTES {
            return Ok(());
        }
        let fault = Diagnostic::limit(format!(
            "this game's record is larger than the limit of {} MiB",
            limits::LOG_BYTES >> 20
        ));
        Err(fault.at(self.rules.program.functions[self.rules.entries.is_over].place.clone()).into())
    }

    pub(super) fn print(&mut self, text: Value) -> Outcome {
        if self.journal.is_on && self.journal.prints.len() < MAX_PRINTS {
            self.journal.prints.push(self.rules.definition.texts.show(text));
        }
        Ok(Value::None)
    }

    pub(super) fn plain_label(&self, card: CardId) -> String {
        self.state.omniscient().plain_label(self.rules, card)
    }

    /// A card with its stored values.
    pub(super) fn describe(&mut self, card: CardId) -> Outcome<Card> {
        let label = self.for_the_log(|machine| machine.label(card)).unwrap_or_else(|| self.plain_label(card));
        self.count_bytes(label.len())?;
        Ok(self.describe_as(card, label, |machine, _, stored| machine.reference(stored)))
    }

    pub(super) fn describe_as(
        &mut self,
        card: CardId,
        label: String,
        mut item: impl FnMut(&mut Self, Text, Value) -> Item,
    ) -> Card {
        let definition = &self.rules.definition;
        let card_type = &definition.types[self.state.omniscient().card_type(card)];
        let mut fields = |slots: std::ops::Range<usize>| -> Fields {
            let field = |slot: usize| {
                let (name, value) = (card_type.slots[slot], self.state.omniscient().slot(card, slot));
                (definition.texts.string(name), item(self, name, value))
            };
            Fields(slots.map(field).collect())
        };
        let (params, values) =
            (fields(0..card_type.params.len()), fields(card_type.params.len()..card_type.slots.len()));
        let (count, face_down, silenced) = self.marks(card);
        let (id, card_type) = (card.index(), card_type.id.clone());
        Card { id, card_type, label, params, values, count, face_down, silenced, stored: Fields::default() }
    }

    /// Its pile's size, whether it is face down, and whether it is silenced.
    fn marks(&self, card: CardId) -> (Option<usize>, bool, bool) {
        let state = self.state.omniscient();
        let count = self.rules.zones[state.zone_of(card)].piles.then(|| state.pile_size(card));
        (count, state.is_face_down(card), state.is_silenced(card))
    }

    /// The items of a list, wherever they lie.
    pub(super) fn items_of(&self, value: Value) -> Option<Vec<Value>> {
        match value {
            Value::Kept(list) => Some(self.state.list(list).to_vec()),
            Value::List(run) => Some(self.heap.items(run).to_vec()),
            _ => None,
        }
    }

    /// A card that a value holds is named without its own values, which could lead back to the holder.
    fn reference(&mut self, value: Value) -> Item {
        if let Some(items) = self.items_of(value) {
            return Item::List(items.into_iter().map(|item| self.reference(item)).collect());
        }
        let Value::Card(card) = value else { return plain_item(self.rules, value) };
        let mut held = self
            .describe_as(card, self.plain_label(card), |machine, _, param| plain_item(machine.rules, param));
        held.values = Fields::default();
        Item::Card(Box::new(held))
    }

    pub(super) fn shown(&mut self, card: CardId) -> Outcome<Shown> {
        let (card_type, known_by) = (self.state.omniscient().card_type(card), self.state.viewers(card));
        let is_public = self.is_public(card);
        let is_current = |latest: &&Described| {
            self.marks(card) == (latest.card.count, latest.card.face_down, latest.card.silenced)
                && latest.source.as_ref().is_some_and(|(then, slots)| {
                    *then == card_type && slots == self.state.omniscient().slots(card)
                })
        };
        if let Some(latest) = self.journal.latest.get(card).and_then(Option::as_ref).filter(is_current) {
            let card = latest.card.clone();
            return self.count_bytes(card.label.len()).map(|()| Shown { card, known_by, is_public });
        }
        let (described, slots) = (self.describe(card)?, self.state.omniscient().slots(card));
        let may_change = |value: &Value| match *value {
            Value::Text(text) => self.rules.definition.texts.is_passing(text),
            other => matches!(other, Value::Card(_) | Value::Kept(_)),
        };
        let has_hook = self.rules.program.hooks.label.of_type(card_type).is_some()
            || self.rules.definition.types[card_type].label.asks_for(Reading::Current);
        let source = (!has_hook && !slots.iter().any(may_change)).then(|| (card_type, slots.to_vec()));
        let latest = &mut self.journal.latest;
        latest.resize(latest.len().max(card.index() + 1), None);
        let same = latest[card].take().map(|latest| latest.card).filter(|latest| **latest == described);
        let shared = same.unwrap_or_else(|| Arc::new(described));
        latest[card] = Some(Described { card: shared.clone(), source });
        Ok(Shown { card: shared, known_by, is_public })
    }

    pub(super) fn item(&mut self, value: Value) -> Outcome<Item> {
        Ok(match value {
            Value::Card(card) => Item::Card(Box::new(self.describe(card)?)),
            Value::Ability(ability) => {
                let label = self.describe(ability.card())?.label;
                Item::Text(self.ability_label(ability, &label))
            }
            _ if let Some(items) = self.items_of(value) => {
                self.count_bytes(8 * items.len())?;
                Item::List(items.into_iter().map(|item| self.item(item)).collect::<Outcome<_>>()?)
            }
            _ => plain_item(self.rules, value),
        })
    }

    pub(super) fn mention(&mut self, value: Value) -> Outcome<Mention> {
        Ok(Mention {
            item: self.item(value)?,
            known_by: self.knowers(value),
            is_public: self.is_all_public(value),
        })
    }

    fn is_all_public(&self, value: Value) -> bool {
        match value {
            Value::Card(card) => self.is_public(card),
            _ => self.items_of(value).into_iter().flatten().all(|item| self.is_all_public(item)),
        }
    }

    /// The seats that know every card in it.
    fn knowers(&self, value: Value) -> SeatSet {
        let Value::Card(card) = value else {
            return self
                .items_of(value)
                .into_iter()
                .flatten()
                .fold(self.rules.everyone, |seats, item| seats & self.knowers(item));
        };
        self.state.viewers(card)
    }

    /// An option as its chooser sees it, if that is not whole: a face-down card is named by where it lies.
    pub(super) fn hidden_option(&self, seat: Seat, option: Value) -> Option<Item> {
        let Value::Card(card) = option else { return None };
        let zone = (!self.state.knows(seat, card)).then(|| self.state.zone_of(card))?;
        if zone == self.rules.limbo {
            return Some(Item::Text("a hidden card".to_owned()));
        }
        let place = self.state.zone(zone).iter().position(|&held| held == card)?;
        Some(Item::Text(format!("face-down card {} of {}", place + 1, self.rules.zone_in_words(zone))))
    }

    pub(super) fn state_event(&mut self) -> Outcome<Event> {
        let (rules, progress) = (self.rules, self.state.progress());
        let (turn, seat) =
            (progress.turn, if progress.turn == 0 { progress.next_seat } else { progress.seat });
        let scores = rules
            .seat_ids()
            .map(|seat| {
                (
                    rules.seat_name(seat).to_owned(),
                    self.for_the_log(|machine| machine.score(seat)).unwrap_or(0),
                )
            })
            .collect();
        let mut zones = indexmap::IndexMap::new();
        for zone in rules.zone_ids() {
            let cards = self.state.zone(zone).to_vec().into_iter().map(|card| self.shown(card));
            zones.insert(rules.zone_path(zone), cards.collect::<Outcome<_>>()?);
        }
        Ok(Event::State { turn, seat: rules.seat_name(seat).to_owned(), scores, zones })
    }

    pub(super) fn log_ending(&mut self, ending: &Ending) -> Outcome<()> {
        let names = self.rules.seat_names();
        let scores = names.iter().cloned().zip(ending.scores.iter().copied());
        self.log(|machine| {
            // The story asks again. Asking now finds a fault in it, for `check` and for a warning.
            machine.for_the_log(Self::why_over);
            Ok(Event::End {
                scores: scores.collect(),
                winners: machine.rules.names_of(ending.winners),
                team: ending.outright.len() > 1,
            })
        })
    }
}

pub fn plain_item(rules: &Ruleset, value: Value) -> Item {
    match value {
        Value::True | Value::False => Item::Bool(value == Value::True),
        Value::Int(number) => Item::Int(number),
        Value::Text(text) => Item::Text(rules.definition.texts.string(text)),
        Value::Seat(seat) => Item::Text(rules.seat_name(seat).to_owned()),
        _ => Item::None,
    }
}
