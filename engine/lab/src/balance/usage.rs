//! What the seats did with each type in a game that nobody meddled with: when they drew, played and bought it.

use std::collections::BTreeMap;

use cardwright_core::base::ids::{CardId, IdVec, Seat, TypeId, ZoneId};
use cardwright_core::base::value::Value;
use cardwright_core::play::ending::Ending;
use cardwright_core::play::question::{Ask, Picks};
use cardwright_core::rules::Ruleset;
use cardwright_core::state::State;

use super::findings::{BOUGHT, DRAWN, Findings, OFFERED, PLAYED};
use super::lineup::{hand_rank, market_card, rank};
use super::rows::Rows;
use crate::playout::Intervention;

pub struct Watcher<'a> {
    rules: &'a Ruleset,
    has_plays: bool,
    is_hand: IdVec<ZoneId, bool>,
    /// Each card's type, zone and number of plays, when last seen.
    cards: IdVec<CardId, (TypeId, ZoneId, u16)>,
    /// The turn in which a seat first did each thing with a type.
    firsts: BTreeMap<(Seat, TypeId), [Option<u32>; 4]>,
    offers: BTreeMap<OfferKey, Offer>,
    /// A pick may only be a target, so it counts once the seat has more of that type, or has played that card.
    takings: Vec<(OfferKey, u32, usize)>,
    playings: Vec<(OfferKey, CardId)>,
}

/// The seat, the option, and whether that is in its own hand.
type OfferKey = (Seat, u64, bool);

struct Offer {
    card_type: TypeId,
    params: Vec<Value>,
    is_taken: bool,
}

impl<'a> Watcher<'a> {
    pub fn new(rules: &'a Ruleset, has_plays: bool) -> Self {
        let hand = hand_rank(rules);
        let is_hand = |zone: ZoneId| rules.zones[zone].owner.is_some() && Some(rank(rules, zone)) == hand;
        let (cards, firsts, offers, takings, playings) = Default::default();
        let is_hand = rules.zones.keys().map(is_hand).collect();
        Self { rules, has_plays, is_hand, cards, firsts, offers, takings, playings }
    }

    pub fn conclude(mut self, state: &State, ending: &Ending, rows: &Rows, findings: &mut Findings) {
        self.look(state);
        for ((_, _, is_own), offer) in self.offers {
            for row in rows.of_card(self.rules, offer.card_type, &offer.params) {
                let [offered, picked] = &mut findings.rows[row].offers[usize::from(is_own)];
                (*offered, *picked) = (*offered + 1, *picked + u64::from(offer.is_taken));
            }
        }
        for ((seat, card_type), turns) in self.firsts {
            for (counts, turn) in findings.habits[card_type.index()].iter_mut().zip(turns) {
                let Some(turn) = turn else { continue };
                let more = [1, ending.outright.contains(seat).into(), turn.into()];
                counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
            }
        }
    }

    fn note(&mut self, seat: Seat, card_type: TypeId, deed: usize, turn: u32) {
        self.firsts.entry((seat, card_type)).or_default()[deed].get_or_insert(turn);
    }

    fn take(&mut self, key: OfferKey) {
        self.offers.entry(key).and_modify(|offer| offer.is_taken = true);
    }

    fn owned(&self, state: &State, seat: Seat, card_type: TypeId) -> usize {
        let own = state.card_ids().filter(|&card| self.rules.zones[state.zone_of(card)].owner == Some(seat));
        own.filter(|&card| state.omniscient().card_type(card) == card_type).count()
    }

    fn look(&mut self, state: &State) {
        let (rules, all, turn) = (self.rules, state.omniscient(), state.progress().turn);
        for card in state.card_ids() {
            let now @ (card_type, zone, plays) = (all.card_type(card), state.zone_of(card), all.plays(card));
            if card.index() == self.cards.len() {
                self.cards.push((card_type, rules.limbo, 0));
            }
            let (old_type, old_zone, old_plays) = std::mem::replace(&mut self.cards[card], now);
            if let Some(owner) = rules.zones[zone].owner.filter(|_| self.is_hand[zone] && zone != old_zone) {
                self.note(owner, card_type, DRAWN, turn);
            }
            if plays > old_plays {
                let owner = rules.zones[old_zone].owner.or(rules.zones[zone].owner);
                self.note(owner.unwrap_or(state.progress().seat), old_type, PLAYED, turn);
                let played: Vec<_> = self.playings.extract_if(.., |(_, picked)| *picked == card).collect();
                played.into_iter().for_each(|(key, _)| self.take(key));
            }
        }
        for (key @ (seat, ..), picked_in, before) in std::mem::take(&mut self.takings) {
            let card_type = self.offers[&key].card_type;
            if self.owned(state, seat, card_type) > before {
                self.note(seat, card_type, BOUGHT, picked_in);
                self.take(key);
            } else if picked_in == turn {
                self.takings.push((key, picked_in, before));
            }
        }
    }
}

impl Intervention for Watcher<'_> {
    fn review(
        &mut self,
        state: &State,
        ask: &Ask,
        picks: Picks,
        _: &mut dyn FnMut(&Ask) -> Option<Picks>,
    ) -> Picks {
        self.look(state);
        let (rules, all, turn) = (self.rules, state.omniscient(), state.progress().turn);
        for (position, &option) in ask.options.iter().enumerate() {
            let card = if let Value::Card(card) = option { Some(card) } else { None };
            let is_own = |&card: &CardId| {
                let zone = state.zone_of(card);
                turn > 0
                    && ask.options.len() > ask.min
                    && self.is_hand[zone]
                    && rules.zones[zone].owner == Some(ask.seat)
            };
            let own = card.filter(is_own);
            let Some(card_type) =
                own.map(|card| all.card_type(card)).or_else(|| market_card(rules, state, option))
            else {
                continue;
            };
            let number = card.map_or(u64::MAX - card_type.index() as u64, |card| card.index() as u64);
            let key = (ask.seat, number, own.is_some());
            let params = || card.map(|card| all.params(rules, card).to_vec()).unwrap_or_default();
            self.offers.entry(key).or_insert_with(|| Offer { card_type, params: params(), is_taken: false });
            if own.is_none() {
                self.note(ask.seat, card_type, OFFERED, turn);
            }
            match own {
                _ if !picks.contains(&position) => {}
                None => self.takings.push((key, turn, self.owned(state, ask.seat, card_type))),
                Some(card) if self.has_plays => self.playings.push((key, card)),
                Some(_) => self.take(key),
            }
        }
        picks
    }

    fn end_step(&mut self, state: &State) {
        self.look(state);
    }
}
