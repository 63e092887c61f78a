//! Learns what a [clue](super::clues) says of a hidden card.
//!
//! Each face has a weight in each hidden zone, the sum of its features' weights, and a deal is as likely as e to the
//! power of its cards' weights. They are learnt by telling the true deal of a game of self-play from the same deal
//! with two cards swapped, which needs no sum over all deals (pseudo-likelihood).

use serde::{Deserialize, Serialize};

use super::Model;
use super::clues::Witness;
use super::episode::{Pupil, SelfPlay};
use super::keys::Face;
use crate::base::chance::Chance;
use crate::base::ids::{CardId, Seat, ZoneId};
use crate::play::machine::Machine;
use crate::play::question::{Ask, Driver, Picks};
use crate::rules::Ruleset;
use crate::script::operation::Outcome;
use crate::state::determinize::guess_face;
use crate::state::{Phase, Redraw, State};

const SLOT_BITS: u32 = 16;
const RATE: f32 = 2.0;
const LESSONS_A_TURN: usize = 4;
/// The games are played less surely than `learned` plays, since people do not all play as it does.
const TEMPERATURE: f32 = 0.7;

/// The weight of each feature, by its hash.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tells(Vec<f32>);

struct Watched<'a> {
    players: SelfPlay<'a>,
    witness: Witness<'a>,
    work: u64,
}

impl Redraw for Watched<'_> {}

impl Driver for Watched<'_> {
    fn answer(&mut self, state: &mut State, ask: &Ask) -> Outcome<Picks> {
        self.witness.watch(state, Some(ask.seat));
        self.work += 4 * state.card_count() as u64;
        self.players.answer(state, ask)
    }

    fn wants_glance(&self, ask: &Ask) -> bool {
        self.players.wants_glance(ask)
    }

    fn reads_faults(&self) -> bool {
        false
    }
}

impl Default for Tells {
    fn default() -> Self {
        Self(vec![0.0; 1 << SLOT_BITS])
    }
}

impl Tells {
    pub fn is_whole(&self) -> bool {
        self.0.len() == 1 << SLOT_BITS
    }

    pub fn weight(&self, witness: &Witness, zone: ZoneId, face: Face) -> f32 {
        let mut weight = 0.0;
        witness.features(zone, face, |feature| weight += self.0[slot_of(feature)]);
        weight
    }

    /// Watches the trained network play itself, until `budget` is spent.
    pub fn learn(rules: &Ruleset, model: &Model, last_turn: u32, budget: u64, seed: u64) -> Self {
        let (mut tells, mut chance, mut pupil) = (Self::default(), Chance::new(seed), Pupil::new(rules));
        let players = SelfPlay {
            temperature: TEMPERATURE,
            ..SelfPlay::new(rules, model, &mut pupil, Chance::new(chance.word()))
        };
        let mut machine = Machine::new(
            rules,
            State::new(rules, 0),
            Watched { players, witness: Witness::new(rules), work: 0 },
        );
        while machine.driver.work < budget {
            let rate = RATE * (1.0 - machine.driver.work as f32 / budget as f32);
            let seed = chance.word();
            machine.state = State::new(rules, seed);
            machine.state.draw_decks(rules, seed);
            machine.driver.witness.forget();
            machine.driver.players.pupil.tape.clear();
            while machine.state.progress().phase != Phase::Over && machine.state.progress().turn < last_turn {
                let (state, Watched { witness, work, .. }) = (&machine.state, &mut machine.driver);
                witness.watch(state, None);
                for _ in 0..LESSONS_A_TURN {
                    *work += 4 * (state.card_count() + tells.study(witness, state, rate, &mut chance)) as u64;
                }
                if let Err(halt) = machine.erased().step() {
                    machine.driver.work += halt.wasted_work();
                    break;
                }
            }
            let policy = &mut machine.driver.players.pupil.policy;
            machine.driver.work += 1_000 + machine.state.progress().cost() + std::mem::take(&mut policy.work);
        }
        tells
    }

    /// Learns from one card that some seat does not know. Gives the number of features.
    fn study(&mut self, witness: &mut Witness, state: &State, rate: f32, chance: &mut Chance) -> usize {
        let mut terms = Vec::<(usize, f32)>::new();
        for (zone, face, sign) in contrast(witness, state, chance).unwrap_or_default() {
            witness.features(zone, face, |feature| terms.push((slot_of(feature), sign)));
        }
        let lead: f32 = terms.iter().map(|&(slot, sign)| sign * self.0[slot]).sum();
        // Shared among the features, so that a long game's many clues do not overshoot.
        let step = rate / (1.0 + libm::expf(lead)) / (terms.len() as f32 + 20.0);
        terms.iter().for_each(|&(slot, sign)| self.0[slot] += sign * step);
        terms.len()
    }
}

/// Faces in zones, with 1 where they truly lie and -1 where some seat could as well take them to.
fn contrast(witness: &mut Witness, state: &State, chance: &mut Chance) -> Option<Vec<(ZoneId, Face, f32)>> {
    let (rules, keys, all) = (witness.rules, &mut witness.keys, state.omniscient());
    let seat = Seat::new(chance.below(rules.seats));
    let mut hidden: Vec<CardId> = state.card_ids().filter(|&card| !state.knows(seat, card)).collect();
    let card = any_of(&hidden, chance)?;
    let (zone, face) = (state.zone_of(card), keys.face(rules, all, card));
    hidden.retain(|&other| {
        state.zone_of(other) != zone && state.pool_of(state.zone_of(other)) == state.pool_of(zone)
    });
    let guess =
        guess_face(rules, state, seat, card, chance).filter(|_| hidden.is_empty() || chance.below(2) == 0);
    if let Some((card_type, params)) = guess {
        return Some(vec![(zone, face, 1.0), (zone, keys.face_of(rules, card_type, &params), -1.0)]);
    }
    let other = any_of(&hidden, chance)?;
    let (its_zone, its_face) = (state.zone_of(other), keys.face(rules, all, other));
    Some(vec![(zone, face, 1.0), (its_zone, its_face, 1.0), (zone, its_face, -1.0), (its_zone, face, -1.0)])
}

fn slot_of(feature: u64) -> usize {
    (feature >> (64 - SLOT_BITS)) as usize
}

fn any_of(cards: &[CardId], chance: &mut Chance) -> Option<CardId> {
    (!cards.is_empty()).then(|| cards[chance.below(cards.len())])
}
