//! Trains the [belief model](super::belief_model) on games of self-play.
//!
//! It learns to tell the true deal from the same deal with two hidden cards swapped. That needs no sum over all deals,
//! and is Besag's pseudo-likelihood (1975), with a pair of cards in place of one variable.

use std::cell::RefCell;
use std::rc::Rc;

use cardwright_core::base::ids::{CardId, Seat, ZoneId};
use cardwright_core::base::rng::Rng;
use cardwright_core::play::machine::Machine;
use cardwright_core::play::question::{Ask, Driver, Picks};
use cardwright_core::rules::Ruleset;
use cardwright_core::script::operation::Outcome;
use cardwright_core::state::determinize::guess_face;
use cardwright_core::state::{Phase, Redraw, State};

use super::action_features::ActionTracker;
use super::belief_model::BeliefModel;
use super::belief_model::slot_of;
use super::episode::{Actor, SelfPlay};
use super::keys::Face;
use super::model::Model;

const RATE: f32 = 2.0;

const UPDATES_A_TURN: usize = 4;

/// The games are played less surely than `learned` plays, since people do not all play as it does.
const TEMPERATURE: f32 = 0.7;

struct Watched<'a> {
    players: SelfPlay<'a>,
    tracker: ActionTracker<'a>,
    work: u64,
}

impl Redraw for Watched<'_> {}

impl Driver for Watched<'_> {
    fn answer(&mut self, state: &mut State, ask: &Ask) -> Outcome<Picks> {
        self.tracker.watch(state, Some(ask.seat));
        self.work += 4 * state.card_count() as u64;
        self.players.answer(state, ask)
    }

    fn wants_derived_values(&self, ask: &Ask) -> bool {
        self.players.wants_derived_values(ask)
    }

    fn reads_errors(&self) -> bool {
        false
    }
}

impl BeliefModel {
    /// Watches the trained network play itself, until `budget` is spent.
    pub fn learn(rules: &Ruleset, model: &Model, last_turn: u32, budget: u64, seed: u64) -> Self {
        let (mut belief_model, mut rng, mut actor) = (Self::default(), Rng::new(seed), Actor::new(rules));
        let players = SelfPlay {
            temperature: TEMPERATURE,
            ..SelfPlay::new(rules, model, &mut actor, Rng::new(rng.word()))
        };
        let driver = Rc::new(RefCell::new(Watched { players, tracker: ActionTracker::new(rules), work: 0 }));
        let mut machine = Machine::sharing(rules, State::new(rules, 0), driver.clone());
        while driver.borrow().work < budget {
            let rate = RATE * (1.0 - driver.borrow().work as f32 / budget as f32);
            let seed = rng.word();
            machine.cx.state = State::new(rules, seed);
            machine.cx.state.draw_decks(rules, seed);
            driver.borrow_mut().tracker.forget();
            driver.borrow_mut().players.start_game(rng.word());

            while machine.cx.state.progress().phase != Phase::Over
                && machine.cx.state.progress().turn < last_turn
            {
                {
                    let (state, Watched { tracker, work, .. }) =
                        (&machine.cx.state, &mut *driver.borrow_mut());
                    tracker.watch(state, None);
                    for _ in 0..UPDATES_A_TURN {
                        *work += 4
                            * (state.card_count() + belief_model.study(tracker, state, rate, &mut rng))
                                as u64;
                    }
                }
                if let Err(halt) = machine.step() {
                    driver.borrow_mut().work += halt.wasted_work();
                    break;
                }
            }
            let Watched { players, work, .. } = &mut *driver.borrow_mut();
            *work += 1_000 + machine.cx.state.progress().cost() + players.take_work();
        }
        belief_model
    }

    /// Learns from one card that some seat does not know. Gives the number of features.
    fn study(&mut self, tracker: &mut ActionTracker, state: &State, rate: f32, rng: &mut Rng) -> usize {
        let mut terms = Vec::<(usize, f32)>::new();
        for (zone, face, sign) in contrast(tracker, state, rng).unwrap_or_default() {
            tracker.features(zone, face, |feature| terms.push((slot_of(feature), sign)));
        }
        let lead: f32 = terms.iter().map(|&(slot, sign)| sign * self.0[slot]).sum();
        // Shared among the features, so that a long game's many features do not overshoot.
        let step = rate / (1.0 + libm::expf(lead)) / (terms.len() as f32 + 20.0);
        terms.iter().for_each(|&(slot, sign)| self.0[slot] += sign * step);
        terms.len()
    }
}
/// Faces in zones, with 1 where they truly lie and -1 where some seat could as well take them to.
fn contrast(tracker: &mut ActionTracker, state: &State, rng: &mut Rng) -> Option<Vec<(ZoneId, Face, f32)>> {
    let (rules, keys, all) = (tracker.rules, &mut tracker.keys, state.omniscient());
    let seat = Seat::new(rng.below(rules.seats));
    let mut hidden: Vec<CardId> = state.card_ids().filter(|&card| !state.knows(seat, card)).collect();
    let card = any_of(&hidden, rng)?;
    let (zone, face) = (state.zone_of(card), keys.face(rules, all, card));
    hidden.retain(|&other| {
        state.zone_of(other) != zone && state.pool_of(state.zone_of(other)) == state.pool_of(zone)
    });
    let guess = guess_face(rules, state, seat, card, rng).filter(|_| hidden.is_empty() || rng.below(2) == 0);
    if let Some((card_type, params)) = guess {
        return Some(vec![(zone, face, 1.0), (zone, keys.face_of(rules, card_type, &params), -1.0)]);
    }
    let other = any_of(&hidden, rng)?;
    let (its_zone, its_face) = (state.zone_of(other), keys.face(rules, all, other));
    Some(vec![(zone, face, 1.0), (its_zone, its_face, 1.0), (zone, its_face, -1.0), (its_zone, face, -1.0)])
}

fn any_of(cards: &[CardId], rng: &mut Rng) -> Option<CardId> {
    (!cards.is_empty()).then(|| cards[rng.below(cards.len())])
}
