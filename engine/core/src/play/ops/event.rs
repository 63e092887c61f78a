//! Operations that start an event or cancel one.

use crate::base::value::{StringId, Value, name};
use crate::observe::event::Event;
use crate::play::events::{Dispatcher, EventHost, Events};
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

impl<'a> EventHost<'a> for Machine<'a> {
    #[inline(always)]
    fn events(&mut self) -> &mut Events {
        &mut self.events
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
        Dispatcher(self).run(event).map(|()| Value::Event(event))
    }

    #[inline(never)]
    pub fn queue(&mut self, args: &Args) -> Outcome<()> {
        let event = self.events.open_emitted(&mut self.cx, args)?;
        Dispatcher(self).queue(event)
    }

    #[inline(never)]
    pub fn cancel(&mut self, args: &Args) -> Outcome<()> {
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
