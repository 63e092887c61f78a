//! Tells whether two ways of going on from one position have come to the same.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{Change, State};
use crate::base::rng::mix;
use crate::base::value::Value;
use crate::rules::Ruleset;

impl State {
    /// A hash of all that the rest of the game depends on. Cards count by their ids, so whether two fingerprints are
    /// equal does not depend on what the cards that neither way has read really are.
    pub fn fingerprint(&self, rules: &Ruleset) -> u64 {
        let mut hasher = FxHasher::default();
        self.zones.raw.hash(&mut hasher);
        for card in &self.cards {
            (card.card_type, card.is_silenced, card.is_face_down, card.under).hash(&mut hasher);
        }
        let targets = self.pending().map(|effect| &effect.target);
        for value in self.values.iter().chain(&self.slots).chain(targets) {
            match value {
                Value::Kept(list) => self.list(*list).hash(&mut hasher),
                other => other.hash(&mut hasher),
            }
        }
        self.pending().for_each(|effect| (effect.card, effect.name).hash(&mut hasher));
        (&self.extra_turns, self.progress.next_seat).hash(&mut hasher);
        // Buffs that add come to the same in any order.
        self.buffs.iter().fold(hasher.finish(), |hash, buff| {
            let own = mix(buff.hash(rules), buff.target.bits());
            match (buff.change, buff.amount) {
                (Change::Add, Value::Int(_)) | (Change::Grant, _) => hash.wrapping_add(own),
                _ => mix(hash, own),
            }
        })
    }
}
