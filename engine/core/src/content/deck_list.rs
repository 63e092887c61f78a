//! Deck lists: lines such as `2 Mud Pup` or `2x mud_pup`.

use std::collections::BTreeMap;

use super::bundle::{Bundle, Role};
use super::definition::{DeckEntry, DeckList, Definition};
use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::ids::TypeId;
use crate::base::limits;
use crate::base::value::Value;
use crate::base::wording::{grouped, series};

/// A type with more faces than this is named by its id alone.
const MAX_NAMED_FACES: u64 = 256;

/// By each name in lower case: how it is written, and the cards that have it.
type Names = BTreeMap<String, (String, Vec<(TypeId, Option<u64>)>)>;

fn folded(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().replace('’', "'")
}

pub fn read_all(
    bundle: &Bundle,
    definition: &Definition,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<DeckList> {
    let parts = bundle.parts(Role::Deck);
    let names = if parts.is_empty() { Names::new() } else { names(definition) };
    let mut decks = Vec::new();
    for part in parts {
        let (source, mut entries, mut start) = (&part.file.source, Vec::new(), 0);
        for line in source.text.split('\n') {
            let place = Place::new(source, start..start + line.len());
            start += line.len() + 1;
            // A label may have a `#` in it.
            let uncommented = line.split('#').next().unwrap_or("").trim();
            if uncommented.is_empty() {
                continue;
            }
            match read_line(line.trim(), &names, definition)
                .or_else(|_| read_line(uncommented, &names, definition))
            {
                Ok(entry) => entries.push(entry),
                Err(diagnostic) if definition.has_all_cards() => diagnostics.push(diagnostic.at(place)),
                Err(_) => {}
            }
            if diagnostics.len() > 50 {
                break;
            }
        }
        if entries.iter().fold(0, |total: usize, entry| total.saturating_add(entry.count)) > limits::CARDS {
            diagnostics.push(
                Place::file(&source.name)
                    .error(format!("a deck may have at most {} cards", grouped(limits::CARDS as u64))),
            );
        }
        if entries.is_empty() && diagnostics.is_empty() && definition.has_all_cards() {
            diagnostics.push(
                Place::file(&source.name)
                    .warning("this deck has no cards")
                    .hint("write lines such as `2 Mud Pup`"),
            );
        }
        decks.push(DeckList { name: part.name.to_owned(), entries });
    }
    decks
}

fn names(definition: &Definition) -> Names {
    let (mut names, strings) = (Names::new(), &definition.strings);
    for (id, card_type) in definition.types.iter_enumerated() {
        for face in (0..card_type.faces()).take_while(|_| card_type.faces() <= MAX_NAMED_FACES) {
            let mut slots = vec![Value::None; card_type.params.len()];
            card_type.write_face(face, &mut slots);
            slots.extend(card_type.values.iter().map(|value| value.start));
            let field = |name: &str| {
                strings.find(name).and_then(|name| card_type.slot(name)).map(|slot| strings.show(slots[slot]))
            };
            let label = card_type.label.fill(|name| field(name).unwrap_or_default());
            let cards = &mut names.entry(folded(&label)).or_insert((label, Vec::new())).1;
            match cards.last_mut().filter(|(earlier, _)| *earlier == id) {
                Some((_, named)) => *named = None,
                None => cards.push((id, Some(face))),
            }
        }
    }
    for (id, card_type) in definition.types.iter_enumerated() {
        names.insert(card_type.id.clone(), (card_type.id.clone(), vec![(id, None)]));
    }
    names
}

fn read_line(line: &str, names: &Names, definition: &Definition) -> Result<DeckEntry, Diagnostic> {
    let count = |word: &str| word.trim_matches(['x', 'X', '×', ',']).parse::<usize>().ok();
    let leading =
        line.split_once(char::is_whitespace).and_then(|(first, rest)| Some((count(first)?, rest.trim())));
    let spaced = leading.and_then(|(count, rest)| Some((count, rest.strip_prefix("x ")?)));
    let trailing =
        line.rsplit_once(char::is_whitespace).filter(|(_, last)| last.starts_with(['x', 'X', '×']));
    let trailing = trailing.and_then(|(rest, last)| Some((count(last)?, rest)));
    // "7 of clubs" is one card.
    let mut readings = [leading, spaced, trailing, Some((1, line))].into_iter().flatten();
    let Some((count, (name, cards))) =
        readings.find_map(|(count, name)| Some((count, names.get(&folded(name))?)))
    else {
        let name = spaced.or(leading).or(trailing).map_or(line, |(_, name)| name);
        let error = Diagnostic::error(format!("there is no card `{name}`"))
            .hint("a line is a count and a label or id: `2 Mud Pup`");
        return Err(error.suggest_near(name, names.values().map(|(name, _)| name)));
    };
    let [(card_type, face)] = cards[..] else {
        let ids: Vec<String> =
            cards.iter().take(8).map(|&(id, _)| format!("`{}`", definition.types[id].id)).collect();
        return Err(Diagnostic::error(format!("several card types are called `{name}`"))
            .hint(format!("write its id: {}", series(&ids, "or"))));
    };
    Ok(DeckEntry { count, card_type, face })
}
