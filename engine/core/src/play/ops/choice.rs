//! Operations that ask a seat.

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::Seat;
use crate::base::value::{Run, StringId, Value};
use crate::observe::event::Event;
use crate::observe::view::Item;
use crate::play::asker::Asker;
use crate::play::machine::Machine;
use crate::play::question::Form;
use crate::script::arguments::Args;
use crate::script::operation::{Op, Outcome};

impl Machine<'_> {
    #[inline(never)]
    pub fn choose(&mut self, args: &Args) -> Outcome {
        let (seat, prompt) = (args.seat(0)?, args.text(2)?);
        self.questions.ask.options.clear();
        let mut listed = Run::EMPTY;
        if let Value::Zone(zone) = args.values[1] {
            self.questions.ask.options.extend(self.cx.state.zone(zone).iter().map(|&card| Value::Card(card)));
            self.cx.spend(self.questions.ask.options.len())?;
        } else {
            listed = self.cx.options(args, 1)?;
            self.questions.ask.options.extend_from_slice(&self.cx.heap[listed.indices()]);
        }
        if self.questions.ask.options.is_empty() {
            return Ok(Value::None);
        }
        self.put_question(args, seat, prompt, Form::One, (1, 1))?;
        let pick = self.cx.driver.borrow_mut().answer_one(&mut self.cx.state, &self.questions.ask)?;
        self.count_answer(&[pick])?;
        // A group goes back as the script gave it.
        Ok(self.cx.heap.items(listed).get(pick).copied().unwrap_or(self.questions.ask.options[pick]))
    }

    #[inline(never)]
    pub fn choose_many(&mut self, args: &Args) -> Outcome {
        let (seat, prompt) = (args.seat(0)?, args.text(3)?);
        let (options, (min, max)) = (self.cx.options(args, 1)?, args.sizes(2)?);
        if max.min(options.len()) == 0 {
            return Ok(self.cx.heap.list([]));
        }
        self.ask_for_several(args, (seat, prompt), options, Form::Many, (min.min(options.len()), max))
    }

    #[inline(never)]
    pub fn choose_group(&mut self, args: &Args) -> Outcome {
        let (seat, prompt) = (args.seat(0)?, args.text(4)?);
        let (cards, (min, max), predicate) =
            (self.cx.gather(args, 1)?, args.sizes(2)?, self.cx.predicate(args, 3)?);
        let is_unseen = |card| self.cx.state.is_face_down(card) && !self.cx.state.knows(seat, card);
        if cards.indices().any(|at| is_unseen(self.cx.heap.card(at))) {
            let error = Diagnostic::error("a seat cannot pick a group from cards that are face down to it");
            return Err(error
                .hint("let it pick with `choose_many`, and judge the cards once they are turned")
                .into());
        }
        let mut groups = std::mem::take(&mut self.questions.ask.groups);
        self.find_groups(cards, (min, max), predicate, false, &mut groups)?;
        self.questions.ask.groups = groups;
        if self.questions.ask.groups.is_empty() {
            return Ok(Value::None);
        }
        let may_decline = args.op == Op::ChooseGroupOrNone;
        if may_decline {
            self.questions.ask.groups.push(&[]);
        }
        self.questions.ask.smallest_group = min.max(1);
        let sizes = (if may_decline { 0 } else { min.max(1) }, max);
        let group = self.ask_for_several(args, (seat, prompt), cards, Form::Group(predicate), sizes)?;
        Ok(if matches!(group, Value::List(run) if run.is_empty()) { Value::None } else { group })
    }

    pub(super) fn ask_for_several(
        &mut self,
        args: &Args,
        (seat, prompt): (Seat, StringId),
        options: Run,
        form: Form,
        (min, max): (usize, usize),
    ) -> Outcome {
        self.questions.ask.options.clear();
        self.questions.ask.options.extend_from_slice(&self.cx.heap[options.indices()]);
        self.put_question(args, seat, prompt, form, (min, max.min(options.len())))?;
        let picks = self.cx.driver.borrow_mut().answer(&mut self.cx.state, &self.questions.ask)?;
        self.count_answer(&picks)?;
        let start = self.cx.heap.len();
        for &pick in &picks {
            let option = self.cx.heap.items(options)[pick];
            self.cx.heap.push(option);
        }
        Ok(Value::List(self.cx.heap.run_from(start)))
    }

    #[inline(always)]
    fn put_question(
        &mut self,
        args: &Args,
        seat: Seat,
        prompt: StringId,
        form: Form,
        sizes: (usize, usize),
    ) -> Outcome<()> {
        Asker { cx: &mut self.cx, questions: &mut self.questions }.put(args, seat, prompt, form, sizes)?;
        if self.cx.driver.borrow().wants_derived_values(&self.questions.ask) {
            self.derive_values();
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn count_answer(&mut self, picks: &[usize]) -> Outcome<()> {
        Asker { cx: &mut self.cx, questions: &mut self.questions }.count_answer(picks);
        if self.journal.starts_at_answer == self.questions.count() {
            self.journal.is_on = true;
        }
        self.log(|machine| {
            let (seat, picked, positions) = machine.describe_answer(picks)?;
            let prompt = machine.cx.rules.definition.strings.show(machine.questions.ask.prompt);
            Ok(Event::Choice { seat, prompt, picked, positions })
        })
    }

    /// The seat, what it picked, and the positions from 1.
    pub fn describe_answer(&mut self, picks: &[usize]) -> Outcome<(String, Vec<Item>, Vec<usize>)> {
        let picked = picks
            .iter()
            .map(|&pick| self.picked_item(self.questions.ask.options[pick]))
            .collect::<Outcome<_>>()?;
        Ok((
            self.cx.rules.seat_name(self.questions.ask.seat).to_owned(),
            picked,
            picks.iter().map(|pick| pick + 1).collect(),
        ))
    }

    fn picked_item(&mut self, option: Value) -> Outcome<Item> {
        match (self.cx.hidden_option(self.questions.ask.seat, option), self.cx.items_of(option)) {
            (Some(hidden), _) => Ok(hidden),
            (_, Some(group)) => {
                group.into_iter().map(|item| self.picked_item(item)).collect::<Outcome<_>>().map(Item::List)
            }
            _ => self.item(option),
        }
    }
}
