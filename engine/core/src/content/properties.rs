//! The built-in properties, such as `card.owner`. The loader, the lints, the error messages and the definitions for
//! editors all read this table.

use crate::base::kind::Kind;

pub struct Property {
    /// What stands before the dot.
    pub holder: Kind,
    pub name: &'static str,
    /// `None` if it may hold any value.
    pub kind: Option<Kind>,
    pub about: &'static str,
}

const fn property(holder: Kind, name: &'static str, kind: Option<Kind>, about: &'static str) -> Property {
    Property { holder, name, kind, about }
}

#[rustfmt::skip]
pub const PROPERTIES: &[Property] = &[
    property(Kind::Card, "type", Some(Kind::String), "The id of its type."),
    property(Kind::Card, "label", Some(Kind::String), "Its name on screen."),
    property(Kind::Card, "tags", Some(Kind::Array), "Its current tags."),
    property(Kind::Card, "params", Some(Kind::Map), "Its params, by name."),
    property(Kind::Card, "zone", Some(Kind::Zone), "Where it lies, or `()` once it is destroyed."),
    property(Kind::Card, "owner", Some(Kind::Seat), "The seat whose zone holds it, or `()`."),
    property(Kind::Card, "home", Some(Kind::Seat), "The seat that it first belonged to, or `()`."),
    property(Kind::Card, "controller", Some(Kind::Seat), "Its owner, or in a shared zone the seat that last held or played it."),
    property(Kind::Seat, "name", Some(Kind::String), "Its name."),
    property(Kind::Seat, "index", Some(Kind::Int), "Its place in turn order, from 0."),
    property(Kind::Seat, "next", Some(Kind::Seat), "The seat after it."),
    property(Kind::Seat, "previous", Some(Kind::Seat), "The seat before it."),
    property(Kind::Seat, "others", Some(Kind::Array), "The other seats, in turn order from it."),
    property(Kind::Seat, "opponent", Some(Kind::Seat), "The other seat, in a game of two."),
    property(Kind::Game, "turn", Some(Kind::Int), "The number of the turn, from 1."),
    property(Kind::Game, "seat", Some(Kind::Seat), "The seat whose turn it is."),
    property(Kind::Zone, "len", Some(Kind::Int), "How many cards or piles it holds."),
    property(Kind::Zone, "is_empty", Some(Kind::Bool), "Whether it holds none."),
    property(Kind::Zone, "name", Some(Kind::String), "Its name in `game.toml`."),
    property(Kind::Zone, "owner", Some(Kind::Seat), "Its seat, or `()` if it is shared."),
    property(Kind::Event, "card", Some(Kind::Card), "The card that it is about."),
    property(Kind::Event, "seat", Some(Kind::Seat), "The seat that plays, or whose turn it is."),
    property(Kind::Event, "from", Some(Kind::Zone), "Where the card lay."),
    property(Kind::Event, "to", Some(Kind::Zone), "Where the card goes."),
    property(Kind::Event, "source", Some(Kind::Card), "The card whose hook caused it, or `()`."),
    property(Kind::Event, "cancelled", Some(Kind::Bool), "Whether a `before_` hook stopped it."),
    property(Kind::Event, "target", None, "What the card was played at."),
    property(Kind::Ability, "card", Some(Kind::Card), "The card that has it."),
    property(Kind::Ability, "name", Some(Kind::String), "The NAME of its `ability_NAME`."),
    property(Kind::Ability, "label", Some(Kind::String), "How it reads as an option."),
    property(Kind::Effect, "card", Some(Kind::Card), "The card that it comes from."),
    property(Kind::Effect, "name", Some(Kind::String), "The NAME of its `on_NAME`."),
    property(Kind::Effect, "controller", Some(Kind::Seat), "The seat that controlled its card when it was deferred."),
    property(Kind::Effect, "target", None, "What it is aimed at. It can be assigned."),
    property(Kind::Effect, "label", Some(Kind::String), "How it reads as an option."),
];

/// The names of the properties that a value of this kind has.
pub fn names_of(holder: Kind) -> impl Iterator<Item = &'static str> + Clone {
    PROPERTIES.iter().filter(move |property| property.holder == holder).map(|property| property.name)
}

pub fn is_built_in(holder: Kind, name: &str) -> bool {
    names_of(holder).any(|own| own == name)
}
