//! A current value: the stored one, after its buffs and then its `modify_` hooks.

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::CardId;
use crate::base::value::{Text, Value};
use crate::content::definition::same_kind;
use crate::play::call::Frame;
use crate::play::machine::Machine;
use crate::play::ops::event::Audience;
use crate::script::Listeners;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

/// A value's name, with its `modify_` hooks and the cards that have them now.
pub struct Modifiers<'a> {
    name: Text,
    hooks: Option<(&'a Listeners, Audience)>,
}

impl<'a> Machine<'a> {
    #[inline(always)]
    pub fn modifiers(&mut self, name: Text) -> Outcome<Modifiers<'a>> {
        // Whether any card modifies the value is itself something that a script learns of the cards.
        self.look();
        let hooks = match self.rules.program.hooks.modifiers.get(&name) {
            Some(listeners) if !self.calls.sees_stored => Some((listeners, self.audience(listeners)?)),
            _ => None,
        };
        Ok(Modifiers { name, hooks })
    }

    #[inline(always)]
    pub fn modified(&mut self, modifiers: &Modifiers, target: Value, stored: Value) -> Outcome {
        let value =
            if self.state.buffs().is_empty() { stored } else { self.buffed(target, modifiers.name, stored) };
        match &modifiers.hooks {
            Some((listeners, audience)) => self.run_modifiers(listeners, audience, target, value),
            None if self.calls.sees_stored => {
                self.watch_stored_read(target, modifiers.name, stored, value);
                Ok(value)
            }
            None => Ok(value),
        }
    }

    fn buffed(&mut self, target: Value, name: Text, stored: Value) -> Value {
        self.budget.charge(self.state.buffs().len() / 8);
        let own = self.state.buffs().iter().filter(|buff| buff.name == name && buff.target == target);
        own.fold(stored, |value, buff| buff.applied_to(value))
    }

    fn run_modifiers(
        &mut self,
        listeners: &Listeners,
        audience: &[CardId],
        target: Value,
        mut value: Value,
    ) -> Outcome {
        for &function in &listeners.rules {
            value = self.modify(Frame::of_rules(function), target, value)?;
        }
        for &card in audience {
            if let Some(hook) = self.hook_of(listeners, card) {
                value = self.modify(hook, target, value)?;
            }
        }
        Ok(value)
    }

    /// The hooks that a current value goes through, in order.
    pub fn modifier_hooks(&mut self, name: Text) -> Outcome<Vec<Frame>> {
        let Some((listeners, audience)) = self.modifiers(name)?.hooks else { return Ok(Vec::new()) };
        let of_cards = audience.iter().filter_map(|&card| self.hook_of(listeners, card));
        Ok(listeners.rules.iter().map(|&function| Frame::of_rules(function)).chain(of_cards).collect())
    }

    #[inline(always)]
    pub fn modify(&mut self, hook: Frame, target: Value, value: Value) -> Outcome {
        // A hook is left out of the values that it reads, so that two that read each other come to an end.
        if self.calls.reader.is_some() && self.calls.frames.contains(&hook) {
            return Ok(value);
        }
        let value = self.for_script(value);
        self.calls.sees_stored = self.reads_current(hook) != Some(true);
        let result = self.read(hook, &[target, value]);
        self.calls.sees_stored = false;
        match result? {
            Value::None => Ok(value),
            new @ (Value::Card(_) | Value::Seat(_)) if value == Value::None => Ok(new),
            new if same_kind(new, value) => Ok(new),
            other => Err(self.wrong_result(hook.function, &format!("{} or `()`", value.kind_name()), other)),
        }
    }

    /// What the hook's card type says of it, or else the game.
    #[inline(always)]
    pub fn reads_current(&self, hook: Frame) -> Option<bool> {
        let definition = &self.rules.definition;
        hook.card
            .and_then(|(_, card_type)| definition.types[card_type].reads_current)
            .or(definition.reads_current)
    }

    #[inline(always)]
    pub fn stored(&mut self, card: CardId, name: Text) -> Option<Value> {
        let rules = self.rules;
        self.look().field(rules, card, name)
    }

    /// A card's or a seat's stored value. `None` for a card that lacks it.
    #[inline(always)]
    pub fn stored_on(&mut self, target: Value, name: Text) -> Outcome<Option<Value>> {
        match target {
            Value::Card(card) if let Some(stored) = self.stored(card, name) => Ok(Some(stored)),
            Value::Card(_) => self.require_known(name).map(|()| None),
            _ => Ok(Some(self.state.shared_value(self.shared_value(target, name)?.0))),
        }
    }

    /// A card may lack a name that others have, but a name that none has is a typo.
    #[cold]
    pub(super) fn require_known(&self, name: Text) -> Outcome<()> {
        let definition = &self.rules.definition;
        if definition.columns.contains(&name)
            || definition.types.iter().any(|card_type| card_type.slot(name).is_some())
        {
            return Ok(());
        }
        let name = definition.texts.get(name);
        Err(Diagnostic::error(format!("no card has a param or value `{name}`"))
            .suggest(&name, definition.card_field_names())
            .into())
    }

    #[inline(never)]
    pub fn current(&mut self, args: &Args) -> Outcome {
        let (target, name) = (args.values[0], args.text(1)?);
        let modifiers = self.modifiers(name)?;
        let stored = match target {
            Value::Card(_) | Value::Seat(_) => self.stored_on(target, name)?,
            Value::Game => return self.get(target, name),
            Value::None => None,
            _ => return Err(args.mismatch(0, "a card or a seat")),
        };
        let Some(stored) = stored else { return Ok(Value::None) };
        self.modified(&modifiers, target, stored).map(|current| self.for_script(current))
    }
}
