//! Finds the groups of cards that a predicate accepts.
//!
//! A predicate sees only faces (a type with its params), so its verdict on some faces holds for ever, and the
//! [memo](crate::rules::memo) keeps it. Set asks of 220 groups a turn, nearly all of them known. There, a *row* of the
//! memo has a bit for each face that is known not to complete a pair, and one comparison with the faces that are left
//! skips them all.

use smallvec::SmallVec;

use super::predicate::{PredicateHost, consult};
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, FunctionId};
use crate::base::limits;
use crate::base::value::Run;
use crate::base::wording::grouped;
use crate::play::context::Context;
use crate::play::question::Groups;
use crate::rules::Ruleset;
use crate::rules::memo::{FaceId, Rows, Verdict};
use crate::script::operation::Outcome;

/// Working memory, kept between searches.
#[derive(Default)]
pub struct Scratch {
    cards: Vec<CardId>,
    faces: Vec<FaceId>,
    /// For each position, the faces from there on.
    later: Vec<u128>,
    group: Vec<usize>,
}

/// Smaller groups come first, and those of one size in the order of their positions.
pub fn find_groups<'a>(
    host: &mut impl PredicateHost<'a>,
    scratch: &mut Scratch,
    cards: Run,
    (least, most): (usize, usize),
    predicate: FunctionId,
    one_is_enough: bool,
    found: &mut Groups,
) -> Outcome<()> {
    found.clear();
    let (rules, sizes) = (host.cx().rules, least.max(1)..=most.min(cards.len()));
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
        host.cx().spend((count * size as u64 / 8) as usize)?;
        host.cx().state.progress_mut().rare_groups += if rules.memo.learns_soon(size) { 0 } else { count };
    }

    let (has_faces, has_rows) = prepare(host.cx(), cards, scratch);
    let Scratch { cards, faces, later, group, .. } = scratch;
    let mut work_left = host.cx().budget.left();
    for size in sizes {
        let is_done = rules.memo.with_rows(predicate, size, |rows| {
            group.resize(size, 0);
            let work_left = &mut work_left;
            let (rows, faces) = (rows.filter(|_| has_rows), has_faces.then_some(faces.as_slice()));
            let table = rules.memo.verdicts.borrow_mut().table_for(predicate, size);
            Search {
                host: &mut *host,
                rules,
                predicate,
                table,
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
    host.cx().budget.allow(work_left);

    Ok(())
}

/// Gives whether every card has a face, and whether every face has a place in the memo's rows.
fn prepare(cx: &mut Context, gathered: Run, scratch: &mut Scratch) -> (bool, bool) {
    let (rules, count, state) = (cx.rules, gathered.len(), cx.state.look(&mut cx.driver));
    scratch.cards.resize(count, CardId::default());
    scratch.faces.resize(count, 0);
    scratch.later.resize(count, 0);
    let (mut has_faces, mut highest, mut later) = (true, 0, 0);
    for position in (0..count).rev() {
        let card = cx.heap.card(gathered.start() + position);
        let face = state.face(rules, card);
        has_faces &= face.is_some();
        let face = face.unwrap_or(0);
        (highest, later) = (highest.max(face), later | 1_u128.wrapping_shl(face.into()));
        (scratch.cards[position], scratch.faces[position], scratch.later[position]) = (card, face, later);
    }
    (has_faces, has_faces && usize::from(highest) < rules.memo.row_faces)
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

struct Search<'s, 'a, H> {
    host: &'s mut H,
    rules: &'a Ruleset,
    predicate: FunctionId,
    table: Option<usize>,
    cards: &'s [CardId],
    faces: Option<&'s [FaceId]>,
    later: &'s [u128],
    rows: Option<&'s mut Rows>,
    group: &'s mut [usize],
    one_is_enough: bool,
    found: &'s mut Groups,
    work_left: &'s mut u64,
}

impl<'a, H: PredicateHost<'a>> Search<'_, 'a, H> {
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
        let mut ask = || {
            let cards = self.group.iter().map(|&position| self.cards[position]).collect();
            let (refusal, work) = consult(self.host, predicate, cards)?;
            Ok(Verdict {
                accepted: refusal.is_none(),
                excess_work: work.saturating_sub(limits::FREE_PREDICATE_WORK) as u32,
            })
        };
        let verdict: Outcome<Verdict> = match self.faces {
            Some(faces) => rules.memo.verdicts.borrow_mut().get_or(
                predicate,
                self.table,
                &mut self.group.iter().map(|&at| faces[at]).collect::<SmallVec<[FaceId; 8]>>(),
                ask,
            ),
            None => ask(),
        };
        let Verdict { accepted, excess_work } = verdict?;
        *self.work_left = self.work_left.checked_sub(excess_work.into()).ok_or_else(|| {
            let error = Diagnostic::limit("this predicate does too much work for so many groups");
            let limit = format!("a turn may do {} units of work", grouped(limits::STEP_WORK));
            error.at(rules.program.functions[predicate].place.clone()).note(limit)
        })?;
        if let Some(rows) = self.rows.as_mut().filter(|_| excess_work == 0) {
            *if accepted { &mut rows.accepted[row] } else { &mut rows.refused[row] } |= bit;
        }
        Ok(accepted)
    }
}
