//! A question as the machine asks it, and what answers it.

use std::cell::RefCell;
use std::rc::Rc;

use smallvec::SmallVec;

use crate::base::ids::{CardId, FunctionId, Seat, ZoneId};
use crate::base::text::StringId;
use crate::base::value::Value;
use crate::base::wording::plural;
use crate::observe::view::Pairing;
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
    /// For a question that pairs things, which picks go together.
    pub pairing: Option<Pairing>,
    /// How many seats come before this one, of those that are asked at once.
    pub earlier_seats: usize,
    /// The seat's last pick in this step, and how often it has answered in it.
    pub previous: Value,
    pub answers_in_step: u32,
    /// The card that the prompt names, or else the one whose hook asks. The seat may not know it.
    pub subject: Option<CardId>,
    /// Filled in only for a driver that wants it.
    pub derived: DerivedValues,
}

impl Ask {
    /// Whether the option at `position`, which is not among `picks`, can be picked with them.
    #[inline]
    pub fn allows(&self, picks: &[usize], position: usize) -> bool {
        self.pairing.as_ref().is_none_or(|pairing| pairing.allows(picks, position))
    }

    /// Why these positions are no answer, whatever cards they are. It counts them from `first`.
    pub fn problem_with(&self, picks: &[usize], first: usize) -> Option<String> {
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
        if let Some((pairing, count)) = self
            .pairing
            .as_ref()
            .zip((0..picks.len()).find(|&count| !self.allows(&picks[..count], picks[count])))
        {
            let position = picks[count] + first;
            return Some(match pairing.sharing(&picks[..count], picks[count], 0) {
                0 => format!(
                    "option {position} is one too many for its partner, which can be in {}",
                    plural(pairing.most, "pair")
                ),
                _ => format!(
                    "option {position} starts with the same item as an earlier pick, and each can be in only one pair"
                ),
            });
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
        self.problem_with(picks, 0)
            .or_else(|| is_no_group().then(|| "pick cards that go together".to_owned()))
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

    /// Whether the question's `derived` should be filled in before it is put.
    fn wants_derived_values(&self, _ask: &Ask) -> bool {
        false
    }

    /// Whether an error's exact place is worth finding.
    fn reads_errors(&self) -> bool {
        true
    }
}

#[derive(Clone, Debug, Default)]
pub struct DerivedValues {
    pub scores: SmallVec<[i64; 4]>,
    /// The card or seat, the name, and the current value, where that is not the stored one.
    pub(super) changed: Vec<(Value, StringId, Value)>,
    /// What it took. The game is charged none of it.
    pub work: u64,
}

impl DerivedValues {
    pub fn clear(&mut self) {
        self.scores.clear();
        self.changed.clear();
        self.work = 0;
    }

    #[inline]
    pub fn current(&self, target: Value, name: StringId, stored: Value) -> Value {
        let changed = self.changed.iter().find(|changed| changed.1 == name && changed.0 == target);
        changed.map_or(stored, |changed| changed.2)
    }
}

/// A driver that its owner can still reach while a machine has it.
pub type SharedDriver<'a> = Rc<RefCell<dyn Driver + 'a>>;

impl Redraw for SharedDriver<'_> {
    fn roll(&mut self, state: &State, rolled: u64, count: u64, options: &[Value]) -> u64 {
        self.borrow_mut().roll(state, rolled, count, options)
    }

    fn shuffled(&mut self, state: &mut State, zone: ZoneId, before: &[CardId]) {
        self.borrow_mut().shuffled(state, zone, before);
    }

    fn determinize(&mut self, state: &mut State) {
        self.borrow_mut().determinize(state);
    }
}
