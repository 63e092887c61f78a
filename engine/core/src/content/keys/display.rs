//! The keys of the `[display]` table of `game.toml`.

use super::shape::Shape::{Count, Either, Flag, List, Map, OneOf, Table, Text};
use super::shape::{Key, SCALAR, TEXTS, key};

pub const DIRECTIONS: &[&str] = &["higher", "lower"];
pub const CAUSES: &[&str] = &["rules", "card"];
pub const MAX_ROWS: usize = 9;
pub const OCCASIONS: &[&str] = &[
    "move", "create", "destroy", "shuffle", "play", "change", "rise", "fall", "buff", "grant", "revoke",
    "expire", "answer", "question", "turn",
];

#[rustfmt::skip]
pub const DISPLAY: &[Key] = &[
    key("score", Text, "What the score is called, such as \"life\"."),
    key("zones", Map(&Table(ZONE)), "How each zone is laid out."),
    key("values", Map(&Table(VALUE)), "How each value or param is shown."),
    key("story", List(&Table(PHRASE)), "The game's own words for what happens. The first that fits is used."),
];

#[rustfmt::skip]
pub const ZONE: &[Key] = &[
    key("label", Text, "Its name on screen."),
    key("row", Count(1, MAX_ROWS), "For a seat's zone: 1 faces the other seats, and higher rows lie further back."),
    key("trick", Flag, "Whether the seats sit round it, each with the card that it played."),
    key("sort", TEXTS, "The params or values by which its cards are ordered on screen."),
    key("total", Text, "A param or value whose sum is shown in place of the number of cards."),
];

#[rustfmt::skip]
pub const VALUE: &[Key] = &[
    key("label", Text, "Its name on screen or, with placeholders, its whole wording: \"round {round} of {rounds}\"."),
    key("always", Flag, "Whether it is shown at 0 too."),
    key("better", OneOf(DIRECTIONS), "Which way a change is good for its holder."),
    key("turns", Flag, "For a card's boolean: whether the card lies turned while it is true."),
    key("attaches", Flag, "For a card's value that holds a card: whether it lies under that one."),
];

#[rustfmt::skip]
pub const PHRASE: &[Key] = &[
    key("on", OneOf(OCCASIONS), "What kind of event it words."),
    key("say", Either(&[Text, TEXTS]), "The words, or a list of those for one and for several. \"\" leaves the event out."),
    key("from", Text, "For a move: only from this zone."),
    key("to", Text, "For a move: only to this zone."),
    key("zone", Text, "For a play, a creation, a destruction or a shuffle: only in this zone."),
    key("value", Text, "For a change or a buff: only of this value. For a grant or a revocation: only of this tag."),
    key("becomes", SCALAR, "For a change: only to this."),
    key("prompt", Text, "For a question or an answer: only with this prompt."),
    key("by", OneOf(CAUSES), "Only where a card's hook did it, or only where none did."),
];
