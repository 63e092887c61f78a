//! A compiled function: instructions that work on numbered registers.

use std::cell::Cell;
use std::cmp::Ordering;

use crate::base::value::{StringId, Value};
use crate::content::definition::Slot;
use crate::script::operation::{MAX_ARGUMENTS, Op};

/// A place in a call's frame, which holds its parameters, then its constants, then its variables.
pub type Register = u16;
/// A place among a function's instructions.
pub type Address = u16;

pub struct Code {
    pub instructions: Vec<Instruction>,
    /// A frame with the constants in it.
    pub frame: Box<[Value]>,
    /// The frame of the last call, which serves the next: constants are never written, and the rest is before it is read.
    pub spare_frame: Cell<Option<Box<[Value]>>>,
    pub operands: Vec<Register>,
    pub operations: Vec<Operation>,
    pub library_calls: Vec<LibrarySite>,
    pub scans: Vec<Scan>,
    /// Whether it names a zone, a seat or the game, which a predicate may not.
    pub names_the_game: bool,
    pub file: usize,
}

/// Several registers, listed in `Code::operands`.
#[derive(Clone, Copy, Debug)]
pub struct Operands {
    pub start: u16,
    pub len: u16,
}

/// A string's number, in the room that an instruction has.
#[derive(Clone, Copy, Debug)]
pub struct Name(pub u32);

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// The steps that Rhai takes for this, whatever the values are.
    pub work: u16,
    pub action: Action,
}

/// A conditional jump is taken if its test comes out as `when`.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    Nothing,
    Load {
        to: Register,
        from: Register,
    },
    Return {
        from: Register,
    },
    /// A `throw`, whose message is the interpreter's to make.
    Throw,

    Jump {
        target: Address,
    },
    /// A jump backwards, which is where a runaway is noticed.
    Repeat {
        target: Address,
    },
    /// The value must be a boolean.
    Branch {
        value: Register,
        when: bool,
        target: Address,
    },
    /// Whether the value is this very constant.
    Is {
        value: Register,
        constant: Register,
        when: bool,
        target: Address,
    },
    /// Jumps unless the value is an integer from `low` to `high`.
    Outside {
        value: Register,
        low: Register,
        high: Register,
        target: Address,
    },
    Equal {
        left: Register,
        right: Register,
        when: bool,
        target: Address,
    },
    Compare {
        left: Register,
        right: Register,
        comparison: Comparison,
        when: bool,
        target: Address,
    },
    /// Whether a sort's comparer said that its first item goes after its second.
    GoesAfter {
        verdict: Register,
        when: bool,
        target: Address,
    },

    /// Starts a loop over an array, a zone or a range. A loop's `state` is three registers.
    Begin {
        state: Register,
        over: Register,
    },
    /// The same for an array that the loop's body cannot reach, and that so need not be copied.
    BeginArray {
        state: Register,
        over: Register,
    },
    /// The same for `range(from, to, step)`.
    BeginSteps {
        state: Register,
        args: Operands,
    },
    /// Takes the loop's next item and jumps to its body, if there is one.
    Next {
        item: Register,
        state: Register,
        target: Address,
    },

    /// A `Next` that first runs through the cards that `Code::scans[scan]` can deal with by itself.
    Scan {
        item: Register,
        state: Register,
        target: Address,
        scan: u16,
    },
    Add {
        to: Register,
        left: Register,
        right: Register,
    },
    /// `+=`, which unlike `+` takes any item for an array.
    AddTo {
        to: Register,
        value: Register,
    },
    Calculate {
        to: Register,
        left: Register,
        right: Register,
        operator: Operator,
    },
    MakeRange {
        to: Register,
        start: Register,
        end: Register,
        is_inclusive: bool,
    },
    MakeList {
        to: Register,
        items: Operands,
    },
    /// Keys and values alternate.
    MakeMap {
        to: Register,
        items: Operands,
    },
    /// Makes a value something that `Join` can write without asking the game.
    Show {
        to: Register,
        from: Register,
    },
    Join {
        to: Register,
        parts: Operands,
    },
    TypeOf {
        to: Register,
        from: Register,
    },

    Get {
        to: Register,
        from: Register,
        name: Name,
    },
    /// The next five are a `Get` of a name whose likely holder is known. On any other they act as a `Get`.
    GetCardField {
        to: Register,
        from: Register,
        name: Name,
        slot: Slot,
    },
    GetGameValue {
        to: Register,
        from: Register,
        name: Name,
        index: u16,
    },
    GetSeatValue {
        to: Register,
        from: Register,
        name: Name,
        index: u16,
    },
    GetOwner {
        to: Register,
        from: Register,
    },
    /// `len`, or `is_empty`.
    GetSize {
        to: Register,
        from: Register,
        name: Name,
    },
    /// `is_update` is for `+=` and its like, which have read the old value.
    Set {
        object: Register,
        name: Name,
        value: Register,
        is_update: bool,
    },
    Index {
        to: Register,
        from: Register,
        index: Register,
    },
    SetIndex {
        object: Register,
        index: Register,
        value: Register,
    },
    /// Stores a link of a chain again, if the rest of the chain changed it.
    PutBack {
        object: Register,
        key: Register,
        value: Register,
        is_index: bool,
    },
    Push {
        list: Register,
        item: Register,
    },
    Contains {
        to: Register,
        within: Register,
        item: Register,
    },
    Library {
        to: Register,
        site: u16,
        args: Operands,
    },

    /// The zone of a seat, given the first seat's.
    Zone {
        to: Register,
        first: u16,
        seat: Register,
    },
    Operate {
        to: Register,
        operation: u16,
    },
    /// `levels` counts the call and the closures that it stands in, as the interpreter would nest them.
    Call {
        to: Register,
        function: u32,
        args: Operands,
        levels: u8,
    },
}

/// The orderings that make a comparison true, a bit each.
#[derive(Clone, Copy, Debug)]
pub struct Comparison(u8);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

/// A loop whose body starts by comparing one field of its item, as in `hand.filter(|card| card.suit == led)`.
///
/// It is a superinstruction: it does the work of the loop's first instructions without dispatching each.
pub struct Scan {
    pub name: StringId,
    pub slot: Slot,
    /// Where the body keeps the field.
    pub field: Register,
    /// What the field is compared with. The loop does not change it on the way.
    pub operand: Register,
    /// The orderings of the field against the operand for which the body goes on.
    pub passing: Comparison,
    /// Whether it only asks for equality, and so takes strings too.
    pub is_equality: bool,
    /// The array that takes each passing item, if the body does nothing else.
    pub list: Option<Register>,
    /// Rhai's steps for reading and comparing, for pushing, and for going round.
    pub work: [u64; 3],
}

/// A call of the engine.
pub struct Operation {
    pub op: Op,
    pub len: usize,
    pub args: [Register; MAX_ARGUMENTS],
}

/// A call of Rhai's library. Its first argument may be changed in place.
pub struct LibrarySite {
    pub name: String,
    /// Without one, or for arguments that it does not take, Rhai is asked.
    pub method: Option<Method>,
    pub is_read_only: bool,
}

/// The library functions that the VM has its own version of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Len,
    IsEmpty,
    IndexOf,
    Keys,
    Values,
    Order(Ordering),
    Min,
    Max,
    Abs,
    Sign,
    ToString,
    StartsWith,
    EndsWith,
    Get,
    Extract,
    Append,
    Insert,
    Pop,
    Shift,
    Remove,
    Clear,
    Truncate,
    Reverse,
    Pad,
    Dedup,
    Sort(Ordering),
}

impl Code {
    #[inline(always)]
    pub fn take_frame(&self) -> Box<[Value]> {
        self.spare_frame.take().unwrap_or_else(|| self.frame.clone())
    }

    #[inline]
    pub fn registers(&self, operands: Operands) -> &[Register] {
        &self.operands[usize::from(operands.start)..][..usize::from(operands.len)]
    }
}

impl Name {
    #[inline]
    pub fn text(self) -> StringId {
        StringId(self.0 as usize)
    }
}

impl Action {
    pub fn target_mut(&mut self) -> Option<&mut Address> {
        match self {
            Self::Jump { target }
            | Self::Repeat { target }
            | Self::Branch { target, .. }
            | Self::Is { target, .. }
            | Self::Outside { target, .. }
            | Self::Equal { target, .. }
            | Self::Compare { target, .. }
            | Self::GoesAfter { target, .. }
            | Self::Next { target, .. } => Some(target),
            _ => None,
        }
    }
}

impl Comparison {
    pub const LESS: Self = Self(0b001);
    pub const EQUAL: Self = Self(0b010);

    /// True where this one is false.
    pub fn negated(self) -> Self {
        Self(!self.0 & 0b111)
    }

    /// The same with its two sides swapped.
    pub fn mirrored(self) -> Self {
        Self(self.0.reverse_bits() >> 5)
    }

    pub fn written(symbol: &str) -> Option<Self> {
        Some(match symbol {
            "<" => Self::LESS,
            "<=" => Self(0b011),
            ">=" => Self(0b110),
            ">" => Self(0b100),
            _ => return None,
        })
    }

    #[inline]
    pub fn accepts(self, ordering: Ordering) -> bool {
        self.0 >> (ordering as i8 + 1) & 1 == 1
    }
}

impl Operator {
    pub fn written(symbol: &str) -> Option<Self> {
        Some(match symbol {
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" => Self::Divide,
            "%" => Self::Remainder,
            "**" => Self::Power,
            "&" => Self::And,
            "|" => Self::Or,
            "^" => Self::Xor,
            "<<" => Self::ShiftLeft,
            ">>" => Self::ShiftRight,
            _ => return None,
        })
    }
}

impl Method {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "len" => Self::Len,
            "is_empty" => Self::IsEmpty,
            "index_of" => Self::IndexOf,
            "keys" => Self::Keys,
            "values" => Self::Values,
            "order" => Self::Order(Ordering::Greater),
            "order_desc" => Self::Order(Ordering::Less),
            "min" => Self::Min,
            "max" => Self::Max,
            "abs" => Self::Abs,
            "sign" => Self::Sign,
            "to_string" => Self::ToString,
            "starts_with" => Self::StartsWith,
            "ends_with" => Self::EndsWith,
            "get" => Self::Get,
            "extract" => Self::Extract,
            "append" => Self::Append,
            "insert" => Self::Insert,
            "pop" => Self::Pop,
            "shift" => Self::Shift,
            "remove" => Self::Remove,
            "clear" => Self::Clear,
            "truncate" => Self::Truncate,
            "reverse" => Self::Reverse,
            "pad" => Self::Pad,
            "dedup" => Self::Dedup,
            "sort" => Self::Sort(Ordering::Greater),
            "sort_desc" => Self::Sort(Ordering::Less),
            _ => return None,
        })
    }

    /// Whether Rhai lets a constant be its first argument. It does not for `get` and `extract`.
    pub fn is_pure(self) -> bool {
        use Method::*;
        matches!(
            self,
            Len | IsEmpty
                | IndexOf
                | Keys
                | Values
                | Order(_)
                | Min
                | Max
                | Abs
                | Sign
                | ToString
                | StartsWith
                | EndsWith
        )
    }
}

/// Why compiled code leaves a call to the interpreter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u64)] // As wide as a value's payload, so that a result is returned in two registers.
pub enum GiveUp {
    /// An error, a question with no answer yet, or values that only Rhai knows what to do with.
    Unusual,
    Size,
    Work,
    Depth,
}

impl GiveUp {
    /// The rarer reasons come first, since they say more.
    pub const ALL: [Self; 4] = [Self::Depth, Self::Work, Self::Size, Self::Unusual];
}
