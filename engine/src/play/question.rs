//! A question as the machine asks it, and what answers it.

use smallvec::SmallVec;

use crate::base::ids::{FunctionId, Seat};
use crate::base::value::Value;
use crate::base::wording::plural;
use crate::play::glance::Glance;
use crate::script::operation::Outcome;
use crate::state::{Redraw, State};

/// Positions among a question's options, from 0.
pub type Picks = SmallVec<[usize; 4]>;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Form {
    #[default]
    One,
    Many,
    Group(FunctionId),
}

#[derive(Clone, Debug, Default)]
pub struct Ask {
    pub seat: Seat,
    pub form: Form,
    pub prompt: Value,
    pub options: Vec<Value>,
    pub min: usize,
    pub max: usize,
    /// Where a group may be declined, the fewest cards in one that is not.
    pub smallest_group: usize,
    /// Every accepted answer to a question for a group.
    pub groups: Groups,
    /// The seat's last pick in this step, and how often it has answered in it.
    pub previous: Value,
    pub answers_in_step: u32,
    /// Filled in only for a driver that wants it.
    pub glance: Glance,
}

impl Ask {
    /// Why these positions are no answer, whatever cards they are. It counts them from `first`.
    pub fn fault_in(&self, picks: &[usize], first: usize) -> Option<String> {
        let mut is_picked = vec![false; self.options.len()];
        for &pick in picks {
            match is_picked.get_mut(pick) {
                None => {
                    return Some(format!(
                        "there is no option {}; they go from {first} to {}",
                        pick.saturating_add(first),
                        self.options.len() + first - 1
                    ));
                }
                Some(true) => return Some(format!("option {} is named twice", pick + first)),
                Some(flag) => *flag = true,
            }
        }
        let min = if matches!(self.form, Form::Group(_)) && !picks.is_empty() {
            self.smallest_group
        } else {
            self.min
        };
        let wanted = if min == self.max {
            plural(self.max, "option")
        } else {
            format!("{} to {} options", min, self.max)
        };
        (!(min..=self.max).contains(&picks.len())).then(|| format!("pick {wanted}, not {}", picks.len()))
    }

    /// Why a program's answer does not fit.
    pub fn refusal(&self, picks: &[usize]) -> Option<String> {
        let is_no_group = || matches!(self.form, Form::Group(_)) && !self.accepts(picks);
        self.fault_in(picks, 0).or_else(|| is_no_group().then(|| "pick cards that go together".to_owned()))
    }

    /// Whether they are one of the groups, in any order.
    pub fn accepts(&self, picks: &[usize]) -> bool {
        let mut sorted = Picks::from_slice(picks);
        sorted.sort_unstable();
        self.groups.iter().any(|group| *group == *sorted)
    }
}

/// Lists of positions, stored end to end.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    positions: Vec<usize>,
    ends: Vec<usize>,
}

impl Groups {
    pub fn clear(&mut self) {
        self.positions.clear();
        self.ends.clear();
    }

    pub fn push(&mut self, group: &[usize]) {
        self.positions.extend(group.iter().copied());
        self.ends.push(self.positions.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn get(&self, index: usize) -> &[usize] {
        &self.positions[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[usize]> {
        (0..self.len()).map(|index| self.get(index))
    }
}

/// Answers the machine's questions.
pub trait Driver: Redraw {
    /// The picks must fit the question. `Halt::Wait` unwinds the step.
    fn answer(&mut self, state: &mut State, ask: &Ask) -> Outcome<Picks>;

    /// The same for a question that takes one pick.
    fn answer_one(&mut self, state: &mut State, ask: &Ask) -> Outcome<usize> {
        self.answer(state, ask).map(|picks| picks[0])
    }

    /// Whether the question's `glance` should be filled in before it is put.
    fn wants_glance(&self, _ask: &Ask) -> bool {
        false
    }

    /// Whether a fault's exact place is worth finding.
    fn reads_faults(&self) -> bool {
        true
    }
}
