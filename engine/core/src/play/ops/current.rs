//! Operations that read current values.

use indexmap::IndexSet;

use crate::base::ids::CardId;
use crate::base::value::{StringId, Value, name};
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
    /// The card's current tags, as an array or a list.
    pub fn tags(&mut self, card: CardId) -> Outcome {
        let (printed, modifiers) = (self.cx.printed_tags(card), self.cx.modifiers(name::TAGS)?);
        let tags = Evaluator(self).modified(&modifiers, Value::Card(card), printed)?;
        let items = match tags {
            Value::List(run) => self.cx.heap.items(run),
            Value::Kept(list) => self.cx.state.list(list),
            _ => &[],
        };
        if let Some((other, hook)) =
            items.iter().find(|tag| !matches!(tag, Value::Text(_))).zip(modifiers.hooks.last())
        {
            return Err(self.cx.wrong_result(hook.function, "an array of texts", *other));
        }
        // Two auras may grant one tag.
        if (1..items.len()).all(|at| !items[..at].contains(&items[at])) {
            return Ok(tags);
        }
        let distinct = IndexSet::<Value>::from_iter(items.iter().copied());
        Ok(self.cx.heap.list(distinct))
    }

    /// Its current tags, for a test.
    pub fn tag_names(&mut self, card: CardId) -> Vec<String> {
        let tags = self.unmetered(|machine| machine.tags(card).map(|tags| machine.cx.items_of(tags)));
        Vec::from_iter(
            tags.ok().flatten().into_iter().flatten().map(|tag| self.cx.rules.definition.strings.show(tag)),
        )
    }
    /// For a view: its current tags, unless they are those of its type or a hook fails.
    pub fn changed_tags(&mut self, card: CardId) -> Option<Vec<StringId>> {
        if !self.cx.rules.modifies_tags && self.cx.state.buffs().iter().all(|buff| buff.name != name::TAGS) {
            return None;
        }
        let tags = self.unmetered(|machine| {
            let (printed, current) = (machine.cx.printed_tags(card), machine.tags(card)?);
            Ok(machine
                .cx
                .items_of(current)
                .filter(|current| Some(current) != machine.cx.items_of(printed).as_ref()))
        });
        Some(tags.ok()??.into_iter().map(Value::as_key).collect())
    }
    /// For a view or an explanation: the current value, or the stored one if a hook fails.
    pub fn current_or_stored(&mut self, target: Value, name: StringId, stored: Value) -> Value {
        if target == Value::Game {
            return stored;
        }
        self.unmetered(|machine| Evaluator(machine).lasting(target, name, stored)).unwrap_or(stored)
    }
}
