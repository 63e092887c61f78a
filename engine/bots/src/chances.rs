//! How a position stands, by playing it out. For looking back on a finished game, since it sees every hand.

use std::cell::RefCell;
use std::rc::Rc;

use cardwright_core::base::rng::mix;
use cardwright_core::base::stack;
use cardwright_core::play::machine::Machine;
use cardwright_core::play::question::{Ask, Driver, Picks};
use cardwright_core::play::session::{Session, Status};
use cardwright_core::script::operation::Outcome;
use cardwright_core::state::{Redraw, State};

use crate::player::Player;
use crate::quick::Quick;
use crate::random;

/// What a game costs beside its scripts and its players, and what one that fails is charged.
const WORK_A_GAME: u64 = 5_000;
const WORK_OF_A_FAILURE: u64 = 2_000_000;

/// One answer in so many is random. Where no luck is left, the bots would else play the same game each time, and call a
/// close position certain.
const ANSWERS_A_SLIP: u64 = 10;

/// The results of some games from one position.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Chances {
    /// How many were played to their end.
    pub games: u64,
    /// For each seat, the games that it won. A draw counts as its share.
    pub wins: Vec<f64>,
    /// For each seat, the sum of its final scores, and of their squares.
    pub scores: Vec<[f64; 2]>,
    /// What they took, in the units of a script's work.
    pub work: u64,
    /// Whether no question is left, so that one game says it all.
    pub is_certain: bool,
    tries: u64,
}

/// Gives the answers that led to the position. There it draws all later luck afresh, and the bots take over.
struct FromPosition<'a> {
    answers: std::slice::Iter<'a, Picks>,
    is_there: bool,
    first: Option<&'a [usize]>,
    bots: Quick<'a>,
}

impl Redraw for FromPosition<'_> {}

impl Driver for FromPosition<'_> {
    fn answer(&mut self, state: &mut State, ask: &Ask) -> Outcome<Picks> {
        if let Some(given) = self.answers.next() {
            return Ok(given.clone());
        } else if !std::mem::replace(&mut self.is_there, true) {
            state.reseed(self.bots.seed);
            state.reorder_unknown();
            if let Some(first) = self.first {
                return Ok(first.into());
            }
        }
        let word = mix(random::word(self.bots.seed, state, ask.seat), 1);
        if word.is_multiple_of(ANSWERS_A_SLIP) {
            return Ok(random::pick(ask, mix(word, 2)));
        }
        self.bots.answer(state, ask)
    }

    fn wants_derived_values(&self, ask: &Ask) -> bool {
        self.answers.len() == 0 && self.bots.wants_derived_values(ask)
    }

    fn reads_errors(&self) -> bool {
        false
    }
}

impl Chances {
    /// Adds games from `position` until it has `games`, or has done `work` more. `first` answers the open question.
    pub fn add(
        &mut self,
        position: &Session,
        player: &Player,
        first: Option<&[usize]>,
        seed: u64,
        (games, work): (u64, u64),
    ) {
        let (rules, limit) = (&*position.rules, self.work + work);
        let players = vec![player.quicker(); rules.seats];
        let bots = Quick::new(rules, &players, None);
        let driver = Rc::new(RefCell::new(FromPosition { answers: [].iter(), is_there: false, first, bots }));
        self.wins.resize(rules.seats, 0.0);
        self.scores.resize(rules.seats, [0.0; 2]);
        while self.tries < games && self.work < limit && !self.is_certain {
            self.tries += 1;
            let mut own = driver.borrow_mut();
            (own.answers, own.is_there, own.bots.seed) =
                (position.answers.iter(), false, mix(seed, self.tries));
            drop(own);
            let mut machine = Machine::sharing(rules, position.base.clone(), driver.clone());
            let ending = match &position.status {
                Status::Over(ending) => Ok(ending.clone()),
                _ => stack::with_room(|| machine.play_out()),
            };
            self.is_certain = !driver.borrow().is_there;
            self.work += WORK_A_GAME + driver.borrow_mut().bots.take_work();
            self.work += machine.cx.state.progress().work - position.base.progress().work;
            let Ok(ending) = ending else {
                self.work += WORK_OF_A_FAILURE;
                continue;
            };
            self.games += 1;
            for seat in rules.seat_ids() {
                let (share, score) = (
                    rules.teams[seat].len() as f64 / ending.winners.len() as f64,
                    ending.scores[seat.index()] as f64,
                );
                self.wins[seat.index()] += if ending.winners.contains(seat) { share } else { 0.0 };
                let [sum, squares] = &mut self.scores[seat.index()];
                (*sum, *squares) = (*sum + score, *squares + score * score);
            }
        }
    }
}
