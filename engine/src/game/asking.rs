//! Operations that ask a seat, or chance.

use super::arguments::Args;
use super::machine::Machine;
use super::question::{Form, Picks};
use crate::chance::scale;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::log::event::Event;
use crate::operation::{Op, Outcome, fail};
use crate::value::{Run, Value};
use crate::wording::grouped;

impl Machine<'_> {
    pub(super) fn choose(&mut self, args: &Args) -> Outcome {
        let (rules, seat) = (self.rules, args.seat(0)?);
        let prompt = Value::Text(args.text(args.len - 1)?);
        let options = if args.op == Op::ChooseGroup { self.gather(args, 1)? } else { self.options(args, 1)? };
        let (form, least, most) = match args.op {
            Op::Choose if options.len() == 0 => return Ok(Value::None),
            Op::Choose => (Form::One, 1, 1),
            Op::ChooseMany => {
                let (least, most) = args.sizes(2)?;
                if most.min(options.len()) == 0 {
                    return Ok(self.list([]));
                }
                (Form::Many, least.min(options.len()), most.min(options.len()))
            }
            _ => {
                let ((least, most), predicate) = (args.sizes(2)?, self.predicate(args, 3)?);
                let mut groups = std::mem::take(&mut self.ask.groups);
                self.find_groups(options, (least, most), predicate, false, &mut groups)?;
                self.ask.groups = groups;
                if self.ask.groups.is_empty() {
                    return Ok(Value::None);
                }
                (Form::Group(predicate), least.max(1), most.min(options.len()))
            }
        };
        self.questions += 1;
        if self.questions > limits::QUESTIONS_A_STEP {
            let fault = Diagnostic::limit(format!(
                "a turn may ask at most {} questions",
                grouped(limits::QUESTIONS_A_STEP as u64)
            ));
            return Err(fault.hint("does a loop here never end?").into());
        }
        self.ask.options.clear();
        self.ask.options.extend(self.heap[options.indices()].iter().copied());
        for &option in &self.ask.options {
            match option {
                Value::Card(card) => self.state.show(rules, card, 1 << seat),
                Value::Seat(_) | Value::Int(_) | Value::Text(_) | Value::True | Value::False => {}
                other => {
                    let given = format!("an array with {} in it", other.kind_name());
                    return Err(args.unfit(1, "cards, seats, integers, booleans or texts", &given));
                }
            }
        }
        (self.ask.seat, self.ask.form, self.ask.prompt, self.ask.least, self.ask.most) =
            (seat, form, prompt, least, most);
        let picks = self.driver.answer(&mut self.state, &self.ask)?;
        self.count_answer(&picks)?;
        Ok(match form {
            Form::One => self.heap[options.start() + picks[0]],
            _ => {
                let start = self.heap.len();
                self.heap.extend(picks.iter().map(|&pick| self.ask.options[pick]));
                Value::List(self.run_from(start))
            }
        })
    }

    #[inline]
    fn count_answer(&mut self, picks: &Picks) -> Outcome<()> {
        let course = &mut self.state.course;
        course.answered[self.ask.seat] += 1;
        course.decisions += if self.ask.form == Form::Many { picks.len() as u64 } else { 1 };
        course.has_secrets = true;
        if self.journal.starts_at_answer == self.questions {
            self.journal.is_on = true;
        }
        self.log(|machine| {
            let (seat, picked, positions) = machine.describe_answer(picks)?;
            Ok(Event::Choice {
                seat,
                prompt: machine.rules.definition.texts.show(machine.ask.prompt),
                picked,
                positions,
            })
        })
    }

    /// The seat, what it picked, and the positions from 1.
    pub(super) fn describe_answer(
        &mut self,
        picks: &[usize],
    ) -> Outcome<(String, Vec<crate::view::Item>, Vec<usize>)> {
        let picked = picks.iter().map(|&pick| self.item(self.ask.options[pick])).collect::<Outcome<_>>()?;
        Ok((
            self.rules.seat_name(self.ask.seat).to_owned(),
            picked,
            picks.iter().map(|pick| pick + 1).collect(),
        ))
    }

    /// The items of a zone, an array or a range.
    #[inline]
    fn options(&mut self, args: &Args, index: usize) -> Outcome<Run> {
        match args.values[index] {
            Value::List(run) => Ok(run),
            Value::Zone(_) | Value::Card(_) | Value::None => self.gather(args, index),
            range if let Some(range) = range.as_range() => {
                self.spend((range.end - range.start).max(0) as usize * 8)?;
                let start = self.heap.len();
                self.heap.extend(range.map(Value::Int));
                Ok(self.run_from(start))
            }
            _ => Err(args.mismatch(index, "a zone or an array")),
        }
    }

    pub(super) fn random(&mut self, args: &Args) -> Outcome {
        if args.len == 1 {
            let options = self.options(args, 0)?;
            if options.len() == 0 {
                return Ok(Value::None);
            }
            let index = self.roll(options.len() as u64, options) as usize;
            return Ok(self.items(options)[index]);
        }
        let (low, high) = (args.int(0)?, args.int(1)?);
        if low > high {
            return fail(format!("`random` has no number from {low} up to {high}"));
        }
        Ok(Value::Int(
            low.wrapping_add_unsigned(self.roll(high.abs_diff(low).saturating_add(1), Run::new(0, 0))),
        ))
    }

    fn roll(&mut self, count: u64, options: Run) -> u64 {
        let rolled = scale(self.state.course.chance.word(), count);
        self.state.course.has_secrets = true;
        if self.state.watch.seat == 0 {
            rolled
        } else {
            self.driver.roll(&self.state, rolled, count, &self.heap[options.indices()])
        }
    }
}
