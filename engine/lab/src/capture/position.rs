//! A state as a scenario's `[given]`. What a card's type or the game already says is left out, so that a change to it
//! shows in the log.

use cardwright_core::base::ids::{CardId, Seat, ZoneId};
use cardwright_core::base::value::Value;
use cardwright_core::content::definition::Field;
use cardwright_core::play::opening::selector::{Candidate, cards_on_table};
use cardwright_core::rules::Ruleset;
use cardwright_core::state::{Buff, Change, Duration, Revealed, State};
use toml::{Table, Value as Toml};

use crate::answers::selector;

struct Writer<'a> {
    rules: &'a Ruleset,
    state: Revealed<'a>,
    cards: Vec<CardId>,
    candidates: Vec<Candidate>,
    /// The cards in active zones by their arrival, unless that is the order in which they are written.
    arrivals: Vec<CardId>,
}

/// `None` where the game has taken the name of a key that is needed.
pub fn given(rules: &Ruleset, state: &State) -> Option<Table> {
    let (cards, candidates) = cards_on_table(rules, state);
    let is_active =
        |card: &CardId| rules.is_active(state.omniscient().card_type(*card), state.zone_of(*card));
    let mut arrivals = Vec::from_iter(cards.iter().copied().filter(is_active));
    arrivals.sort_by_key(|&card| rules.zones[state.zone_of(card)].owner);
    if arrivals.is_sorted_by_key(|&card| state.arrival(card)) {
        arrivals.clear();
    }
    arrivals.sort_by_key(|&card| state.arrival(card));
    let writer = Writer { rules, state: state.omniscient(), cards, candidates, arrivals };
    let mut given = writer.holdings(None, &rules.definition.game_values, 0)?;
    for seat in rules.seat_ids() {
        let mut own =
            writer.holdings(Some(seat), &rules.definition.seat_values, State::values_start(rules, seat))?;
        own.extend(writer.buffs(Value::Seat(seat)));
        if !own.is_empty() && given.insert(rules.seat_name(seat).to_owned(), own.into()).is_some() {
            return None;
        }
    }
    Some(given)
}

impl Writer<'_> {
    /// The values and zones of a seat, or of the game.
    fn holdings(&self, owner: Option<Seat>, fields: &[Field], start: usize) -> Option<Table> {
        let values = fields.iter().zip(start..);
        let values = values.filter_map(|(field, index)| self.changed(field, self.state.shared_value(index)));
        let is_wanted =
            |&zone: &ZoneId| self.rules.zones[zone].owner == owner && !self.state.zone(zone).is_empty();
        let zones = self.rules.zone_ids().filter(is_wanted).map(|zone| {
            let cards = self.state.zone(zone).iter().map(|&card| self.card(card));
            Some((self.rules.zone_kind(zone).name.clone(), Toml::Array(cards.collect::<Option<_>>()?)))
        });
        values.map(Some).chain(zones).collect()
    }

    fn card(&self, card: CardId) -> Option<Toml> {
        let (state, strings) = (self.state, &self.rules.definition.strings);
        let card_type = &self.rules.definition.types[state.card_type(card)];
        let (params, values) = state.slots(card).split_at(card_type.params.len());
        let mut table = Table::from_iter([("type".to_owned(), card_type.id.as_str().into())]);
        for (param, &value) in card_type.params.iter().zip(params) {
            if param.domain.size() > 1 || param.domain.nth(0) != value {
                table.insert(strings.string(param.name), self.value(value));
            }
        }
        table.extend(
            card_type.values.iter().zip(values).filter_map(|(field, &value)| self.changed(field, value)),
        );
        let (owner, is_read) = (self.rules.zones[state.zone_of(card)].owner, |key| {
            self.rules.reads_holders && card_type.slot(strings.intern(key)).is_none()
        });
        let unless = |seat: Option<Seat>, usual, key| {
            (seat != usual && is_read(key)).then(|| self.value(seat.map_or(Value::None, Value::Seat)))
        };
        let marks = [
            ("home", unless(state.home(card), state.controller(card), "home")),
            ("controller", unless(state.controller(card), owner, "controller")),
            ("count", (state.pile_size(card) > 1).then(|| Toml::Integer(state.pile_size(card) as i64))),
            ("face_down", state.is_face_down(card).then_some(true.into())),
            ("silenced", state.is_silenced(card).then_some(true.into())),
            (
                "entered",
                self.arrivals.iter().position(|&other| other == card).map(|at| (at as i64 + 1).into()),
            ),
        ];
        let marks = marks.into_iter().filter_map(|(key, mark)| Some((key.to_owned(), mark?)));
        for (key, mark) in marks.chain(self.buffs(Value::Card(card))) {
            if card_type.slot(strings.intern(&key)).is_some() {
                return None;
            }
            table.insert(key, mark);
        }
        Some(table.into())
    }

    fn changed(&self, field: &Field, value: Value) -> Option<(String, Toml)> {
        let is_as_it_started = match value {
            Value::Kept(list) => self.state.list(list).is_empty(),
            other => other == field.start,
        };
        (!is_as_it_started).then(|| (self.rules.definition.strings.string(field.name), self.value(value)))
    }

    fn buffs(&self, target: Value) -> Option<(String, Toml)> {
        let buff = |buff: &Buff| {
            let mut table = Table::new();
            if !matches!(buff.change, Change::Grant | Change::Revoke) {
                table.insert("name".to_owned(), self.value(Value::Text(buff.name)));
            }
            table.insert(buff.change.key().to_owned(), self.value(buff.amount));
            if buff.duration != Duration::Forever {
                table
                    .insert("lasts".to_owned(), (*buff.duration.name(&self.rules.definition.strings)).into());
            }
            if let Duration::NextTurn(seat) = buff.duration {
                table.insert("seat".to_owned(), self.rules.seat_name(seat).into());
            }
            if let Some(source) = buff.source.filter(|_| buff.duration != Duration::Forever) {
                table.extend(self.selector(source).map(|source| ("source".to_owned(), source)));
            }
            Toml::Table(table)
        };
        let buffs = Vec::from_iter(self.state.buffs().iter().filter(|buff| buff.target == target).map(buff));
        (!buffs.is_empty()).then(|| ("buffs".to_owned(), buffs.into()))
    }

    /// A card that has left the game has none.
    fn selector(&self, card: CardId) -> Option<Toml> {
        Some(selector(&self.candidates, self.cards.iter().position(|&other| other == card)?))
    }

    fn value(&self, value: Value) -> Toml {
        let item = |&item: &Value| match item {
            Value::Seat(_) => Some(Table::from_iter([("seat".to_owned(), self.value(item))]).into()),
            Value::Card(card) => self.selector(card),
            other => Some(self.value(other)),
        };
        match value {
            Value::Card(card) => self.selector(card).unwrap_or("none".into()),
            Value::Kept(list) => Toml::Array(self.state.list(list).iter().filter_map(item).collect()),
            other => scalar(self.rules, other),
        }
    }
}

pub fn scalar(rules: &Ruleset, value: Value) -> Toml {
    match value {
        Value::Int(number) => number.into(),
        Value::True | Value::False => (value == Value::True).into(),
        Value::Text(text) => rules.definition.strings.string(text).into(),
        Value::Seat(seat) => rules.seat_name(seat).into(),
        _ => "none".into(),
    }
}
