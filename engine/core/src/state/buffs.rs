//! Buffs, which change a current value for a while, and silence, which ends them.

use super::buff::Buff;
use super::position::State;
use crate::base::ids::CardId;
use crate::base::value::Value;
use crate::rules::Ruleset;

impl State {
    /// In the order that they were given. What they are on is read only after a `look`.
    #[inline(always)]
    pub fn buffs(&self) -> &[Buff] {
        &self.buffs
    }

    pub fn add_buff(&mut self, rules: &Ruleset, buff: Buff) {
        self.needs_pins |= rules.is_passing(buff.amount);
        self.push_buff(buff);
        if let Value::Card(card) = buff.target {
            self.cards[card].hash.set(0);
            self.hide_change(rules, card);
        }
    }

    #[inline]
    pub(super) fn push_buff(&mut self, buff: Buff) {
        self.buffs.push(Buff { number: self.progress.buffs_given, ..buff });
        self.progress.buffs_given += 1;
    }
    /// Gives those that ended. Whoever knew of a buff knew when it would end, so nobody loses track of a card.
    pub fn end_buffs(&mut self, has_ended: impl Fn(&Buff) -> bool) -> Vec<Buff> {
        let ended: Vec<Buff> = self.buffs.extract_if(.., |buff| has_ended(buff)).collect();
        for buff in &ended {
            if let Value::Card(card) = buff.target {
                self.cards[card].hash.set(0);
            }
        }
        ended
    }

    pub fn silence(&mut self, rules: &Ruleset, card: CardId) {
        self.clear_marks(card);
        self.cards[card].is_silenced = true;
        self.hide_change(rules, card);
    }

    /// Whether it is silenced or buffed.
    #[inline]
    pub(super) fn has_marks(&self, card: CardId) -> bool {
        self.cards[card].is_silenced || self.buffs.iter().any(|buff| buff.target == Value::Card(card))
    }

    #[inline]
    pub(super) fn clear_marks(&mut self, card: CardId) {
        self.cards[card].is_silenced = false;
        self.cards[card].hash.set(0);
        if !self.buffs.is_empty() {
            self.buffs.retain(|buff| buff.target != Value::Card(card));
        }
    }
}
