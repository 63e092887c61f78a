//! Builds a seat's view.

use crate::base::ids::{CardId, IdVec, Seat, ZoneId};
use crate::base::value::{Text, Value};
use crate::content::definition::Field;
use crate::observe::view::{Card, Fields, Item, Question, SeatView, View, ZoneView};
use crate::play::journal::plain_item;
use crate::play::machine::{Ending, Machine};
use crate::play::question::{Ask, Form};
use crate::state::State;

struct Viewer {
    /// A watcher has none.
    seat: Option<Seat>,
    /// What the seat calls each card that it knows. Real ids would tell how the deck was made.
    ids: IdVec<CardId, usize>,
}

impl Machine<'_> {
    /// A position in mid-step may be one that a `score` or `label` was not written for; then a
    /// view shows the stored value or the plain label, and the game goes on.
    pub fn view(&mut self, seat: Option<Seat>, ask: Option<&Ask>, ending: Option<&Ending>) -> View {
        let rules = self.rules;
        let mut viewer = Viewer { seat, ids: vec![0; self.state.card_count()].into() };
        let known = rules
            .zone_ids()
            .flat_map(|zone| self.zone_as_seen(seat, zone))
            .filter(|&card| self.is_seen(seat, card));
        for (id, card) in known.enumerate() {
            viewer.ids[card] = id + 1;
        }
        let zone_view = |machine: &mut Self, zone: ZoneId| ZoneView {
            name: rules.zone_kind(zone).name.clone(),
            owner: rules.zones[zone].owner.map(|owner| rules.seat_name(owner).to_owned()),
            cards: machine
                .zone_as_seen(seat, zone)
                .into_iter()
                .map(|card| machine.card_view(&viewer, card))
                .collect(),
        };
        let seat_view = |machine: &mut Self, other: Seat| SeatView {
            name: rules.seat_name(other).to_owned(),
            score: machine.aside(|machine| machine.score(other)).unwrap_or(0),
            values: machine.fields_view(
                &viewer,
                Value::Seat(other),
                &rules.definition.seat_values,
                State::values_start(rules, other),
            ),
        };
        View {
            seat: seat.map(|seat| rules.seat_name(seat).to_owned()).unwrap_or_default(),
            turn: self.state.progress().turn,
            on_turn: rules.seat_name(self.state.progress().seat).to_owned(),
            seats: rules.seat_ids().map(|other| seat_view(self, other)).collect(),
            values: self.fields_view(&viewer, Value::Game, &rules.definition.game_values, 0),
            zones: rules.zone_ids().map(|zone| zone_view(self, zone)).collect(),
            question: ask.filter(|ask| Some(ask.seat) == seat).map(|ask| Question {
                prompt: rules.definition.texts.show(ask.prompt),
                options: ask.options.iter().map(|&option| self.option_view(&viewer, option)).collect(),
                min: ask.min,
                max: ask.max,
                groups: matches!(ask.form, Form::Group(_))
                    .then(|| ask.groups.iter().map(<[usize]>::to_vec).collect()),
            }),
            winners: ending.map(|ending| rules.names_of(ending.winners)),
            is_draw: ending.is_some_and(|ending| ending.winners != ending.outright),
        }
    }

    fn is_seen(&self, seat: Option<Seat>, card: CardId) -> bool {
        seat.map_or_else(|| self.is_public(card), |seat| self.state.knows(seat, card))
    }

    fn zone_as_seen(&self, seat: Option<Seat>, zone: ZoneId) -> Vec<CardId> {
        seat.map_or_else(
            || self.state.zone(zone).to_vec(),
            |seat| self.state.zone_for(self.rules, seat, zone),
        )
    }

    pub(super) fn lone_card_view(&mut self, card: CardId) -> Option<Card> {
        self.card_view(
            &Viewer { seat: Some(Seat::new(0)), ids: vec![1; self.state.card_count()].into() },
            card,
        )
    }

    fn fields_view(&mut self, viewer: &Viewer, target: Value, fields: &[Field], start: usize) -> Fields {
        let (rules, texts) = (self.rules, &self.rules.definition.texts);
        let is_known = |&(index, field): &(usize, &Field)| {
            viewer.seat.map_or(!field.is_secret, |seat| !rules.kept_from[start + index].contains(seat))
        };
        let field = |(index, field): (usize, &Field)| {
            let value = self.current_or_stored(target, field.name, self.state.shared_value(start + index));
            (texts.string(field.name), self.item_view(viewer, value))
        };
        Fields(fields.iter().enumerate().filter(is_known).map(field).collect())
    }

    pub fn current_or_stored(&mut self, target: Value, name: Text, stored: Value) -> Value {
        let current = |machine: &mut Self| {
            let modifiers = machine.modifiers(name)?;
            let current = machine.modified(&modifiers, target, stored)?;
            machine.for_state(stored, current)
        };
        if target == Value::Game { stored } else { self.aside(current).unwrap_or(stored) }
    }

    fn option_view(&mut self, viewer: &Viewer, option: Value) -> Item {
        match (viewer.seat.and_then(|seat| self.hidden_option(seat, option)), self.items_of(option)) {
            (Some(hidden), _) => hidden,
            (_, Some(items)) => {
                Item::List(items.into_iter().map(|item| self.option_view(viewer, item)).collect())
            }
            _ => self.item_view(viewer, option),
        }
    }

    fn item_view(&mut self, viewer: &Viewer, value: Value) -> Item {
        match value {
            Value::Card(card) => {
                self.card_view(viewer, card).map_or_else(hidden_card, |card| Item::Card(Box::new(card)))
            }
            Value::Ability(ability) => {
                let card = self.item_view(viewer, Value::Card(ability.card()));
                Item::Text(self.ability_label(ability, &card.to_string()))
            }
            _ if let Some(items) = self.items_of(value) => {
                Item::List(items.into_iter().map(|item| self.item_view(viewer, item)).collect())
            }
            other => plain_item(self.rules, other),
        }
    }

    fn card_view(&mut self, viewer: &Viewer, card: CardId) -> Option<Card> {
        if !self.is_seen(viewer.seat, card) {
            return None;
        }
        let label = self.aside(|machine| machine.label(card)).unwrap_or_else(|_| self.plain_label(card));
        let mut changed = Fields::default();
        let described = self.describe_as(card, label, |machine, name, stored| {
            let current = machine.current_or_stored(Value::Card(card), name, stored);
            if current != stored {
                changed
                    .0
                    .insert(machine.rules.definition.texts.string(name), machine.held_view(viewer, stored));
            }
            machine.held_view(viewer, current)
        });
        Some(Card { id: viewer.ids[card], stored: changed, ..described })
    }

    /// A card that a card holds is only named, since its own values could lead back to the holder.
    fn held_view(&self, viewer: &Viewer, value: Value) -> Item {
        match value {
            Value::Card(held) if self.is_seen(viewer.seat, held) => Item::Text(self.plain_label(held)),
            Value::Card(_) => hidden_card(),
            _ if let Some(items) = self.items_of(value) => {
                Item::List(items.into_iter().map(|item| self.held_view(viewer, item)).collect())
            }
            other => plain_item(self.rules, other),
        }
    }
}

fn hidden_card() -> Item {
    Item::Text("a hidden card".to_owned())
}
