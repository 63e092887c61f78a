//! Finds the groups of cards that a predicate accepts.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::arguments::Args;
use super::constants::kind_of;
use super::machine::Machine;
use super::question::Groups;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::memo::{FaceId, Rows, Verdict};
use crate::operation::{Host, Op, Outcome, Site, Term};
use crate::rules::Ruleset;
use crate::script::FunctionId;
use crate::state::State;
use crate::value::{CardId, Run, Texts, Value};
use crate::wording::grouped;

/// Working memory, kept between searches.
#[derive(Default)]
pub(super) struct Scratch {
    cards: Vec<CardId>,
    faces: Vec<FaceId>,
    /// For each position, the faces from there on.
    later: Vec<u128>,
    group: Vec<usize>,
}

impl Machine<'_> {
    pub(super) fn predicate(&self, args: &Args, index: usize) -> Outcome<FunctionId> {
        let program = &self.rules.program;
        Ok(program
            .hooks
            .predicate(&program.functions, &self.rules.definition.texts.get(args.text(index)?))?)
    }

    pub(super) fn groups(&mut self, args: &Args) -> Outcome {
        let (cards, sizes, predicate) = (self.gather(args, 0)?, args.sizes(1)?, self.predicate(args, 2)?);
        let mut found = std::mem::take(&mut self.found);
        self.find_groups(cards, sizes, predicate, args.op == Op::HasGroup, &mut found)?;
        let result = if args.op == Op::HasGroup {
            (!found.is_empty()).into()
        } else {
            let mut groups = Vec::with_capacity(found.len());
            for group in found.iter() {
                let group: SmallVec<[Value; 8]> =
                    group.iter().map(|&position| self.items(cards)[position]).collect();
                groups.push(self.list(group));
            }
            self.list(groups)
        };
        self.found = found;
        Ok(result)
    }

    /// Smaller groups come first, and those of one size in the order of their positions.
    pub(super) fn find_groups(
        &mut self,
        cards: Run,
        (least, most): (usize, usize),
        predicate: FunctionId,
        one_is_enough: bool,
        found: &mut Groups,
    ) -> Outcome<()> {
        self.before_reading_cards();
        found.clear();
        let (rules, sizes) = (self.rules, least.max(1)..=most.min(cards.len()));
        let mut combinations = 0;
        for size in sizes.clone() {
            let count = binomial(cards.len(), size);
            combinations += count;
            if combinations > limits::GROUP_COMBINATIONS {
                let message = format!(
                    "this would try more than the limit of {} groups",
                    grouped(limits::GROUP_COMBINATIONS)
                );
                return Err(Diagnostic::limit(message)
                    .hint(format!("groups of {size} from {} cards are too many", cards.len()))
                    .into());
            }
            self.spend((count * size as u64 / 8) as usize)?;
            self.state.course.rare_groups += if rules.memo.learns_soon(size) { 0 } else { count };
        }
        let mut scratch = std::mem::take(&mut self.group_scratch);
        let (has_faces, has_rows) = self.prepare(cards, &mut scratch);
        let Scratch { cards, faces, later, group } = &mut scratch;
        let mut work_left = self.deadline.saturating_sub(self.effort);
        for size in sizes {
            let is_done = rules.memo.with_rows(predicate, size, |rows| {
                group.resize(size, 0);
                let (state, work_left) = (&self.state, &mut work_left);
                let (rows, faces) = (rows.filter(|_| has_rows), has_faces.then_some(faces.as_slice()));
                Search {
                    rules,
                    state,
                    predicate,
                    cards,
                    faces,
                    later,
                    rows,
                    group,
                    one_is_enough,
                    found,
                    work_left,
                }
                .extend(0, 0, 0)
            })?;
            if is_done {
                break;
            }
        }
        (self.deadline, self.group_scratch) = (self.effort + work_left, scratch);
        Ok(())
    }

    /// Gives whether every card has a face, and whether every face has a place in the memo's rows.
    fn prepare(&mut self, gathered: Run, scratch: &mut Scratch) -> (bool, bool) {
        let (rules, count) = (self.rules, gathered.len());
        scratch.cards.resize(count, 0);
        scratch.faces.resize(count, 0);
        scratch.later.resize(count, 0);
        let (mut has_faces, mut highest, mut later) = (true, 0, 0);
        for position in (0..count).rev() {
            let card = self.gathered(gathered.start() + position);
            if self.state.cards[card].face.is_none() {
                self.state.cards[card].face =
                    rules.memo.face(self.state.cards[card].card_type, self.state.params_of(rules, card));
                has_faces &= self.state.cards[card].face.is_some();
            }
            let face = self.state.cards[card].face.unwrap_or(0);
            (highest, later) = (highest.max(face), later | 1_u128.wrapping_shl(face.into()));
            (scratch.cards[position], scratch.faces[position], scratch.later[position]) = (card, face, later);
        }
        (has_faces, has_faces && usize::from(highest) < rules.memo.row_faces)
    }
}

/// Stops counting once the result is past every limit.
fn binomial(count: usize, size: usize) -> u64 {
    let mut result = 1;
    for taken in 0..size.min(count - size) as u64 {
        result = result * (count as u64 - taken) / (taken + 1);
        if result > limits::GROUP_COMBINATIONS {
            break;
        }
    }
    result
}

struct Search<'s> {
    rules: &'s Ruleset,
    state: &'s State,
    predicate: FunctionId,
    cards: &'s [CardId],
    faces: Option<&'s [FaceId]>,
    later: &'s [u128],
    rows: Option<&'s mut Rows>,
    group: &'s mut [usize],
    one_is_enough: bool,
    found: &'s mut Groups,
    work_left: &'s mut u64,
}

impl Search<'_> {
    /// Tries every way to fill the group from `depth` on. Gives true when the search can stop.
    fn extend(&mut self, depth: usize, from: usize, row: usize) -> Outcome<bool> {
        let missing = self.group.len() - depth;
        if missing == 1 {
            return self.complete(from, row);
        }
        let (faces, width) = (self.faces.filter(|_| self.rows.is_some()), self.rules.memo.row_faces);
        let (mut position, end) = (from, self.cards.len() - missing + 1);
        while position < end {
            if let (2, Some(rows), Some(faces)) = (missing, &self.rows, faces) {
                // The common case: no card that is left completes this group.
                let refused = &rows.refused[row * width..][..width];
                let mut candidates = faces[position..end].iter().zip(&self.later[position + 1..]);
                let Some(skipped) =
                    candidates.position(|(&face, later)| later & !refused[usize::from(face)] != 0)
                else {
                    break;
                };
                position += skipped;
            }
            let row = faces.map_or(0, |faces| row * width + usize::from(faces[position]));
            self.group[depth] = position;
            position += 1;
            if self.extend(depth + 1, position, row)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn complete(&mut self, from: usize, row: usize) -> Outcome<bool> {
        let last = self.group.len() - 1;
        for position in from..self.cards.len() {
            let (mut is_accepted, mut bit) = (false, 0);
            if let (Some(rows), Some(faces)) = (&self.rows, self.faces) {
                bit = 1_u128 << faces[position];
                if rows.refused[row] & bit != 0 {
                    continue;
                }
                is_accepted = rows.accepted[row] & bit != 0;
            }
            self.group[last] = position;
            if is_accepted || self.judge(row, bit)? {
                self.found.push(self.group);
                if self.one_is_enough {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn judge(&mut self, row: usize, bit: u128) -> Outcome<bool> {
        let (rules, predicate) = (self.rules, self.predicate);
        let ask = || {
            let cards: Vec<CardId> = self.group.iter().map(|&position| self.cards[position]).collect();
            let (refusal, work) = consult(rules, self.state, predicate, cards)?;
            Ok(Verdict {
                accepted: refusal.is_none(),
                excess_work: work.saturating_sub(limits::FREE_PREDICATE_WORK) as u32,
            })
        };
        let verdict: Outcome<Verdict> = match self.faces {
            Some(faces) => rules.memo.verdicts.borrow_mut().get_or(
                predicate,
                self.group.iter().map(|&at| faces[at]).collect(),
                ask,
            ),
            None => ask(),
        };
        let Verdict { accepted, excess_work } = verdict?;
        *self.work_left = self.work_left.checked_sub(excess_work.into()).ok_or_else(|| {
            let fault = Diagnostic::limit("this predicate does too much work for so many groups");
            fault.at(rules.program.functions[predicate].place.clone())
        })?;
        if let Some(rows) = self.rows.as_mut().filter(|_| excess_work == 0) {
            *if accepted { &mut rows.accepted[row] } else { &mut rows.refused[row] } |= bit;
        }
        Ok(accepted)
    }
}

/// Runs the predicate. Gives its refusal, which is `false` or a text, and the work that it took.
pub(super) fn consult(
    rules: &Ruleset,
    state: &State,
    predicate: FunctionId,
    mut cards: Vec<CardId>,
) -> Outcome<(Option<Value>, u64)> {
    let definition = &rules.definition;
    // One order for the same faces, so that a remembered verdict is the one that would be given.
    cards.sort_by(|&one, &other| {
        let params = state.params_of(rules, one).iter().zip(state.params_of(rules, other));
        let by_params =
            || params.map(|(&a, &b)| compare(&definition.texts, a, b)).find(|order| order.is_ne());
        state.cards[one]
            .card_type
            .cmp(&state.cards[other].card_type)
            .then_with(|| by_params().unwrap_or(Ordering::Equal))
    });
    let as_map = |&card: &CardId| {
        let names = definition.types[state.cards[card].card_type].slots.iter().copied();
        Term::Map(names.zip(state.params_of(rules, card).iter().map(|&value| Term::Plain(value))).collect())
    };
    match rules.program.call(
        predicate,
        &[Term::List(cards.iter().map(as_map).collect())],
        &mut OptionsOnly(rules),
    )? {
        (Term::Plain(Value::True), work) => Ok((None, work)),
        (Term::Plain(refusal @ (Value::False | Value::Text(_))), work) => Ok((Some(refusal), work)),
        (other, _) => {
            let function = &rules.program.functions[predicate];
            let message = format!(
                "predicate `{}` must give `true`, `false` or a reason, but gave {}",
                function.name,
                kind_of(&other)
            );
            Err(function.place.error(message).into())
        }
    }
}

fn compare(texts: &Texts, one: Value, other: Value) -> Ordering {
    match (one, other) {
        (Value::Int(one), Value::Int(other)) => one.cmp(&other),
        (Value::Text(one), Value::Text(other)) => texts.get(one).cmp(&texts.get(other)),
        _ => (one.kind_name(), one.bits()).cmp(&(other.kind_name(), other.bits())),
    }
}

struct OptionsOnly<'a>(&'a Ruleset);

impl Host for OptionsOnly<'_> {
    fn texts(&self) -> &Texts {
        &self.0.definition.texts
    }

    fn perform(&mut self, op: Op, args: Vec<Term>, _: Site) -> Outcome<Term> {
        let fault = match (op, args.as_slice()) {
            (Op::Print | Op::WriteBack(_), _) => return Ok(Term::Plain(Value::None)),
            (Op::Option, _) if let Some(value) = self.0.constant(op, &args)? => return Ok(value),
            (Op::First, [Term::List(items)]) => {
                return Ok(items.first().cloned().unwrap_or(Term::Plain(Value::None)));
            }
            (Op::Last, [Term::List(items)]) => {
                return Ok(items.last().cloned().unwrap_or(Term::Plain(Value::None)));
            }
            (Op::Get(name), [target]) => {
                Diagnostic::error(format!("{} has no property `{}`", kind_of(target), self.texts().get(name)))
            }
            _ => Diagnostic::error("a predicate can reach nothing but its cards' params and `option`")
                .hint("its cards are plain maps; check the rest of the game outside it"),
        };
        Err(fault.into())
    }
}
