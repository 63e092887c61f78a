//! The part of a seat's view that only scripts can work out: the scores, and the values after buffs and auras.
//!
//! A whole view takes far too long for a bot that plays thousands of games a second, and the rest is in the state.

use smallvec::SmallVec;

use crate::base::diagnostic::Cause;
use crate::base::value::{Text, Value};
use crate::play::machine::Machine;
use crate::script::operation::{Halt, Outcome};

/// A glance that would take more is cut short.
const GLANCE_WORK: u64 = 200_000;

#[derive(Clone, Debug, Default)]
pub struct Glance {
    pub scores: SmallVec<[i64; 4]>,
    /// The card or seat, the name, and the current value, where that is not the stored one.
    changed: Vec<(Value, Text, Value)>,
    /// What it took. The game is charged none of it.
    pub work: u64,
}

impl Glance {
    pub fn clear(&mut self) {
        self.scores.clear();
        self.changed.clear();
        self.work = 0;
    }

    #[inline]
    pub fn current(&self, target: Value, name: Text, stored: Value) -> Value {
        let changed = self.changed.iter().find(|changed| changed.1 == name && changed.0 == target);
        changed.map_or(stored, |changed| changed.2)
    }
}

impl Machine<'_> {
    /// Fills in the glance of the question in `ask`. A hook that fails in mid-step leaves its part out, as in a view.
    #[inline(never)]
    pub fn take_glance(&mut self) {
        let mut glance = std::mem::take(&mut self.ask.glance);
        glance.clear();
        let _never_fails = self.aside(|machine| {
            machine.budget.allow(GLANCE_WORK);
            let outcomes = [machine.read_scores(&mut glance), machine.read_current_values(&mut glance)];
            let cost = |outcome: &Outcome<()>| match outcome {
                Err(Halt::Fault(fault)) if fault.0.cause == Cause::Limit => GLANCE_WORK,
                // A fault is traced to its line by the interpreter.
                Err(_) => GLANCE_WORK / 50,
                Ok(()) => 0,
            };
            glance.work = GLANCE_WORK - machine.budget.left() + outcomes.iter().map(cost).sum::<u64>();
            Ok(())
        });
        self.ask.glance = glance;
    }

    fn read_scores(&mut self, glance: &mut Glance) -> Outcome<()> {
        glance.scores = self.rules.seat_ids().map(|seat| self.score(seat)).collect::<Outcome<_>>()?;
        Ok(())
    }

    fn read_current_values(&mut self, glance: &mut Glance) -> Outcome<()> {
        let (rules, seat) = (self.rules, self.ask.seat);
        let mut names: SmallVec<[Text; 8]> = rules.program.hooks.modifiers.keys().copied().collect();
        for buff in self.state.buffs() {
            if !names.contains(&buff.name) {
                names.push(buff.name);
            }
        }
        if names.is_empty() {
            return Ok(());
        }
        // Only what is in play or on offer: the rest would cost more than it tells.
        let is_in_play = |zone| zone != rules.limbo && rules.zone_kind(zone).active;
        let in_play =
            rules.zone_ids().filter(|&zone| is_in_play(zone)).flat_map(|zone| self.state.zone(zone));
        let offered = self.ask.options.iter().filter_map(|option| match option {
            Value::Card(card) if !is_in_play(self.state.zone_of(*card)) => Some(card),
            _ => None,
        });
        let cards: SmallVec<[_; 32]> =
            in_play.chain(offered).copied().filter(|&card| self.state.knows(seat, card)).collect();
        for name in names {
            let field = rules.definition.seat_values.iter().find(|field| field.name == name);
            let seats = rules
                .seat_ids()
                .filter(|&other| field.is_some_and(|field| other == seat || !field.is_secret));
            let modifiers = self.modifiers(name)?;
            for target in cards.iter().map(|&card| Value::Card(card)).chain(seats.map(Value::Seat)) {
                let stored = match target {
                    Value::Card(card) => self.stored(card, name),
                    _ => self.stored_on(target, name)?,
                };
                let Some(stored @ (Value::Int(_) | Value::True | Value::False)) = stored else { continue };
                let current = self.modified(&modifiers, target, stored)?;
                if current != stored {
                    glance.changed.push((target, name, current));
                }
            }
        }
        Ok(())
    }
}
