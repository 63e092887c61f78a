//! Plays a game again a turn at a time, and puts its answers as a person would write them.

use cardwright_core::base::diagnostic::Diagnostic;
use cardwright_core::observe::event::Event;
use cardwright_core::play::opening;
use cardwright_core::play::question::Ask;
use cardwright_core::play::session::{Session, Status};
use toml::Value as Toml;

use crate::answers;

pub struct Rerun {
    pub game: Session,
    answers: std::vec::IntoIter<Vec<usize>>,
}

pub struct Answer {
    /// Such as "turn 3, rival".
    pub when: String,
    pub value: Toml,
}

impl Rerun {
    pub fn of(played: &Session) -> Result<Self, Diagnostic> {
        let state = opening::state(&played.rules, played.seed)?;
        Ok(Self {
            game: Session::from_state(played.rules.clone(), played.seed, state, true, 0, None),
            answers: Vec::from_iter(played.events().iter().filter_map(Event::answer)).into_iter(),
        })
    }

    /// Goes on until `last_turn` has ended, or no answer is left. `watch` is shown each answer before it is given.
    fn run_to(&mut self, last_turn: u32, mut watch: impl FnMut(&Session, &[usize])) {
        self.game.run_to(last_turn);
        while self.game.ask().is_some()
            && let Some(picks) = self.answers.next()
        {
            watch(&self.game, &picks);
            // A refused group is refused again.
            let _refused = self.game.answer(&picks);
        }
    }

    pub fn skip_to(&mut self, last_turn: u32) {
        self.run_to(last_turn, |_, _| {});
    }

    pub fn answers_to(&mut self, last_turn: u32) -> Vec<Answer> {
        let mut answers = Vec::new();
        self.run_to(last_turn, |game, picks| answers.extend(game.ask().map(|ask| written(game, ask, picks))));
        answers
    }

    /// With its turn, which is 0 for setup.
    pub fn first_error(mut self) -> Option<(u32, Diagnostic)> {
        let mut turn = self.game.past.0.progress().turn;
        loop {
            self.skip_to(turn);
            match self.game.first_error() {
                Some(error) => return Some((turn, error.clone())),
                None if matches!(self.game.status, Status::Paused) => turn += 1,
                None => return None,
            }
        }
    }
}

fn written(game: &Session, ask: &Ask, picks: &[usize]) -> Answer {
    let progress = game.now.progress();
    let when = match progress.turn {
        0 => "setup".to_owned(),
        turn => format!("turn {turn}, {}", game.rules.seat_name(progress.seat)),
    };
    Answer { when, value: answers::written(&answers::candidates(game), ask, picks) }
}
