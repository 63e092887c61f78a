//! A game's functions and properties as a Rhai definition file, for editors.

use std::collections::BTreeMap;

use cardwright_core::base::kind::Kind;
use cardwright_core::base::value::StringId;
use cardwright_core::content::definition::Field;
use cardwright_core::content::properties::{PROPERTIES, Property};
use cardwright_core::rules::Ruleset;
use cardwright_core::script::Function;
use cardwright_core::script::operation::FUNCTIONS;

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
    for Property { holder, name, kind, about } in PROPERTIES {
        let (holder, kind) = (holder.for_editors(), kind.map_or("?", Kind::for_editors));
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
    let mut add = |holder, name: StringId, kind, is_value| {
        let known: &mut (&str, bool) =
            fields.entry((holder, definition.strings.string(name))).or_insert((kind, is_value));
        *known = (if known.0 == kind { kind } else { "?" }, known.1 || is_value);
    };
    let of_types = definition.types.iter().flat_map(|card_type| &card_type.values);
    let values = (definition.card_values.iter().chain(of_types).map(|field| ("Card", field)))
        .chain(definition.seat_values.iter().map(|field| ("Seat", field)))
        .chain(definition.game_values.iter().map(|field| ("Game", field)));
    for (holder, &Field { name, sample, or_seat, .. }) in values {
        add(holder, name, if or_seat { "?" } else { sample.kind().for_editors() }, true);
    }
    for param in definition.types.iter().flat_map(|card_type| &card_type.params) {
        add("Card", param.name, param.domain.nth(0).kind().for_editors(), false);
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
