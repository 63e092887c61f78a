//! A function of a script, as the engine sees it.

use crate::base::diagnostic::Place;

/// A function that the engine may call.
pub struct Function {
    pub name: String,
    pub arity: usize,
    pub place: Place,
    /// Where its closing brace ends, in its file.
    pub end: usize,
    /// Whether the engine reads what it returns.
    pub has_result: bool,
    /// Whether a later pack's function of this name is in force in its place.
    pub is_overridden: bool,
    /// For a hook of the rules, whether it runs before the cards' hooks of its name.
    pub is_before_cards: bool,
    pub file: usize,
}
