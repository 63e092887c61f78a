//! Events, and the hooks that hear them.

use smallvec::SmallVec;

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, EventId, FunctionId};
use crate::base::value::{Run, Text, Value, name};
use crate::observe::event::Event;
use crate::play::call::Frame;
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::{Halt, Outcome, fail};
use crate::script::{Listeners, engines_event};

/// An event while scripts can see it.
pub struct ScriptEvent {
    name: Text,
    fields: SmallVec<[(Text, Value); 3]>,
    source: Option<CardId>,
    /// Whether a script made it, and so hooks may change any field.
    is_emitted: bool,
    is_cancelled: bool,
    /// True while its `before_` hooks run.
    is_open: bool,
    /// How often a hook has changed a field.
    changes: u32,
}

impl ScriptEvent {
    pub fn field(&self, wanted: Text) -> Option<Value> {
        self.fields.iter().find(|(name, _)| *name == wanted).map(|(_, value)| *value)
    }
}

pub type Audience = SmallVec<[CardId; 8]>;

/// A card that hears an event from outside the active zones, and its arrival there. It hears only while it stays.
pub type Leaver = (CardId, u32);

#[derive(Clone, Copy)]
enum Listener {
    Rules(FunctionId),
    Card(CardId),
}

impl<'a> Machine<'a> {
    /// Runs the `before_` hooks and then, unless one cancelled, `action` and the `after_` hooks.
    #[inline(never)]
    pub fn announce(
        &mut self,
        name: Text,
        fields: &[(Text, Value)],
        action: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        if !self.rules.program.hooks.events.contains_key(&name) {
            return action(self);
        }
        let event = self.open(name, fields)?;
        if !self.run_before(event)? {
            return Ok(());
        }
        action(self)?;
        self.run_after(event)
    }

    pub fn open(&mut self, name: Text, fields: &[(Text, Value)]) -> Outcome<EventId> {
        let source = self.calls.frames.last().and_then(|frame| frame.card).map(|(card, _)| card);
        let event = self.events.push_and_get_key(ScriptEvent {
            name,
            fields: SmallVec::from_slice(fields),
            source,
            is_emitted: false,
            is_cancelled: false,
            is_open: true,
            changes: 0,
        });
        self.spend(16 + fields.len())?;
        Ok(event)
    }

    /// Gives false if the event was cancelled.
    pub fn run_before(&mut self, event: EventId) -> Outcome<bool> {
        self.run_phase(event, 0, &[])?;
        self.events[event].is_open = false;
        Ok(!self.events[event].is_cancelled)
    }

    pub fn run_after(&mut self, event: EventId) -> Outcome<()> {
        self.run_phase(event, 1, &[])
    }

    pub fn run_after_with(&mut self, event: EventId, leavers: &[Leaver]) -> Outcome<()> {
        self.run_phase(event, 1, leavers)
    }

    fn run_phase(&mut self, event: EventId, phase: usize, leavers: &[Leaver]) -> Outcome<()> {
        let (rules, heard) = (self.rules, &self.events[event]);
        let Some(listeners) = rules.program.hooks.events.get(&heard.name).map(|phases| &phases[phase]) else {
            return Ok(());
        };
        if listeners.is_empty() {
            return Ok(());
        }
        let (mut audience, mover) = self.audience_of(event, listeners)?;
        for &(card, _) in leavers {
            self.spend(1 + audience.len() / 8)?;
            if self.hook_of(listeners, card).is_some() && !audience.contains(&card) {
                self.add_listener(&mut audience, card);
            }
        }
        let (first, last) = listeners.around_cards();
        let of_rules =
            |functions: &'a [FunctionId]| functions.iter().map(|&function| Listener::Rules(function));
        let cards = audience.iter().map(|&card| Listener::Card(card));
        let mut waiting: SmallVec<[Listener; 8]> =
            of_rules(first).chain(cards).chain(of_rules(last)).collect();
        // The listeners before `next` have done nothing so far. They are asked again if the event changes.
        let mut next = 0;
        while let Some(&listener) = waiting.get(next).filter(|_| !self.events[event].is_cancelled) {
            let before = (self.calls.changes, self.events[event].changes);
            let hook = match listener {
                Listener::Rules(function) => Some(Frame::of_rules(function)),
                Listener::Card(card) => {
                    let state = self.look();
                    let still_hears = rules.is_active(state.card_type(card), state.zone_of(card))
                        || mover.iter().chain(leavers).any(|&leaver| leaver == (card, state.arrival(card)));
                    self.hook_of(listeners, card).filter(|_| still_hears)
                }
            };
            if let Some(hook) = hook {
                self.call(hook, &[Value::Event(event)])?;
            }
            if self.events[event].changes != before.1 {
                waiting.remove(std::mem::take(&mut next));
            } else if self.calls.changes != before.0 {
                waiting.remove(next);
            } else {
                next += 1;
            }
        }
        Ok(())
    }

    /// The cards that hear an event; and the one among them that hears its own move from outside, if any.
    fn audience_of(&mut self, event: EventId, listeners: &Listeners) -> Outcome<(Audience, Option<Leaver>)> {
        let mut audience = self.audience(listeners)?;
        let (rules, heard) = (self.rules, &self.events[event]);
        let Some(Value::Card(subject)) = heard.field(name::CARD).filter(|_| !listeners.by_type.is_empty())
        else {
            return Ok((audience, None));
        };
        let state = self.state.look(&mut self.driver);
        let card_type = state.card_type(subject);
        let is_active_in =
            |end| matches!(heard.field(end), Some(Value::Zone(zone)) if rules.is_active(card_type, zone));
        if heard.name == name::PLAY {
            audience.retain(|card| *card != subject);
        } else if heard.name == name::MOVE
            && listeners.of_type(card_type).is_some()
            && !audience.contains(&subject)
            && (is_active_in(name::FROM) || is_active_in(name::TO))
        {
            self.add_listener(&mut audience, subject);
            return Ok((audience, Some((subject, self.state.arrival(subject)))));
        }
        Ok((audience, None))
    }

    /// Adds a card after the others of its priority.
    fn add_listener(&mut self, audience: &mut Audience, newcomer: CardId) {
        let (rules, state) = (self.rules, self.look());
        let priority = |card: CardId| rules.definition.types[state.card_type(card)].priority;
        audience.insert(audience.partition_point(|&card| priority(card) <= priority(newcomer)), newcomer);
    }

    /// Whether any hook could hear this card's move, before or after. Most moves need no event at all.
    #[inline]
    pub fn could_hear_move(&mut self, card: CardId) -> Outcome<bool> {
        let Some(phases) = self.rules.program.hooks.events.get(&name::MOVE) else { return Ok(false) };
        for listeners in phases.iter().filter(|listeners| !listeners.is_empty()) {
            if !listeners.rules.is_empty()
                || !self.audience(listeners)?.is_empty()
                || self.hook_of(listeners, card).is_some()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether any `after_` hook could hear these cards go.
    pub fn could_hear_after(&mut self, event: Text, cards: Run) -> Outcome<bool> {
        let Some([_, after]) = self.rules.program.hooks.events.get(&event) else { return Ok(false) };
        Ok(!after.rules.is_empty()
            || cards.indices().any(|at| self.hook_of(after, self.heap.card(at)).is_some())
            || !self.audience(after)?.is_empty())
    }

    /// The active cards that have this hook, in the order that they hear.
    #[inline(always)]
    pub fn audience(&mut self, listeners: &Listeners) -> Outcome<Audience> {
        let mut audience = Audience::new();
        if !listeners.by_type.is_empty() {
            self.find_audience(listeners, &mut audience)?;
        }
        Ok(audience)
    }

    fn find_audience(&mut self, listeners: &Listeners, audience: &mut Audience) -> Outcome<()> {
        let (rules, state) = (self.rules, self.look());
        let mut scanned = 0;
        for &kind in &listeners.heard_in {
            for zone in rules.zones_of_kind(kind) {
                let cards = state.zone(zone);
                scanned += cards.len();
                for &card in cards {
                    let card_type = state.card_type(card);
                    if listeners.by_type[card_type].is_some()
                        && rules.definition.types[card_type].active_in[kind]
                    {
                        audience.push(card);
                    }
                }
            }
        }
        if audience.len() > 1 {
            audience.sort_unstable_by_key(|&card| {
                (rules.definition.types[state.card_type(card)].priority, state.arrival(card))
            });
        }
        self.spend(scanned / 4)
    }

    #[inline(never)]
    pub fn emit(&mut self, args: &Args) -> Outcome {
        let event = self.open_emitted(args)?;
        self.run_phases(event).map(|()| Value::Event(event))
    }

    /// The first call runs every event that is queued meanwhile, one after another, so a long chain does not nest.
    #[inline(never)]
    pub fn queue(&mut self, args: &Args) -> Outcome<()> {
        let event = self.open_emitted(args)?;
        self.queued.push_back(event);
        if self.queued.len() == 1 {
            while let Some(&next) = self.queued.front() {
                self.run_phases(next)?;
                self.queued.pop_front();
            }
        }
        Ok(())
    }

    fn run_phases(&mut self, event: EventId) -> Outcome<()> {
        if self.run_before(event)? { self.run_after(event) } else { Ok(()) }
    }

    fn open_emitted(&mut self, args: &Args) -> Outcome<EventId> {
        let (event_name, entries) = (args.text(0)?, args.map(1)?);
        let entry = |pair: &[Value]| (pair[0].as_key(), pair[1]);
        let fields: Vec<(Text, Value)> = self.heap.items(entries).chunks(2).map(entry).collect();
        let texts = &self.rules.definition.texts;
        if let Some(&(taken, _)) =
            fields.iter().find(|(field, _)| matches!(*field, name::SOURCE | name::CANCELLED))
        {
            return fail(format!(
                "every event already has `{}`, so a field cannot take that name",
                texts.get(taken)
            ));
        }
        self.heap.hold();
        let event = self.open(event_name, &fields)?;
        if matches!(event_name, name::TURN | name::PLAY | name::MOVE | name::DESTROY | name::FINISH) {
            return Err(engines_event(&texts.get(event_name)).into());
        }
        self.events[event].is_emitted = true;
        Ok(event)
    }

    pub fn cancel(&mut self, args: &Args) -> Outcome<()> {
        let event = args.event(0)?;
        let heard = &mut self.events[event];
        if heard.name == name::FINISH {
            return fail("`finish` cannot be cancelled");
        }
        if !heard.is_open {
            return Err(too_late("cancelled"));
        }
        if std::mem::replace(&mut heard.is_cancelled, true) {
            return Ok(());
        }
        let by = self.calls.frames.last().and_then(|frame| frame.card);
        self.log(|machine| {
            let heard = &machine.events[event];
            let (what, card) = (machine.rules.definition.texts.string(heard.name), heard.field(name::CARD));
            let card = if let Some(Value::Card(card)) = card { Some(machine.shown(card)?) } else { None };
            Ok(Event::Cancel { what, card, by: by.map(|(card, _)| machine.shown(card)).transpose()? })
        })
    }

    pub fn event_field(&self, event: EventId, field: Text) -> Outcome {
        let heard = &self.events[event];
        match field {
            name::SOURCE => Ok(Value::card_or_none(heard.source)),
            name::CANCELLED => Ok(heard.is_cancelled.into()),
            _ => heard.field(field).ok_or_else(|| {
                let texts = &self.rules.definition.texts;
                let known = heard
                    .fields
                    .iter()
                    .map(|(name, _)| *name)
                    .chain([name::SOURCE])
                    .map(|name| texts.get(name));
                let message =
                    format!("event `{}` has no field `{}`", texts.get(heard.name), texts.get(field));
                Diagnostic::error(message).suggest(&texts.get(field), known).into()
            }),
        }
    }

    pub fn set_event_field(&mut self, event: EventId, field: Text, value: Value) -> Outcome<()> {
        if self.event_field(event, field)? == value {
            return Ok(());
        }
        let (texts, heard) = (&self.rules.definition.texts, &mut self.events[event]);
        let is_free = heard.is_emitted || matches!(field, name::TO | name::TARGET);
        let Some((_, stored)) = heard.fields.iter_mut().find(|(name, _)| *name == field && is_free) else {
            let fault = Diagnostic::error(format!(
                "`{}` of event `{}` cannot be changed",
                texts.get(field),
                texts.get(heard.name)
            ));
            return Err(fault
                .hint("a hook may `cancel(event)`, or change a move's `to`, a play's `target` or an emitted field")
                .into());
        };
        if !heard.is_open {
            return Err(too_late("changed"));
        }
        if heard.name == name::MOVE && !matches!(value, Value::Zone(_)) {
            return fail(format!("a move's `to` holds a zone, not {}", value.kind_name()));
        }
        (*stored, heard.changes) = (value, heard.changes + 1);
        self.heap.hold();
        Ok(())
    }
}

fn too_late(deed: &str) -> Halt {
    Diagnostic::error(format!("this event has already happened, so it cannot be {deed}"))
        .hint("do this in a `before_` hook")
        .into()
}
