//! Operations that start an event or cancel one.

use crate::base::ids::{EventId, Seat};
use crate::base::value::{StringId, Value, name};
use crate::observe::event::Event;
use crate::play::call_stack::Frame;
use crate::play::events::{Dispatcher, EventHost, Events};
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

impl<'a> EventHost<'a> for Machine<'a> {
    #[inline(always)]
    fn events(&mut self) -> &mut Events {
        &mut self.events
    }

    fn first_trigger(&mut self, event: EventId, seat: Seat, hooks: &[Frame]) -> Outcome<Option<usize>> {
        self.order_triggers(event, seat, hooks)
    }
}

impl Machine<'_> {
    /// Runs the `before_` hooks and then, unless one cancelled, `action` and the `after_` hooks.
    #[inline(never)]
    pub fn announce(
        &mut self,
        name: StringId,
        fields: &[(StringId, Value)],
        action: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        if !self.cx.rules.program.hooks.events.contains_key(&name) {
            return action(self);
        }
        let event = self.events.open(&mut self.cx, name, fields)?;
        if !Dispatcher(self).run_before(event)? {
            return Ok(());
        }
        action(self)?;
        Dispatcher(self).run_after(event, &[])
    }

    #[inline(never)]
    pub fn emit(&mut self, args: &Args) -> Outcome {
        let event = self.events.open_emitted(&mut self.cx, args)?;
        self.run_emitted(event).map(|()| Value::Event(event))
    }

    fn run_emitted(&mut self, event: EventId) -> Outcome<()> {
        let given = self.cx.state.progress().buffs_given;
        if !Dispatcher(self).run_before(event)? {
            return Ok(());
        }
        Dispatcher(self).run_after(event, &[])?;
        self.end_buffs_at(self.events.name(event), given)
    }

    /// The first call runs every event that is queued meanwhile, one after another, so a long chain does not nest.
    #[inline(never)]
    pub fn queue(&mut self, args: &Args) -> Outcome<()> {
        let event = self.events.open_emitted(&mut self.cx, args)?;
        self.events.queued.push_back(event);
        if self.events.queued.len() == 1 {
            while let Some(&next) = self.events.queued.front() {
                self.run_emitted(next)?;
                self.events.queued.pop_front();
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub fn cancel(&mut self, args: &Args) -> Outcome<()> {
        if let Value::Effect(effect) = args.values[0] {
            return self.cancel_effect(effect);
        }
        let event = args.event(0)?;
        if !self.events.cancel(event)? {
            return Ok(());
        }
        let by = self.cx.running_card();
        self.log(|machine| {
            let what = machine.cx.rules.definition.strings.string(machine.events.name(event));
            let card = match machine.events.get(event, name::CARD) {
                Some(Value::Card(card)) => Some(machine.shown(card)?),
                _ => None,
            };
            Ok(Event::Cancel { what, card, by: by.map(|card| machine.shown(card)).transpose()? })
        })
    }
}
