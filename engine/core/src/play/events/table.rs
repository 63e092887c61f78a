//! The events of the running step, and the fields that scripts read and change.

use crate::base::ids::IdVec;
use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, EventId};
use crate::base::text::name;
use crate::base::value::{StringId, Value};
use crate::play::context::Context;
use crate::rules::Ruleset;
use crate::script::arguments::Args;
use crate::script::engines_event;
use crate::script::operation::{Halt, Outcome, fail};

#[derive(Clone, Default)]
pub struct Events {
    pub(super) all: IdVec<EventId, ScriptEvent>,
    /// The events that `queue` has yet to finish, the running one first.
    pub queued: VecDeque<EventId>,
}

/// An event while scripts can see it.
#[derive(Clone)]
pub struct ScriptEvent {
    pub(super) name: StringId,
    fields: SmallVec<[(StringId, Value); 3]>,
    source: Option<CardId>,
    /// Whether a script made it, and so hooks may change any field.
    is_emitted: bool,
    pub(super) is_cancelled: bool,
    /// True while its `before_` hooks run.
    pub(super) is_open: bool,
    /// How often a hook has changed a field.
    pub(super) changes: u32,
}

impl ScriptEvent {
    pub fn field(&self, wanted: StringId) -> Option<Value> {
        self.fields.iter().find(|(name, _)| *name == wanted).map(|(_, value)| *value)
    }
}

impl Events {
    #[inline]
    pub fn clear(&mut self) {
        self.all.clear();
        self.queued.clear();
    }

    /// Starts one of the engine's own events. No hook has heard it yet.
    pub fn open(
        &mut self,
        cx: &mut Context,
        name: StringId,
        fields: &[(StringId, Value)],
    ) -> Outcome<EventId> {
        let event = self.all.push_and_get_key(ScriptEvent {
            name,
            fields: SmallVec::from_slice(fields),
            source: cx.running_card(),
            is_emitted: false,
            is_cancelled: false,
            is_open: true,
            changes: 0,
        });
        cx.spend(16 + fields.len())?;
        Ok(event)
    }

    /// Starts the event that a script gives to `emit` or `queue`.
    pub fn open_emitted(&mut self, cx: &mut Context, args: &Args) -> Outcome<EventId> {
        let (event_name, entries) = (args.text(0)?, args.map(1)?);
        let entry = |pair: &[Value]| (pair[0].as_key(), pair[1]);
        let fields: Vec<(StringId, Value)> = cx.heap.items(entries).chunks(2).map(entry).collect();
        let strings = &cx.rules.definition.strings;
        if let Some(&(taken, _)) =
            fields.iter().find(|(field, _)| matches!(*field, name::SOURCE | name::CANCELLED))
        {
            return fail(format!(
                "every event already has `{}`, so a field cannot take that name",
                strings.get(taken)
            ));
        }
        cx.heap.hold();
        let event = self.open(cx, event_name, &fields)?;
        if matches!(event_name, name::TURN | name::PLAY | name::MOVE | name::DESTROY | name::FINISH) {
            return Err(engines_event(&strings.get(event_name)).into());
        }
        self.all[event].is_emitted = true;
        Ok(event)
    }

    pub fn name(&self, event: EventId) -> StringId {
        self.all[event].name
    }

    /// A field as the hooks have left it.
    pub fn get(&self, event: EventId, field: StringId) -> Option<Value> {
        self.all[event].field(field)
    }

    /// What the hooks have made of it so far.
    pub fn outcome(&self, event: EventId) -> (bool, Vec<Value>) {
        let heard = &self.all[event];
        (heard.is_cancelled, heard.fields.iter().map(|&(_, value)| value).collect())
    }
    /// Gives false if it was cancelled already.
    pub fn cancel(&mut self, event: EventId) -> Outcome<bool> {
        let heard = &mut self.all[event];
        if heard.name == name::FINISH {
            return fail("`finish` cannot be cancelled");
        }
        if !heard.is_open {
            return Err(too_late("cancelled"));
        }
        Ok(!std::mem::replace(&mut heard.is_cancelled, true))
    }

    /// What a script reads as `event.NAME`.
    pub fn field(&self, rules: &Ruleset, event: EventId, field: StringId) -> Outcome {
        let heard = &self.all[event];
        match field {
            name::SOURCE => Ok(Value::card_or_none(heard.source)),
            name::CANCELLED => Ok(heard.is_cancelled.into()),
            _ => heard.field(field).ok_or_else(|| {
                let strings = &rules.definition.strings;
                let known = heard
                    .fields
                    .iter()
                    .map(|(name, _)| *name)
                    .chain([name::SOURCE])
                    .map(|name| strings.get(name));
                let message =
                    format!("event `{}` has no field `{}`", strings.get(heard.name), strings.get(field));
                Diagnostic::error(message).suggest(&strings.get(field), known).into()
            }),
        }
    }

    pub fn set_field(
        &mut self,
        cx: &mut Context,
        event: EventId,
        field: StringId,
        value: Value,
    ) -> Outcome<()> {
        if self.field(cx.rules, event, field)? == value {
            return Ok(());
        }
        let (strings, heard) = (&cx.rules.definition.strings, &mut self.all[event]);
        let is_free = heard.is_emitted || matches!(field, name::TO | name::TARGET);
        let Some((_, stored)) = heard.fields.iter_mut().find(|(name, _)| *name == field && is_free) else {
            let error = Diagnostic::error(format!(
                "`{}` of event `{}` cannot be changed",
                strings.get(field),
                strings.get(heard.name)
            ));
            return Err(error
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
        cx.heap.hold();
        Ok(())
    }
}
fn too_late(deed: &str) -> Halt {
    Diagnostic::error(format!("this event has already happened, so it cannot be {deed}"))
        .hint("do this in a `before_` hook")
        .into()
}
