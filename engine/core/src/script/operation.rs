//! The closed list of operations through which a script reaches the game.

use super::functions::script_functions;
use crate::base::diagnostic::{Cause, Diagnostic, Place};
use crate::base::ids::ZoneKindId;
use crate::base::limits;
use crate::base::value::{StringId, Strings, Value};

pub const MAX_ARGUMENTS: usize = 5;

/// One way to call one of the engine's functions.
pub struct Signature {
    pub name: &'static str,
    pub op: Op,
    pub params: &'static [&'static str],
    pub returns: &'static str,
    pub about: &'static str,
}

macro_rules! declare {
    ($($section:ident { $(#[doc = $about:literal] $op:ident $name:literal $(($($param:ident),*))+ -> $returns:literal => $($method:ident).+;)* })*) => {
        /// First what a script writes as a zone, a property or an operator; then the rows of `script_functions!`.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Op {
            Zone(ZoneKindId),
            Get(StringId),
            Set(StringId),
            /// Rhai stores every link of a property chain again; that is no change unless the value is new.
            WriteBack(StringId),
            Contains,
            Show,
            Print,
            /// Two values of different kinds were ordered, which is an error.
            Misordered,
            $($($op,)*)*
        }

        pub const FUNCTIONS: &[Signature] =
            &[$($($(Signature { name: $name, op: Op::$op, params: &[$(stringify!($param)),*], returns: $returns, about: $about }.checked(),)+)*)*];
    };
}

script_functions!(declare);

impl Signature {
    const fn checked(self) -> Self {
        assert!(
            self.params.len() <= MAX_ARGUMENTS,
            "raise MAX_ARGUMENTS for a function with more parameters"
        );
        self
    }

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
    Error(Diagnostic),
}

pub type Outcome<T = Value> = Result<T, Halt>;

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

impl Halt {
    pub fn amend(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        match self {
            Self::Wait => self,
            Self::Error(error) => Self::Error(change(error)),
        }
    }

    /// About what it took to get here, which a step that fails does not count.
    pub fn wasted_work(&self) -> u64 {
        match self {
            Self::Error(error) if error.0.is_overlong => 100_000,
            Self::Error(error) if error.0.cause == Cause::Limit => limits::STEP_WORK,
            _ => 20_000,
        }
    }

    pub fn at(self, place: impl FnOnce() -> Place) -> Self {
        self.amend(|error| error.at(place()))
    }
}

#[cold]
pub fn fail<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Diagnostic::error(message).into())
}

/// Where the strings, arrays and maps of values lie.
pub struct Memory<'a> {
    pub strings: &'a Strings,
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
