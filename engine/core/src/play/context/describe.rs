//! Describes cards and values for a log or a view, where that takes no hook.

use super::Context;
use crate::base::ids::{CardId, EffectId, Seat, SeatSet, ZoneId};
use crate::base::value::{Ability, StringId, Value};
use crate::base::wording::series;
use crate::content::definition::Visibility;
use crate::observe::narration::effect_label;
use crate::observe::view::{Card, Fields, Item, plain_item};

impl Context<'_> {
    /// Whether a watcher would see the card in this zone.
    pub fn is_public_in(&self, card: CardId, zone: ZoneId) -> bool {
        zone != self.rules.limbo
            && self.rules.zone_kind(zone).visible == Visibility::All
            && !self.state.is_face_down(card)
    }

    pub fn is_public(&self, card: CardId) -> bool {
        self.is_public_in(card, self.state.zone_of(card))
    }

    pub fn plain_label(&self, card: CardId) -> String {
        self.state.omniscient().plain_label(self.rules, card)
    }

    /// The name and the stored value of each of the card's params and values.
    pub fn slots_of(&self, card: CardId) -> Vec<(StringId, Value)> {
        let state = self.state.omniscient();
        let names = &self.rules.definition.types[state.card_type(card)].slots;
        names.iter().copied().zip(state.slots(card).iter().copied()).collect()
    }

    /// `items` are what to show for each of `slots_of`.
    pub fn describe_as(&self, card: CardId, label: String, items: Vec<Item>) -> Card {
        let definition = &self.rules.definition;
        let card_type = &definition.types[self.state.omniscient().card_type(card)];
        let mut named = card_type.slots.iter().map(|&name| definition.strings.string(name)).zip(items);
        let params = Fields(named.by_ref().take(card_type.params.len()).collect());
        let values = Fields(named.collect());

        let (count, face_down, silenced) = self.marks(card);
        let (id, card_type) = (card.index(), card_type.id.clone());
        Card {
            id,
            card_type,
            label,
            params,
            values,
            count,
            face_down,
            silenced,
            tags: None,
            stored: Fields::default(),
        }
    }

    /// Its pile's size, whether it is face down, and whether it is silenced.
    pub fn marks(&self, card: CardId) -> (Option<usize>, bool, bool) {
        let state = self.state.omniscient();
        let count = self.rules.zones[state.zone_of(card)].piles.then(|| state.pile_size(card));
        (count, state.is_face_down(card), state.is_silenced(card))
    }

    /// A card that a value holds is named without its own values, which could lead back to the holder.
    pub fn reference(&self, value: Value) -> Item {
        if let Some(items) = self.items_of(value) {
            return Item::List(items.into_iter().map(|item| self.reference(item)).collect());
        }
        let Value::Card(card) = value else { return plain_item(self.rules, value) };
        let items = self.slots_of(card).into_iter().map(|(_, param)| plain_item(self.rules, param));
        let mut held = self.describe_as(card, self.plain_label(card), items.collect());
        held.values = Fields::default();
        Item::Card(Box::new(held))
    }

    pub fn is_all_public(&self, value: Value) -> bool {
        match value {
            Value::Card(card) => self.is_public(card),
            _ => self.items_of(value).into_iter().flatten().all(|item| self.is_all_public(item)),
        }
    }

    /// The seats that know every card in it.
    pub fn knowers(&self, value: Value) -> SeatSet {
        let Value::Card(card) = value else {
            return self
                .items_of(value)
                .into_iter()
                .flatten()
                .fold(self.rules.everyone, |seats, item| seats & self.knowers(item));
        };
        self.state.viewers(card)
    }

    /// An option as its chooser sees it, if that is not whole: a face-down card is named by where it lies.
    pub fn hidden_option(&self, seat: Seat, option: Value) -> Option<Item> {
        let Value::Card(card) = option else { return None };
        let zone = (!self.state.knows(seat, card)).then(|| self.state.zone_of(card))?;
        if zone == self.rules.limbo {
            return Some(Item::Text("a hidden card".to_owned()));
        }
        let place = self.state.zone(zone).iter().position(|&held| held == card)?;
        Some(Item::Text(format!("face-down card {} of {}", place + 1, self.rules.zone_in_words(zone))))
    }

    /// Such as "Bolt on Ox". A card that the reader does not know is not named.
    pub fn effect_label(&self, id: EffectId, is_known: &dyn Fn(CardId) -> bool) -> String {
        let (effect, strings) = (self.state.effect(id), &self.rules.definition.strings);
        let card = |card| if is_known(card) { self.plain_label(card) } else { "a hidden card".to_owned() };
        let word = |item| match item {
            Value::Card(held) => card(held),
            Value::Ability(ability) => self.ability_label(ability, &card(ability.card())),
            Value::Effect(other) => {
                let other = self.state.effect(other);
                effect_label(&card(other.card), &strings.get(other.name), None)
            }
            other => plain_item(self.rules, other).to_string(),
        };
        let items = self.items_of(effect.target).unwrap_or_else(|| vec![effect.target]);
        let target = (effect.target != Value::None && !items.is_empty())
            .then(|| series(&Vec::from_iter(items.into_iter().map(word)), "and"));
        effect_label(&card(effect.card), &strings.get(effect.name), target)
    }
    pub fn ability_label(&self, ability: Ability, card_label: &str) -> String {
        format!(
            "{card_label}: {}",
            self.rules.program.hooks.abilities[ability.index()].name.replace('_', " ")
        )
    }
}
