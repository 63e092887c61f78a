//! Runs one step of a game, which is its setup or one turn, and works out its ending.

use super::call_stack::{Frame, Secrets};
use super::context::Hooks;
use super::ending::Ending;
use super::machine::Machine;
use crate::base::diagnostic::Cause;
use crate::base::ids::Seat;
use crate::base::limits;
use crate::base::value::{Value, name};
use crate::observe::event::Event;
use crate::script::operation::{Halt, Outcome};
use crate::state::{Duration, Phase};

impl Machine<'_> {
    /// Runs steps until the game is over.
    pub fn play_out(&mut self) -> Outcome<Ending> {
        while self.cx.state.progress().phase != Phase::Over {
            self.step()?;
        }
        self.ending()
    }

    /// After a halt the state is part-way through the step: good to look at, not to go on from.
    pub fn step(&mut self) -> Outcome<()> {
        self.cx.rules.definition.strings.sweep();
        let result = self.run_step();
        self.cx.state.end_step(self.cx.rules);
        match result {
            Err(Halt::Error(error)) if error.0.cause == Cause::Limit => {
                Err(self.cx.with_busiest_cards(error).into())
            }
            other => other,
        }
    }

    fn run_step(&mut self) -> Outcome<()> {
        let allowance =
            limits::STEP_WORK.min(limits::GAME_WORK.saturating_sub(self.cx.state.progress().work));
        self.cx.budget.allow(allowance);
        self.questions.start_step();
        self.cx.heap.start_step();
        self.events.clear();

        self.cx.calls.departed.clear();
        (self.cx.calls.secrets, self.cx.calls.named) = (Secrets::default(), None);
        self.cx.calls.to_renew.clear();
        let played = self.play_step();
        let is_ended = self.was_ended(played)?;
        self.cx.state.progress_mut().phase = Phase::Turns;
        self.cx.state.close_gaps();
        if is_ended || self.is_over()? {
            self.cx.state.progress_mut().phase = Phase::Over;
            let finished = self.announce(name::FINISH, &[], |_| Ok(()));
            self.was_ended(finished)?;
            self.cx.state.close_gaps();
        }
        self.cx.state.progress_mut().work += allowance - self.cx.budget.left();
        self.cx.state.sweep_lists();
        self.log(Self::state_event)
    }

    #[inline(always)]
    fn play_step(&mut self) -> Outcome<()> {
        match self.cx.state.progress().phase {
            Phase::Setup => {
                self.call(Frame::of_rules(self.cx.rules.entries.setup), &[])?;
                let progress = self.cx.state.progress_mut();
                progress.next_seat = progress.opener.unwrap_or(progress.next_seat);
                Ok(())
            }
            Phase::Turns => {
                self.take_turn()?;
                self.end_buffs(|buff| buff.duration == Duration::Turn)
            }
            Phase::Given | Phase::Over => Ok(()),
        }
    }

    /// Whether it was `end_game` that stopped the scripts. What they left half done is dropped.
    #[inline(always)]
    fn was_ended(&mut self, played: Outcome<()>) -> Outcome<bool> {
        if played.is_ok() || !std::mem::take(&mut self.cx.calls.is_ending) {
            return played.map(|()| false);
        }
        self.events.clear();
        self.cx.calls.departed.clear();
        self.cx.calls.to_renew.clear();
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn is_over(&mut self) -> Outcome<bool> {
        let is_over = self.cx.rules.entries.is_over;
        let verdict = self.read(Frame::of_rules(is_over), &[])?;
        verdict.as_bool().ok_or_else(|| self.cx.wrong_result(is_over, "`true` or `false`", verdict))
    }
    fn take_turn(&mut self) -> Outcome<()> {
        let rules = self.cx.rules;
        if self.cx.state.progress().turn >= limits::TURNS {
            return Err(self.cx.endless_game().into());
        }
        let seat = self.cx.state.start_turn(rules);
        self.log(|machine| {
            Ok(Event::Turn { turn: machine.cx.state.progress().turn, seat: rules.seat_name(seat).to_owned() })
        })?;
        self.end_buffs(|buff| buff.duration == Duration::NextTurn(seat))?;
        self.rest()?;
        let turn = |machine: &mut Self| {
            machine.call(Frame::of_rules(rules.entries.turn), &[Value::Seat(seat)]).map(drop)
        };
        if !rules.hears_turns {
            return turn(self);
        }
        let mut was_over = false;
        self.announce(name::TURN, &[(name::SEAT, Value::Seat(seat))], |machine| {
            turn(machine)?;
            was_over = machine.is_watched_ending();
            Ok(())
        })?;
        if was_over {
            self.watch_ending();
        }
        Ok(())
    }

    pub fn score(&mut self, seat: Seat) -> Outcome<i64> {
        let Some(function) = self.cx.rules.entries.score else { return Ok(0) };
        match self.read(Frame::of_rules(function), &[Value::Seat(seat)])? {
            Value::Int(score) => Ok(score),
            other => Err(self.cx.wrong_result(function, "an integer", other)),
        }
    }

    /// The rules' own words for why the game is over, if they have any.
    pub(super) fn why_over(&mut self) -> Outcome<Option<String>> {
        let Some(function) = self.cx.rules.entries.why_over else { return Ok(None) };
        match self.read(Frame::of_rules(function), &[])? {
            Value::Text(text) => Ok(Some(self.cx.rules.definition.strings.string(text))),
            Value::None => Ok(None),
            other => Err(self.cx.wrong_result(function, "a text", other)),
        }
    }

    /// The scores as they stand, with no winner.
    pub fn ending_so_far(&mut self) -> Outcome<Ending> {
        self.cx.budget.allow(limits::STEP_WORK);
        let mut ending = Ending::cut_off(Default::default());
        for seat in self.cx.rules.seat_ids() {
            ending.scores.push(self.score(seat)?);
        }
        Ok(ending)
    }

    pub fn ending(&mut self) -> Outcome<Ending> {
        let mut ending = Ending { is_cut_off: false, ..self.ending_so_far()? };
        if let Some(winners) = self.cx.state.progress().winners {
            winners.iter().for_each(|seat| ending.winners |= self.cx.rules.teams[seat]);
        } else if let Some(function) = self.cx.rules.entries.winners {
            let named = self.read(Frame::of_rules(function), &[])?;
            for &winner in if let Value::List(run) = named {
                self.cx.heap.items(run)
            } else {
                std::slice::from_ref(&named)
            } {
                match winner {
                    Value::Seat(seat) => ending.winners |= self.cx.rules.teams[seat],
                    Value::None => {}
                    other => {
                        return Err(self.cx.wrong_result(function, "seats, as `seats()` has them", other));
                    }
                }
            }
        } else {
            let scores = ending.scores.iter();
            let best = if self.cx.rules.definition.lowest_wins { scores.min() } else { scores.max() };
            for seat in self.cx.rules.seat_ids().filter(|seat| ending.scores.get(seat.index()) == best) {
                ending.winners |= self.cx.rules.teams[seat];
            }
        }
        if self.cx.rules.teams.contains(&ending.winners) {
            ending.outright = ending.winners;
        }
        Ok(ending)
    }
}
