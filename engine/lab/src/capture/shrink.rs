//! Takes out of a scenario every card, value and answer that its error does not need.
//!
//! It is a greedy form of delta debugging (Zeller and Hildebrandt, 2002): it only ever tries leaving things out.

use std::ops::Range;
use std::rc::Rc;

use cardwright_core::base::diagnostic::Diagnostic;
use cardwright_core::base::limits;
use cardwright_core::rules::Ruleset;
use cardwright_core::script::operation::Halt;
use toml::Value as Toml;

use super::draft::Draft;

/// For all the tries at one scenario, each of which costs at least a unit for each byte.
const MAX_WORK: u64 = 3 * limits::STEP_WORK;

struct Shrinker<'a> {
    draft: Draft,
    rules: &'a Rc<Ruleset>,
    error: &'a Diagnostic,
    work: u64,
}

/// `None` if it does not show the error to begin with.
pub fn shrink(mut draft: Draft, rules: &Rc<Ruleset>, error: &Diagnostic) -> Option<Draft> {
    draft.times.clear();
    let mut shrinker = Shrinker { draft, rules, error, work: 0 };
    if !shrinker.try_to(|_| {}) {
        return None;
    }
    // An answer that goes can free a card, and the other way round.
    let mut length = usize::MAX;
    while shrinker.draft.text().len() < length {
        length = shrinker.draft.text().len();
        shrinker.prune("answers", &[]);
        shrinker.prune("given", &[]);
    }
    for key in ["first_turn", "rolls", "seed", "next"] {
        shrinker.try_to(|draft| draft.keys.retain(|other, _| other != key));
    }
    Some(shrinker.draft)
}

pub fn wasted_work(error: &Diagnostic) -> u64 {
    Halt::Error(error.clone()).wasted_work()
}

impl Shrinker<'_> {
    /// Keeps the change if the error is still the same.
    fn try_to(&mut self, change: impl FnOnce(&mut Draft)) -> bool {
        if self.work > MAX_WORK {
            return false;
        }
        let mut smaller = self.draft.clone();
        change(&mut smaller);
        self.work += smaller.text().len() as u64;
        let Ok(played) = smaller.play(self.rules) else { return false };
        let met = played.first_error();
        self.work += played.work() + met.map_or(0, wasted_work);
        let is_same = met
            .is_some_and(|met| (&met.0.place, met.message()) == (&self.error.0.place, self.error.message()));
        if is_same {
            self.draft = smaller;
        }
        is_same
    }

    /// Thins the list or table at `path` under `key`: by halves, then by quarters, down to single items. Then it does
    /// the same inside each entry of a table. A list's items, which are cards and answers, stay whole.
    fn prune(&mut self, key: &str, path: &[usize]) {
        let length = |draft: &mut Draft| at(draft, key, path).map_or(0, |part| length(part));
        let mut stretch = length(&mut self.draft);
        while stretch > 0 {
            let mut start = 0;
            while start < length(&mut self.draft) {
                let cut = |draft: &mut Draft| {
                    at(draft, key, path).into_iter().for_each(|part| cut(part, start..start + stretch))
                };
                if !self.try_to(cut) {
                    start += stretch;
                }
            }
            stretch /= 2;
        }
        if at(&mut self.draft, key, path).is_some_and(|part| part.is_table()) {
            (0..length(&mut self.draft)).for_each(|entry| self.prune(key, &[path, &[entry]].concat()));
        }
    }
}

fn at<'a>(draft: &'a mut Draft, key: &str, path: &[usize]) -> Option<&'a mut Toml> {
    let entry = |part: &'a mut Toml, &index: &usize| Some(part.as_table_mut()?.iter_mut().nth(index)?.1);
    path.iter().try_fold(draft.keys.get_mut(key)?, entry)
}

fn length(part: &Toml) -> usize {
    part.as_array().map(Vec::len).or(part.as_table().map(|table| table.len())).unwrap_or(0)
}

fn cut(part: &mut Toml, stretch: Range<usize>) {
    let mut indices = 0..;
    let mut stays = || indices.next().is_some_and(|index| !stretch.contains(&index));
    match part {
        Toml::Array(items) => items.retain(|_| stays()),
        Toml::Table(entries) => entries.retain(|_, _| stays()),
        _ => {}
    }
}
