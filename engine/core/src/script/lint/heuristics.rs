//! What is valid Rhai, and almost surely not what its author meant. These are warnings.

use std::collections::BTreeSet;

use crate::base::diagnostic::Diagnostic;
use crate::base::value::Value;
use crate::base::wording::nearest;
use crate::content::definition::{Definition, Domain};
use crate::script::parse::Script;
use crate::script::usage::{Comparison, Mention};

/// `properties` has every property that something in the game has.
pub fn find(scripts: &[Script], definition: &Definition, properties: &BTreeSet<String>) -> Vec<Diagnostic> {
    let words: BTreeSet<&String> = scripts.iter().flat_map(|script| &script.usage.words).collect();
    let assigned = scripts.iter().flat_map(|script| {
        script.usage.properties.iter().filter(|used| script.usage.assigned.contains(&used.position))
    });
    let assigned: BTreeSet<&String> = assigned.map(|used| &used.name).collect();
    let mut warnings = Vec::new();
    for script in scripts {
        let (usage, warn) =
            (&script.usage, |position, message: &str| script.place_of(position).warning(message));
        for Mention { name, position } in usage.properties.iter().filter(|_| definition.has_all_cards()) {
            // Assigning to a map makes the key, so such a name only gets a warning if it looks like a typo.
            if !words.contains(name)
                && !properties.contains(name)
                && (!assigned.contains(name) || nearest(name, properties).is_some())
            {
                warnings.push(
                    warn(*position, &format!("nothing in this game has a property `{name}`"))
                        .suggest_near(name, properties),
                );
            }
        }
        for Mention { name, position } in &usage.switches {
            let message = "a card, a seat or a zone matches no case of a `switch`";
            warnings.extend(
                identifier_of(name)
                    .map(|instead| warn(*position, message).hint(format!("switch on `{name}.{instead}`"))),
            );
        }
        warnings.extend(
            usage
                .comparisons
                .iter()
                .filter_map(|comparison| check_comparison(script, definition, comparison)),
        );
        let is_ended = |position: &&rhai::Position| {
            script.source.text[script.place_of(**position).span.start..]
                .split(['\n', '}'])
                .next()
                .is_some_and(|rest| rest.contains(';'))
        };
        for &position in usage.bare_comparisons.iter().filter(is_ended) {
            warnings.push(warn(position, "this compares, and changes nothing").hint("assign with one `=`"));
        }
        for Mention { name, position } in
            usage.used_nothings.iter().filter(|used| !words.contains(&used.name))
        {
            let hint = match name.strip_prefix("sort") {
                Some(ending) => format!("`order{ending}` gives a sorted copy"),
                None => "call it in a statement of its own, then use the variable".to_owned(),
            };
            warnings.push(
                warn(*position, &format!("`{name}` changes what it is called on, and gives `()`")).hint(hint),
            );
        }
        for Mention { name, position } in usage.free_variables.iter().filter(|free| {
            let is_both =
                usage.own_functions.contains(&free.name) && usage.declared_variables.contains(&free.name);
            is_both && !usage.captured.contains(&free.name)
        }) {
            let message = format!("here `{name}` is the function of that name, and not the variable");
            warnings
                .push(warn(*position, &message).hint("a closure cannot capture such a variable; rename it"));
        }
        let granted = usage.calls.iter().filter(|call| matches!(call.name.as_str(), "grant" | "revoke"));
        for Mention { name, position } in granted.filter_map(|call| call.literals.get(1)?.as_ref()) {
            let tag = Comparison {
                subject: "tags".to_owned(),
                is_property: true,
                text: Some(name.clone()),
                position: *position,
            };
            warnings.extend(check_comparison(script, definition, &tag));
        }
        for &position in &usage.unfilled_texts {
            warnings.push(
                warn(position, "`${...}` is only filled in between backticks").hint("write `like ${this}`"),
            );
        }
        for call in
            usage.calls.iter().filter(|call| call.name == "for_each" && !script.source.text.contains("this"))
        {
            warnings.push(
                warn(call.position, "`for_each` gives its closure each index, not each item")
                    .hint("write `for item in array { ... }`"),
            );
        }
    }
    warnings
}

/// For a name that usually holds a card, a seat or a zone, the property that names that in a string.
fn identifier_of(name: &str) -> Option<&'static str> {
    match name {
        "card" | "source" => Some("type"),
        "seat" | "owner" | "opponent" | "zone" | "from" | "to" => Some("name"),
        _ => None,
    }
}

fn check_comparison(script: &Script, definition: &Definition, comparison: &Comparison) -> Option<Diagnostic> {
    let Comparison { subject, is_property, text, position } = comparison;
    let place = script.place_of(*position);
    if subject
        .strip_suffix("()")
        .is_some_and(|called| definition.zones.iter().any(|zone| zone.name == called))
    {
        return Some(
            place
                .warning("a zone never equals this")
                .hint("compare its `.len` or `.name`, or ask `.is_empty`"),
        );
    }
    let text = text.as_ref().filter(|_| *is_property)?;
    let known: BTreeSet<String> = match subject.as_str() {
        _ if let Some(instead) = identifier_of(subject) => {
            return Some(
                place
                    .warning("a card, a seat or a zone never equals a text")
                    .hint(format!("compare `{subject}.{instead}`")),
            );
        }
        "type" => definition.type_ids().into_iter().map(str::to_owned).collect(),
        "name" => {
            definition.seats.iter().chain(definition.zones.iter().map(|zone| &zone.name)).cloned().collect()
        }
        "tags" => definition
            .types
            .iter()
            .flat_map(|card_type| &card_type.tags)
            .chain(&definition.keywords)
            .map(|&tag| definition.strings.string(tag))
            .collect(),
        _ => {
            let params = definition
                .types
                .iter()
                .flat_map(|card_type| &card_type.params)
                .filter(|param| *definition.strings.get(param.name) == **subject);
            let values = params.flat_map(|param| {
                if let Domain::List(values) = &param.domain { values.as_slice() } else { &[] }
            });
            values
                .filter(|value| matches!(value, Value::Text(_)))
                .map(|&value| definition.strings.show(value))
                .collect()
        }
    };
    // Another pack may bring a name that is not here, so only a near miss gets a warning.
    let near = nearest(text, &known).filter(|_| text.len() > 2 && !known.contains(text))?;
    Some(
        place
            .warning(format!("no `{subject}` in this game is \"{text}\""))
            .hint(format!("did you mean `{near}`?")),
    )
}
