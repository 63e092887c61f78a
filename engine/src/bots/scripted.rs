//! A player that is a script. It reads a copy of the game in which all that its seat does not know is drawn afresh.

use super::random;
use crate::base::chance::Chance;
use crate::base::diagnostic::Diagnostic;
use crate::play::machine::Machine;
use crate::play::question::{Ask, Picks};
use crate::rules::Ruleset;
use crate::script::operation::Halt;
use crate::state::State;
use crate::state::determinize::Determinizer;

/// Working memory, kept between questions.
pub struct Scripted<'a> {
    machine: Machine<'a, random::AllRandom>,
    determinizer: Determinizer,
}

impl<'a> Scripted<'a> {
    pub fn new(rules: &'a Ruleset, keeps_prints: bool) -> Self {
        let mut machine = Machine::new(rules, State::new(rules, 0), random::AllRandom { seed: 0 });
        machine.journal.is_on = keeps_prints;
        Self { machine, determinizer: Determinizer::default() }
    }

    pub fn answer(&mut self, name: &str, real: &State, ask: &Ask, word: u64) -> Result<Picks, Diagnostic> {
        let (rules, seat, mut chance) = (self.machine.rules, ask.seat, Chance::new(word));
        let function = rules.program.hooks.players.get(name).copied();
        let function =
            function.ok_or_else(|| Diagnostic::error(format!("this game has no player `{name}`")))?;
        self.machine.state.copy_from(real);
        self.determinizer.imagine(rules, &mut self.machine.state, seat, &mut chance);
        self.machine.ask.seat = seat;
        match self.machine.erased().ask_script(function, ask) {
            Ok(Some(picks)) => Ok(picks),
            Ok(None) | Err(Halt::Wait) => Ok(random::pick(ask, word)),
            Err(Halt::Fault(fault)) => {
                Err(fault.note(format!("`{name}` was playing for {}", rules.seat_name(seat))))
            }
        }
    }

    pub fn take_prints(&mut self) -> Vec<String> {
        std::mem::take(&mut self.machine.journal.prints)
    }
}
