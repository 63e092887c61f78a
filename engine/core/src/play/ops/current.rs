//! Operations that read current values.

use crate::base::value::{StringId, Value};
use crate::play::current::{Dependencies, Evaluator, EvaluatorHost, Modifiers};
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

impl<'a> EvaluatorHost<'a> for Machine<'a> {
    #[inline(always)]
    fn graph(&mut self) -> &mut Dependencies {
        &mut self.dependencies
    }
}

impl Machine<'_> {
    #[inline(never)]
    pub fn current(&mut self, args: &Args) -> Outcome {
        let (target, name) = (args.values[0], args.text(1)?);
        let mut modifiers = Modifiers::none(name);
        self.cx.add_modifiers(&mut modifiers)?;
        let stored = match target {
            Value::Card(_) | Value::Seat(_) => self.cx.stored_on(target, name)?,
            Value::Game => return self.get(target, name),
            Value::None => None,
            _ => return Err(args.mismatch(0, "a card or a seat")),
        };
        let Some(stored) = stored else { return Ok(Value::None) };
        Evaluator(self).modified(&modifiers, target, stored).map(|current| self.cx.for_script(current))
    }
}

impl Machine<'_> {
    /// For a view or an explanation: the current value, or the stored one if a hook fails.
    pub fn current_or_stored(&mut self, target: Value, name: StringId, stored: Value) -> Value {
        if target == Value::Game {
            return stored;
        }
        self.unmetered(|machine| Evaluator(machine).lasting(target, name, stored)).unwrap_or(stored)
    }
}
