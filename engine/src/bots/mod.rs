//! Bots, which choose from what their seat knows.

pub mod agent;
pub mod learn;
mod moves;
mod pinning;
pub mod quick;
pub mod random;
mod resample;
pub mod roster;
mod scripted;
mod search;
mod strong;
pub mod survey;
mod tree;
mod worlds;

use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::stack;
use crate::play::question::{Ask, Picks};
use crate::play::session::{Session, Status};
use agent::{Agent, Observation};
use learn::policy::Policy;
use learn::training::Training;
use moves::Moves;
use roster::Recruiter;
use scripted::Scripted;
use search::Budget;

const EASY: Budget = Budget { iterations: 30, work: 3_000_000 };
/// `search:N` runs all its iterations unless a game is far costlier than this to play out.
const SEARCH_WORK: u64 = 50_000_000;
const WORK_AN_ITERATION: u64 = 300_000;

/// Who answers for a seat of one game. A [`roster::Roster`] makes them.
#[derive(Clone)]
pub enum Player {
    Human,
    Random,
    Easy,
    Search(u32),
    Learned(Arc<Training>),
    Strong(Arc<Training>),
    /// A script in the game's `players` folder.
    Script(String),
    Outside(Recruiter),
}

impl Player {
    /// Whether [`quick::Quick`] can answer for it.
    pub fn is_quick(&self) -> bool {
        matches!(self, Self::Random | Self::Learned(_) | Self::Script(_))
    }

    pub fn training(&self) -> Option<&Training> {
        if let Self::Learned(training) | Self::Strong(training) = self { Some(training) } else { None }
    }

    /// Its answer to the open question, if there is one. A person or an outsider gives none.
    ///
    /// Its randomness depends on `seed`, its seat and how often that seat has answered, so stopping, undoing and
    /// resuming change nothing.
    pub fn choose(&self, session: &Session, seed: u64) -> Result<Option<Picks>, Diagnostic> {
        let Some(ask) = session.ask() else { return Ok(None) };
        let (rules, word) = (&*session.rules, random::word(seed, &session.now, ask.seat));
        stack::with_room(|| {
            Ok(Some(match self {
                Self::Human | Self::Outside(_) => return Ok(None),
                Self::Random => random::pick(ask, word),
                Self::Easy => search::choose(session, ask, EASY, word),
                &Self::Search(iterations) => {
                    let work = SEARCH_WORK + u64::from(iterations) * WORK_AN_ITERATION;
                    search::choose(session, ask, Budget { iterations, work }, word)
                }
                Self::Strong(training) => strong::choose(session, ask, training, word),
                Self::Learned(training) => {
                    let (model, mut memory) = (training.model(), (Policy::new(rules), Moves::default()));
                    let ask = with_glance(session, ask, model.glances);
                    quick::learned_answer(
                        rules,
                        model,
                        (&mut memory.0, &mut memory.1),
                        &session.now,
                        &ask,
                        word,
                    )
                }
                Self::Script(name) => {
                    let mut scripted = Scripted::new(rules, session.is_logged);
                    let picks = scripted.answer(name, &session.now, ask, word);
                    session.players_prints.borrow_mut().extend(scripted.take_prints());
                    picks?
                }
            }))
        })
    }
}

fn with_glance(session: &Session, ask: &Ask, is_wanted: bool) -> Ask {
    session.inspect(|machine| {
        machine.ask = ask.clone();
        if is_wanted {
            machine.take_glance();
        }
        std::mem::take(&mut machine.ask)
    })
}

/// The players of one game, each outsider with an agent of its own.
pub struct Table<'a> {
    players: &'a [Player],
    outsiders: Vec<Option<Box<dyn Agent>>>,
}

impl<'a> Table<'a> {
    pub fn new(players: &'a [Player]) -> Self {
        let agent =
            |player: &Player| if let Player::Outside(recruit) = player { Some(recruit()) } else { None };
        Self { players, outsiders: players.iter().map(agent).collect() }
    }

    /// Answers until a person is asked or the game stops, and lets `review` see and change each answer.
    /// A player's fault stops the game as a script's does.
    pub fn play_on(&mut self, session: &mut Session, mut review: impl FnMut(&Session, Picks) -> Picks) {
        loop {
            let answered = match self.answer(session) {
                Ok(None) => return,
                Ok(Some(picks)) => {
                    let picks = review(session, picks);
                    session.answer(&picks)
                }
                Err(error) => Err(error),
            };
            if let Err(error) = answered {
                session.status = Status::Failed(error.into_fault());
                return;
            }
        }
    }

    fn answer(&mut self, session: &Session) -> Result<Option<Picks>, Error> {
        let Some(observation) = Observation::of(session) else { return Ok(None) };
        match &mut self.outsiders[observation.seat()] {
            Some(agent) => Ok(agent.decide(&observation)?.map(Picks::from_vec)),
            None => Ok(self.players[observation.seat()].choose(session, session.seed)?),
        }
    }
}

/// Answers for the bots among `players` until a person is asked or the game stops.
pub fn play_on(session: &mut Session, players: &[Player]) {
    Table::new(players).play_on(session, |_, picks| picks);
}
