//! What a card had as it left play, for the hooks that hear it go.
//!
//! A Keg of 3 might dies beside a Drummer that gives it 2 more. In the grave the aura no longer reaches it, but while
//! the `after_` hooks of its move run, `current(keg, "might")` is still 5.

use crate::base::diagnostic::Cause;
use crate::base::ids::CardId;
use crate::base::value::{Value, name};
use crate::play::call_stack::LastKnown;
use crate::play::current::Evaluator;
use crate::play::machine::Machine;
use crate::script::operation::{Halt, Outcome};

impl Machine<'_> {
    /// Adds the card's tags and current values to `known`.
    pub(super) fn read_last_known(&mut self, card: CardId, known: &mut Vec<LastKnown>) -> Outcome<()> {
        let (rules, target) = (self.cx.rules, Value::Card(card));
        let mut keep = |name, value| known.push(LastKnown { card, arrived: None, name, value });
        match self.tags(card) {
            Ok(tags) if tags == self.cx.printed_tags(card) => keep(name::TAGS, tags),
            Ok(tags) => keep(name::TAGS, self.cx.lasting(tags, tags)?),
            Err(Halt::Error(error)) if error.0.cause != Cause::Limit => {}
            Err(halt) => return Err(halt),
        }
        for (slot, &name) in rules.definition.types[self.cx.look().card_type(card)].slots.iter().enumerate() {
            let (stored, modifiers) = (self.cx.look().slot(card, slot), self.cx.modifiers(name)?);
            match Evaluator(self).modified(&modifiers, target, stored) {
                Ok(current) => keep(name, self.cx.for_state(stored, current)?),
                // No script has asked for this value yet. One that does will meet the error itself.
                Err(Halt::Error(error)) if error.0.cause != Cause::Limit => {}
                Err(halt) => return Err(halt),
            }
        }
        Ok(())
    }
}
