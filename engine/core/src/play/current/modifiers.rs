//! What a value goes through: its buffs, and the `modify_` hooks that are in force.

use smallvec::SmallVec;

use crate::base::value::{StringId, Value, name};
use crate::play::call_stack::Frame;
use crate::play::context::Context;
use crate::script::Listeners;
use crate::script::operation::Outcome;
use crate::state::Change;

/// A value's name, with the `base_` and `modify_` hooks that it goes through now, in order.
pub struct Modifiers {
    pub name: StringId,
    pub hooks: SmallVec<[Frame; 4]>,
    /// How many of those are `base_` hooks, which come before the buffs.
    pub bases: usize,
}

impl Modifiers {
    #[inline(always)]
    pub fn none(name: StringId) -> Self {
        Self { name, hooks: SmallVec::new(), bases: 0 }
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
        if !self.rules.program.hooks.bases.is_empty() {
            self.add_base_hooks(modifiers)?;
        }
        match self.rules.program.hooks.modifiers.get(&modifiers.name) {
            Some(listeners) => self.find_modifiers(listeners, modifiers),
            None => Ok(()),
        }
    }

    #[inline(never)]
    fn add_base_hooks(&mut self, modifiers: &mut Modifiers) -> Outcome<()> {
        if let Some(listeners) = self.rules.program.hooks.bases.get(&modifiers.name) {
            self.find_modifiers(listeners, modifiers)?;
        }
        modifiers.bases = modifiers.hooks.len();
        Ok(())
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

    /// What the first of the value's hooks is given: the stored value after the buffs that come before that hook.
    pub fn before_hooks(&mut self, modifiers: &Modifiers, target: Value, stored: Value) -> Value {
        self.budget.charge(self.state.buffs().len() / 8);
        let (mut base, mut is_buffed) = (stored, false);
        for buff in
            self.state.buffs().iter().filter(|buff| buff.name == modifiers.name && buff.target == target)
        {
            if buff.change == Change::Base { base = buff.amount } else { is_buffed = true }
        }
        if is_buffed && modifiers.bases == 0 { self.buffed(target, modifiers.name, base) } else { base }
    }

    /// The base after the buffs that lie on top of it, in the order that they were given.
    pub fn buffed(&mut self, target: Value, name: StringId, base: Value) -> Value {
        let own = self
            .state
            .buffs()
            .iter()
            .filter(|buff| buff.name == name && buff.target == target && buff.change != Change::Base);
        let (Value::List(tags), name::TAGS) = (base, name) else {
            return own.fold(base, |value, buff| buff.applied_to(value));
        };
        let mut tags = SmallVec::<[Value; 8]>::from(self.heap.items(tags));
        for buff in own {
            match (buff.change, tags.contains(&buff.amount)) {
                (Change::Grant, false) => tags.push(buff.amount),
                (Change::Revoke, true) => tags.retain(|tag| *tag != buff.amount),
                _ => {}
            }
        }
        self.heap.list(tags)
    }

    /// A hook's result in a form that lasts beyond the running hook. `start` is the value before the hooks.
    #[inline]
    pub fn lasting(&mut self, start: Value, value: Value) -> Outcome {
        match (start, value) {
            (Value::List(_), Value::List(tags)) => self.keep_list(tags),
            _ => self.for_state(start, value),
        }
    }
}
