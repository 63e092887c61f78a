//! How many games a run plays by default. It depends on the content alone, so that every shard takes the same.

use cardwright_bots::Player;
use cardwright_bots::survey::Survey;
use cardwright_core::rules::Ruleset;

/// About what one core does in a second, on the benchmark's machine.
pub const WORK_A_SECOND: u64 = 300_000_000;
const WORK_A_RUN: u64 = 45 * WORK_A_SECOND;
const FEWEST_GAMES: u64 = 200;

/// Roughly the work of one game between these players.
pub fn game_work(rules: &Ruleset, players: &[Player]) -> u64 {
    let Survey { work, questions, .. } = cardwright_core::base::stack::with_room(|| Survey::of(rules));
    let playout = 2_000 + (work + 100 * questions) / 2;
    let an_answer = |player: &Player| match player {
        Player::Human | Player::Random => 0,
        Player::Learned(_) | Player::Script(_) => 400,
        Player::Easy => 30 * playout,
        Player::Search(iterations) => u64::from(*iterations).saturating_mul(playout),
        Player::Strong(_) => 6_000_000,
        Player::Outside(_) => 100_000,
    };
    let answers = players.iter().map(an_answer).fold(0, u64::saturating_add) / players.len().max(1) as u64;
    (500 + work).saturating_add(questions.saturating_mul(answers))
}

/// As many as are `wanted`, or a round number that fits the budget if each takes this much work.
pub fn games(wanted: u64, work: u64) -> u64 {
    (wanted.min(WORK_A_RUN / work.max(1)) / 100 * 100).max(FEWEST_GAMES)
}
