//! Runs the current step again up to a seat's question, in a determinization that the seat cannot tell from the real one.
//!
//! A script's local variables cannot be redrawn in place, so what the step has kept from the seat
//! (another's answer, a `random` number, a shuffle) is drawn afresh on the way, and the determinization is kept
//! only if the seat sees all that it really saw. That is rejection sampling.
//!
//! Say a turn is `let n = random(1, 5); note(n > 2); choose(seat, ...)`, and really rolled 4. A determinization that rolls 1
//! notes "false", so the seat's history differs and the determinization is thrown away. Those that roll 3, 4 and 5 are kept
//! equally often, which is just what the seat should believe. Where next to no determinization fits, because the note gave
//! the number away, [`super::pinning`] finds the secrets that are none.

use cardwright_core::base::ids::{CardId, Seat, ZoneId};
use cardwright_core::base::rng::{Rng, mix, scale};
use cardwright_core::base::value::Value;
use cardwright_core::play::question::{Ask, Form, Picks};
use cardwright_core::play::session::Session;
use cardwright_core::rules::Ruleset;
use cardwright_core::script::operation::{Halt, Outcome};
use cardwright_core::state::determinize::{Determinizer, reshuffle, scatter_references};
use cardwright_core::state::{Redraw, Sightings, State, stable_bits};
use smallvec::SmallVec;

use crate::random;

/// Another seat's answer, or a roll, in the real step.
pub struct Secret {
    /// A roll is one pick, and has no seat.
    seat: Option<Seat>,
    pub picks: Picks,
    pub alternatives: u64,
    cards: SmallVec<[(CardId, ZoneId); 2]>,
    /// Kept as it was, because the seat knows it or redrawing the cards hides it.
    pub is_pinned: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// The real step, to learn what the seat saw in it.
    Real,
    /// The real step with one secret replaced, to learn whether the seat would notice.
    Varied { secret: usize, alternative: u64 },
    /// A redrawn determinization with one secret kept, to learn what that alone decides.
    Around { secret: usize },
    /// A redrawn determinization, in which the seat must see the same.
    Faithful,
    /// A redrawn determinization that only has to reach a question of the same shape.
    Loose,
}

pub struct Resampler<'a> {
    rules: &'a Ruleset,
    real: &'a Session,
    real_ask: &'a Ask,
    pub secrets: Vec<Secret>,
    /// Each with the options that it picked.
    own_answers: Vec<(Picks, SmallVec<[Value; 2]>)>,
    /// The positions in which the seat has been asked in this step, the open question's too.
    positions: Vec<u64>,
    real_sightings: Sightings,
    real_digest: u64,
    mode: Mode,
    rng: Rng,
    answers_given: usize,
    secrets_drawn: usize,
    determinizer: Determinizer,
}

fn is_hidden(state: &State, seat: Seat, real_sightings: &Sightings, card: CardId) -> bool {
    // A card that the seat has yet to see in this step must stay what it is.
    let count = |sightings: &Sightings| sightings.get(card).copied().unwrap_or(0);
    !state.knows(seat, card) && count(state.sightings()) >= count(real_sightings)
}

impl<'a> Resampler<'a> {
    pub fn new(real: &'a Session, real_ask: &'a Ask) -> Self {
        Self {
            rules: &real.rules,
            real,
            real_ask,
            secrets: Vec::new(),
            own_answers: Vec::new(),
            positions: Vec::new(),
            real_sightings: Sightings::new(),
            real_digest: 0,
            mode: Mode::Real,
            rng: Rng::new(0),
            answers_given: 0,
            secrets_drawn: 0,
            determinizer: Determinizer::default(),
        }
    }

    pub fn is_redrawn(&self) -> bool {
        matches!(self.mode, Mode::Faithful | Mode::Loose | Mode::Around { .. })
    }

    pub fn is_hidden(&self, state: &State, card: CardId) -> bool {
        is_hidden(state, self.real_ask.seat, &self.real_sightings, card)
    }

    /// Whether the seat has been asked just this, in just this position, earlier in the step.
    pub fn has_been_at(&self, state: &State, ask: &Ask) -> bool {
        self.positions.contains(&self.position(state, ask))
    }

    fn position(&self, state: &State, ask: &Ask) -> u64 {
        let (rules, all) = (self.rules, state.omniscient());
        let options = ask.options.iter().map(|&option| all.seen_hash(rules, ask.seat, option));
        options.fold(all.digest(rules, ask.seat, false) ^ stable_bits(rules, ask.prompt), u64::wrapping_add)
    }

    /// Puts `state` at the start of the step. The same mode and seed give the same determinization.
    pub fn begin(&mut self, state: &mut State, mode: Mode, seed: u64) {
        (self.mode, self.rng, self.answers_given, self.secrets_drawn) = (mode, Rng::new(seed), 0, 0);
        let seat = self.real_ask.seat;
        state.copy_from(&self.real.base);
        state.start_observing(seat, matches!(mode, Mode::Varied { .. } | Mode::Around { .. }));
        if self.is_redrawn() {
            state.guess_secrets(self.rules, seat, &mut self.rng);
            state.blur(self.rules, seat);
            scatter_references(state, &mut self.rng, |state, card| {
                is_hidden(state, seat, &self.real_sightings, card)
            });
        }
    }

    /// Answers a question of the step so far. Gives `None` at the real question, if this determinization fits.
    /// `guess` answers for another seat, from a random word.
    pub fn answer(
        &mut self,
        state: &mut State,
        ask: &Ask,
        guess: impl FnOnce(&State, u64) -> Picks,
    ) -> Outcome<Option<Picks>> {
        let (rules, seat) = (self.rules, self.real_ask.seat);
        if ask.seat == seat {
            let seen_hash = ask.options.iter().fold(stable_bits(rules, ask.prompt), |hash, &option| {
                let seen_hash = state.omniscient().seen_hash(rules, seat, option);
                // Cards may come from another's hand, which a determinization has in an order of its own.
                if let Value::Card(_) = option { hash.wrapping_add(seen_hash) } else { mix(hash, seen_hash) }
            });
            state.observe(seen_hash ^ (ask.min << 16 ^ ask.max) as u64);
            state.observe_pieces(
                rules,
                ask.options
                    .iter()
                    .copied()
                    .filter(|option| !matches!(option, Value::Card(_)))
                    .chain([ask.prompt]),
            );
        }
        if self.mode == Mode::Real {
            return Ok(self.learn(state, ask));
        }
        if ask.seat != seat {
            return Ok(Some(self.answer_for_another(ask, |word| guess(state, word))));
        }
        if let Some((picks, picked)) = self.own_answers.get(self.answers_given) {
            self.answers_given += 1;
            let picks = same_picks(&ask.options, picks, picked.iter().copied());
            return if fits(ask, &picks) { Ok(Some(picks)) } else { Err(Halt::Wait) };
        }
        let shape = |ask: &Ask| (ask.form, ask.options.len(), ask.min, ask.max);
        if shape(ask) != shape(self.real_ask)
            || self.mode != Mode::Loose && self.digest(state) != self.real_digest
        {
            return Err(Halt::Wait);
        }
        Ok(None)
    }

    fn digest(&self, state: &State) -> u64 {
        mix(state.history(), state.omniscient().digest(self.rules, self.real_ask.seat, true))
    }

    fn learn(&mut self, state: &mut State, ask: &Ask) -> Option<Picks> {
        if ask.seat == self.real_ask.seat {
            self.positions.push(self.position(state, ask));
        }
        let Some(picks) = self.real.answers.get(self.answers_given) else {
            (self.real_digest, self.real_sightings) = (self.digest(state), state.sightings().clone());
            for secret in &mut self.secrets {
                // A picked card that has since moved was either seen to go, or is among the hidden ones.
                let has_moved = |&(card, zone): &(CardId, ZoneId)| state.zone_of(card) != zone;
                secret.is_pinned = !secret.cards.is_empty()
                    && secret.cards.len() == secret.picks.len()
                    && secret.cards.iter().all(has_moved);
            }
            return None;
        };
        self.answers_given += 1;
        if ask.seat == self.real_ask.seat {
            self.own_answers.push((
                picks.clone(),
                picks.iter().filter_map(|&pick| ask.options.get(pick).copied()).collect(),
            ));
        } else {
            let alternatives = if ask.form == Form::One { ask.options.len() as u64 } else { 64 };
            self.keep_secret(state, Some(ask.seat), picks.clone(), alternatives, &ask.options);
        }
        Some(picks.clone())
    }

    fn keep_secret(
        &mut self,
        state: &State,
        seat: Option<Seat>,
        picks: Picks,
        alternatives: u64,
        options: &[Value],
    ) {
        let card = |&pick: &usize| {
            if let Some(&Value::Card(card)) = options.get(pick) {
                Some((card, state.zone_of(card)))
            } else {
                None
            }
        };
        self.secrets.push(Secret {
            seat,
            cards: picks.iter().filter_map(card).collect(),
            picks,
            alternatives,
            is_pinned: false,
        });
    }

    /// The next secret as it really was, if it is to be kept; else the word to draw it from.
    fn next_secret(&mut self, seat: Option<Seat>, count: u64, options: &[Value]) -> Result<Picks, u64> {
        let index = self.secrets_drawn;
        self.secrets_drawn += 1;
        let word = self.rng.word();
        if let Mode::Varied { secret, alternative } = self.mode
            && secret == index
        {
            // The word that `scale` turns into this alternative.
            return Err(((u128::from(alternative % count) << 64).div_ceil(count.into())) as u64);
        }
        let is_kept = !self.is_redrawn() || self.mode == Mode::Around { secret: index };
        let secret = self
            .secrets
            .get(index)
            .filter(|secret| secret.seat == seat && (secret.is_pinned || is_kept))
            .ok_or(word)?;
        Ok(same_picks(options, &secret.picks, secret.cards.iter().map(|&(card, _)| Value::Card(card))))
    }

    fn answer_for_another(&mut self, ask: &Ask, guess: impl FnOnce(u64) -> Picks) -> Picks {
        let count = if ask.form == Form::One { ask.options.len() as u64 } else { 64 };
        match self.next_secret(Some(ask.seat), count, &ask.options) {
            Ok(picks) if fits(ask, &picks) => picks,
            Ok(_) => random::pick(ask, self.rng.word()),
            Err(word) if matches!(self.mode, Mode::Faithful | Mode::Loose) => guess(word),
            Err(word) => random::pick(ask, word),
        }
    }
}

impl Redraw for Resampler<'_> {
    fn roll(&mut self, state: &State, rolled: u64, count: u64, options: &[Value]) -> u64 {
        if self.mode == Mode::Real {
            self.keep_secret(state, None, Picks::from_slice(&[rolled as usize]), count, options);
            return rolled;
        }
        self.next_secret(None, count, options)
            .map_or_else(|word| scale(word, count), |picks| picks[0] as u64 % count)
    }

    /// Shuffles the hidden cards afresh. Those that the seat is about to see stay where they fell.
    fn shuffled(&mut self, state: &mut State, zone: ZoneId, before: &[CardId]) {
        if self.is_redrawn() {
            let seat = self.real_ask.seat;
            reshuffle(state, zone, before, &mut self.rng, |state, card| {
                is_hidden(state, seat, &self.real_sightings, card)
            });
        }
    }

    fn determinize(&mut self, state: &mut State) {
        if self.is_redrawn() {
            let seat = self.real_ask.seat;
            self.determinizer.redraw(self.rules, state, seat, &mut self.rng, |state, card| {
                is_hidden(state, seat, &self.real_sightings, card)
            });
        }
    }
}

/// Where those cards lie among `options`. If any is no card, or is not there, the positions stay as they were.
pub fn same_picks(options: &[Value], picks: &[usize], picked: impl Iterator<Item = Value>) -> Picks {
    let mut same = Picks::new();
    for value in picked {
        let is_it = |position: &usize| {
            matches!(value, Value::Card(_)) && options[*position] == value && !same.contains(position)
        };
        match picks.iter().copied().filter(|&pick| pick < options.len()).chain(0..options.len()).find(is_it) {
            Some(position) => same.push(position),
            None => break,
        }
    }
    if same.len() == picks.len() { same } else { picks.into() }
}

fn fits(ask: &Ask, picks: &[usize]) -> bool {
    (ask.min..=ask.max).contains(&picks.len())
        && (0..picks.len()).all(|at| picks[at] < ask.options.len() && ask.allows(&picks[..at], picks[at]))
}
