//! Puts a question to a seat: shows it the options, and counts its answer.

use super::context::Context;
use super::question::{Ask, Form};
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{Seat, SeatSet};
use crate::base::limits;
use crate::base::value::{StringId, Value};
use crate::base::wording::grouped;
use crate::script::arguments::Args;
use crate::script::operation::Outcome;

/// The questions of the running step.
#[derive(Default)]
pub struct Questions {
    /// The last one that was asked.
    pub ask: Ask,
    /// While several seats are asked at once, the questions that come after `ask`, the next one last.
    pub later: Vec<Ask>,
    count: usize,
    /// Counts steps, so that `last_picks` need not be cleared for each.
    steps: u64,
    /// For each seat: the step that it last answered in, its last pick, and how often it answered there.
    last_picks: [(u64, Value, u32); limits::SEATS],
}

pub struct Asker<'m, 'a> {
    pub cx: &'m mut Context<'a>,
    pub questions: &'m mut Questions,
}

impl Questions {
    #[inline]
    pub fn start_step(&mut self) {
        (self.count, self.steps) = (0, self.steps + 1);
        if self.ask.earlier_seats > 0 || self.ask.pairing.is_some() || !self.later.is_empty() {
            self.end_unusual_question();
        }
    }

    /// Clears what only `choose_each` and `choose_pairs` set, so that the usual questions need not.
    #[cold]
    pub fn end_unusual_question(&mut self) {
        (self.ask.earlier_seats, self.ask.pairing) = (0, None);
        self.later.clear();
    }
    /// How many have been answered in this step.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl Asker<'_, '_> {
    /// Completes the question whose options are in `ask`, and were made from the second of `args`.
    #[inline(always)]
    pub fn put(
        &mut self,
        args: &Args,
        seat: Seat,
        prompt: StringId,
        form: Form,
        sizes: (usize, usize),
    ) -> Outcome<()> {
        if self.questions.count + self.questions.later.len() >= limits::QUESTIONS_A_STEP {
            return Err(too_many_questions().into());
        }
        match args.values[1] {
            Value::Zone(zone) => self.cx.state.offer_zone(self.cx.rules, zone, SeatSet::only(seat)),
            _ => self.show_options(args, seat)?,
        }
        (self.questions.ask.seat, self.questions.ask.form, self.questions.ask.prompt) =
            (seat, form, Value::Text(prompt));
        (self.questions.ask.min, self.questions.ask.max) = sizes;
        let named =
            self.cx.calls.named.take().filter(|_| self.cx.rules.definition.strings.is_passing(prompt));
        self.questions.ask.subject = named.or(self.cx.running_card());
        let (step, pick, answers) = self.questions.last_picks[seat.index()];
        (self.questions.ask.previous, self.questions.ask.answers_in_step) =
            if step == self.questions.steps { (pick, answers) } else { (Value::None, 0) };
        Ok(())
    }

    #[inline(always)]
    fn show_options(&mut self, args: &Args, seat: Seat) -> Outcome<()> {
        let (mut has_compounds, is_tracked) = (false, self.cx.state.tracks_knowledge());
        for option in &self.questions.ask.options {
            match *option {
                Value::Card(_) if !is_tracked => {}
                Value::Card(card) => self.cx.state.offer(self.cx.rules, card, SeatSet::only(seat)),
                other => has_compounds |= !other.is_plain_option(),
            }
        }
        for position in (0..self.questions.ask.options.len()).take_while(|_| has_compounds) {
            if !self.questions.ask.options[position].is_plain_option() {
                self.questions.ask.options[position] =
                    self.show_compound(args, seat, self.questions.ask.options[position])?;
            }
        }
        Ok(())
    }

    /// Gives the option in a form that outlasts the call, as a question must.
    #[inline(never)]
    fn show_compound(&mut self, args: &Args, seat: Seat, option: Value) -> Outcome {
        match option {
            Value::Ability(ability) => {
                self.cx.state.offer(self.cx.rules, ability.card(), SeatSet::only(seat))
            }
            Value::Effect(_) => {}
            Value::List(group) => {
                for &item in self.cx.heap.items(group) {
                    if let Value::Card(card) = item {
                        self.cx.state.offer(self.cx.rules, card, SeatSet::only(seat));
                    }
                }
                return self.cx.keep_list(group);
            }
            other => {
                let given = format!("an array with {} in it", other.kind_name());
                return Err(args.unfit(
                    1,
                    "cards, seats, zones, integers, booleans, texts, abilities, effects or groups",
                    &given,
                ));
            }
        }
        Ok(option)
    }

    #[inline(always)]
    pub fn count_answer(&mut self, picks: &[usize]) {
        let Questions { ask, last_picks, steps, count, .. } = self.questions;
        *count += 1;
        self.cx.state.count_answer(ask.seat, if ask.form == Form::Many { picks.len() as u64 } else { 1 });
        if self.cx.state.tracks_knowledge() {
            self.cx.calls.secrets.note_asked(ask.seat);
            self.cx.calls.secrets.note_pick(&ask.options, self.cx.rules.everyone - SeatSet::only(ask.seat));
        }
        let pick = picks.last().map_or(Value::None, |&pick| ask.options[pick]);
        last_picks[ask.seat.index()] = (*steps, pick, ask.answers_in_step + 1);
    }
}

#[cold]
fn too_many_questions() -> Diagnostic {
    let most = grouped(limits::QUESTIONS_A_STEP as u64);
    Diagnostic::limit(format!("a turn may ask at most {most} questions"))
        .overlong()
        .hint("does a loop here never end?")
}
