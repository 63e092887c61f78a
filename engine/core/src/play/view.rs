//! Builds a seat's view.

use super::ending::Ending;
use super::machine::Machine;
use super::question::{Ask, Form};
use crate::base::ids::{CardId, IdVec, Seat, ZoneId};
use crate::base::value::Value;
use crate::content::definition::Field;
use crate::observe::view::{Card, Fields, Item, PendingView, Question, SeatView, View, ZoneView, plain_item};
use crate::state::{Effect, State};

/// Builds the view of one seat, or of a watcher.
struct Viewer<'m, 'a> {
    machine: &'m mut Machine<'a>,
    /// A watcher has none.
    seat: Option<Seat>,
    /// What the seat calls each card that it knows. Real ids would tell how the deck was made.
    ids: IdVec<CardId, usize>,
}

impl Machine<'_> {
    /// A position in mid-step may be one that a `score` or `label` was not written for; then a
    /// view shows the stored value or the plain label, and the game goes on.
    pub fn view(&mut self, seat: Option<Seat>, ask: Option<&Ask>, ending: Option<&Ending>) -> View {
        let ids = self.ids_in_view(seat);
        Viewer { machine: self, seat, ids }.view(ask, ending)
    }

    /// What a seat's view calls each card; 0 if the seat does not know it.
    pub(super) fn ids_in_view(&mut self, seat: Option<Seat>) -> IdVec<CardId, usize> {
        let (rules, ids) = (self.cx.rules, vec![0; self.cx.state.card_count()].into());
        let mut viewer = Viewer { machine: self, seat, ids };
        let cards = rules.zone_ids().flat_map(|zone| viewer.cards_in(zone));
        let known: Vec<CardId> = cards.filter(|&card| viewer.sees(card)).collect();
        for (id, card) in known.into_iter().enumerate() {
            viewer.ids[card] = id + 1;
        }
        viewer.ids
    }

    pub(super) fn lone_card_view(&mut self, card: CardId) -> Option<Card> {
        let ids = vec![1; self.cx.state.card_count()].into();
        Viewer { machine: self, seat: Some(Seat::new(0)), ids }.card(card)
    }
}

impl Viewer<'_, '_> {
    fn view(&mut self, ask: Option<&Ask>, ending: Option<&Ending>) -> View {
        let (rules, seat) = (self.machine.cx.rules, self.seat);
        View {
            seat: seat.map(|seat| rules.seat_name(seat).to_owned()).unwrap_or_default(),
            turn: self.machine.cx.state.progress().turn,
            on_turn: rules.seat_name(self.machine.cx.state.progress().seat).to_owned(),
            seats: rules.seat_ids().map(|other| self.seat(other)).collect(),
            values: self.fields(Value::Game, &rules.definition.game_values, 0),
            zones: rules.zone_ids().map(|zone| self.zone(zone)).collect(),
            pending: self.machine.cx.state.pending().map(|effect| self.pending(effect)).collect(),
            question: ask.filter(|ask| Some(ask.seat) == seat).map(|ask| Question {
                prompt: rules.definition.strings.show(ask.prompt),
                options: ask.options.iter().map(|&option| self.option(option)).collect(),
                seats: Vec::from_iter(
                    ask.options
                        .iter()
                        .map(|option| if let Value::Seat(seat) = option { Some(seat.index()) } else { None }),
                ),
                sources: ask.options.iter().map(|&option| self.source(option)).collect(),
                min: ask.min,
                max: ask.max,
                pairing: ask.pairing.clone(),
                groups: matches!(ask.form, Form::Group(_))
                    .then(|| ask.groups.iter().map(<[usize]>::to_vec).collect()),
            }),
            winners: ending.map(|ending| rules.names_of(ending.winners)),
            is_draw: ending.is_some_and(|ending| ending.winners != ending.outright),
        }
    }

    fn pending(&self, effect: &Effect) -> PendingView {
        let cx = &self.machine.cx;
        PendingView {
            label: cx.effect_label(effect.id, &|card| self.sees(card)),
            controller: cx.rules.seat_name(effect.controller).to_owned(),
            card: Some(self.ids[effect.card]).filter(|&id| id > 0),
        }
    }

    fn source(&self, option: Value) -> Option<usize> {
        let card = match option {
            Value::Ability(ability) => ability.card(),
            Value::Effect(effect) => self.machine.cx.state.effect(effect).card,
            _ => return None,
        };
        Some(self.ids[card]).filter(|&id| id > 0)
    }

    fn sees(&self, card: CardId) -> bool {
        let cx = &self.machine.cx;
        self.seat.map_or_else(|| cx.is_public(card), |seat| cx.state.knows(seat, card))
    }

    fn cards_in(&self, zone: ZoneId) -> Vec<CardId> {
        let cx = &self.machine.cx;
        self.seat.map_or_else(|| cx.state.zone(zone).to_vec(), |seat| cx.state.zone_for(cx.rules, seat, zone))
    }

    fn zone(&mut self, zone: ZoneId) -> ZoneView {
        let rules = self.machine.cx.rules;
        ZoneView {
            name: rules.zone_kind(zone).name.clone(),
            owner: rules.zones[zone].owner.map(|owner| rules.seat_name(owner).to_owned()),
            cards: self.cards_in(zone).into_iter().map(|card| self.card(card)).collect(),
        }
    }

    fn seat(&mut self, seat: Seat) -> SeatView {
        let rules = self.machine.cx.rules;
        SeatView {
            name: rules.seat_name(seat).to_owned(),
            score: self.machine.unmetered(|machine| machine.score(seat)).unwrap_or(0),
            values: self.fields(
                Value::Seat(seat),
                &rules.definition.seat_values,
                State::values_start(rules, seat),
            ),
        }
    }

    fn fields(&mut self, target: Value, fields: &[Field], start: usize) -> Fields {
        let (rules, seat) = (self.machine.cx.rules, self.seat);
        let is_known = |&(index, field): &(usize, &Field)| {
            seat.map_or(!field.is_secret, |seat| !rules.kept_from[start + index].contains(seat))
        };
        let field = |(index, field): (usize, &Field)| {
            let stored = self.machine.cx.state.shared_value(start + index);
            let value = self.machine.current_or_stored(target, field.name, stored);
            (rules.definition.strings.string(field.name), self.item(value))
        };
        Fields(fields.iter().enumerate().filter(is_known).map(field).collect())
    }

    fn option(&mut self, option: Value) -> Item {
        let cx = &self.machine.cx;
        match (self.seat.and_then(|seat| cx.hidden_option(seat, option)), cx.items_of(option)) {
            (Some(hidden), _) => hidden,
            (_, Some(items)) => Item::List(items.into_iter().map(|item| self.option(item)).collect()),
            _ => self.item(option),
        }
    }

    fn item(&mut self, value: Value) -> Item {
        match value {
            Value::Card(card) => self.card(card).map_or_else(hidden_card, |card| Item::Card(Box::new(card))),
            Value::Ability(ability) => {
                let card = self.item(Value::Card(ability.card()));
                Item::Text(self.machine.cx.ability_label(ability, &card.to_string()))
            }
            Value::Effect(effect) => {
                Item::Text(self.machine.cx.effect_label(effect, &|card| self.sees(card)))
            }
            _ if let Some(items) = self.machine.cx.items_of(value) => {
                Item::List(items.into_iter().map(|item| self.item(item)).collect())
            }
            other => plain_item(self.machine.cx.rules, other),
        }
    }

    fn card(&mut self, card: CardId) -> Option<Card> {
        if !self.sees(card) {
            return None;
        }
        let label = self.machine.unmetered(|machine| machine.label(card));
        let label = label.unwrap_or_else(|_| self.machine.cx.plain_label(card));
        let (mut items, mut changed) = (Vec::new(), Fields::default());
        for (name, stored) in self.machine.cx.slots_of(card) {
            let current = self.machine.current_or_stored(Value::Card(card), name, stored);
            if current != stored {
                changed.0.insert(self.machine.cx.rules.definition.strings.string(name), self.held(stored));
            }
            items.push(self.held(current));
        }
        let strings = &self.machine.cx.rules.definition.strings;
        let tags = self
            .machine
            .changed_tags(card)
            .map(|tags| tags.into_iter().map(|tag| strings.string(tag)).collect());
        Some(Card {
            id: self.ids[card],
            tags,
            stored: changed,
            ..self.machine.cx.describe_as(card, label, items)
        })
    }

    /// A card that a card holds is only named, since its own values could lead back to the holder.
    fn held(&self, value: Value) -> Item {
        let cx = &self.machine.cx;
        match value {
            Value::Card(held) if self.sees(held) => Item::Text(cx.plain_label(held)),
            Value::Card(_) => hidden_card(),
            _ if let Some(items) = cx.items_of(value) => {
                Item::List(items.into_iter().map(|item| self.held(item)).collect())
            }
            other => plain_item(cx.rules, other),
        }
    }
}

fn hidden_card() -> Item {
    Item::Text("a hidden card".to_owned())
}
