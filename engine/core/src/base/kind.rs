//! The kinds of value that a script can hold, and what each is called.

use Kind::*;

use super::text::{StringId, name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Unit,
    Bool,
    Int,
    String,
    Game,
    Card,
    Seat,
    Zone,
    Event,
    Ability,
    Effect,
    Range,
    Array,
    Map,
}

/// The names of one kind.
struct Names {
    /// In a message to a card's author.
    in_words: &'static str,
    /// What `type_of` gives. Rhai has two types of range, so a range has none.
    type_of: Option<StringId>,
    /// In the definitions that editors read.
    for_editors: &'static str,
}

impl Kind {
    const ALL: [Self; 14] =
        { [Unit, Bool, Int, String, Game, Card, Seat, Zone, Event, Ability, Effect, Range, Array, Map] };

    const fn names(self) -> Names {
        let (in_words, type_of, for_editors) = match self {
            Self::Unit => ("`()`", Some(name::UNIT), "?"),
            Self::Bool => ("a boolean", Some(name::BOOL), "bool"),
            Self::Int => ("an integer", Some(name::I64), "int"),
            Self::String => ("a text", Some(name::STRING), "String"),
            Self::Game => ("the game", Some(name::GAME), "Game"),
            Self::Card => ("a card", Some(name::CARD), "Card"),
            Self::Seat => ("a seat", Some(name::SEAT), "Seat"),
            Self::Zone => ("a zone", Some(name::ZONE), "Zone"),
            Self::Event => ("an event", Some(name::EVENT), "Event"),
            Self::Ability => ("an ability", Some(name::ABILITY), "Ability"),
            Self::Effect => ("an effect", Some(name::EFFECT), "Effect"),
            Self::Range => ("a range", None, "Range"),
            Self::Array => ("an array", Some(name::ARRAY), "Array"),
            Self::Map => ("a map", Some(name::MAP), "Map"),
        };
        Names { in_words, type_of, for_editors }
    }

    /// The kind for which a script's `type_of` gives this name.
    pub fn with_type_name(wanted: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.type_name().is_some_and(|own| name::ALL[own.0] == wanted))
    }

    /// Such as "an integer".
    pub fn in_words(self) -> &'static str {
        self.names().in_words
    }

    /// What a script's `type_of` gives.
    pub fn type_name(self) -> Option<StringId> {
        self.names().type_of
    }

    /// Its name in a Rhai definition file.
    pub fn for_editors(self) -> &'static str {
        self.names().for_editors
    }
}
