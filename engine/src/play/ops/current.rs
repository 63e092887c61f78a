//! A current value: the stored one, after its buffs and then its `modify_` hooks.

use smallvec::SmallVec;

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::CardId;
use crate::base::value::{Text, Value};
use crate::content::definition::same_kind;
use crate::play::call::Frame;
use crate::play::machine::Machine;
use crate::script::Listeners;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

/// A value's name, with the `modify_` hooks that it goes through now, in order.
pub struct Modifiers {
    pub name: Text,
    pub hooks: SmallVec<[Frame; 4]>,
}

impl Machine<'_> {
    #[inline(always)]
    pub fn modifiers(&mut self, name: Text) -> Outcome<Modifiers> {
        // Whether any card modifies the value is itself something that a script learns of the cards.
        self.look();
        let mut modifiers = Modifiers { name, hooks: SmallVec::new() };
        if let Some(listeners) = self.rules.program.hooks.modifiers.get(&name) {
            self.find_modifiers(listeners, &mut modifiers)?;
        }
        Ok(modifiers)
    }

    fn find_modifiers(&mut self, listeners: &Listeners, modifiers: &mut Modifiers) -> Outcome<()> {
        let (first, last) = listeners.around_cards();
        modifiers.hooks.extend(first.iter().copied().map(Frame::of_rules));
        for card in self.audience(listeners)? {
            modifiers.hooks.extend(self.hook_of(listeners, card));
        }
        modifiers.hooks.extend(last.iter().copied().map(Frame::of_rules));
        Ok(())
    }

    #[inline(always)]
    pub fn modified(&mut self, modifiers: &Modifiers, target: Value, stored: Value) -> Outcome {
        if let Some(value) = self.last_known(target, modifiers.name) {
            return Ok(value);
        }
        let value =
            if self.state.buffs().is_empty() { stored } else { self.buffed(target, modifiers.name, stored) };
        if modifiers.hooks.is_empty() { Ok(value) } else { self.evaluate(modifiers, target, value) }
    }

    fn buffed(&mut self, target: Value, name: Text, stored: Value) -> Value {
        self.budget.charge(self.state.buffs().len() / 8);
        let own = self.state.buffs().iter().filter(|buff| buff.name == name && buff.target == target);
        own.fold(stored, |value, buff| buff.applied_to(value))
    }

    #[inline(always)]
    pub(super) fn modify(&mut self, hook: Frame, target: Value, value: Value) -> Outcome {
        let value = self.for_script(value);
        match self.read(hook, &[target, value])? {
            Value::None => Ok(value),
            new @ (Value::Card(_) | Value::Seat(_)) if value == Value::None => Ok(new),
            new if same_kind(new, value) => Ok(new),
            other => Err(self.wrong_result(hook.function, &format!("{} or `()`", value.kind_name()), other)),
        }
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
            _ => {
                let index = self.shared_value(target, name)?.0;
                self.calls.secrets.unknown_to |= self.rules.kept_from[index];
                Ok(Some(self.state.shared_value(index)))
            }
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
