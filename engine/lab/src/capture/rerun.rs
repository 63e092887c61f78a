//! Plays a game again a turn at a time, and puts its answers as a person would write them.

use cardwright_core::base::diagnostic::Diagnostic;
use cardwright_core::observe::event::Event;
use cardwright_core::play::opening;
use cardwright_core::play::opening::selector::Candidate;
use cardwright_core::play::session::{Session, Status};
use toml::{Table, Value as Toml};

use crate::scenario::candidates;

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
        self.run_to(last_turn, |game, picks| answers.push(written(game, picks)));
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

/// By labels, which stay right when a change of rule adds an option.
fn written(game: &Session, picks: &[usize]) -> Answer {
    let options = candidates(game);
    let pick = |(count, &position): (usize, &usize)| {
        let is_free = |at: &usize| !picks[..count].contains(at);
        let first =
            (0..options.len()).filter(is_free).find(|&at| options[at].label == options[position].label);
        if first == Some(position) {
            options[position].label.as_str().into()
        } else {
            selector(&options, position)
        }
    };
    let mut parts: Vec<Toml> = picks.iter().enumerate().map(pick).collect();
    let progress = game.now.progress();
    let when = match progress.turn {
        0 => "setup".to_owned(),
        turn => format!("turn {turn}, {}", game.rules.seat_name(progress.seat)),
    };
    Answer { when, value: if parts.len() == 1 { parts.remove(0) } else { parts.into() } }
}

/// The table that picks one of several with the same label.
pub fn selector(candidates: &[Candidate], position: usize) -> Toml {
    let Candidate { label, zone } = &candidates[position];
    let mut table = Table::from_iter([("label".to_owned(), label.as_str().into())]);
    let is_elsewhere_too = candidates.iter().any(|other| other.label == *label && other.zone != *zone);
    let zone = zone.as_ref().filter(|_| is_elsewhere_too);
    table.extend(zone.map(|zone| ("zone".to_owned(), zone.as_str().into())));
    let fits = |other: &&Candidate| other.label == *label && zone.is_none_or(|_| other.zone.as_ref() == zone);
    let earlier = candidates[..position].iter().filter(fits).count();
    table.extend((earlier > 0).then(|| ("nth".to_owned(), Toml::Integer(earlier as i64 + 1))));
    table.into()
}
