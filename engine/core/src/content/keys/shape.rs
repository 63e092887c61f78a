//! One key of a TOML file, and what it may hold.

use crate::base::diagnostic::{Diagnostic, Place};

#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
}

/// What a key may hold, as far as that does not depend on the game.
#[derive(Clone, Copy)]
pub enum Shape {
    Flag,
    Int,
    /// With both ends.
    Count(usize, usize),
    Text,
    OneOf(&'static [&'static str]),
    /// A text in which this regular expression is found.
    Matching(&'static str),
    List(&'static Shape),
    /// These keys and no others.
    Table(&'static [Key]),
    /// Keys that the author names.
    Map(&'static Shape),
    /// The game's own names, and these where the game has not taken them.
    Open(&'static [Key], &'static Shape),
    Either(&'static [Shape]),
    /// The table `card::LAYER`, which a constant that it is a part of cannot name.
    Layer,
    Any,
}

pub(super) const SCALAR: Shape = Shape::Either(&[Shape::Int, Shape::Flag, Shape::Text]);

pub(super) const TEXTS: Shape = Shape::List(&Shape::Text);

pub(super) const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about }
}

pub fn names(keys: &[Key]) -> Vec<&'static str> {
    keys.iter().map(|key| key.name).collect()
}

/// The error for a key or a column that an earlier release had, with the step that upgrades it.
pub fn removed(key: &str, place: &Place) -> Option<Diagnostic> {
    (key == "reads_current").then(|| {
        place
            .error("`reads_current` is no longer a key")
            .hint("delete `reads_current`: inside a `modify_` hook, `current` is now always current")
    })
}
