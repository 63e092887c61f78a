//! How long a game runs and what it costs, from a few games between random players.
//!
//! It depends on the content alone, so every machine derives the same limits and budgets from it.

use super::random;
use crate::base::chance::mix;
use crate::play::machine::{Ending, Machine};
use crate::play::question::{Ask, Driver, Picks};
use crate::rules::Ruleset;
use crate::script::operation::Outcome;
use crate::state::{Redraw, State};

const GAMES: u64 = 32;
/// No new game is started after this much work.
const MAX_WORK: u64 = 20_000_000;
const STREAM: u64 = 0x5E7 << 48;

#[derive(Default)]
pub struct Survey {
    /// Of the games that came to an end.
    pub endings: Vec<Ending>,
    pub most_turns: u32,
    /// These are means over all the games.
    pub questions: u64,
    pub work: u64,
    pub glance_work: u64,
}

#[derive(Default)]
struct Surveyor {
    seed: u64,
    questions: u64,
    glance_work: u64,
}

impl Redraw for Surveyor {}

impl Driver for Surveyor {
    fn answer(&mut self, state: &mut State, ask: &Ask) -> Outcome<Picks> {
        self.questions += 1;
        self.glance_work += if self.wants_glance(ask) { ask.glance.work } else { 0 };
        Ok(random::pick(ask, random::word(self.seed, state, ask.seat)))
    }

    fn wants_glance(&self, _: &Ask) -> bool {
        self.glance_work < MAX_WORK
    }

    fn reads_faults(&self) -> bool {
        false
    }
}

impl Survey {
    pub fn of(rules: &Ruleset) -> Self {
        let mut machine = Machine::new(rules, State::new(rules, 0), Surveyor::default());
        let (mut survey, mut games) = (Self::default(), 0);
        while games < GAMES && survey.work + machine.driver.glance_work < MAX_WORK {
            let seed = mix(STREAM, games);
            (machine.state, machine.driver.seed) = (State::new(rules, seed), seed);
            let ending = machine.erased().play_out();
            let progress = machine.state.progress();
            survey.work += progress.cost() + ending.as_ref().err().map_or(0, |halt| halt.wasted_work());
            if let Ok(ending) = ending {
                survey.most_turns = survey.most_turns.max(progress.turn);
                survey.endings.push(ending);
            }
            games += 1;
        }
        let Surveyor { questions, glance_work, .. } = machine.driver;
        Self {
            questions: questions.div_ceil(games),
            work: survey.work / games,
            glance_work: glance_work / games,
            ..survey
        }
    }
}
