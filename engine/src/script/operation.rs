//! The closed list of operations through which a script reaches the game.

use crate::base::diagnostic::{Diagnostic, Place};
use crate::base::value::{Text, Texts, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Zone(usize),
    Get(Text),
    Set(Text),
    /// Rhai stores every link of a property chain again; that is no change unless the value is new.
    WriteBack(Text),
    Contains,
    Show,
    Print,
    Cards,
    First,
    Last,
    Seats,
    Game,
    Option,
    Types,
    Current,
    Sum,
    Highest,
    Lowest,
    Playable,
    Groups,
    HasGroup,
    Fill,
    Generate,
    Create,
    Transform,
    Reset,
    Destroy,
    Move,
    Deal,
    Shuffle,
    Play,
    Resolve,
    Emit,
    Cancel,
    SetNextSeat,
    Reveal,
    Note,
    Track,
    Choose,
    ChooseMany,
    ChooseGroup,
    Random,
}

pub const MAX_ARGUMENTS: usize = 5;

pub struct Function {
    pub name: &'static str,
    pub op: Op,
    pub params: &'static [&'static str],
}

macro_rules! functions {
    ($($op:ident $name:literal ($($param:ident),*);)*) => {
        &[$(Function { name: $name, op: Op::$op, params: &[$(stringify!($param)),*] }),*]
    };
}

/// Every function of the engine, as scripts call it.
pub const FUNCTIONS: &[Function] = functions! {
    Cards "cards" (zone);
    First "first" (zone);
    Last "last" (zone);
    Seats "seats" ();
    Game "game" ();
    Option "option" (option);
    Types "types" ();
    Current "current" (target, name);
    Sum "sum" (cards, name);
    Highest "highest" (cards, name);
    Lowest "lowest" (cards, name);
    Playable "playable" (cards);
    Groups "groups" (cards, size, predicate);
    HasGroup "has_group" (cards, size, predicate);
    Fill "fill" (zone);
    Fill "fill" (zone, type);
    Generate "generate" (zone, n);
    Create "create" (type, params, zone);
    Transform "transform" (card, type, params);
    Reset "reset" (cards);
    Destroy "destroy" (cards);
    Move "move" (cards, zone);
    Move "move" (cards, zone, index);
    Deal "deal" (from, to, n);
    Shuffle "shuffle" (zone);
    Play "play" (card, zone);
    Resolve "resolve" (card);
    Emit "emit" (event, fields);
    Cancel "cancel" (event);
    SetNextSeat "set_next_seat" (seat);
    Reveal "reveal" (cards, seat);
    Note "note" (text);
    Track "track" (figure, integer);
    Choose "choose" (seat, options, prompt);
    ChooseMany "choose_many" (seat, options, n, prompt);
    ChooseGroup "choose_group" (seat, cards, size, predicate, prompt);
    Random "random" (options);
    Random "random" (low, high);
};

impl Function {
    pub fn of(op: Op, arity: usize) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|function| function.op == op && function.params.len() == arity)
    }

    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.params.join(", "))
    }
}

/// Why a script does not go on.
#[derive(Clone, Debug)]
pub enum Halt {
    /// A question has no answer yet.
    Wait,
    Fault(Diagnostic),
}

pub type Outcome<T = Value> = Result<T, Halt>;

impl From<Diagnostic> for Halt {
    fn from(fault: Diagnostic) -> Self {
        Self::Fault(fault)
    }
}

impl Halt {
    pub fn amend(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        match self {
            Self::Wait => self,
            Self::Fault(fault) => Self::Fault(change(fault)),
        }
    }

    pub fn at(self, place: impl FnOnce() -> Place) -> Self {
        self.amend(|fault| fault.at(place()))
    }
}

#[cold]
pub fn fail<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Diagnostic::error(message).into())
}

/// Where the texts, arrays and maps of values lie.
pub struct Memory<'a> {
    pub texts: &'a Texts,
    pub heap: &'a mut Vec<Value>,
}

/// The game, as the interpreter sees it during one call.
pub trait Host {
    fn memory(&mut self) -> Memory<'_>;

    /// The arguments' items lie in the heap from `heap_mark` on.
    fn perform(&mut self, op: Op, args: &[Value], heap_mark: usize) -> Outcome;

    /// The call starts again. Its operations give the same results as before, and are not performed twice.
    fn rewind(&mut self) {}

    /// No new operation is performed from here on, since the call only runs again to place its error.
    /// Gives false if nobody will read that error.
    fn freeze(&mut self) -> bool {
        true
    }
}
