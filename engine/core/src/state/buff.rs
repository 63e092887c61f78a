//! A buff: a change to a current value or to a card's tags, with a source and a duration.

use std::rc::Rc;

use crate::base::ids::{CardId, Seat};
use crate::base::value::{StringId, Strings, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Duration {
    Turn,
    /// While its source stays in its zone, and stays what it is.
    Source,
    Forever,
    /// Until that seat's next turn starts.
    NextTurn(Seat),
    /// Until the next event of that name is over.
    Event(StringId),
}

/// What a buff does with its amount.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// An integer is added, and a boolean or a string takes the value's place.
    Add,
    /// It takes the place of the value as the earlier buffs left it.
    Set,
    /// It takes the place of the stored value, beneath every other buff.
    Base,
    /// The amount is a tag, which the card gains or loses.
    Grant,
    Revoke,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Buff {
    /// A card or a seat.
    pub target: Value,
    pub name: StringId,
    pub change: Change,
    pub amount: Value,
    pub source: Option<CardId>,
    pub duration: Duration,
    /// How many buffs the game had given before it. `State::add_buff` sets it.
    pub number: u32,
}

impl Duration {
    /// `seat` is the one whose effect gives the buff.
    pub fn named(name: &str, seat: Seat, strings: &Strings) -> Self {
        match name {
            "turn" => Self::Turn,
            "source" => Self::Source,
            "forever" => Self::Forever,
            "next_turn" => Self::NextTurn(seat),
            event => Self::Event(strings.intern(event)),
        }
    }

    pub fn name(self, strings: &Strings) -> Rc<str> {
        match self {
            Self::Turn => "turn".into(),
            Self::Source => "source".into(),
            Self::Forever => "forever".into(),
            Self::NextTurn(_) => "next_turn".into(),
            Self::Event(event) => strings.get(event),
        }
    }
}

impl Change {
    pub const ALL: [Self; 5] = [Self::Add, Self::Set, Self::Base, Self::Grant, Self::Revoke];

    /// The key that holds its amount in a scenario.
    pub fn key(self) -> &'static str {
        match self {
            Self::Add => "amount",
            Self::Set => "set",
            Self::Base => "base",
            Self::Grant => "grant",
            Self::Revoke => "revoke",
        }
    }
}

impl Buff {
    /// For any buff but one of tags.
    pub fn applied_to(&self, value: Value) -> Value {
        match (self.change, value, self.amount) {
            (Change::Add, Value::Int(number), Value::Int(amount)) => {
                Value::Int(number.saturating_add(amount))
            }
            _ => self.amount,
        }
    }

    pub fn depends_on(&self, card: CardId) -> bool {
        self.duration == Duration::Source && self.source == Some(card)
    }
}
