//! The players that need only the position, and so can answer in mid-step without it being run again.

use super::learn::Model;
use super::learn::policy::Policy;
use super::moves::Moves;
use super::scripted::Scripted;
use super::{Player, random};
use crate::base::chance::Chance;
use crate::base::diagnostic::Diagnostic;
use crate::play::question::{Ask, Driver, Picks};
use crate::rules::Ruleset;
use crate::script::operation::Outcome;
use crate::state::{Redraw, State};

/// `learned` plays its best move, unless another is nearly as good.
const TEMPERATURE: f32 = 0.2;

/// Answers for a table of such players, as they would in a game with this seed.
pub struct Quick<'a> {
    rules: &'a Ruleset,
    players: &'a [Player],
    pub seed: u64,
    learned: Option<(Policy, Moves)>,
    scripted: Option<Scripted<'a>>,
}

impl<'a> Quick<'a> {
    pub fn new(rules: &'a Ruleset, players: &'a [Player]) -> Self {
        Self { rules, players, seed: 0, learned: None, scripted: None }
    }

    pub fn picks(&mut self, state: &State, ask: &Ask) -> Result<Picks, Diagnostic> {
        let (rules, word) = (self.rules, random::word(self.seed, state, ask.seat));
        match &self.players[ask.seat.index()] {
            Player::Learned(training) => {
                let (policy, moves) =
                    self.learned.get_or_insert_with(|| (Policy::new(rules), Moves::default()));
                Ok(learned_answer(rules, training.model(), (policy, moves), state, ask, word))
            }
            Player::Script(name) => self
                .scripted
                .get_or_insert_with(|| Scripted::new(rules, false))
                .answer(name, state, ask, word),
            _ => Ok(random::pick(ask, word)),
        }
    }
}

/// `ask` must have its glance, if the model takes one.
pub fn learned_answer(
    rules: &Ruleset,
    model: &Model,
    (policy, moves): (&mut Policy, &mut Moves),
    state: &State,
    ask: &Ask,
    word: u64,
) -> Picks {
    let mut chance = Chance::new(word);
    moves.answer(rules, state, ask, |choice| {
        policy.weigh(rules, &model.network, choice, TEMPERATURE);
        policy.draw(&mut chance)
    })
}

impl Redraw for Quick<'_> {}

impl Driver for Quick<'_> {
    fn answer(&mut self, state: &mut State, ask: &Ask) -> Outcome<Picks> {
        Ok(self.picks(state, ask)?)
    }

    fn wants_glance(&self, ask: &Ask) -> bool {
        matches!(&self.players[ask.seat.index()], Player::Learned(training) if training.model().glances)
    }
}
