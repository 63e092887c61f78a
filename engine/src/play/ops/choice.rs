//! Operations that ask a seat or chance, or say who is asked next.

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{Seat, SeatSet};
use crate::base::limits;
use crate::base::value::{Run, Text, Value};
use crate::base::wording::grouped;
use crate::observe::event::Event;
use crate::play::machine::Machine;
use crate::play::question::Form;
use crate::script::arguments::Args;
use crate::script::operation::{Outcome, fail};

impl Machine<'_> {
    #[inline(never)]
    pub fn choose(&mut self, args: &Args) -> Outcome {
        let (seat, prompt) = (args.seat(0)?, args.text(2)?);
        self.ask.options.clear();
        if let Value::Zone(zone) = args.values[1] {
            self.ask.options.extend(self.state.zone(zone).iter().map(|&card| Value::Card(card)));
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
    pub fn choose_many(&mut self, args: &Args) -> Outcome {
        let (seat, prompt) = (args.seat(0)?, args.text(3)?);
        let (options, (min, max)) = (self.options(args, 1)?, args.sizes(2)?);
        if max.min(options.len()) == 0 {
            return Ok(self.heap.list([]));
        }
        self.ask_for_several(args, (seat, prompt), options, Form::Many, (min.min(options.len()), max))
    }

    #[inline(never)]
    pub fn choose_group(&mut self, args: &Args) -> Outcome {
        let (seat, prompt) = (args.seat(0)?, args.text(4)?);
        let (cards, (min, max), predicate) =
            (self.gather(args, 1)?, args.sizes(2)?, self.predicate(args, 3)?);
        let mut groups = std::mem::take(&mut self.ask.groups);
        self.find_groups(cards, (min, max), predicate, false, &mut groups)?;
        self.ask.groups = groups;
        if self.ask.groups.is_empty() {
            return Ok(Value::None);
        }
        self.ask_for_several(args, (seat, prompt), cards, Form::Group(predicate), (min.max(1), max))
    }

    fn ask_for_several(
        &mut self,
        args: &Args,
        (seat, prompt): (Seat, Text),
        options: Run,
        form: Form,
        (min, max): (usize, usize),
    ) -> Outcome {
        self.ask.options.clear();
        self.ask.options.extend_from_slice(&self.heap[options.indices()]);
        self.put_question(args, seat, prompt, form, (min, max.min(options.len())))?;
        let picks = self.driver.answer(&mut self.state, &self.ask)?;
        self.count_answer(&picks)?;
        let start = self.heap.len();
        self.heap.extend(picks.iter().map(|&pick| self.ask.options[pick]));
        Ok(Value::List(self.heap.run_from(start)))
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
            Value::Zone(zone) => self.state.show_zone(self.rules, zone, SeatSet::only(seat)),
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
                Value::Card(card) => self.state.show(self.rules, card, SeatSet::only(seat)),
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
        self.state
            .count_answer(self.ask.seat, if self.ask.form == Form::Many { picks.len() as u64 } else { 1 });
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
                Ok(self.heap.run_from(start))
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
            return Ok(self.heap.items(options)[index]);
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
        self.state.roll(count, self.heap.items(options), &mut self.driver)
    }

    pub fn set_next_seat(&mut self, args: &Args) -> Outcome<()> {
        self.state.progress_mut().next_seat = args.seat(0)?;
        Ok(())
    }
}

#[cold]
fn too_many_questions() -> Diagnostic {
    let most = grouped(limits::QUESTIONS_A_STEP as u64);
    Diagnostic::limit(format!("a turn may ask at most {most} questions")).hint("does a loop here never end?")
}
