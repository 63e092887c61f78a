//! What one seat knows. Two games that a seat cannot tell apart give it equal views.

use std::fmt;
use std::ops::Not;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::base::value::Value;
use crate::base::wording::possessive;
use crate::rules::Ruleset;

/// The game as one seat sees it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct View {
    /// The name of the seat that this is for.
    pub seat: String,
    /// The turn, from 1; 0 during setup.
    pub turn: u32,
    /// The name of the seat whose turn it is.
    pub on_turn: String,
    /// Every seat, in turn order.
    pub seats: Vec<SeatView>,
    /// The game's own values.
    pub values: Fields,
    /// Every zone, in the order of `game.toml`.
    pub zones: Vec<ZoneView>,
    /// The pending effects, the oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pending: Vec<PendingView>,
    /// The open question, if it is this seat's.
    pub question: Option<Question>,
    /// Once the game is over, the seats that won: several for a team or a draw.
    pub winners: Option<Vec<String>>,
    /// Whether those are of more than one team, and so share the win.
    #[serde(skip_serializing_if = "Not::not")]
    pub is_draw: bool,
}

/// What everybody knows of a seat.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SeatView {
    /// Its name in `game.toml`.
    pub name: String,
    /// Its score now.
    pub score: i64,
    /// Its current values, less those that it keeps secret from this seat.
    pub values: Fields,
}

/// An effect that has been announced, and has yet to happen.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PendingView {
    /// Such as "Bolt on Ox".
    pub label: String,
    /// The name of the seat whose effect it is.
    pub controller: String,
    /// The id of its card, if the seat can see that.
    pub card: Option<usize>,
}
/// One zone.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ZoneView {
    /// Its name in `game.toml`, such as `hand`.
    pub name: String,
    /// The seat that it belongs to, unless it is shared.
    pub owner: Option<String>,
    /// Its cards in order, with `None` for each that the seat does not know.
    pub cards: Vec<Option<Card>>,
}

/// One card.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Card {
    /// Ties a question's option to its place in a zone. It holds within one view only.
    pub id: usize,
    /// The id of its type.
    #[serde(rename = "type")]
    pub card_type: String,
    /// Its name on screen.
    pub label: String,
    /// Its params.
    pub params: Fields,
    /// Its values. A view has them after every buff and `modify_` hook.
    pub values: Fields,
    /// On top of a pile, how many cards that has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    /// Whether it lies face down, though this seat knows it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub face_down: bool,
    /// Whether it is silenced.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub silenced: bool,
    /// Its current tags, where a grant, a revocation or a hook has changed them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
    /// The stored params and values, where a view has others.
    #[serde(skip)]
    pub stored: Fields,
}

/// A choice that a seat must make. The answer is a list of positions in `options`, from 0.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Question {
    /// What the script asked.
    pub prompt: String,
    /// What there is to pick from.
    pub options: Vec<Item>,
    /// The fewest positions in an answer.
    pub min: usize,
    /// The most positions in an answer.
    pub max: usize,
    /// Where the options are pairs, which of them can be picked together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairing: Option<Pairing>,
    /// Where only some groups of cards are accepted, all of those.
    #[serde(skip)]
    pub groups: Option<Vec<Vec<usize>>>,
    /// For each option that is a seat, that seat's position.
    #[serde(skip)]
    pub seats: Vec<Option<usize>>,
    /// For each option that is an ability or a pending effect, the id of its card, if the seat can see that.
    #[serde(skip)]
    pub sources: Vec<Option<usize>>,
}

/// The rule of a question whose options are pairs, such as a blocker with an attacker.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    /// For each option, a number for its item and one for its partner. An item can be in only one picked pair.
    pub pairs: Vec<[usize; 2]>,
    /// The most picked pairs that a partner can be in.
    pub most: usize,
}

impl Pairing {
    /// Whether the option at `position` can be added to `picks`.
    pub fn allows(&self, picks: &[usize], position: usize) -> bool {
        self.sharing(picks, position, 0) == 0 && self.sharing(picks, position, 1) < self.most
    }

    /// How many of `picks` have the item (side 0) or the partner (side 1) of the option at `position`.
    pub fn sharing(&self, picks: &[usize], position: usize, side: usize) -> usize {
        let of = |position: usize| self.pairs.get(position).map(|pair| pair[side]);
        picks.iter().filter(|&&pick| of(pick) == of(position)).count()
    }
}
/// An option, a param or a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Item {
    /// Nothing: a script's `()`.
    None,
    /// A boolean.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// A text, or a seat by its name.
    Text(String),
    /// A list, or a group of cards as one option.
    List(Vec<Item>),
    /// A card.
    Card(Box<Card>),
}

/// Named items, in the order that the content declares them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Fields(pub IndexMap<String, Item>);

impl Fields {
    /// The item with this name.
    pub fn get(&self, name: &str) -> Option<&Item> {
        self.0.get(name)
    }

    /// Every name with its item.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Item)> {
        self.0.iter().map(|(name, item)| (name.as_str(), item))
    }
}

/// The label by which a person picks it.
impl fmt::Display for Item {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => out.write_str("none"),
            Self::Bool(flag) => flag.fmt(out),
            Self::Int(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
            Self::List(items) if items.is_empty() => out.write_str("none"),
            Self::List(items) => Vec::from_iter(items.iter().map(Self::to_string)).join(" + ").fmt(out),
            Self::Card(card) => card.label.fmt(out),
        }
    }
}

pub fn plain_item(rules: &Ruleset, value: Value) -> Item {
    match value {
        Value::True | Value::False => Item::Bool(value == Value::True),
        Value::Int(number) => Item::Int(number),
        Value::Text(text) => Item::Text(rules.definition.strings.string(text)),
        Value::Seat(seat) => Item::Text(rules.seat_name(seat).to_owned()),
        Value::Zone(zone) if zone != rules.limbo => Item::Text(possessive(&rules.zone_path(zone))),
        _ => Item::None,
    }
}
