//! A question as the machine asks it, and what answers it.

use smallvec::SmallVec;

use crate::base::ids::{FunctionId, Seat};
use crate::base::value::Value;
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

    /// Whether a fault's exact place is worth finding.
    fn reads_faults(&self) -> bool {
        true
    }
}
