//! The keys of each kind of TOML file. The loader allows these and no others, and the schemas are made from them.

pub mod card;
pub mod game;
pub mod scenario;
mod schema;

pub use schema::schema;

#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    shape: Shape,
    about: &'static str,
}

/// What a key may hold, as far as that does not depend on the game.
#[derive(Clone, Copy)]
enum Shape {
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

const SCALAR: Shape = Shape::Either(&[Shape::Int, Shape::Flag, Shape::Text]);
const TEXTS: Shape = Shape::List(&Shape::Text);

const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about }
}

pub fn names(keys: &[Key]) -> Vec<&'static str> {
    keys.iter().map(|key| key.name).collect()
}
