//! The lists that values hold. A list never changes, so copies of a state share it.

use super::hash::stable_bits;
use super::position::State;
use crate::base::rng::mix;
use crate::base::value::{Kept, Value};
use crate::rules::Ruleset;

/// So many lists are not worth a sweep.
const SPARE_LISTS: usize = 32;

impl State {
    pub fn list(&self, list: Kept) -> &[Value] {
        list.index().map_or(&[], |index| &self.lists.all[index])
    }

    /// No item may be a list. It lasts until the step ends, or as long as a value holds it.
    pub fn keep_list(&mut self, rules: &Ruleset, items: &[Value]) -> Kept {
        if items.is_empty() {
            return Kept::EMPTY;
        }
        self.needs_pins |= items.iter().any(|&item| rules.is_passing(item));
        self.lists.all.push(items.into());
        let hash = items.iter().map(|&item| stable_bits(rules, item)).fold(1, mix);
        Kept::new(self.lists.all.len() - 1, hash)
    }

    /// Frees the lists that no value holds, once there are many.
    #[inline]
    pub fn sweep_lists(&mut self) {
        if self.lists.all.len() > 2 * self.lists.live + SPARE_LISTS {
            self.compact_lists();
        }
    }

    #[cold]
    fn compact_lists(&mut self) {
        let old = std::mem::take(&mut self.lists.all);
        let targets = self.effects.iter_mut().map(|effect| &mut effect.target);
        for value in self.values.iter_mut().chain(&mut self.slots).chain(targets) {
            if let Value::Kept(list) = value
                && let Some(index) = list.index()
            {
                *list = list.at(self.lists.all.len());
                self.lists.all.push(old[index].clone());
            }
        }
        self.lists.live = self.lists.all.len();
    }
}
