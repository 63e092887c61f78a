//! What the engine computes with: small values that copy in two registers.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub type CardId = usize;
pub type TypeId = usize;
pub type Seat = usize;
pub type ZoneId = usize;

/// Every payload is one word, which is why the booleans are two variants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    None,
    False,
    True,
    Game,
    Int(i64),
    Text(Text),
    Card(CardId),
    Seat(Seat),
    Zone(ZoneId),
    Event(usize),
    /// The sizes that a range allows.
    Range(Run),
    /// Items in the machine's heap.
    List(Run),
    /// Keys and values, alternating, in the machine's heap.
    Map(Run),
}

impl Value {
    pub fn kind_name(self) -> &'static str {
        match self {
            Self::None => "`()`",
            Self::False | Self::True => "a boolean",
            Self::Game => "the game",
            Self::Int(_) => "an integer",
            Self::Text(_) => "a text",
            Self::Card(_) => "a card",
            Self::Seat(_) => "a seat",
            Self::Zone(_) => "a zone",
            Self::Event(_) => "an event",
            Self::Range(_) => "a range",
            Self::List(_) => "an array",
            Self::Map(_) => "a map",
        }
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

    /// The payload alone, for hashing values whose kind is already known.
    #[inline]
    pub fn bits(self) -> u64 {
        match self {
            Self::None | Self::Game => u64::MAX >> 1,
            Self::False => 0,
            Self::True => 1,
            Self::Int(number) => number as u64,
            Self::Text(Text(id)) | Self::Card(id) | Self::Seat(id) | Self::Zone(id) | Self::Event(id) => {
                id as u64
            }
            Self::Range(run) | Self::List(run) | Self::Map(run) => run.0,
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        if flag { Self::True } else { Self::False }
    }
}

/// A start and a length in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run(u64);

impl Run {
    pub fn new(start: usize, len: usize) -> Self {
        Self((start as u64) << 32 | len as u64)
    }

    pub fn start(self) -> usize {
        (self.0 >> 32) as usize
    }

    pub fn len(self) -> usize {
        self.0 as u32 as usize
    }

    pub fn indices(self) -> std::ops::Range<usize> {
        self.start()..self.start() + self.len()
    }
}

/// An interned text. Its number depends on what was interned before, so only equality may use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Text(pub usize);

macro_rules! known_names {
    ($($constant:ident $text:literal)*) => {
        /// Names that the engine gives a meaning to, interned first so that they can be matched on.
        pub mod name {
            #[allow(clippy::upper_case_acronyms, non_camel_case_types)]
            enum Order { $($constant),* }
            $(pub const $constant: super::Text = super::Text(Order::$constant as usize);)*
            pub(super) const ALL: &[&str] = &[$($text),*];
        }
    };
}

known_names! {
    TYPE "type" LABEL "label" TAGS "tags" PARAMS "params" ZONE "zone" OWNER "owner"
    NAME "name" INDEX "index" NEXT "next" PREVIOUS "previous" OTHERS "others" OPPONENT "opponent"
    TURN "turn" SEAT "seat" LEN "len" IS_EMPTY "is_empty"
    CARD "card" FROM "from" TO "to" SOURCE "source" CANCELLED "cancelled"
    PLAY "play" MOVE "move" FINISH "finish"
}

/// The texts of one loaded game.
pub struct Texts(RefCell<Table>);

#[derive(Default)]
struct Table {
    by_id: Vec<Rc<str>>,
    ids: FxHashMap<Rc<str>, Text>,
    bytes: usize,
}

impl Default for Texts {
    fn default() -> Self {
        let texts = Self(RefCell::default());
        for known in name::ALL {
            texts.intern(known);
        }
        texts
    }
}

impl Texts {
    pub fn intern(&self, text: &str) -> Text {
        if let Some(known) = self.find(text) {
            return known;
        }
        let mut table = self.0.borrow_mut();
        let (id, text) = (Text(table.by_id.len()), Rc::<str>::from(text));
        table.bytes += text.len() + 80;
        table.by_id.push(text.clone());
        table.ids.insert(text, id);
        id
    }

    pub fn find(&self, text: &str) -> Option<Text> {
        self.0.borrow().ids.get(text).copied()
    }

    pub fn get(&self, text: Text) -> Rc<str> {
        self.0.borrow().by_id[text.0].clone()
    }

    pub fn string(&self, text: Text) -> String {
        self.get(text).to_string()
    }

    pub fn bytes(&self) -> usize {
        self.0.borrow().bytes
    }

    /// How a text, an integer or a boolean prints.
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
