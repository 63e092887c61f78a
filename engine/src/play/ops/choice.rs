//! Operations that ask a seat or chance, or say who is asked next.

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{Seat, SeatSet};
use crate::base::limits;
use crate::base::value::{Run, Text, Value};
use crate::base::wording::grouped;
use crate::observe::event::Event;
use crate::observe::view::Item;
use crate::play::machine::Machine;
use crate::play::question::Form;
use crate::script::arguments::Args;
use crate::script::operation::{Op, Outcome, fail};

impl Machine<'_> {
    #[inline(never)]
    pub fn choose(&mut self, args: &Args) -> Outcome {
        let (seat, prompt) = (args.seat(0)?, args.text(2)?);
        self.ask.options.clear();
        let mut listed = Run::EMPTY;
        if let Value::Zone(zone) = args.values[1] {
            self.ask.options.extend(self.state.zone(zone).iter().map(|&card| Value::Card(card)));
            self.spend(self.ask.options.len())?;
        } else {
            listed = self.options(args, 1)?;
            self.ask.options.extend_from_slice(&self.heap[listed.indices()]);
        }
        if self.ask.options.is_empty() {
            return Ok(Value::None);
        }
        self.put_question(args, seat, prompt, Form::One, (1, 1))?;
        let pick = self.driver.answer_one(&mut self.state, &self.ask)?;
        self.count_answer(&[pick])?;
        // A group goes back as the script gave it.
        Ok(self.heap.items(listed).get(pick).copied().unwrap_or(self.ask.options[pick]))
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
        let is_unseen = |card| self.state.is_face_down(card) && !self.state.knows(seat, card);
        if cards.indices().any(|at| is_unseen(self.heap.card(at))) {
            let fault = Diagnostic::error("a seat cannot pick a group from cards that are face down to it");
            return Err(fault
                .hint("let it pick with `choose_many`, and judge the cards once they are turned")
                .into());
        }
        let mut groups = std::mem::take(&mut self.ask.groups);
        self.find_groups(cards, (min, max), predicate, false, &mut groups)?;
        self.ask.groups = groups;
        if self.ask.groups.is_empty() {
            return Ok(Value::None);
        }
        let may_decline = args.op == Op::ChooseGroupOrNone;
        if may_decline {
            self.ask.groups.push(&[]);
        }
        self.ask.smallest_group = min.max(1);
        let sizes = (if may_decline { 0 } else { min.max(1) }, max);
        let group = self.ask_for_several(args, (seat, prompt), cards, Form::Group(predicate), sizes)?;
        Ok(if matches!(group, Value::List(run) if run.len() == 0) { Value::None } else { group })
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
        for &pick in &picks {
            let option = self.heap.items(options)[pick];
            self.heap.push(option);
        }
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
            Value::Zone(zone) => self.state.offer_zone(self.rules, zone, SeatSet::only(seat)),
            _ => self.show_options(args, seat)?,
        }
        (self.ask.seat, self.ask.form, self.ask.prompt) = (seat, form, Value::Text(prompt));
        (self.ask.min, self.ask.max) = sizes;
        let (step, pick, answers) = self.last_picks[seat.index()];
        (self.ask.previous, self.ask.answers_in_step) =
            if step == self.steps { (pick, answers) } else { (Value::None, 0) };
        if self.driver.wants_glance(&self.ask) {
            self.take_glance();
        }
        Ok(())
    }

    #[inline(always)]
    fn show_options(&mut self, args: &Args, seat: Seat) -> Outcome<()> {
        let mut has_compounds = false;
        for option in &self.ask.options {
            match *option {
                Value::Card(card) => self.state.offer(self.rules, card, SeatSet::only(seat)),
                other => has_compounds |= !other.is_plain_option(),
            }
        }
        for position in (0..self.ask.options.len()).take_while(|_| has_compounds) {
            if !self.ask.options[position].is_plain_option() {
                self.ask.options[position] = self.show_compound(args, seat, self.ask.options[position])?;
            }
        }
        Ok(())
    }

    /// Gives the option in a form that outlasts the call, as a question must.
    #[inline(never)]
    fn show_compound(&mut self, args: &Args, seat: Seat, option: Value) -> Outcome {
        match option {
            Value::Ability(ability) => self.state.offer(self.rules, ability.card(), SeatSet::only(seat)),
            Value::List(group) => {
                for &item in self.heap.items(group) {
                    if let Value::Card(card) = item {
                        self.state.offer(self.rules, card, SeatSet::only(seat));
                    }
                }
                return self.keep_list(group);
            }
            other => {
                let given = format!("an array with {} in it", other.kind_name());
                return Err(args.unfit(
                    1,
                    "cards, seats, integers, booleans, texts, abilities or groups",
                    &given,
                ));
            }
        }
        Ok(option)
    }

    #[inline(always)]
    fn count_answer(&mut self, picks: &[usize]) -> Outcome<()> {
        self.state
            .count_answer(self.ask.seat, if self.ask.form == Form::Many { picks.len() as u64 } else { 1 });
        self.calls.secrets.note_asked(self.ask.seat);
        self.calls.secrets.note_pick(&self.ask.options, self.rules.everyone - SeatSet::only(self.ask.seat));
        let pick = picks.last().map_or(Value::None, |&pick| self.ask.options[pick]);
        self.last_picks[self.ask.seat.index()] = (self.steps, pick, self.ask.answers_in_step + 1);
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
    pub fn describe_answer(&mut self, picks: &[usize]) -> Outcome<(String, Vec<Item>, Vec<usize>)> {
        let picked =
            picks.iter().map(|&pick| self.picked_item(self.ask.options[pick])).collect::<Outcome<_>>()?;
        Ok((
            self.rules.seat_name(self.ask.seat).to_owned(),
            picked,
            picks.iter().map(|pick| pick + 1).collect(),
        ))
    }

    fn picked_item(&mut self, option: Value) -> Outcome<Item> {
        match (self.hidden_option(self.ask.seat, option), self.items_of(option)) {
            (Some(hidden), _) => Ok(hidden),
            (_, Some(group)) => {
                group.into_iter().map(|item| self.picked_item(item)).collect::<Outcome<_>>().map(Item::List)
            }
            _ => self.item(option),
        }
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
            self.calls.secrets.note_pick(self.heap.items(options), self.rules.everyone);
            let index = self.roll(options.len() as u64, options) as usize;
            return Ok(self.heap.items(options)[index]);
        }
        let (low, high) = (args.int(0)?, args.int(1)?);
        if low > high {
            return fail(format!("`random` has no number from {low} up to {high}"));
        }
        self.calls.secrets.unknown_to = self.rules.everyone;
        Ok(Value::Int(low.wrapping_add_unsigned(self.roll(high.abs_diff(low).saturating_add(1), Run::EMPTY))))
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
    Diagnostic::limit(format!("a turn may ask at most {most} questions"))
        .overlong()
        .hint("does a loop here never end?")
}
