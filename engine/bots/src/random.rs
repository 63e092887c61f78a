//! Uniformly random answers.

use cardwright_core::base::ids::Seat;
use cardwright_core::base::rng::{Rng, mix, scale};
use cardwright_core::play::question::{Ask, Driver, Form, Picks};
use cardwright_core::script::operation::Outcome;
use cardwright_core::state::{Redraw, State};

/// Keeps the bots' randomness apart from the game's.
const BOT_STREAM: u64 = 0xB075 << 48;

#[inline]
pub fn word(seed: u64, state: &State, seat: Seat) -> u64 {
    mix(seed, BOT_STREAM | (seat.index() as u64) << 32 | u64::from(state.progress().answered(seat)))
}

/// Of several sizes, each is as likely as another.
#[inline]
pub fn pick(ask: &Ask, word: u64) -> Picks {
    match ask.form {
        Form::One => Picks::from_buf_and_len([pick_one(ask, word), 0, 0, 0], 1),
        Form::Group(_) => ask.groups.get(scale(word, ask.groups.len() as u64) as usize).into(),
        Form::Many => pick_many(ask, word),
    }
}

fn pick_one(ask: &Ask, word: u64) -> usize {
    scale(word, ask.options.len() as u64) as usize
}

fn pick_many(ask: &Ask, word: u64) -> Picks {
    let mut rng = Rng::new(word);
    let mut positions: Picks = (0..ask.options.len()).collect();
    rng.shuffle(&mut positions);
    let count = ask.min + rng.below(ask.max - ask.min + 1);
    if ask.pairing.is_some() {
        let mut picks = Picks::new();
        for position in positions {
            if picks.len() < count && ask.allows(&picks, position) {
                picks.push(position);
            }
        }
        return picks;
    }
    positions.truncate(count);
    positions
}

/// Every seat plays as `random` would in a game with this seed.
pub struct AllRandom {
    pub seed: u64,
}

impl Redraw for AllRandom {}

impl Driver for AllRandom {
    fn answer(&mut self, state: &mut State, ask: &Ask) -> Outcome<Picks> {
        Ok(pick(ask, word(self.seed, state, ask.seat)))
    }

    fn answer_one(&mut self, state: &mut State, ask: &Ask) -> Outcome<usize> {
        Ok(pick_one(ask, word(self.seed, state, ask.seat)))
    }
}
