//! A buff: a change to a current value, with a source and a duration.

use super::hash::stable_bits;
use crate::base::ids::CardId;
use crate::base::rng::mix;
use crate::base::value::{StringId, Value};
use crate::rules::Ruleset;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Duration {
    Turn,
    /// While its source stays in its zone, and stays what it is.
    Source,
    Forever,
}

impl Duration {
    /// In the order of their names, `keys::scenario::DURATIONS`.
    pub const ALL: [Self; 3] = [Self::Turn, Self::Source, Self::Forever];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Buff {
    /// A card or a seat.
    pub target: Value,
    pub name: StringId,
    pub amount: Value,
    pub source: Option<CardId>,
    pub duration: Duration,
}

impl Buff {
    /// An integer adds to the value, and anything else takes its place.
    pub fn applied_to(&self, value: Value) -> Value {
        match (value, self.amount) {
            (Value::Int(number), Value::Int(amount)) => Value::Int(number.saturating_add(amount)),
            _ => self.amount,
        }
    }

    pub(super) fn hash(&self, rules: &Ruleset) -> u64 {
        mix(stable_bits(rules, Value::Text(self.name)), stable_bits(rules, self.amount))
            ^ self.duration as u64
    }

    pub fn depends_on(&self, card: CardId) -> bool {
        self.duration == Duration::Source && self.source == Some(card)
    }
}
