//! Reads the values that a card, a seat or the game has.

use super::definition::Field;
use super::keys::card::{HOLDINGS, VALUE};
use super::names;
use super::node::{Data, Entry, Node, Reader};
use crate::base::ids::{CardId, Seat};
use crate::base::limits;
use crate::base::value::{Kept, Value};

/// Reads a table of values with their starts.
pub fn read_fields(reader: &mut Reader, table: Option<&Node>, is_of_seats: bool) -> Vec<Field> {
    let entries = reader.entries(table);
    if let Some(extra) = entries.get(limits::FIELDS) {
        reader
            .diagnostics
            .push(extra.place.error(format!("at most {} values fit in one table", limits::FIELDS)));
    }
    entries.iter().take(limits::FIELDS).map(|entry| read_field(reader, entry, is_of_seats)).collect()
}

fn read_field(reader: &mut Reader, entry: &Entry, is_of_seats: bool) -> Field {
    reader.diagnostics.extend(names::field_error(&entry.key, "a value", &entry.place));
    let (node, name) = (&entry.node, reader.strings.intern(&entry.key));
    let is_secret = reader.flag(node.get("secret")).unwrap_or(false);
    if is_secret && !is_of_seats {
        let error = entry.place.error("only a seat's value can be secret");
        reader.diagnostics.push(error.hint("a card's values are as secret as the card"));
    }
    let is_bookkeeping = reader.flag(node.get("bookkeeping")).unwrap_or(false);
    let is_shown = reader.flag(node.get("shown")).unwrap_or(true);
    let field =
        |start, sample, or_seat| Field { name, start, sample, or_seat, is_secret, is_bookkeeping, is_shown };
    let all_but = |unfit: &[&str]| {
        Vec::from_iter(VALUE.iter().map(|key| key.name).filter(|name| !unfit.contains(name)))
    };
    if let Some(start) = if node.is_table() { node.get("start") } else { Some(node) } {
        if node.is_table() {
            reader.allow_only(node, &all_but(if is_secret { &["holds"] } else { &["holds", "one_of"] }));
        }
        let start = read_start(reader, start).unwrap_or(Value::Int(0));
        return field(start, start, false);
    }
    if node.get("holds").is_some() {
        reader.allow_only(node, &all_but(&["start", "one_of"]));
    } else if is_secret || is_bookkeeping || !is_shown {
        reader
            .diagnostics
            .push(node.place.error("this value has no start").hint("add one, as in `start = 0`"));
    } else {
        let error = node.mismatch("a starting value, or `{ holds = \"card\" }`");
        reader.diagnostics.push(error.note("something that varies from card to card goes under [params]"));
    }
    let holds = reader.one_of(node.get("holds"), "thing to hold", HOLDINGS);
    let sample = if holds == Some(1) { Value::Seat(Seat::default()) } else { Value::Card(CardId::default()) };
    field(Value::None, sample, holds == Some(2))
}

fn read_start(reader: &mut Reader, node: &Node) -> Option<Value> {
    match &node.data {
        Data::List(items) if items.is_empty() => Some(Value::Kept(Kept::EMPTY)),
        Data::List(_) => {
            let error = node.place.error("a value that is a list starts empty");
            let error = error.hint("write `[]`, and fill it in a script");
            reader.reject(error.note("something that varies from card to card goes under [params]"))
        }
        _ => reader.scalar(node),
    }
}

/// For each seat value, what a bot may take another seat's to be. It is empty unless the value is secret.
pub fn read_guesses(reader: &mut Reader, table: Option<&Node>, fields: &[Field]) -> Vec<Vec<Value>> {
    let read = |field: &Field| {
        let listed = table.and_then(|table| table.get(&reader.strings.string(field.name))?.get("one_of"));
        let mut guesses = Vec::new();
        for node in reader.list(listed).unwrap_or_default() {
            match reader.scalar(node) {
                Some(guess) if guess.kind() == field.sample.kind() => guesses.push(guess),
                Some(_) => reader.diagnostics.push(node.mismatch(field.kind_name())),
                None => {}
            }
        }
        if field.is_secret && guesses.is_empty() { vec![field.start] } else { guesses }
    };
    fields.iter().map(read).collect()
}
