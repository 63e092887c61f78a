//! What the engine computes with: small values that copy in two registers.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::ops::Range;

use super::ids::{CardId, EffectId, EventId, Seat, ZoneId};
use super::kind::Kind;

pub use crate::base::text::{StringId, Strings, name};

/// Every payload is one word, which is why the booleans are two variants.
///
/// The order matters for speed. The variants with no payload, the handles and the compound values each stand together,
/// so that one comparison of the tag tests for each group.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub enum Value {
    Int(i64),
    Text(StringId),
    #[default]
    None,
    False,
    True,
    Game,
    Card(CardId),
    Seat(Seat),
    Zone(ZoneId),
    Event(EventId),
    Ability(Ability),
    Effect(EffectId),
    /// A list in the state. A script gets a copy of it, as a `List`.
    Kept(Kept),
    Range(Bounds),
    InclusiveRange(Bounds),
    /// Items in the machine's heap.
    List(Run),
    /// Keys and values, alternating, in the machine's heap.
    Map(Run),
}

impl Value {
    #[inline(always)]
    pub fn kind(self) -> Kind {
        match self {
            Self::None => Kind::Unit,
            Self::False | Self::True => Kind::Bool,
            Self::Game => Kind::Game,
            Self::Int(_) => Kind::Int,
            Self::Text(_) => Kind::String,
            Self::Card(_) => Kind::Card,
            Self::Seat(_) => Kind::Seat,
            Self::Zone(_) => Kind::Zone,
            Self::Event(_) => Kind::Event,
            Self::Range(_) | Self::InclusiveRange(_) => Kind::Range,
            Self::Ability(_) => Kind::Ability,
            Self::Effect(_) => Kind::Effect,
            Self::List(_) | Self::Kept(_) => Kind::Array,
            Self::Map(_) => Kind::Map,
        }
    }

    /// Its kind as a message names it, such as "an integer".
    pub fn kind_name(self) -> &'static str {
        self.kind().in_words()
    }

    pub fn count(count: usize) -> Self {
        Self::Int(count as i64)
    }

    pub fn card_or_none(card: Option<CardId>) -> Self {
        card.map_or(Self::None, Self::Card)
    }

    pub fn as_bool(self) -> Option<bool> {
        matches!(self, Self::True | Self::False).then_some(self == Self::True)
    }

    /// Whether it stands for something in the game: a card, a seat, a zone, an event, an ability, an effect or
    /// the game itself.
    #[inline]
    pub fn is_handle(self) -> bool {
        matches!(
            self,
            Self::Card(_)
                | Self::Seat(_)
                | Self::Zone(_)
                | Self::Event(_)
                | Self::Ability(_)
                | Self::Effect(_)
                | Self::Game
        )
    }

    /// Whether a list or a group may hold it.
    #[inline]
    pub fn is_plain_option(&self) -> bool {
        matches!(
            self,
            Self::Card(_)
                | Self::Seat(_)
                | Self::Zone(_)
                | Self::Int(_)
                | Self::Text(_)
                | Self::True
                | Self::False
        )
    }

    /// The text that a map's key is.
    #[inline]
    pub fn as_key(self) -> StringId {
        StringId(self.payload() as usize)
    }

    /// The integers in a range.
    pub fn as_range(self) -> Option<Range<i64>> {
        match self {
            Self::Range(bounds) => Some(bounds.start()..bounds.end()),
            Self::InclusiveRange(bounds) => Some(bounds.start()..bounds.end() + 1),
            _ => None,
        }
    }

    /// The payload alone, for hashing values whose kind is already known.
    #[inline]
    pub fn bits(self) -> u64 {
        match self {
            Self::None | Self::Game => u64::MAX >> 1,
            Self::True => 1,
            other => other.payload(),
        }
    }

    /// The same for all values that have none.
    #[inline(always)]
    pub fn payload(self) -> u64 {
        match self {
            Self::None | Self::False | Self::True | Self::Game => 0,
            Self::Int(number) => number as u64,
            Self::Text(StringId(id)) => id as u64,
            Self::Card(card) => card.index() as u64,
            Self::Seat(seat) => seat.index() as u64,
            Self::Zone(zone) => zone.index() as u64,
            Self::Event(event) => event.index() as u64,
            Self::Effect(effect) => effect.index() as u64,
            Self::Range(bounds) | Self::InclusiveRange(bounds) => bounds.0,
            Self::List(run) | Self::Map(run) => run.0,
            Self::Ability(Ability(bits)) | Self::Kept(Kept(bits)) => bits,
        }
    }
}

/// The derived comparison would jump through a table, and scripts compare all the time.
impl PartialEq for Value {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let has_no_payload = matches!(self, Self::None | Self::False | Self::True | Self::Game);
        discriminant(self) == discriminant(other) && (has_no_payload || self.payload() == other.payload())
    }
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (discriminant(self), self.payload()).hash(hasher);
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        if flag { Self::True } else { Self::False }
    }
}

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::None
    }
}

/// A value that means the same in a later step, and so may be kept in a state. An array, a map or an event does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stored(Value);

impl Stored {
    pub const NONE: Self = Self(Value::None);

    #[inline(always)]
    pub fn new(value: Value) -> Option<Self> {
        (!matches!(value, Value::List(_) | Value::Map(_) | Value::Event(_))).then_some(Self(value))
    }

    #[inline(always)]
    pub fn get(self) -> Value {
        self.0
    }
}

/// A card, and the number of an ability among the game's, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ability(u64);

impl Ability {
    pub fn new(card: CardId, index: usize) -> Self {
        Self((index as u64) << 32 | card.index() as u64)
    }

    pub fn card(self) -> CardId {
        CardId::new(self.0 as u32 as usize)
    }

    pub fn index(self) -> usize {
        (self.0 >> 32) as usize
    }
}

/// A list's place among the state's, and a hash of its items, in one word. So a value can be hashed by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kept(u64);

impl Kept {
    pub const EMPTY: Self = Self(0);

    pub fn new(index: usize, hash: u64) -> Self {
        Self(hash).at(index)
    }

    /// The same list at another place.
    pub fn at(self, index: usize) -> Self {
        Self(self.hash() << 32 | (index as u64 + 1))
    }

    /// The empty list has no place.
    pub fn index(self) -> Option<usize> {
        (self.0 as u32 as usize).checked_sub(1)
    }

    pub fn hash(self) -> u64 {
        self.0 >> 32
    }
}

/// The two ends of a range, as written, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds(u64);

impl Bounds {
    /// `None` unless both fit in 32 bits.
    pub fn new(start: i64, end: i64) -> Option<Self> {
        let half = |number| i32::try_from(number).ok().map(|number| u64::from(number.cast_unsigned()));
        Some(Self(half(start)? << 32 | half(end)?))
    }

    pub fn start(self) -> i64 {
        ((self.0 >> 32) as i32).into()
    }

    pub fn end(self) -> i64 {
        (self.0 as i32).into()
    }
}

/// A start and a length in the machine's heap, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run(u64);

impl Run {
    pub const EMPTY: Self = Self(0);
    const OWNED: u64 = 1 << 63;

    #[inline]
    pub fn new(start: usize, len: usize) -> Self {
        Self((start as u64) << 32 | len as u64)
    }

    #[inline]
    pub fn start(self) -> usize {
        (self.shared().0 >> 32) as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline]
    pub fn indices(self) -> Range<usize> {
        self.start()..self.start() + self.len()
    }

    /// The same start and owner, with another length.
    #[inline]
    pub fn with_len(self, len: usize) -> Self {
        Self(self.0 >> 32 << 32 | len as u64)
    }

    /// Whether no other value has these items, so that they may be changed where they lie.
    #[inline]
    pub fn is_owned(self) -> bool {
        self.0 & Self::OWNED != 0
    }

    #[inline]
    pub fn owned(self) -> Self {
        Self(self.0 | Self::OWNED)
    }

    #[inline]
    pub fn shared(self) -> Self {
        Self(self.0 & !Self::OWNED)
    }
}

impl Strings {
    /// How a string, an integer or a boolean prints.
    pub fn show(&self, value: Value) -> String {
        match value {
            Value::None => String::new(),
            Value::True | Value::False => (value == Value::True).to_string(),
            Value::Int(number) => number.to_string(),
            Value::Text(text) => self.string(text),
            other => other.kind_name().to_owned(),
        }
    }
}
