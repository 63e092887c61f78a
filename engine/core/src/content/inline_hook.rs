//! Hooks whose body is written in a card's TOML or in a sheet's column, under the hook's name.

use std::sync::Arc;

use super::card_source::CardSource;
use crate::base::diagnostic::{Place, Source};

/// The parameters that a body has at hand, if the key is named like a hook.
pub fn params(key: &str) -> Option<&'static str> {
    match key.split_once('_').filter(|_| key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))? {
        ("on", _) => Some("card, target"),
        ("before" | "after", _) => Some("card, event"),
        ("modify" | "base", _) => Some("card, target, value"),
        ("can" | "ability", _) => Some("card"),
        _ => None,
    }
}

/// Whether a sheet's column holds a hook's bodies. Sheets also have columns such as "Base Power", "Can Fly" and
/// "Ability Text", so unless the name can only be a hook's, some cell must have what only code has.
pub fn is_column<'a>(name: &str, mut cells: impl Iterator<Item = &'a str>) -> bool {
    let is_sure = matches!(
        name.split_once('_'),
        Some(("before" | "after", "turn" | "play" | "move" | "destroy" | "finish"))
    );
    params(name).is_some() && (is_sure || cells.any(is_code))
}

fn is_code(cell: &str) -> bool {
    let has_property = |holder| {
        cell.split(holder).skip(1).any(|rest: &str| rest.starts_with(|c: char| c.is_ascii_lowercase()))
    };
    ["card.", "target.", "event."].into_iter().any(has_property)
        || ["==", "!=", "+=", "-=", "&&", ");", "(card)", "(card,", "()", "value +", "value -", "value *"]
            .iter()
            .any(|sign| cell.contains(sign))
}

/// A hook's body as a script whose lines are numbered as in the file that it is written in.
pub fn as_script(source: &CardSource, place: &Place, head: &str, body: &str) -> Arc<Source> {
    let written = &place.source.text[place.span.clone()];
    // TOML drops a line break that follows the opening quotes.
    let starts_below = written.starts_with("\"\"\"\n") || written.starts_with("'''\n");
    // One with escapes in it is shown as Rhai reads it.
    let start = written.find(body).map(|start| place.span.start + start);
    Arc::new(Source {
        quoted: start.map(|start| {
            (head.len()..head.len() + body.len(), Place::new(&place.source, start..start + body.len()))
        }),
        name: place.source.name.clone(),
        text: format!("{head}{body}\n}}"),
        first_line: place.line_and_column().0 + usize::from(starts_below),
        cell: source.cell_at(place),
    })
}
