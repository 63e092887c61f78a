//! Derived values: the part of a seat's view that only scripts can work out. Those are the scores, and the values after
//! buffs and auras.
//!
//! A whole view takes far too long for a bot that plays thousands of games a second, and the rest is in the state.

use smallvec::SmallVec;

use super::current::Evaluator;
use super::machine::Machine;
use super::question::DerivedValues;
use crate::base::diagnostic::Cause;
use crate::base::value::{StringId, Value};
use crate::script::operation::{Halt, Outcome};

/// Working them out stops after this much.
const DERIVING_WORK: u64 = 200_000;

impl Machine<'_> {
    /// Fills in the derived values of the open question. A hook that fails in mid-step leaves its part out, as in a view.
    #[inline(never)]
    pub fn derive_values(&mut self) {
        let mut derived = std::mem::take(&mut self.questions.ask.derived);
        derived.clear();
        let _never_fails = self.unmetered(|machine| {
            machine.cx.budget.allow(DERIVING_WORK);
            let outcomes = [machine.read_scores(&mut derived), machine.read_current_values(&mut derived)];
            let cost = |outcome: &Outcome<()>| match outcome {
                Err(Halt::Error(error)) if error.0.cause == Cause::Limit => DERIVING_WORK,
                // An error is traced to its line by the interpreter.
                Err(_) => DERIVING_WORK / 50,
                Ok(()) => 0,
            };
            derived.work = DERIVING_WORK - machine.cx.budget.left() + outcomes.iter().map(cost).sum::<u64>();
            Ok(())
        });
        self.questions.ask.derived = derived;
    }

    fn read_scores(&mut self, derived: &mut DerivedValues) -> Outcome<()> {
        derived.scores = self.cx.rules.seat_ids().map(|seat| self.score(seat)).collect::<Outcome<_>>()?;
        Ok(())
    }

    fn read_current_values(&mut self, derived: &mut DerivedValues) -> Outcome<()> {
        let (rules, seat) = (self.cx.rules, self.questions.ask.seat);
        let mut names: SmallVec<[StringId; 8]> = SmallVec::new();
        let hooks = &rules.program.hooks;
        let buffed = self.cx.state.buffs().iter().map(|buff| &buff.name);
        for &name in hooks.modifiers.keys().chain(hooks.bases.keys()).chain(buffed) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        if names.is_empty() {
            return Ok(());
        }
        // Only what is in play or on offer: the rest would cost more than it tells.
        let is_in_play = |zone| zone != rules.limbo && rules.zone_kind(zone).active;
        let in_play =
            rules.zone_ids().filter(|&zone| is_in_play(zone)).flat_map(|zone| self.cx.state.zone(zone));
        let offered = self.questions.ask.options.iter().filter_map(|option| match option {
            Value::Card(card) if !is_in_play(self.cx.state.zone_of(*card)) => Some(card),
            _ => None,
        });
        let cards: SmallVec<[_; 32]> =
            in_play.chain(offered).copied().filter(|&card| self.cx.state.knows(seat, card)).collect();
        for name in names {
            let field = rules.definition.seat_values.iter().find(|field| field.name == name);
            let seats = rules
                .seat_ids()
                .filter(|&other| field.is_some_and(|field| other == seat || !field.is_secret));
            let modifiers = self.cx.modifiers(name)?;
            for target in cards.iter().map(|&card| Value::Card(card)).chain(seats.map(Value::Seat)) {
                let stored = match target {
                    Value::Card(card) => self.cx.stored(card, name),
                    _ => self.cx.stored_on(target, name)?,
                };
                let Some(stored @ (Value::Int(_) | Value::True | Value::False)) = stored else { continue };
                let current = Evaluator(self).modified(&modifiers, target, stored)?;
                if current != stored {
                    derived.changed.push((target, name, current));
                }
            }
        }
        Ok(())
    }
}
