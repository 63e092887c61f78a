//! Operations that ask a seat, or chance.

use crate::base::chance::scale;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::value::{Run, Seat, Text, Value};
use crate::base::wording::grouped;
use crate::observe::event::Event;
use crate::play::machine::Machine;
use crate::play::ops::arguments::Args;
use crate::play::question::Form;
use crate::script::operation::{Op, Outcome, fail};

impl Machine<'_> {
    #[inline(never)]
    pub fn choose(&mut self, args: &Args) -> Outcome {
        let (seat, prompt) = (args.seat(0)?, args.text(2)?);
        self.ask.options.clear();
        if let Value::Zone(zone) = args.values[1] {
            self.ask.options.extend(self.state.zones[zone].iter().map(|&card| Value::Card(card)));
            self.spend(self.ask.options.len())?;
        } else {
            let options = self.options(args, 1)?;
            self.ask.options.extend_from_slice(&self.heap[options.indices()]);
        }
        if self.ask.options.is_empty() {
            return Ok(Value::None);
        }
        self.put_question(args, seat, prompt, Form::One, (1, 1))?;
        let pick = self.driver.answer_one(&mut self.state, &self.ask)?;
        self.count_answer(&[pick])?;
        Ok(self.ask.options[pick])
    }

    #[inline(never)]
    pub fn choose_several(&mut self, args: &Args) -> Outcome {
        let (seat, prompt) = (args.seat(0)?, args.text(args.len - 1)?);
        let is_group = args.op == Op::ChooseGroup;
        let options = if is_group { self.gather(args, 1)? } else { self.options(args, 1)? };
        let (least, most) = args.sizes(2)?;
        let (form, least) = if is_group {
            let (predicate, mut groups) = (self.predicate(args, 3)?, std::mem::take(&mut self.ask.groups));
            self.find_groups(options, (least, most), predicate, false, &mut groups)?;
            self.ask.groups = groups;
            if self.ask.groups.is_empty() {
                return Ok(Value::None);
            }
            (Form::Group(predicate), least.max(1))
        } else if most.min(options.len()) == 0 {
            return Ok(self.list([]));
        } else {
            (Form::Many, least.min(options.len()))
        };
        self.ask.options.clear();
        self.ask.options.extend_from_slice(&self.heap[options.indices()]);
        self.put_question(args, seat, prompt, form, (least, most.min(options.len())))?;
        let picks = self.driver.answer(&mut self.state, &self.ask)?;
        self.count_answer(&picks)?;
        let start = self.heap.len();
        self.heap.extend(picks.iter().map(|&pick| self.ask.options[pick]));
        Ok(Value::List(self.run_from(start)))
    }

    /// Completes the question whose options are in `ask`, and were made from the second of `args`.
    #[inline(always)]
    fn put_question(
        &mut self,
        args: &Args,
        seat: Seat,
        prompt: Text,
        form: Form,
        sizes: (usize, usize),
    ) -> Outcome<()> {
        self.questions += 1;
        if self.questions > limits::QUESTIONS_A_STEP {
            return Err(too_many_questions().into());
        }
        match args.values[1] {
            Value::Zone(zone) => self.state.show_zone(self.rules, zone, 1 << seat),
            _ => self.show_options(args, seat)?,
        }
        (self.ask.seat, self.ask.form, self.ask.prompt) = (seat, form, Value::Text(prompt));
        (self.ask.min, self.ask.max) = sizes;
        Ok(())
    }

    #[inline(always)]
    fn show_options(&mut self, args: &Args, seat: Seat) -> Outcome<()> {
        for &option in &self.ask.options {
            match option {
                Value::Card(card) => self.state.show(self.rules, card, 1 << seat),
                Value::Seat(_) | Value::Int(_) | Value::Text(_) | Value::True | Value::False => {}
                other => {
                    let given = format!("an array with {} in it", other.kind_name());
                    return Err(args.unfit(1, "cards, seats, integers, booleans or texts", &given));
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn count_answer(&mut self, picks: &[usize]) -> Outcome<()> {
        let progress = &mut self.state.progress;
        progress.answered[self.ask.seat] += 1;
        progress.decisions += if self.ask.form == Form::Many { picks.len() as u64 } else { 1 };
        progress.has_secrets = true;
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
    pub fn describe_answer(
        &mut self,
        picks: &[usize],
    ) -> Outcome<(String, Vec<crate::observe::view::Item>, Vec<usize>)> {
        let picked = picks.iter().map(|&pick| self.item(self.ask.options[pick])).collect::<Outcome<_>>()?;
        Ok((
            self.rules.seat_name(self.ask.seat).to_owned(),
            picked,
            picks.iter().map(|pick| pick + 1).collect(),
        ))
    }

    /// The items of a zone, an array or a range.
    #[inline(always)]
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

    #[inline(never)]
    pub fn random(&mut self, args: &Args) -> Outcome {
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
        let rolled = scale(self.state.progress.chance.word(), count);
        self.state.progress.has_secrets = true;
        if self.state.observer.seat == 0 {
            rolled
        } else {
            self.driver.roll(&self.state, rolled, count, &self.heap[options.indices()])
        }
    }
}

#[cold]
fn too_many_questions() -> Diagnostic {
    let most = grouped(limits::QUESTIONS_A_STEP as u64);
    Diagnostic::limit(format!("a turn may ask at most {most} questions")).hint("does a loop here never end?")
}
