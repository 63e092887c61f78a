//! Plays a session on with a player in each seat.

use cardwright_core::base::error::Error;
use cardwright_core::play::question::Picks;
use cardwright_core::play::session::{Session, Status};

use crate::agent::{Agent, Observation};
use crate::player::Player;

/// The players of one game, each external player with an agent of its own.
pub struct Table<'a> {
    players: &'a [Player],
    externals: Vec<Option<Box<dyn Agent>>>,
}

impl<'a> Table<'a> {
    pub fn new(players: &'a [Player]) -> Self {
        let agent = |player: &Player| {
            if let Player::Outside(make_agent) = player { Some(make_agent()) } else { None }
        };
        Self { players, externals: players.iter().map(agent).collect() }
    }

    /// Answers until a person is asked or the game stops, and lets `review` see and change each answer.
    /// A player's error stops the game as a script's does.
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
                session.status = Status::Failed(error.into_diagnostic());
                return;
            }
        }
    }

    fn answer(&mut self, session: &Session) -> Result<Option<Picks>, Error> {
        let Some(observation) = session.ask().map(|ask| Observation::of(session, ask)) else {
            return Ok(None);
        };
        match &mut self.externals[observation.seat()] {
            Some(agent) => Ok(agent.decide(&observation)?.map(Picks::from_vec)),
            None => Ok(self.players[observation.seat()].choose(session, session.seed)?),
        }
    }
}

/// Answers for the bots among `players` until a person is asked or the game stops.
pub fn play_on(session: &mut Session, players: &[Player]) {
    Table::new(players).play_on(session, |_, picks| picks);
}
