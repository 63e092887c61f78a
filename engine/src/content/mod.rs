//! From packs to a checked, immutable game definition.

pub mod asset;
pub mod bundle;
mod card_file;
mod card_source;
pub mod deck_list;
pub mod definition;
mod field_names;
mod game_file;
pub mod keys;
mod layout;
pub mod look;
pub mod names;
pub mod node;
pub mod pack;
pub mod rules_text;
mod seating;
pub mod sheet;
pub mod template;
mod values;

use crate::base::diagnostic::Diagnostic;

/// Reads a game's TOML. Faulty parts are left out or defaulted, so that one run finds every fault.
pub fn define(bundle: &bundle::Bundle, faults: &mut Vec<Diagnostic>) -> Option<definition::Definition> {
    let (mut definition, sheets) = game_file::read(bundle, faults)?;
    if bundle.has_all_cards {
        faults.extend(sheets.missing_tabs(bundle.files.values().map(|file| &file.source)));
    }
    let sources = card_source::gather(bundle, &mut definition, &sheets.renames, &sheets.defaults, faults);
    card_file::read_all(bundle, &sources, &sheets.defaults, &mut definition, faults);
    let mut deck_faults = Vec::new();
    definition.decks = deck_list::read_all(bundle, &definition, &mut deck_faults);
    definition.deck_faults = deck_faults;
    Some(definition)
}
