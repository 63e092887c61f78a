//! Reads `game.toml`, merged over its ancestors'.

use super::bundle::Bundle;
use super::definition::{Definition, Field, GameOption, Goal, Visibility, ZoneKind, same_kind};
use super::node::{self, Entry, Node, Reader};
use super::{look, names};
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, Seat};
use crate::base::limits;
use crate::base::player::Player;
use crate::base::value::{Texts, Value};

const KEYS: &[&str] = &[
    "name",
    "about",
    "help",
    "extends",
    "seats",
    "min_seats",
    "players",
    "goal",
    "options",
    "zones",
    "values",
    "symbols",
];

pub fn read(bundle: &Bundle, faults: &mut Vec<Diagnostic>) -> Option<Definition> {
    let parse = |game| node::parse(&bundle.files.get(&format!("content/{game}/game.toml"))?.source, faults);
    let parsed: Vec<Option<Node>> = bundle.lineage.iter().map(parse).collect();
    let has_own_name = parsed.last()?.as_ref()?.get("name").is_some();
    let root = parsed.into_iter().collect::<Option<Vec<_>>>()?.into_iter().reduce(|mut parent, child| {
        parent.merge(child);
        parent
    })?;
    let texts = Texts::default();
    let reader = &mut Reader { faults, texts: &texts };
    reader.allow_only(&root, KEYS);
    reader.faults.extend(names::id_fault(&bundle.game, "a game", &root.place));
    reader.text(root.get("extends"));

    let faults_before = reader.faults.len();
    let seats = read_seats(reader, &root);
    let most_seats = if reader.faults.len() == faults_before { seats.len() } else { limits::SEATS };
    let min_seats =
        reader.count(root.get("min_seats"), 1..=most_seats).unwrap_or(seats.len()).min(seats.len());
    let values = root.get("values");
    values.inspect(|values| reader.allow_only(values, &["card", "seat", "game"]));
    let values_of = |holder| values.and_then(|values| values.get(holder));
    let zones = reader.entries(root.get("zones"));
    if let Some(extra) = zones.get(limits::ZONES) {
        reader.faults.push(extra.place.error(format!("a game may have at most {} zones", limits::ZONES)));
    }
    let definition = Definition {
        id: bundle.game.clone(),
        name: reader.text(root.get("name")).filter(|_| has_own_name).unwrap_or(&bundle.game).to_owned(),
        about: reader.string(root.get("about")),
        help: reader.string(root.get("help")),
        players: read_players(reader, &root, min_seats, most_seats),
        goal: reader
            .one_of(root.get("goal"), "goal", &["win", "score"])
            .map_or(Goal::Win, |at| [Goal::Win, Goal::Score][at]),
        options: reader
            .entries(root.get("options"))
            .iter()
            .filter_map(|entry| read_option(reader, entry))
            .collect(),
        zones: zones.iter().take(limits::ZONES).map(|entry| read_zone(reader, entry)).collect(),
        card_values: read_fields(reader, values_of("card"), names::CARD_PROPERTIES),
        seat_values: read_fields(reader, values_of("seat"), names::SEAT_PROPERTIES),
        game_values: read_fields(reader, values_of("game"), names::GAME_PROPERTIES),
        symbols: look::read_symbols(reader, root.get("symbols")),
        seats,
        min_seats,
        ..Definition::default()
    };
    Some(Definition { texts, ..definition })
}

fn read_seats(reader: &mut Reader, root: &Node) -> Vec<String> {
    let mut seats = Vec::<String>::new();
    let listed = match root.get("seats") {
        Some(Node { data: node::Data::Int(_), .. }) => reader.reject(
            root.get("seats").unwrap_or(root).mismatch("a list of names, such as `[\"north\", \"south\"]`"),
        ),
        node => reader.texts(node),
    };
    for &(seat, place) in listed.iter().flatten().take(limits::SEATS + 1) {
        reader.faults.extend(names::id_fault(seat, "a seat", place));
        if seats.iter().any(|earlier| earlier == seat) {
            reader.faults.push(place.error(format!("seat `{seat}` is listed twice")));
        } else if seats.len() == limits::SEATS {
            reader.faults.push(place.error(format!("a game may have at most {} seats", limits::SEATS)));
        } else {
            seats.push(seat.to_owned());
        }
    }
    if seats.is_empty() {
        if listed.is_some() || root.get("seats").is_none() {
            let fault = root.get("seats").unwrap_or(root).place.error("this game has no seats");
            reader.faults.push(fault.hint("list them at the top: `seats = [\"player\", \"rival\"]`"));
        }
        seats.push("player".to_owned());
    }
    seats
}

fn read_players(reader: &mut Reader, root: &Node, min_seats: usize, seats: usize) -> Vec<String> {
    // A game that changes the number of its parent's seats does not inherit the players.
    let is_in_force = |node: &&Node| match (&node.data, root.get("seats")) {
        (node::Data::List(players), Some(listed))
            if listed.place.source != node.place.source && listed.place.source == root.place.source =>
        {
            (min_seats..=seats).contains(&players.len())
        }
        _ => true,
    };
    let node = root.get("players").filter(is_in_force);
    let (Some(node), Some(listed)) = (node, reader.texts(node)) else {
        return (0..seats).map(|seat| if seat == 0 { "human" } else { "strong" }.to_owned()).collect();
    };
    for (player, place) in &listed {
        reader.faults.extend(player.parse::<Player>().err().map(|reason| place.error(reason)));
    }
    if !(min_seats..=seats).contains(&listed.len()) {
        let allowed = if min_seats == seats { seats.to_string() } else { format!("{min_seats} to {seats}") };
        let message = format!("`players` lists {}, but the game seats {allowed}", listed.len());
        reader.faults.push(node.place.error(message).hint("name one player for each seat"));
    }
    listed.into_iter().map(|(player, _)| player.to_owned()).collect()
}

fn read_option(reader: &mut Reader, entry: &Entry) -> Option<GameOption> {
    let node = &entry.node;
    reader.faults.extend(names::id_fault(&entry.key, "an option", &entry.place));
    if node.is_table() {
        reader.allow_only(node, &["default", "min", "max", "one_of", "about"]);
    }
    let default_node = if node.is_table() { node.get("default") } else { Some(node) };
    let default = match default_node {
        Some(default) => reader.scalar(default),
        None => reader.reject(entry.place.error(format!("option `{}` has no `default`", entry.key))),
    };
    let one_of = reader.list(node.get("one_of")).unwrap_or_default();
    let option = GameOption {
        name: entry.key.clone(),
        about: reader.string(node.get("about")),
        default: default.unwrap_or(Value::Int(0)),
        min: reader.int(node.get("min")),
        max: reader.int(node.get("max")),
        one_of: one_of.iter().filter_map(|choice| reader.scalar(choice)).collect(),
    };
    let fault = match (option.min, option.max) {
        _ if default.is_none() => None,
        (Some(min), Some(max)) if min > max => {
            Some(format!("this range is impossible: `min` {min} is above `max` {max}"))
        }
        (Some(_), _) | (_, Some(_)) if !matches!(option.default, Value::Int(_)) => {
            Some("only an option that is an integer can have `min` or `max`".to_owned())
        }
        _ if option.one_of.iter().any(|&choice| !same_kind(choice, option.default)) => {
            Some(format!("everything in `one_of` must be {}, like the default", option.default.kind_name()))
        }
        _ => option.value_fault(option.default, reader.texts),
    };
    reader.faults.extend(fault.map(|message| node.place.error(message)));
    Some(option)
}

fn read_zone(reader: &mut Reader, entry: &Entry) -> ZoneKind {
    let (name, node) = (&entry.key, &entry.node);
    reader.allow_only(node, &["per_seat", "visible", "active", "keep_places", "stacked", "logged"]);
    let is_callable = name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.contains('-');
    let uncallable = || {
        let fault = entry
            .place
            .error(format!("`{name}` cannot name a zone, because scripts call a zone as a function"));
        fault.hint("start with a letter, and use `_` in place of `-`")
    };
    reader.faults.extend(
        names::id_fault(name, "a zone", &entry.place)
            .or_else(|| names::function_fault(name, "a zone", &entry.place))
            .or_else(|| (!is_callable).then(uncallable)),
    );
    let per_seat = reader.flag(node.get("per_seat")).unwrap_or(false);
    let visible = reader.one_of(node.get("visible"), "visibility", &["none", "owner", "all"]);
    let visible =
        visible.map_or(Visibility::All, |at| [Visibility::None, Visibility::Owner, Visibility::All][at]);
    if visible == Visibility::Owner && !per_seat {
        let fault =
            entry.place.error(format!("zone `{name}` is visible to its owner, but a shared zone has none"));
        reader.faults.push(fault.hint("add `per_seat = true`"));
    }
    let stacked = reader.flag(node.get("stacked")).unwrap_or(false);
    let is_in_play = visible == Visibility::Owner || visible == Visibility::All && !per_seat;
    ZoneKind {
        name: name.clone(),
        per_seat,
        visible,
        active: reader.flag(node.get("active")).unwrap_or(false),
        keep_places: reader.flag(node.get("keep_places")).unwrap_or(false),
        stacked,
        logged: reader.flag(node.get("logged")).unwrap_or(is_in_play && !stacked),
    }
}

/// Reads a table of values with their starts. None may hide one of `properties`.
pub fn read_fields(reader: &mut Reader, table: Option<&Node>, properties: &[&str]) -> Vec<Field> {
    let entries = reader.entries(table);
    if let Some(extra) = entries.get(limits::FIELDS) {
        reader.faults.push(extra.place.error(format!("at most {} values fit in one table", limits::FIELDS)));
    }
    let read = |entry: &Entry| {
        reader.faults.extend(names::field_fault(&entry.key, "a value", properties, &entry.place));
        let name = reader.texts.intern(&entry.key);
        if !entry.node.is_table() {
            let start = reader.scalar(&entry.node).unwrap_or(Value::Int(0));
            return Field { name, start, sample: start };
        }
        if entry.node.get("holds").is_some() {
            reader.allow_only(&entry.node, &["holds"]);
        } else {
            let fault = entry.node.mismatch("a starting value, or `{ holds = \"card\" }`");
            reader.faults.push(fault.note("something that varies from card to card goes under [params]"));
        }
        let holds = reader.one_of(entry.node.get("holds"), "thing to hold", &["card", "seat"]);
        Field {
            name,
            start: Value::None,
            sample: if holds == Some(1) {
                Value::Seat(Seat::default())
            } else {
                Value::Card(CardId::default())
            },
        }
    };
    entries.iter().take(limits::FIELDS).map(read).collect()
}
