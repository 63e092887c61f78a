//! Pending effects: those that have been announced and have yet to happen, as on a stack of spells.

use super::position::{Effect, State};
use crate::base::ids::EffectId;
use crate::base::value::{Stored, Value};
use crate::rules::Ruleset;

impl State {
    /// The oldest first. Every seat knows of them.
    pub fn pending(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().filter(|effect| effect.is_pending)
    }

    /// One that is pending, or was in this step.
    pub fn effect(&self, id: EffectId) -> &Effect {
        &self.effects[self.place_of_effect(id)]
    }

    pub fn next_effect_id(&self) -> EffectId {
        EffectId::new(self.progress.effects_deferred as usize)
    }

    /// How many a script can still hold.
    pub fn effect_count(&self) -> usize {
        self.effects.len()
    }

    /// Its id must be `next_effect_id`.
    pub fn add_effect(&mut self, rules: &Ruleset, effect: Effect) {
        self.needs_pins |= rules.is_passing(effect.target);
        self.progress.effects_deferred += 1;
        self.effects.push(effect);
        self.show(rules, effect.card, rules.everyone);
    }

    pub fn aim_effect(&mut self, rules: &Ruleset, id: EffectId, target: Stored) {
        let place = self.place_of_effect(id);
        self.effects[place].target = self.keep(rules, target);
    }

    /// Gives false if it was not pending.
    pub fn finish_effect(&mut self, id: EffectId) -> bool {
        let place = self.place_of_effect(id);
        std::mem::take(&mut self.effects[place].is_pending)
    }

    fn place_of_effect(&self, id: EffectId) -> usize {
        self.effects.partition_point(|effect| effect.id < id)
    }

    #[cold]
    pub(super) fn drop_finished_effects(&mut self) {
        self.effects.retain(|effect| effect.is_pending);
        for at in 0..self.effects.len() {
            if let Value::Effect(id) = self.effects[at].target
                && self.effects.binary_search_by_key(&id, |effect| effect.id).is_err()
            {
                self.effects[at].target = Value::None;
            }
        }
    }
}
