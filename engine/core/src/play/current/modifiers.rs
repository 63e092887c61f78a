//! What a value goes through: its buffs, and the `modify_` hooks that are in force.

use smallvec::SmallVec;

use crate::base::value::{StringId, Value};
use crate::play::call_stack::Frame;
use crate::play::context::Context;
use crate::script::Listeners;
use crate::script::operation::Outcome;

/// A value's name, with the `modify_` hooks that it goes through now, in order.
pub struct Modifiers {
    pub name: StringId,
    pub hooks: SmallVec<[Frame; 4]>,
}

impl Modifiers {
    #[inline(always)]
    pub fn none(name: StringId) -> Self {
        Self { name, hooks: SmallVec::new() }
    }
}

impl Context<'_> {
    #[inline(always)]
    pub fn modifiers(&mut self, name: StringId) -> Outcome<Modifiers> {
        let mut modifiers = Modifiers::none(name);
        self.add_modifiers(&mut modifiers)?;
        Ok(modifiers)
    }

    /// The same in place, which saves the busiest callers a copy.
    #[inline(always)]
    pub fn add_modifiers(&mut self, modifiers: &mut Modifiers) -> Outcome<()> {
        // Whether any card modifies the value is itself something that a script learns of the cards.
        self.look();
        match self.rules.program.hooks.modifiers.get(&modifiers.name) {
            Some(listeners) => self.find_modifiers(listeners, modifiers),
            None => Ok(()),
        }
    }

    fn find_modifiers(&mut self, listeners: &Listeners, modifiers: &mut Modifiers) -> Outcome<()> {
        let (first, last) = listeners.around_cards();
        first.iter().for_each(|&function| modifiers.hooks.push(Frame::of_rules(function)));
        if !listeners.by_type.is_empty() {
            let (audience, cards) = self.see_audience(listeners)?;
            for &card in audience.iter().filter(|&&card| !cards.is_silenced(card)) {
                let card_type = cards.card_type(card);
                if let Some(function) = listeners.of_type(card_type) {
                    modifiers.hooks.push(Frame { function, card: Some((card, card_type)) });
                }
            }
        }
        last.iter().for_each(|&function| modifiers.hooks.push(Frame::of_rules(function)));
        Ok(())
    }

    /// Whether every current value of this name is the stored one.
    #[inline(always)]
    pub fn leaves_alone(&self, modifiers: &Modifiers) -> bool {
        modifiers.hooks.is_empty() && self.state.buffs().is_empty() && self.calls.departed.is_empty()
    }

    pub fn buffed(&mut self, target: Value, name: StringId, stored: Value) -> Value {
        self.budget.charge(self.state.buffs().len() / 8);
        let own = self.state.buffs().iter().filter(|buff| buff.name == name && buff.target == target);
        own.fold(stored, |value, buff| buff.applied_to(value))
    }
}
