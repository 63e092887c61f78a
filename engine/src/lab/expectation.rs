//! A scenario's `[given]` and `[expect]`, which name zones and values in the same way.

use crate::base::ids::{CardId, Seat, TypeId, ZoneId};
use crate::base::limits;
use crate::base::value::{Stored, Value};
use crate::base::wording::plural;
use crate::content::definition::Field;
use crate::content::node::{Data, Entry, Node, Reader};
use crate::play::session::{Session, Status};
use crate::rules::Ruleset;
use crate::state::State;

/// The keys at the top of a scenario.
pub(super) const KEYS: &[&str] =
    &["about", "next", "answers", "given", "expect", "turns", "seed", "options", "players", "types", "decks"];

enum Target {
    Zone(ZoneId),
    /// Its place in the state's values.
    Value(usize, Field),
    /// One of the extra names that the caller allows.
    Special(Option<Seat>),
}

/// Resolves every key of the table, those under a seat too.
fn targets<'n>(
    reader: &mut Reader,
    rules: &Ruleset,
    table: &'n Node,
    special: [&[&str]; 2],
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
        let (key, special) = (entry.key.as_str(), special[usize::from(seat.is_some())]);
        let fields = if seat.is_some() { &definition.seat_values } else { &definition.game_values };
        let zones = || definition.zones.iter_enumerated().filter(|(_, zone)| zone.per_seat == seat.is_some());
        let names = definition.field_names(fields);
        if special.contains(&key) {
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
            let fault = entry.place.error(format!("unknown key `{key}`")).suggest(key, known);
            reader.reject(match definition.zones.iter().any(|zone| zone.name == key) {
                true if seat.is_none() => fault
                    .hint(format!("each seat has its own: write `{}.{key}`", rules.seat_name(Seat::new(0)))),
                true => fault.hint(format!("this zone is shared: write `{key}` by itself")),
                false if KEYS.contains(&key) => fault.hint("move this line to the top, above every [header]"),
                false => fault,
            })
        }
    };
    entries.into_iter().filter_map(resolve).collect()
}

/// A seat is written as its name, a card as its label, and nothing as "none".
fn read_value(reader: &mut Reader, rules: &Ruleset, node: &Node, sample: Value) -> Option<Value> {
    match sample {
        Value::Seat(_) | Value::Card(_) if matches!(&node.data, Data::Text(text) if text == "none") => {
            Some(Value::None)
        }
        Value::Seat(_) => {
            reader.one_of(Some(node), "seat", rules.seat_names()).map(Seat::new).map(Value::Seat)
        }
        _ => reader.scalar(node),
    }
}

/// The slots that a card's table names, with their values.
fn read_slots<'n>(
    reader: &mut Reader,
    rules: &Ruleset,
    card_type: TypeId,
    node: &'n Node,
) -> Vec<(usize, Value, &'n Entry)> {
    let (card_type, texts) = (&rules.definition.types[card_type], &rules.definition.texts);
    let entries =
        reader.entries(Some(node)).iter().filter(|entry| !["type", "label"].contains(&entry.key.as_str()));
    let read = |entry: &'n Entry| {
        let Some(slot) = card_type.slot(texts.intern(&entry.key)) else {
            return reader.reject(card_type.no_such_slot(&entry.key, texts).at(entry.place.clone()));
        };
        let sample = slot
            .checked_sub(card_type.params.len())
            .map_or(Value::None, |index| card_type.values[index].sample);
        Some((slot, read_value(reader, rules, &entry.node, sample)?, entry))
    };
    entries.filter_map(read).collect()
}

/// Puts the given cards and values in place. No effect or event runs.
pub fn lay_out(reader: &mut Reader, rules: &Ruleset, given: &Node, state: &mut State) {
    let mut targets = targets(reader, rules, given, [&[], &[]]);
    targets.sort_by_key(
        |(target, _)| if let Target::Zone(zone) = target { rules.zones[*zone].owner } else { None },
    );
    let mut held_cards = Vec::new();
    for (target, entry) in targets {
        match target {
            Target::Zone(zone) => {
                for node in reader.list(Some(&entry.node)).unwrap_or_default().iter().take(limits::CARDS) {
                    lay_card(reader, rules, node, zone, state, &mut held_cards);
                }
            }
            Target::Value(index, field) => match read_value(reader, rules, &entry.node, field.sample) {
                Some(Value::Text(_)) if matches!(field.sample, Value::Card(_)) => {
                    held_cards.push((None, index, &entry.node))
                }
                Some(value) if let Some(value) = field.admit(value) => {
                    state.set_shared_value(rules, index, value)
                }
                Some(_) => reader.faults.push(entry.node.mismatch(field.sample.kind_name())),
                None => {}
            },
            Target::Special(_) => {}
        }
    }
    let labels: Vec<String> = state
        .card_ids()
        .filter(|_| !held_cards.is_empty())
        .map(|card| state.omniscient().plain_label(rules, card))
        .collect();
    for (holder, index, node) in held_cards {
        let held = reader.one_of(Some(node), "given card", &labels).map(CardId::new);
        let held = Stored::new(Value::card_or_none(held)).unwrap_or(Stored::NONE);
        match holder {
            Some(card) => state.set_slot(rules, card, index, held),
            None => state.set_shared_value(rules, index, held),
        }
    }
}

fn lay_card<'n>(
    reader: &mut Reader,
    rules: &Ruleset,
    node: &'n Node,
    zone: ZoneId,
    state: &mut State,
    held_cards: &mut Vec<(Option<CardId>, usize, &'n Node)>,
) -> Option<()> {
    let definition = &rules.definition;
    let type_id = match node.get("type") {
        _ if !node.is_table() => return reader.reject(node.mismatch("a card, such as `{ type = \"...\" }`")),
        None if definition.types.len() == 1 => TypeId::new(0),
        None => return reader.reject(node.place.error("this card has no `type`")),
        named => reader.one_of(named, "card type", &definition.type_ids())?.into(),
    };
    if let Some(label) = node.get("label") {
        reader
            .faults
            .push(label.place.error("a given card takes its label from its type").hint("give its params"));
    }
    let card_type = &definition.types[type_id];
    // To a seat that cannot see it, a given card could be any.
    let card = state.add_unforeseen(rules, type_id, zone);
    for (slot, value, entry) in read_slots(reader, rules, type_id, node) {
        let holds_card = slot
            .checked_sub(card_type.params.len())
            .is_some_and(|index| matches!(card_type.values[index].sample, Value::Card(_)));
        match card_type.admit(slot, value, &definition.texts) {
            Err(_) if holds_card => held_cards.push((Some(card), slot, &entry.node)),
            Err(fault) => reader.faults.push(fault.at(entry.node.place.clone())),
            Ok(value) => state.set_slot(rules, card, slot, value),
        }
    }
    Some(())
}

/// A game that has stopped, to be compared with what was expected.
pub struct Position<'a, 'r> {
    pub session: &'a Session,
    pub reader: &'a mut Reader<'r>,
}

impl Position<'_, '_> {
    pub fn check(&mut self, expect: &Node) {
        let (rules, state) = (&*self.session.rules, &self.session.now);
        for (target, entry) in
            targets(self.reader, rules, expect, [&["over", "winners", "offered"], &["score"]])
        {
            match target {
                Target::Zone(zone) => self.check_zone(zone, &entry.node),
                Target::Value(index, field) => {
                    if let Some(wanted) = read_value(self.reader, rules, &entry.node, field.sample) {
                        self.compare_values(
                            &format!("`{}`", entry.key),
                            wanted,
                            state.shared_value(index),
                            &entry.node,
                        );
                    }
                }
                Target::Special(seat) => drop(self.check_special(seat, entry)),
            }
        }
    }

    fn compare(&mut self, what: &str, wanted: String, found: String, node: &Node) {
        if wanted != found {
            self.reader
                .faults
                .push(node.place.error(format!("{what} is {found}")).hint(format!("expected {wanted}")));
        }
    }

    fn compare_values(&mut self, what: &str, wanted: Value, found: Value, node: &Node) {
        let (rules, state) = (&self.session.rules, &self.session.now);
        let show = |value| match value {
            Value::None => "none".to_owned(),
            Value::Text(text) => format!("\"{}\"", rules.definition.texts.get(text)),
            Value::Card(card) => format!("\"{}\"", state.omniscient().plain_label(rules, card)),
            Value::Seat(seat) => rules.seat_name(seat).to_owned(),
            plain => rules.definition.texts.show(plain),
        };
        self.compare(what, show(wanted), show(found), node);
    }

    fn check_special(&mut self, seat: Option<Seat>, entry: &Entry) -> Option<()> {
        let (session, node) = (self.session, &entry.node);
        let view = session.view(session.ask().map(|ask| ask.seat).unwrap_or_default());
        let (what, wanted, found) = match (entry.key.as_str(), seat) {
            (_, Some(seat)) => (
                format!("{}'s score", view.seats[seat.index()].name),
                self.reader.int(Some(node))?.to_string(),
                view.seats[seat.index()].score.to_string(),
            ),
            ("over", _) => (
                "`over`".to_owned(),
                self.reader.flag(Some(node))?.to_string(),
                matches!(session.status, Status::Over(_)).to_string(),
            ),
            ("winners", _) => {
                let named =
                    self.reader.list(Some(node))?.iter().filter_map(|seat| {
                        self.reader.one_of(Some(seat), "seat", session.rules.seat_names())
                    });
                let wanted = session.rules.names_of(named.map(Seat::new).collect());
                (
                    "`winners`".to_owned(),
                    format!("{wanted:?}"),
                    view.winners.map_or("not decided, as the game is not over".to_owned(), |winners| {
                        format!("{winners:?}")
                    }),
                )
            }
            _ => {
                let labels =
                    self.reader.list(Some(node))?.iter().filter_map(|label| self.reader.scalar(label));
                let wanted: Vec<String> =
                    labels.map(|label| session.rules.definition.texts.show(label)).collect();
                let found: Vec<String> = view
                    .question
                    .iter()
                    .flat_map(|question| &question.options)
                    .map(ToString::to_string)
                    .collect();
                ("`offered`".to_owned(), format!("{wanted:?}"), format!("{found:?}"))
            }
        };
        self.compare(&what, wanted, found, node);
        Some(())
    }

    fn check_zone(&mut self, zone: ZoneId, node: &Node) {
        let (rules, state) = (&*self.session.rules, &self.session.now);
        let (cards, path) = (state.zone(zone), rules.zone_path(zone));
        let (count, wanted): (i64, &[Node]) = match &node.data {
            Data::Int(count) => (*count, &[]),
            Data::List(wanted) => (wanted.len() as i64, wanted),
            _ => return self.reader.faults.push(node.mismatch("a list of cards, or their number")),
        };
        if count != cards.len() as i64 {
            let labels: Vec<String> =
                cards.iter().take(20).map(|&card| state.omniscient().plain_label(rules, card)).collect();
            let fault = node
                .place
                .error(format!("`{path}` holds {}", plural(cards.len(), "card")))
                .hint(format!("expected {count}"));
            return self.reader.faults.push(if labels.is_empty() {
                fault
            } else {
                fault.note(format!("it holds {}", labels.join(", ")))
            });
        }
        for (index, (&card, wanted)) in cards.iter().zip(wanted).enumerate() {
            self.check_card(&format!("card {} of `{path}`", index + 1), card, wanted);
        }
    }

    fn check_card(&mut self, which: &str, card: CardId, wanted: &Node) {
        let (rules, state) = (&*self.session.rules, &self.session.now);
        let (card_type, ids) = (state.omniscient().card_type(card), rules.definition.type_ids());
        if !wanted.is_table() {
            return self
                .reader
                .faults
                .push(wanted.mismatch("a card, such as `{ type = \"...\" }` or `{ label = \"...\" }`"));
        }
        if let Some(node) = wanted.get("type") {
            let Some(wanted_type) = self.reader.one_of(Some(node), "card type", &ids) else { return };
            if wanted_type != card_type.index() {
                return self.compare(
                    &format!("the type of {which}"),
                    format!("`{}`", ids[wanted_type]),
                    format!("`{}`", ids[card_type.index()]),
                    node,
                );
            }
        }
        if let (Some(node), Some(label)) = (wanted.get("label"), self.reader.text(wanted.get("label"))) {
            let found = self.session.label(card);
            self.compare(
                &format!("the label of {which}"),
                format!("\"{label}\""),
                format!("\"{found}\""),
                node,
            );
        }
        for (slot, value, entry) in read_slots(self.reader, rules, card_type, wanted) {
            self.compare_values(
                &format!("`{}` of {which}", entry.key),
                value,
                state.omniscient().slot(card, slot),
                &entry.node,
            );
        }
    }
}
