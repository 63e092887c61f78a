//! What a card had as it left play, for the hooks that hear it go.
//!
//! A Keg of 3 might dies beside a Drummer that gives it 2 more. In the grave the aura no longer reaches it, but while
//! the `after_` hooks of its move run, `current(keg, "might")` is still 5.

use crate::base::diagnostic::Cause;
use crate::base::ids::{CardId, ZoneId};
use crate::base::value::{Text, Value, name};
use crate::play::machine::Machine;
use crate::script::operation::{Halt, Outcome};

#[derive(Clone, Copy)]
pub struct LastKnown {
    pub card: CardId,
    /// The card's arrival where it went. The value holds only while the card stays there.
    pub arrived: Option<u32>,
    name: Text,
    value: Value,
}

impl Machine<'_> {
    pub(super) fn leaves_play(&mut self, card: CardId, to: ZoneId) -> bool {
        let (rules, state) = (self.rules, self.look());
        let (card_type, from) = (state.card_type(card), state.zone_of(card));
        let is_in_play = |zone| zone != rules.limbo && rules.zone_kind(zone).active;
        !is_in_play(to)
            && (is_in_play(from) || rules.is_active(card_type, from) && !rules.is_active(card_type, to))
    }

    /// Adds the card's tags and current values to `known`.
    pub(super) fn read_last_known(&mut self, card: CardId, known: &mut Vec<LastKnown>) -> Outcome<()> {
        let (rules, target) = (self.rules, Value::Card(card));
        let mut keep = |name, value| known.push(LastKnown { card, arrived: None, name, value });
        keep(name::TAGS, self.tags(card));
        for (slot, &name) in rules.definition.types[self.look().card_type(card)].slots.iter().enumerate() {
            let (stored, modifiers) = (self.look().slot(card, slot), self.modifiers(name)?);
            match self.modified(&modifiers, target, stored) {
                Ok(current) => keep(name, self.for_state(stored, current)?),
                // No script has asked for this value yet. One that does will meet the error itself.
                Err(Halt::Fault(fault)) if fault.0.cause != Cause::Limit => {}
                Err(halt) => return Err(halt),
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn last_known(&self, target: Value, name: Text) -> Option<Value> {
        if self.departed.is_empty() {
            return None;
        }
        let holds = |known: &&LastKnown| {
            (Value::Card(known.card), known.name) == (target, name)
                && known.arrived == Some(self.state.arrival(known.card))
        };
        self.departed.iter().rfind(holds).map(|known| known.value)
    }

    /// A hook that changes a value itself expects to read the new one. With no name, all have changed.
    #[inline(always)]
    pub(super) fn forget_last_known(&mut self, target: Value, name: Option<Text>) {
        for known in &mut self.departed {
            if Value::Card(known.card) == target && name.is_none_or(|name| name == known.name) {
                known.arrived = None;
            }
        }
    }
}
