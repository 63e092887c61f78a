//! Asking several seats at once, and asking one seat for pairs.
//!
//! The machine takes the answers of `choose_each` one after another, with nothing changing in between, so no answer can
//! depend on another. A `Session` shows all the questions at once, and holds the answers until it has them all.

use indexmap::IndexSet;
use smallvec::SmallVec;

use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{Seat, SeatSet};
use crate::base::kind::Kind;
use crate::base::value::{Run, Value, name};
use crate::observe::view::Pairing;
use crate::play::asker::Asker;
use crate::play::context::Context;
use crate::play::machine::Machine;
use crate::play::question::{Ask, Form, Picks};
use crate::script::arguments::Args;
use crate::script::operation::{Op, Outcome};

impl Machine<'_> {
    #[inline(never)]
    pub fn choose_each(&mut self, args: &Args) -> Outcome {
        let seats = self.cx.seats(args, 0)?;
        if SeatSet::from_iter(seats.iter().copied()).len() < seats.len() {
            return Err(args.unfit(0, "different seats", "one of them twice"));
        }
        let offers = self.cx.one_for_each(args, 1, seats.len())?;
        // For each seat: its options as the script gave them, and whether it may take several.
        let mut asked = Vec::new();
        for (&seat, offer) in seats.iter().zip(offers) {
            asked.push(self.add_question(args, seat, offer)?);
        }
        self.questions.later.reverse();
        let (mut results, mut earlier_seats) = (Vec::new(), 0);
        for (options, is_many) in asked {
            let picks = if options.is_empty() { Picks::new() } else { self.answer_next(earlier_seats)? };
            earlier_seats += usize::from(!options.is_empty());
            let picked: SmallVec<[Value; 4]> =
                picks.iter().map(|&pick| self.cx.heap.items(options)[pick]).collect();
            results.push(if is_many {
                self.cx.heap.list(picked)
            } else {
                picked.first().copied().unwrap_or_default()
            });
        }
        self.questions.end_unusual_question();
        // No seat knows all that the script has just been told.
        if earlier_seats > 1 {
            self.cx.calls.secrets.last_asked = SeatSet::NONE;
        }
        Ok(self.cx.heap.list(results))
    }

    /// Shows a seat its options, and keeps its question for later. `offer` is the options, or a map that has them.
    fn add_question(&mut self, args: &Args, seat: Seat, offer: Value) -> Outcome<(Run, bool)> {
        let (mut own, mut n) = (Args::new(args.op, &[Value::Seat(seat), offer, args.values[2]]), None);
        if let Value::Map(entries) = offer {
            own.values[1] = Value::None;
            for entry in self.cx.heap.items(entries).chunks(2) {
                match entry[0].as_key() {
                    name::OPTIONS => own.values[1] = entry[1],
                    name::PROMPT => own.values[2] = entry[1],
                    name::N => n = Some(entry[1]),
                    other => {
                        let key = self.cx.rules.definition.strings.get(other);
                        return Err(Diagnostic::error(format!("a seat's question has no `{key}`"))
                            .suggest(&key, ["options", "n", "prompt"])
                            .into());
                    }
                }
            }
        }
        let (options, prompt) = (self.cx.options(&own, 1)?, own.text(2)?);
        let (min, max) = n.map_or(Ok((1, 1)), |n| {
            Args::new(Op::ChooseMany, &[Value::None, Value::None, n, Value::None]).sizes(2)
        })?;
        let (form, sizes) = (
            if n.is_some() { Form::Many } else { Form::One },
            (min.min(options.len()), max.min(options.len())),
        );
        if sizes.1 == 0 {
            return Ok((Run::EMPTY, n.is_some()));
        }
        self.questions.ask.options = self.cx.heap.items(options).to_vec();
        Asker { cx: &mut self.cx, questions: &mut self.questions }.put(&own, seat, prompt, form, sizes)?;
        self.questions.later.push(std::mem::take(&mut self.questions.ask));
        Ok((options, n.is_some()))
    }

    fn answer_next(&mut self, earlier_seats: usize) -> Outcome<Picks> {
        self.questions.ask = Ask { earlier_seats, ..self.questions.later.pop().unwrap_or_default() };
        if self.cx.driver.borrow().wants_derived_values(&self.questions.ask) {
            self.derive_values();
        }
        let picks = self.cx.driver.borrow_mut().answer(&mut self.cx.state, &self.questions.ask)?;
        self.count_answer(&picks).map(|()| picks)
    }

    #[inline(never)]
    pub fn choose_pairs(&mut self, args: &Args) -> Outcome {
        let (seat, prompt, items) = (args.seat(0)?, args.text(args.len - 1)?, self.cx.options(args, 1)?);
        let most = if args.len == 5 { args.count(3)? } else { items.len() };
        let (mut pairs, mut numbers, mut partners) = (Vec::new(), Vec::new(), IndexSet::new());
        for (number, offer) in self.cx.one_for_each(args, 2, items.len())?.into_iter().enumerate() {
            let mut own = Args::new(args.op, &args.values[..args.len]);
            own.values[2] = offer;
            for at in self.cx.options(&own, 2)?.indices() {
                let (item, partner) = (self.cx.heap.items(items)[number], self.cx.heap[at]);
                self.cx.spend(8)?;
                pairs.push(self.cx.heap.list([item, partner]));
                numbers.push([number, partners.insert_full(partner).0]);
            }
        }
        let max =
            numbers.chunk_by(|one, next| one[0] == next[0]).count().min(most.saturating_mul(partners.len()));
        if max == 0 {
            return Ok(self.cx.heap.list([]));
        }
        let options = self.cx.heap.push_all(pairs);
        self.questions.ask.pairing = Some(Pairing { pairs: numbers, most });
        let own =
            Args::new(Op::ChooseMany, &[Value::Seat(seat), Value::List(options), Value::None, Value::None]);
        let picked = self.ask_for_several(&own, (seat, prompt), options, Form::Many, (0, max))?;
        self.questions.end_unusual_question();
        Ok(picked)
    }
}

impl Context<'_> {
    /// The argument that a closure has become: what it gave for each of `count` items.
    fn one_for_each(&self, args: &Args, index: usize, count: usize) -> Outcome<Vec<Value>> {
        let is_options = |offer: &Value| {
            matches!(
                offer.kind(),
                Kind::Array | Kind::Zone | Kind::Range | Kind::Map | Kind::Unit | Kind::Card
            )
        };
        let offers = self
            .items_of(args.values[index])
            .filter(|offers| offers.len() == count && offers.iter().all(is_options));
        offers.ok_or_else(|| {
            args.unfit(
                index,
                "a closure that gives a zone or an array, such as `|seat| hand(seat)`,",
                "something else",
            )
        })
    }
}
