//! From packs to a checked, immutable game definition.

pub mod bundle;
mod card_file;
pub mod definition;
mod game_file;
mod layout;
pub mod look;
pub mod names;
pub mod node;
pub mod pack;
pub mod template;

use crate::base::diagnostic::Diagnostic;

/// Reads a game's TOML. Faulty parts are left out or defaulted, so that one run finds every fault.
pub fn define(bundle: &bundle::Bundle, faults: &mut Vec<Diagnostic>) -> Option<definition::Definition> {
    let mut definition = game_file::read(bundle, faults)?;
    card_file::read_all(bundle, &mut definition, faults);
    Some(definition)
}
