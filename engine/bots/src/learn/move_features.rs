//! What the network is told of a move. Each feature is tied to the prompt's first word, since a card that is good
//! to buy is bad to discard.

use cardwright_core::base::ids::{CardId, TypeId};
use cardwright_core::base::value::Value;

use super::features::{Describer, FeatureKind, OWNED, SMALL_ZONE};
use super::keys::{Face, bucket, join, relation, zone_key};
use crate::moves::Action;

/// A larger group is known by its first items.
const GROUP_ITEMS: usize = 16;
/// More cards above or below one in its family are just "many".
const MANY: usize = 6;

impl Describer<'_> {
    pub fn action(&mut self, action: Action, picks: &[usize]) {
        let (ask, verb) = (self.ask, self.prompt.first);
        match action {
            Action::Pick(position) => self.option(verb, ask.options[position]),
            Action::Group(group) => {
                let group = ask.groups.get(group);
                self.number(FeatureKind::Count.of(verb), group.len() as i64);
                group.iter().take(GROUP_ITEMS).for_each(|&position| self.option(verb, ask.options[position]));
            }
            Action::Enough => {
                self.add(FeatureKind::Enough.of(self.prompt.whole), 1.0);
                self.number(FeatureKind::Enough.of(verb), picks.len() as i64);
            }
        }
    }

    /// The type of the card that it takes from a shared zone, if the seat knows that.
    pub fn market_type(&self, action: Action) -> Option<TypeId> {
        let Action::Pick(position) = action else { return None };
        let Value::Card(card) = self.ask.options[position] else { return None };
        let is_shared = self.rules.zones[self.state.zone_of(card)].owner.is_none();
        (is_shared && self.state.knows(self.seat, card)).then(|| self.state.card_type(card))
    }

    fn option(&mut self, verb: u64, option: Value) {
        let (rules, state, whole) = (self.rules, self.state, FeatureKind::Prompt.of(self.prompt.whole));
        match option {
            Value::Card(card) => self.card(verb, card),
            Value::Ability(ability) => self.card(join(verb, ability.index() as u64), ability.card()),
            Value::Kept(group) => {
                self.number(FeatureKind::Count.of(verb), state.list(group).len() as i64);
                // A script's group may give each place a meaning, as in a card and its target.
                for (place, &item) in state.list(group).iter().take(GROUP_ITEMS).enumerate() {
                    self.option(join(verb, place.min(2) as u64), item);
                }
            }
            Value::Seat(other) => {
                let relation = relation(rules, self.seat, Some(other));
                self.add(join(verb, relation), 1.0);
                self.add(join(whole, relation), 1.0);
                self.seat_values(join(verb, u64::from(rules.teams[self.seat].contains(other))), other);
            }
            Value::Zone(zone) => {
                let place = join(verb, zone_key(rules, self.seat, zone));
                self.add(place, 1.0);
                self.number(FeatureKind::Count.of(verb), state.zone(zone).len() as i64);
            }
            Value::Effect(effect) => {
                let effect = state.effect(effect);
                self.card(join(verb, relation(rules, self.seat, Some(effect.controller))), effect.card);
            }
            Value::Int(number) => {
                self.number(FeatureKind::Option.of(verb), number);
                self.add(join(whole, number as u64), 1.0);
            }
            Value::Text(text) => {
                let words = self.encoder.keys.words(rules, text);
                self.add(join(verb, words.first), 1.0);
                self.add(join(whole, words.whole), 1.0);
                self.kin_of_text(verb, option);
            }
            other => self.add(join(whole, other.bits()), 1.0),
        }
    }

    /// A string may name a param's value, as when a suit is called; then the seat's cards with that value count.
    fn kin_of_text(&mut self, verb: u64, text: Value) {
        if !self.encoder.keys.is_trait(text) {
            return;
        }
        let (rules, state) = (self.rules, self.state);
        let own = rules
            .zone_ids()
            .filter(|&zone| rules.zones[zone].owner == Some(self.seat) && !rules.zone_kind(zone).stacked);
        let kin = own
            .flat_map(|zone| state.zone(zone).iter().copied())
            .filter(|&card| state.knows(self.seat, card) && state.params(rules, card).contains(&text));
        self.number(FeatureKind::Family.of(verb), kin.count() as i64);
    }

    fn card(&mut self, verb: u64, card: CardId) {
        let (rules, state) = (self.rules, self.state);
        let zone = state.zone_of(card);
        let place = zone_key(rules, self.seat, zone);
        let role = join(verb, place);
        self.add(role, 1.0);
        if self.prompt.whole != self.prompt.first {
            self.add(join(FeatureKind::Prompt.of(self.prompt.whole), place), 1.0);
        }
        let Some(face) = self.face(card) else { return self.add(FeatureKind::Hidden.of(role), 1.0) };
        self.add(join(role, face.type_key), 1.0);
        if face.key != face.type_key {
            self.add(join(role, face.key), 1.0);
        }
        self.figures(role, card);
        if rules.zones[zone].piles {
            self.number(FeatureKind::Pile.of(role), state.pile_size(card) as i64);
        }
        if rules.zones[zone].owner != Some(self.seat) {
            let own = FeatureKind::Owned.of(relation(rules, self.seat, Some(self.seat)));
            let owned = self.encoder.inputs.amount(self.network, join(own, face.key)) / OWNED;
            self.number(join(FeatureKind::Owned.of(role), face.key), owned as i64);
        }
        for at in 0..self.encoder.landmarks.len() {
            let (landmark, other, its_zone) = self.encoder.landmarks[at];
            if its_zone != zone {
                let likeness = join(join(verb, landmark), face.against(other));
                self.add(likeness, 1.0);
                self.amount(FeatureKind::Place.of(likeness), face.rank);
            }
        }
        if self.encoder.keys.has_families() {
            self.standing(role, card, face);
        }
    }

    /// How the card ranks in its family: in its own zone, in each trick, and among the cards that are still out.
    fn standing(&mut self, role: u64, card: CardId, face: Face) {
        let (rules, state) = (self.rules, self.state);
        let tally = |[above, below]: [usize; 2], other: Face| {
            let is_kin = other.traits == face.traits;
            [
                above + usize::from(is_kin && other.rank > face.rank),
                below + usize::from(is_kin && other.rank < face.rank),
            ]
        };
        let among = |this: &mut Self, zone| {
            state
                .zone(zone)
                .iter()
                .filter_map(|&other| this.face(other))
                .fold([0, 0], tally)
                .map(|count| count.min(MANY) as u64)
        };
        let mut situation = FeatureKind::Family.of(role);
        for zone in
            rules.zone_ids().filter(|&zone| rules.zones[zone].owner.is_none() && zone != state.zone_of(card))
        {
            let size = state.zone(zone).len();
            if rules.blind_to(zone).is_empty()
                && (1..=SMALL_ZONE).contains(&size)
                && !rules.zone_kind(zone).stacked
            {
                let [above, below] = among(self, zone);
                situation = join(situation, above.min(1) * 2 + below.min(1));
                self.add(join(situation, bucket(size as i64)), 1.0);
            }
        }
        let [above, below] = among(self, state.zone_of(card));
        self.add(join(join(situation, 1), above + below), 1.0);
        self.add(join(join(situation, 2), above.min(2) * 3 + below.min(2)), 1.0);
        if !self.encoder.outstanding.is_empty() {
            let [above, below] = self.encoder.outstanding.iter().copied().fold([0, 0], tally);
            self.add(join(join(situation, 3), above.min(MANY) as u64), 1.0);
            self.add(join(join(situation, 4), below.min(MANY) as u64), 1.0);
            self.add(join(join(situation, 5), face.key), 1.0);
        }
    }
}
