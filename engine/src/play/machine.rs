//! Runs one step of a game: its setup, or one turn.

use crate::base::diagnostic::Cause;
use crate::base::limits;
use crate::base::value::{CardId, Run, Seat, TypeId, Value, name};
use crate::observe::event::Event;
use crate::play::journal::Journal;
use crate::play::ops::event::ScriptEvent;
use crate::play::profile::Stopwatch;
use crate::play::question::{Ask, Driver, Groups};
use crate::play::vm::Usage;
use crate::rules::{Ruleset, Seats};
use crate::script::FunctionId;
use crate::script::operation::{Halt, Op, Outcome};
use crate::state::{Phase, State};

/// A state, a driver that answers its questions, and working memory that is reused from step to step.
pub struct Machine<'a, D: ?Sized = dyn Driver + 'a> {
    pub rules: &'a Ruleset,
    pub state: State,
    /// The last question asked.
    pub ask: Ask,
    pub journal: Journal,
    /// Engine work since the machine was made.
    pub(super) effort: u64,
    /// The effort at which this step runs out; scripts' own work brings it closer.
    pub(super) deadline: u64,
    /// What the running calls' operations have given.
    pub(super) results: Vec<Value>,
    /// The items in the arrays and maps among those.
    pub(super) items_given: usize,
    /// The operation at which the running call stopped, and why.
    pub(super) failure: Option<(Op, Halt)>,
    pub(super) usage: Usage,
    pub(super) stopwatch: Stopwatch,
    /// The text that is being built.
    pub(super) letters: String,
    /// The items of arrays and maps: the pool's, then those of the running calls.
    pub(super) heap: Vec<Value>,
    /// The heap below this is held by an event.
    pub(super) heap_floor: usize,
    pub(super) events: Vec<ScriptEvent>,
    pub(super) found: Groups,
    pub(super) group_scratch: crate::play::ops::groups::Scratch,
    pub(super) frames: Vec<Frame>,
    /// The hook that only reads, if one is running.
    pub(super) reader: Option<FunctionId>,
    pub(super) is_modifying: bool,
    /// Whether a predicate is running.
    pub(super) is_judging: bool,
    pub(super) questions: usize,
    pub driver: D,
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub function: FunctionId,
    pub card: Option<(CardId, TypeId)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub scores: smallvec::SmallVec<[i64; 4]>,
    pub winners: Seats,
}

impl Ending {
    /// The seat that won outright.
    pub fn winner(&self) -> Option<Seat> {
        (self.winners.count_ones() == 1).then(|| self.winners.trailing_zeros() as Seat)
    }
}

impl<'a, D: Driver + 'a> Machine<'a, D> {
    pub fn new(rules: &'a Ruleset, state: State, driver: D) -> Self {
        Self {
            rules,
            state,
            ask: Ask::default(),
            journal: Journal::default(),
            effort: 0,
            deadline: limits::STEP_WORK,
            results: Vec::new(),
            items_given: 0,
            failure: None,
            usage: Usage::default(),
            stopwatch: Stopwatch::default(),
            letters: String::new(),
            heap: rules.constants.items.clone(),
            heap_floor: 0,
            events: Vec::new(),
            found: Groups::default(),
            group_scratch: Default::default(),
            frames: Vec::new(),
            reader: None,
            is_modifying: false,
            is_judging: false,
            questions: 0,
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
        while self.state.progress.phase != Phase::Over {
            self.step()?;
        }
        self.ending()
    }

    /// After a halt the state is part-way through the step: good to look at, not to go on from.
    pub fn step(&mut self) -> Outcome<()> {
        self.rules.definition.texts.sweep();
        let result = self.run_step();
        if self.state.needs_pins {
            self.state.pin_texts(self.rules, []);
        }
        match result {
            Err(Halt::Fault(fault)) if fault.0.cause == Cause::Limit => {
                Err(self.with_busiest_cards(fault).into())
            }
            other => other,
        }
    }

    fn run_step(&mut self) -> Outcome<()> {
        let allowance = limits::STEP_WORK.min(limits::GAME_WORK.saturating_sub(self.state.progress.work));
        self.deadline = self.effort + allowance;
        (self.heap_floor, self.questions) = (0, 0);
        self.heap.truncate(self.rules.constants.items.len());
        self.events.clear();
        match self.state.progress.phase {
            Phase::Setup => drop(self.call(self.rules.entries.setup, None, &[])?),
            Phase::Turns => self.take_turn()?,
            Phase::Given | Phase::Over => {}
        }
        self.state.progress.phase = Phase::Turns;
        self.state.close_gaps();
        let is_over = self.rules.entries.is_over;
        let verdict = self.read(is_over, None, &[])?;
        if verdict.as_bool().ok_or_else(|| self.wrong_result(is_over, "`true` or `false`", verdict))? {
            self.state.progress.phase = Phase::Over;
            self.announce(name::FINISH, &[], |_| Ok(()))?;
            self.state.close_gaps();
        }
        self.state.progress.work += allowance - self.deadline.saturating_sub(self.effort);
        self.log(Self::state_event)
    }

    fn take_turn(&mut self) -> Outcome<()> {
        let rules = self.rules;
        if self.state.progress.turn >= limits::TURNS {
            return Err(self.endless_game().into());
        }
        let progress = &mut self.state.progress;
        let seat = progress.next_seat;
        (progress.turn, progress.seat) = (progress.turn + 1, seat);
        progress.next_seat = if seat + 1 == rules.seats { 0 } else { seat + 1 };
        self.log(|machine| {
            Ok(Event::Turn { turn: machine.state.progress.turn, seat: rules.seat_name(seat).to_owned() })
        })?;
        let turn =
            |machine: &mut Self| machine.call(rules.entries.turn, None, &[Value::Seat(seat)]).map(drop);
        if !rules.hears_turns {
            return turn(self);
        }
        self.announce(name::TURN, &[(name::SEAT, Value::Seat(seat))], turn)
    }

    pub fn score(&mut self, seat: Seat) -> Outcome<i64> {
        let Some(function) = self.rules.entries.score else { return Ok(0) };
        match self.read(function, None, &[Value::Seat(seat)])? {
            Value::Int(score) => Ok(score),
            other => Err(self.wrong_result(function, "an integer", other)),
        }
    }

    pub fn ending(&mut self) -> Outcome<Ending> {
        self.deadline = self.effort + limits::STEP_WORK;
        let mut ending = Ending { scores: Default::default(), winners: 0 };
        for seat in 0..self.rules.seats {
            ending.scores.push(self.score(seat)?);
        }
        if let Some(function) = self.rules.entries.winners {
            let named = self.read(function, None, &[])?;
            for &winner in
                if let Value::List(run) = named { self.items(run) } else { std::slice::from_ref(&named) }
            {
                match winner {
                    Value::Seat(seat) => ending.winners |= 1 << seat,
                    Value::None => {}
                    other => return Err(self.wrong_result(function, "seats, as `seats()` has them", other)),
                }
            }
        } else {
            let best = ending.scores.iter().max();
            ending.winners =
                (0..self.rules.seats).map(|seat| Seats::from(ending.scores.get(seat) == best) << seat).sum();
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
    pub(super) fn spend(&mut self, effort: usize) -> Outcome<()> {
        self.effort += effort as u64;
        if self.effort > self.deadline { Err(self.overworked().into()) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn items(&self, run: Run) -> &[Value] {
        &self.heap[run.indices()]
    }

    /// The items pushed on the heap since it was `start` long.
    #[inline]
    pub(super) fn run_from(&self, start: usize) -> Run {
        Run::new(start, self.heap.len() - start)
    }

    pub(super) fn list(&mut self, items: impl IntoIterator<Item = Value>) -> Value {
        let start = self.heap.len();
        self.heap.extend(items);
        Value::List(self.run_from(start))
    }

    /// Gives a watching bot its chance to redraw hidden cards before a script looks at any.
    #[inline]
    pub(super) fn before_reading_cards(&mut self) {
        self.state.progress.has_secrets |= self.state.progress.has_shuffled;
        if self.state.observer.is_stale {
            self.determinize();
        }
    }

    #[cold]
    fn determinize(&mut self) {
        self.driver.determinize(&mut self.state);
    }
}
