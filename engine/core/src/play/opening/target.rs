//! How a scenario's `[given]` and `[expect]` both name zones and values.

use super::selector::select_card;
use crate::base::ids::{Seat, TypeId, ZoneId};
use crate::base::value::Value;
use crate::content::definition::Field;
use crate::content::keys::scenario::KEYS;
use crate::content::keys::{self, Key};
use crate::content::node::{Data, Entry, Node, Reader};
use crate::rules::Ruleset;
use crate::state::State;

pub enum Target {
    Zone(ZoneId),
    /// Its place in the state's values.
    Value(usize, Field),
    /// One of the extra names that the caller allows.
    Special(Option<Seat>),
}

/// Resolves every key of the table, those under a seat too.
pub fn targets<'n>(
    reader: &mut Reader,
    rules: &Ruleset,
    table: &'n Node,
    special: [&[Key]; 2],
) -> Vec<(Target, &'n Entry)> {
    let mut entries = Vec::new();
    for entry in reader.entries(Some(table)) {
        match rules
            .seat_names()
            .iter()
            .position(|seat| *seat == entry.key && entry.node.is_table())
            .map(Seat::new)
        {
            Some(seat) => {
                entries.extend(reader.entries(Some(&entry.node)).iter().map(|inner| (Some(seat), inner)))
            }
            None => entries.push((None, entry)),
        }
    }
    let definition = &rules.definition;
    let resolve = |(seat, entry): (Option<Seat>, &'n Entry)| {
        let (key, special) = (entry.key.as_str(), keys::names(special[usize::from(seat.is_some())]));
        let fields = if seat.is_some() { &definition.seat_values } else { &definition.game_values };
        let zones = || definition.zones.iter_enumerated().filter(|(_, zone)| zone.per_seat == seat.is_some());
        let names = definition.field_names(fields);
        // A value or a zone may have had one of these names first.
        let is_taken = ["current", "buffs", "pending"].contains(&key)
            && (names.iter().any(|name| name == key) || zones().any(|(_, zone)| zone.name == key));
        if special.contains(&key) && !is_taken {
            Some((Target::Special(seat), entry))
        } else if let Some((kind, _)) = zones().find(|(_, zone)| zone.name == key) {
            Some((Target::Zone(rules.zone(kind, seat)), entry))
        } else if let Some(index) = names.iter().position(|name| name == key) {
            Some((
                Target::Value(seat.map_or(0, |seat| State::values_start(rules, seat)) + index, fields[index]),
                entry,
            ))
        } else {
            let seats = rules.seat_names().iter().filter(|_| seat.is_none());
            let known = zones()
                .map(|(_, zone)| &zone.name)
                .chain(&names)
                .chain(seats)
                .map(String::as_str)
                .chain(special.iter().copied());
            let error = entry.place.error(format!("unknown key `{key}`")).suggest(key, known);
            reader.reject(match definition.zones.iter().any(|zone| zone.name == key) {
                true if seat.is_none() => error
                    .hint(format!("each seat has its own: write `{}.{key}`", rules.seat_name(Seat::new(0)))),
                true => error.hint(format!("this zone is shared: write `{key}` by itself")),
                false if keys::names(KEYS).contains(&key) => {
                    error.hint("move this line to the top, above every [header]")
                }
                false => error,
            })
        }
    };
    entries.into_iter().filter_map(resolve).collect()
}

impl Field {
    /// Whether what is written for it may name cards, which must then be laid first.
    pub fn waits_for_cards(&self, rules: &Ruleset, node: &Node) -> bool {
        match node.data {
            Data::List(_) => matches!(self.sample, Value::Kept(_)),
            _ => self.names_a_card(rules, node),
        }
    }

    /// Whether this is a card's label or a table that picks one, for a value that holds cards.
    pub fn names_a_card(&self, rules: &Ruleset, node: &Node) -> bool {
        let names_no_card =
            |text: &String| text == "none" || self.or_seat && rules.seat_names().contains(text);
        matches!(self.sample, Value::Card(_))
            && !matches!(&node.data, Data::Text(text) if names_no_card(text))
    }
}

/// Any value but a card or a list. A seat is written as its name, and nothing as "none".
pub fn read_value(reader: &mut Reader, rules: &Ruleset, node: &Node, sample: Value) -> Option<Value> {
    match sample {
        Value::Seat(_) | Value::Card(_) if matches!(&node.data, Data::Text(text) if text == "none") => {
            Some(Value::None)
        }
        Value::Seat(_) | Value::Card(_) => {
            reader.one_of(Some(node), "seat", rules.seat_names()).map(Seat::new).map(Value::Seat)
        }
        _ => reader.scalar(node),
    }
}

/// In a list a string is a string, so a seat is written `{ seat = "north" }`, and a card as a table that picks it.
pub fn read_list(reader: &mut Reader, rules: &Ruleset, items: &[Node], state: &State) -> Option<Vec<Value>> {
    let read = |item: &Node| match item.get("seat") {
        Some(seat) => reader.one_of(Some(seat), "seat", rules.seat_names()).map(Seat::new).map(Value::Seat),

        None if item.is_table() => select_card(reader, rules, item, state).map(Value::Card),
        None => reader.scalar(item),
    };
    items.iter().map(read).collect()
}

/// The slots that a card's table names, and its `extra` keys. A param or a value of the same name comes first.
pub fn read_slots<'n, const N: usize>(
    reader: &mut Reader,
    rules: &Ruleset,
    card_type: TypeId,
    node: &'n Node,
    extra: [Key; N],
) -> (Vec<(usize, &'n Entry)>, [Option<&'n Node>; N]) {
    let (card_type, strings) = (&rules.definition.types[card_type], &rules.definition.strings);
    let (mut slots, mut extras) = (Vec::new(), [None; N]);
    for entry in
        reader.entries(Some(node)).iter().filter(|entry| !["type", "label"].contains(&entry.key.as_str()))
    {
        if let Some(slot) = card_type.slot(strings.intern(&entry.key)) {
            slots.push((slot, entry));
        } else if let Some(index) = extra.iter().position(|key| key.name == entry.key) {
            extras[index] = Some(&entry.node);
        } else {
            reader.diagnostics.push(card_type.no_such_slot(&entry.key, strings).at(entry.place.clone()));
        }
    }
    (slots, extras)
}
