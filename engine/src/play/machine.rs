//! Runs one step of a game: its setup, or one turn.

use std::collections::VecDeque;

use crate::base::diagnostic::Cause;
use crate::base::ids::{EventId, FunctionId, IdVec, Seat, SeatSet};
use crate::base::limits;
use crate::base::value::{Value, name};
use crate::observe::event::Event;
use crate::play::budget::Budget;
use crate::play::call::{CallStack, Frame};
use crate::play::explain::ledger::Ledger;
use crate::play::heap::Heap;
use crate::play::journal::Journal;
use crate::play::ops::dependencies::Dependencies;
use crate::play::ops::event::ScriptEvent;
use crate::play::ops::groups;
use crate::play::ops::last_known::LastKnown;
use crate::play::profile::Stopwatch;
use crate::play::question::{Ask, Driver};
use crate::play::secrets::Secrets;
use crate::rules::Ruleset;
use crate::script::operation::{Halt, Outcome};
use crate::state::{Duration, Phase, Revealed, State};

/// A state, a driver that answers its questions, and working memory that is reused from step to step.
pub struct Machine<'a, D: ?Sized = dyn Driver + 'a> {
    pub rules: &'a Ruleset,
    pub state: State,
    /// The last question asked.
    pub ask: Ask,
    pub journal: Journal,
    /// How many questions this step has asked.
    pub(super) questions: usize,
    /// Counts steps, so that `last_picks` need not be cleared for each.
    pub(super) steps: u64,
    /// For each seat: the step that it last answered in, its last pick, and how often it answered there.
    pub(super) last_picks: [(u64, Value, u32); limits::SEATS],
    pub(super) budget: Budget,
    pub(super) calls: CallStack,
    pub(super) heap: Heap,
    pub(super) events: IdVec<EventId, ScriptEvent>,
    /// The events that `queue` has yet to finish, the running one first.
    pub(super) queued: VecDeque<EventId>,
    pub(super) dependencies: Dependencies,
    /// The values of the cards whose leaving play is being heard.
    pub(super) departed: Vec<LastKnown>,
    pub(super) stopwatch: Stopwatch,
    pub(super) ledger: Option<Box<Ledger>>,
    /// The text that compiled code is building.
    pub(super) letters: String,
    pub(super) group_scratch: groups::Scratch,
    pub driver: D,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub scores: smallvec::SmallVec<[i64; 4]>,
    /// Whole teams. There are several in a draw.
    pub winners: SeatSet,
    /// The winners, if they are one seat or one team; else nobody.
    pub outright: SeatSet,
    /// Whether the game was stopped before it was over.
    pub is_cut_off: bool,
}

impl Ending {
    pub fn cut_off(scores: smallvec::SmallVec<[i64; 4]>) -> Self {
        Self { scores, winners: SeatSet::NONE, outright: SeatSet::NONE, is_cut_off: true }
    }
}

impl<'a, D: Driver + 'a> Machine<'a, D> {
    pub fn new(rules: &'a Ruleset, state: State, driver: D) -> Self {
        Self {
            rules,
            state,
            ask: Ask::default(),
            journal: Journal::default(),
            questions: 0,
            steps: 0,
            last_picks: Default::default(),
            budget: Budget::new(limits::STEP_WORK),
            calls: CallStack::default(),
            heap: Heap::new(&rules.constants.items),
            events: IdVec::new(),
            queued: VecDeque::new(),
            dependencies: Dependencies::default(),
            departed: Vec::new(),
            stopwatch: Stopwatch::default(),
            ledger: None,
            letters: String::new(),
            group_scratch: groups::Scratch::default(),
            driver,
        }
    }

    /// The same machine with its driver's type erased, so that the engine is compiled once for all drivers.
    pub fn erased(&mut self) -> &mut Machine<'a> {
        self
    }
}

impl Machine<'_> {
    /// Runs steps until the game is over.
    pub fn play_out(&mut self) -> Outcome<Ending> {
        while self.state.progress().phase != Phase::Over {
            self.step()?;
        }
        self.ending()
    }

    /// After a halt the state is part-way through the step: good to look at, not to go on from.
    pub fn step(&mut self) -> Outcome<()> {
        self.rules.definition.texts.sweep();
        let result = self.run_step();
        self.state.end_step(self.rules);
        match result {
            Err(Halt::Fault(fault)) if fault.0.cause == Cause::Limit => {
                Err(self.with_busiest_cards(fault).into())
            }
            other => other,
        }
    }

    fn run_step(&mut self) -> Outcome<()> {
        let allowance = limits::STEP_WORK.min(limits::GAME_WORK.saturating_sub(self.state.progress().work));
        self.budget.allow(allowance);
        (self.questions, self.steps) = (0, self.steps + 1);
        self.heap.start_step();
        self.events.clear();
        self.queued.clear();
        self.departed.clear();
        self.calls.secrets = Secrets::default();
        match self.state.progress().phase {
            Phase::Setup => {
                self.call(Frame::of_rules(self.rules.entries.setup), &[])?;
                let progress = self.state.progress_mut();
                progress.next_seat = progress.opener.unwrap_or(progress.next_seat);
            }
            Phase::Turns => {
                self.take_turn()?;
                self.end_buffs(|buff| buff.duration == Duration::Turn)?;
            }
            Phase::Given | Phase::Over => {}
        }
        self.state.progress_mut().phase = Phase::Turns;
        self.state.close_gaps();
        let is_over = self.rules.entries.is_over;
        let verdict = self.read(Frame::of_rules(is_over), &[])?;
        if verdict.as_bool().ok_or_else(|| self.wrong_result(is_over, "`true` or `false`", verdict))? {
            self.state.progress_mut().phase = Phase::Over;
            self.announce(name::FINISH, &[], |_| Ok(()))?;
            self.state.close_gaps();
        }
        self.state.progress_mut().work += allowance - self.budget.left();
        self.state.sweep_lists();
        self.log(Self::state_event)
    }

    fn take_turn(&mut self) -> Outcome<()> {
        let rules = self.rules;
        if self.state.progress().turn >= limits::TURNS {
            return Err(self.endless_game().into());
        }
        let progress = self.state.progress_mut();
        let seat = progress.next_seat;
        (progress.turn, progress.seat) = (progress.turn + 1, seat);
        progress.next_seat = rules.seat_after(seat);
        self.log(|machine| {
            Ok(Event::Turn { turn: machine.state.progress().turn, seat: rules.seat_name(seat).to_owned() })
        })?;
        self.rest()?;
        let turn = |machine: &mut Self| {
            machine.call(Frame::of_rules(rules.entries.turn), &[Value::Seat(seat)]).map(drop)
        };
        if !rules.hears_turns {
            return turn(self);
        }
        self.announce(name::TURN, &[(name::SEAT, Value::Seat(seat))], turn)
    }

    pub fn score(&mut self, seat: Seat) -> Outcome<i64> {
        let Some(function) = self.rules.entries.score else { return Ok(0) };
        match self.read(Frame::of_rules(function), &[Value::Seat(seat)])? {
            Value::Int(score) => Ok(score),
            other => Err(self.wrong_result(function, "an integer", other)),
        }
    }

    /// The rules' own words for why the game is over, if they have any.
    pub(super) fn why_over(&mut self) -> Outcome<Option<String>> {
        let Some(function) = self.rules.entries.why_over else { return Ok(None) };
        match self.read(Frame::of_rules(function), &[])? {
            Value::Text(text) => Ok(Some(self.rules.definition.texts.string(text))),
            Value::None => Ok(None),
            other => Err(self.wrong_result(function, "a text", other)),
        }
    }

    /// The scores as they stand, with no winner.
    pub fn ending_so_far(&mut self) -> Outcome<Ending> {
        self.budget.allow(limits::STEP_WORK);
        let mut ending = Ending::cut_off(Default::default());
        for seat in self.rules.seat_ids() {
            ending.scores.push(self.score(seat)?);
        }
        Ok(ending)
    }

    pub fn ending(&mut self) -> Outcome<Ending> {
        let mut ending = Ending { is_cut_off: false, ..self.ending_so_far()? };
        if let Some(function) = self.rules.entries.winners {
            let named = self.read(Frame::of_rules(function), &[])?;
            for &winner in
                if let Value::List(run) = named { self.heap.items(run) } else { std::slice::from_ref(&named) }
            {
                match winner {
                    Value::Seat(seat) => ending.winners |= self.rules.teams[seat],
                    Value::None => {}
                    other => return Err(self.wrong_result(function, "seats, as `seats()` has them", other)),
                }
            }
        } else {
            let scores = ending.scores.iter();
            let best = if self.rules.definition.lowest_wins { scores.min() } else { scores.max() };
            for seat in self.rules.seat_ids().filter(|seat| ending.scores.get(seat.index()) == best) {
                ending.winners |= self.rules.teams[seat];
            }
        }
        if self.rules.teams.contains(&ending.winners) {
            ending.outright = ending.winners;
        }
        Ok(ending)
    }

    #[cold]
    pub(super) fn wrong_result(&self, function: FunctionId, wanted: &str, given: Value) -> Halt {
        let function = &self.rules.program.functions[function];
        let fault = function.place.error(format!(
            "`{}` must give {wanted}, but gave {}",
            function.name,
            given.kind_name()
        ));
        let hint = "a function gives the value of its last expression, on every path through it";
        if given == Value::None { fault.hint(hint).into() } else { fault.into() }
    }

    #[inline]
    pub(super) fn spend(&mut self, work: usize) -> Outcome<()> {
        self.budget.charge(work);
        if self.budget.is_exceeded() { Err(self.overworked().into()) } else { Ok(()) }
    }

    /// The one way for an operation to read what a card is.
    #[inline(always)]
    pub(super) fn look(&mut self) -> Revealed<'_> {
        self.state.look(&mut self.driver)
    }
}
