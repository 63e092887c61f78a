//! Bots, which choose from what their seat knows.

pub mod agent;
pub mod random;
mod resample;
mod search;
mod tree;

use crate::base::player::Player;
use crate::play::question::Picks;
use crate::play::session::Session;
use agent::{Agent, Observation};
use search::Budget;

const EASY: Budget = Budget { iterations: 30, work: 3_000_000 };
const STRONG: Budget = Budget { iterations: 15_000, work: 50_000_000 };
/// `search:N` runs all its iterations unless a game is far costlier than this to play out.
const WORK_AN_ITERATION: u64 = 300_000;

/// What `player` answers to the open question, if there is one. A person gives none.
///
/// The bot's randomness depends on the game's seed, its seat and how often that seat has answered,
/// so stopping, undoing and resuming change nothing.
pub fn choose(session: &Session, player: Player) -> Option<Picks> {
    choose_with_seed(session, player, session.seed)
}

pub fn choose_with_seed(session: &Session, player: Player, seed: u64) -> Option<Picks> {
    let ask = session.ask()?;
    let word = random::word(seed, &session.now, ask.seat);
    let budget = match player {
        Player::Human => return None,
        Player::Random => return Some(random::pick(ask, word)),
        Player::Easy => EASY,
        Player::Strong => STRONG,
        Player::Search(iterations) => {
            Budget { iterations, work: STRONG.work + u64::from(iterations) * WORK_AN_ITERATION }
        }
    };
    Some(crate::base::stack::with_room(|| search::choose(session, ask, budget, word)))
}

/// Answers for the bots among `players` until a person is asked or the game stops.
pub fn play_on(session: &mut Session, players: &[Player]) {
    play_on_with(session, players, |_, _| {});
}

/// The same, showing `note` each answer before it is given.
pub fn play_on_with(session: &mut Session, players: &[Player], mut note: impl FnMut(&Session, &[usize])) {
    while let Some(observation) = Observation::of(session) {
        let mut player = players[observation.seat()];
        let Ok(Some(picks)) = player.decide(&observation) else { return };
        note(session, &picks);
        if session.answer(&picks).is_err() {
            return;
        }
    }
}
