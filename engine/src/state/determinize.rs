//! Redraws the cards that a seat does not know, using only what it does.

use crate::base::chance::Chance;
use crate::base::value::{CardId, Seat, TypeId, Value};
use crate::rules::Ruleset;
use crate::state::{Card, Origin, State};

/// Working memory, kept between uses.
#[derive(Default)]
pub struct Determinizer {
    places: Vec<CardId>,
    /// A key that orders them whatever their true places are, the card, and where its slots are.
    identities: Vec<((u8, u64), Card, usize)>,
    slots: Vec<Value>,
}

impl Determinizer {
    /// Within each pool of zones, the `is_hidden` cards swap identities, and those that `seat` could
    /// not have worked out are rolled again.
    pub fn redraw(
        &mut self,
        rules: &Ruleset,
        state: &mut State,
        seat: Seat,
        chance: &mut Chance,
        is_hidden: impl Fn(&State, CardId) -> bool,
    ) {
        for pool in 0..state.zones.len() {
            self.places.clear();
            for zone in (pool..state.zones.len()).filter(|&zone| state.pools[zone] == pool) {
                self.places.extend(state.zones[zone].iter().filter(|&&card| is_hidden(state, card)));
            }
            if !self.places.is_empty() {
                self.redraw_pool(rules, state, seat, chance);
            }
        }
    }

    fn redraw_pool(&mut self, rules: &Ruleset, state: &mut State, seat: Seat, chance: &mut Chance) {
        let origin = |card: &Card| if card.seen_by >> seat & 1 == 1 { Origin::Fixed } else { card.origin };
        self.identities.clear();
        self.slots.clear();
        for &card in &self.places {
            let card_type = state.cards[card].card_type;
            if state.progress.missed_a_change >> seat & 1 == 1 {
                let values = rules.definition.types[card_type].params.len()..;
                state.slots_mut(card)[values.clone()].copy_from_slice(&rules.blank(card_type)[values]);
            }
            let key = match origin(&state.cards[card]) {
                Origin::Fixed => (0, state.mark(rules, card)),
                Origin::Rolled => (1, card_type as u64),
                Origin::Generated => (2, 0),
                Origin::Scripted => (3, 0),
            };
            self.identities.push((key, state.cards[card].clone(), self.slots.len()));
            self.slots.extend_from_slice(state.slots_of(card));
        }
        self.identities.sort_unstable_by_key(|identity| identity.0);
        chance.shuffle(&mut self.identities);
        for (&card, (_, identity, start)) in self.places.iter().zip(&self.identities) {
            let any_type = |chance: &mut Chance| chance.below(rules.definition.types.len());
            match origin(identity) {
                Origin::Fixed => {
                    state.slots_mut(card).copy_from_slice(&self.slots[*start..][..rules.stride]);
                    let place = &mut state.cards[card];
                    (place.card_type, place.face, place.mark) =
                        (identity.card_type, identity.face, identity.mark.clone());
                }
                Origin::Rolled => reroll(rules, state, card, identity.card_type, chance),
                Origin::Generated if rules.stock.total_weight() > 0 => {
                    reroll(rules, state, card, rules.stock.roll(chance), chance)
                }
                Origin::Generated | Origin::Scripted => reroll(rules, state, card, any_type(chance), chance),
            }
            let place = &mut state.cards[card];
            (place.origin, place.seen_by) = (identity.origin, identity.seen_by | place.known_by);
        }
    }
}

/// Makes `card` a fresh one of this type, with rolled params.
pub fn reroll(rules: &Ruleset, state: &mut State, card: CardId, card_type: TypeId, chance: &mut Chance) {
    for (slot, param) in
        state.recast(rules, card, card_type).iter_mut().zip(&rules.definition.types[card_type].params)
    {
        *slot = param.domain.roll(chance);
    }
}

/// A value that holds a hidden card would give its place away, so it is pointed at any in that pool.
pub fn scatter_references(
    state: &mut State,
    chance: &mut Chance,
    is_hidden: impl Fn(&State, CardId) -> bool,
) {
    let mut scattered = Vec::<(CardId, CardId)>::new();
    let mut scatter = |state: &State, value: Value| {
        let Value::Card(held) = value else { return None };
        if let Some(&(_, stand_in)) = scattered.iter().find(|(original, _)| *original == held) {
            return Some(stand_in);
        }
        let pool = is_hidden(state, held).then(|| state.pools[state.cards[held].zone])?;
        let zones = state.zones.iter().zip(&state.pools).filter(|(_, other)| **other == pool);
        let hidden: Vec<CardId> =
            zones.flat_map(|(cards, _)| cards).copied().filter(|&card| is_hidden(state, card)).collect();
        scattered.push((held, hidden[chance.below(hidden.len())]));
        scattered.last().map(|(_, stand_in)| *stand_in)
    };
    for index in 0..state.values.len() {
        if let Some(stand_in) = scatter(state, state.values[index]) {
            state.values[index] = Value::Card(stand_in);
        }
    }
    for index in 0..state.slots.len() {
        if matches!(state.slots[index], Value::Card(_))
            && !is_hidden(state, index / state.stride)
            && let Some(stand_in) = scatter(state, state.slots[index])
        {
            state.slots[index] = Value::Card(stand_in);
        }
    }
}
