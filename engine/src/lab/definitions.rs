//! A game's functions and properties as a Rhai definition file, for editors.

use std::collections::BTreeMap;

use crate::base::value::{Text, Value};
use crate::content::definition::Field;
use crate::rules::Ruleset;
use crate::script::Function;
use crate::script::operation::FUNCTIONS;

/// Each with its holder, its type and what it is.
#[rustfmt::skip]
const PROPERTIES: &[(&str, &str, &str, &str)] = &[
    ("Card", "type", "String", "The id of its type."),
    ("Card", "label", "String", "Its name on screen."),
    ("Card", "tags", "Array", "The tags of its type."),
    ("Card", "params", "Map", "Its params, by name."),
    ("Card", "zone", "Zone", "Where it lies, or `()` once it is destroyed."),
    ("Card", "owner", "Seat", "The seat whose zone holds it, or `()`."),
    ("Seat", "name", "String", "Its name."),
    ("Seat", "index", "int", "Its place in turn order, from 0."),
    ("Seat", "next", "Seat", "The seat after it."),
    ("Seat", "previous", "Seat", "The seat before it."),
    ("Seat", "others", "Array", "The other seats, in turn order from it."),
    ("Seat", "opponent", "Seat", "The other seat, in a game of two."),
    ("Game", "turn", "int", "The number of the turn, from 1."),
    ("Game", "seat", "Seat", "The seat whose turn it is."),
    ("Zone", "len", "int", "How many cards or piles it holds."),
    ("Zone", "is_empty", "bool", "Whether it holds none."),
    ("Zone", "name", "String", "Its name in `game.toml`."),
    ("Zone", "owner", "Seat", "Its seat, or `()` if it is shared."),
    ("Event", "card", "Card", "The card that it is about."),
    ("Event", "seat", "Seat", "The seat that plays, or whose turn it is."),
    ("Event", "from", "Zone", "Where the card lay."),
    ("Event", "to", "Zone", "Where the card goes."),
    ("Event", "source", "Card", "The card whose hook caused it, or `()`."),
    ("Event", "cancelled", "bool", "Whether a `before_` hook stopped it."),
    ("Event", "target", "?", "What the card was played at."),
    ("Ability", "card", "Card", "The card that has it."),
    ("Ability", "name", "String", "The NAME of its `ability_NAME`."),
    ("Ability", "label", "String", "How it reads as an option."),
];

pub fn definitions(rules: &Ruleset) -> String {
    let (definition, program) = (&rules.definition, &rules.program);
    let mut text = format!("/// What the scripts of `{}` can call.\nmodule static;\n", definition.id);
    let mut declare = |about: &str, signature: String| {
        text += "\n";
        text.extend(about.lines().map(|line| format!("/// {}\n", line.trim())));
        text += &format!("fn {signature};\n");
    };
    for function in FUNCTIONS {
        let params = function.params.iter().map(|&param| format!("{param}: {}", param_type(param)));
        let params = Vec::from_iter(params).join(", ");
        declare(function.about, format!("{}({params}) -> {}", function.name, function.returns));
    }
    for zone in &definition.zones {
        let (about, param) =
            if zone.per_seat { ("A zone of that seat.", "seat: Seat") } else { ("A shared zone.", "") };
        declare(about, format!("{}({param}) -> Zone", zone.name));
    }
    for function in program.hooks.rules.values().map(|&id| &program.functions[id]) {
        let (about, params) = as_written(function);
        declare(&about, format!("{}({params}) -> ?", function.name));
    }
    for &(holder, name, kind, about) in PROPERTIES {
        declare(about, format!("get {name}({}: {holder}) -> {kind}", holder.to_lowercase()));
    }
    for ((holder, name), (kind, is_value)) in fields(rules) {
        let own = format!("{}: {holder}", holder.to_lowercase());
        declare(
            if is_value { "A value, as it is stored." } else { "A param." },
            format!("get {name}({own}) -> {kind}"),
        );
        if is_value {
            declare("Changes the stored value.", format!("set {name}({own}, value: {kind}) -> ()"));
        }
    }
    text
}

/// The game's own params and values by holder and name: each one's type, and whether it can be changed.
fn fields(rules: &Ruleset) -> BTreeMap<(&'static str, String), (&'static str, bool)> {
    let (definition, mut fields) = (&rules.definition, BTreeMap::new());
    let mut add = |holder, name: Text, kind, is_value| {
        let known: &mut (&str, bool) =
            fields.entry((holder, definition.texts.string(name))).or_insert((kind, is_value));
        *known = (if known.0 == kind { kind } else { "?" }, known.1 || is_value);
    };
    let of_types = definition.types.iter().flat_map(|card_type| &card_type.values);
    let values = (definition.card_values.iter().chain(of_types).map(|field| ("Card", field)))
        .chain(definition.seat_values.iter().map(|field| ("Seat", field)))
        .chain(definition.game_values.iter().map(|field| ("Game", field)));
    for (holder, &Field { name, sample, or_seat, .. }) in values {
        add(holder, name, if or_seat { "?" } else { type_of(sample) }, true);
    }
    for param in definition.types.iter().flat_map(|card_type| &card_type.params) {
        add("Card", param.name, type_of(param.domain.nth(0)), false);
    }
    // A name such as `max-hp` cannot follow a dot.
    fields.retain(|(_, name), _| {
        !name.contains('-') && !name.starts_with(|first: char| first.is_ascii_digit())
    });
    fields
}

/// The comment above a function, and its parameters.
fn as_written(function: &Function) -> (String, String) {
    let (before, after) = function.place.source.text.split_at(function.place.span.start);
    let above = before[..before.rfind('\n').unwrap_or(0)].lines().rev();
    let mut comment =
        Vec::from_iter(above.map_while(|line| Some(line.trim().strip_prefix("//")?.trim_start_matches('/'))));
    comment.reverse();
    let listed = after.split(['(', ')']).nth(1).unwrap_or_default().split(',').map(str::trim);
    let names =
        listed.filter(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'));
    (comment.join("\n"), Vec::from_iter(names.map(|name| format!("{name}: ?"))).join(", "))
}

fn param_type(param: &str) -> &'static str {
    match param {
        "card" => "Card",
        "seat" => "Seat",
        "zone" | "from" | "to" => "Zone",
        "ability" => "Ability",
        "index" | "low" | "high" | "integer" => "int",
        "params" | "fields" => "Map",
        "option" | "name" | "type" | "predicate" | "list" | "duration" | "figure" | "prompt" => "String",
        _ => "?",
    }
}

fn type_of(value: Value) -> &'static str {
    match value {
        Value::Int(_) => "int",
        Value::True | Value::False => "bool",
        Value::Text(_) => "String",
        Value::Card(_) => "Card",
        Value::Seat(_) => "Seat",
        Value::Kept(_) => "Array",
        _ => "?",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::names::*;

    #[test]
    fn every_built_in_property_is_described() {
        let holders = ["Card", "Seat", "Game", "Zone", "Event"];
        let lists = [CARD_PROPERTIES, SEAT_PROPERTIES, GAME_PROPERTIES, ZONE_PROPERTIES, EVENT_PROPERTIES];
        for (holder, names) in holders.into_iter().zip(lists) {
            assert_eq!(
                Vec::from_iter(PROPERTIES.iter().filter(|row| row.0 == holder).map(|row| row.1)),
                names
            );
        }
    }
}
