//! Draws the hidden cards by what the other seats' earlier choices say of them.
//!
//! It is the Metropolis algorithm (Metropolis and others, 1953). From a uniform deal it proposes one swap after another,
//! and mostly keeps those that make the deal likelier by the [`BeliefModel`]. The chain is short, so the result only leans
//! towards that distribution. Proposals pick a zone first, so that a small hand gets as many as a large deck.

use cardwright_core::base::ids::{CardId, Seat, ZoneId};
use cardwright_core::base::rng::Rng;
use cardwright_core::play::session::Session;
use cardwright_core::state::determinize::{cards_in_pool, guess_face, set_face, swap_identities};
use cardwright_core::state::{Presumed, State};
use rustc_hash::FxHashMap;

use crate::learn::action_features::ActionTracker;
use crate::learn::belief_model::BeliefModel;
use crate::learn::keys::Face;

/// A game that has taken more than this is not gone through again for its actions.
const MAX_PAST_WORK: u64 = 20_000_000;
const TRIES_A_CARD: usize = 8;
const TRY_WORK: u64 = 10;

/// What one seat makes of the game so far.
pub struct Belief<'a> {
    belief_model: &'a BeliefModel,
    seat: Seat,
    tracker: ActionTracker<'a>,
    weights: FxHashMap<(ZoneId, Face), f32>,
    pub work: u64,
}

impl<'a> Belief<'a> {
    pub fn of(real: &'a Session, seat: Seat, belief_model: &'a BeliefModel) -> Self {
        let mut tracker = ActionTracker::new(&real.rules);
        if real.base.progress().cost() < MAX_PAST_WORK {
            real.look_back(|state, asked| tracker.watch(state, asked));
        }
        Self { belief_model, seat, tracker, weights: FxHashMap::default(), work: 0 }
    }

    /// Turns an even redraw of the hidden cards into one by their weights.
    pub fn reweight(&mut self, state: &mut State, is_hidden: &dyn Fn(&State, CardId) -> bool, rng: &mut Rng) {
        let rules = self.tracker.rules;
        for pool in rules.zones.keys() {
            let hidden: Vec<CardId> =
                cards_in_pool(state, pool).filter(|&card| is_hidden(state, card)).collect();
            let is_settled = |&card: &CardId| {
                state.zone_of(card) == state.zone_of(hidden[0])
                    && state.omniscient().presumed(self.seat, card) == Presumed::Face
            };
            if !hidden.iter().all(is_settled) {
                self.reweight_pool(state, &hidden, rng);
            }
        }
    }

    /// `hidden` lists the cards zone by zone.
    fn reweight_pool(&mut self, state: &mut State, hidden: &[CardId], rng: &mut Rng) {
        let rules = self.tracker.rules;
        let zones: Vec<&[CardId]> =
            hidden.chunk_by(|&one, &other| state.zone_of(one) == state.zone_of(other)).collect();
        let ids: Vec<ZoneId> = zones.iter().map(|cards| state.zone_of(cards[0])).collect();
        // For each card: the number of its zone, and where the weights of its face in each zone start.
        let mut places = vec![(0, 0); state.card_count()];
        let mut weights = Vec::with_capacity(hidden.len() * zones.len());
        for (number, cards) in zones.iter().enumerate() {
            for &card in *cards {
                places[card.index()] = (number, weights.len());
                let face = self.tracker.keys.face(rules, state.omniscient(), card);
                weights.extend(ids.iter().map(|&zone| self.weight(zone, face)));
            }
        }
        // A small pool needs more tries for each card, to come upon the one face that fits.
        let tries = TRIES_A_CARD * (hidden.len() + 4);
        self.work += TRY_WORK * (tries + weights.len()) as u64;
        for _ in 0..tries {
            // By zone, so that a small hand gets as many tries as a large deck.
            let cards = zones[rng.below(zones.len())];
            let (card, other) = (cards[rng.below(cards.len())], hidden[rng.below(hidden.len())]);
            let ((zone, own), (its_zone, its)) = (places[card.index()], places[other.index()]);
            let is_guessed = zone == its_zone
                || ids.len() > 1 && rules.zones[ids[zone]].owner.is_some() && rng.below(2) == 0;
            if let Some((card_type, params)) =
                is_guessed.then(|| guess_face(rules, state, self.seat, card, rng)).flatten()
            {
                let guess = self.tracker.keys.face_of(rules, card_type, &params);
                self.work += 4 * TRY_WORK;
                if is_kept(self.weight(ids[zone], guess) - weights[own + zone], rng) {
                    set_face(rules, state, card, card_type, &params);
                    ids.iter()
                        .zip(&mut weights[own..])
                        .for_each(|(&zone, weight)| *weight = self.weight(zone, guess));
                }
            } else if zone != its_zone
                && is_kept(
                    weights[its + zone] + weights[own + its_zone]
                        - weights[own + zone]
                        - weights[its + its_zone],
                    rng,
                )
            {
                swap_identities(state, card, other);
                (places[card.index()].1, places[other.index()].1) = (its, own);
            }
        }
    }

    fn weight(&mut self, zone: ZoneId, face: Face) -> f32 {
        *self
            .weights
            .entry((zone, face))
            .or_insert_with(|| self.belief_model.weight(&self.tracker, zone, face))
    }
}

/// Barker's rule. Metropolis's would keep every even swap, so two cards would end where the number of tries says.
fn is_kept(gain: f32, rng: &mut Rng) -> bool {
    rng.fraction() * (1.0 + libm::expf(-gain)) < 1.0
}
