//! The hooks that are running, and what they have used and learnt so far.

use crate::base::ids::{CardId, FunctionId, Seat, SeatSet, TypeId};
use crate::base::text::StringId;
use crate::base::value::Value;
use crate::script::operation::{Halt, Op};

/// The effort of an operation or a call, beside that of the cards that it goes through.
pub(super) const OPERATION_EFFORT: usize = 8;

/// A call of a hook.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Frame {
    pub function: FunctionId,
    /// The card that has the hook, and its type when the call began.
    pub card: Option<(CardId, TypeId)>,
}

/// The hooks that are running, each set off by the one before.
#[derive(Default)]
pub struct CallStack {
    pub frames: Vec<Frame>,
    /// What their operations have given.
    pub results: Vec<Value>,
    /// The items in the arrays and maps among those.
    pub items_given: usize,
    /// The operation at which the innermost stopped, and why.
    pub failure: Option<(Op, Halt)>,
    pub usage: Usage,
    /// The hook that only reads, if one is running.
    pub reader: Option<FunctionId>,
    /// Counts the operations that change the game or ask a seat, to tell whether a hook did anything.
    pub changes: u64,
    pub secrets: Secrets,
    /// Whether a predicate is running.
    pub is_judging: bool,
    /// The values of the cards whose leaving play the running hooks hear.
    pub departed: Vec<LastKnown>,
    /// The cards that have left a zone which resets, while hooks still hear of that.
    pub to_renew: Vec<CardId>,
    /// The card whose label a script has read since the last question or note.
    pub named: Option<CardId>,
    /// Set while `end_game` unwinds the scripts.
    pub is_ending: bool,
    /// Whether the running hooks are only being tried, to see if their order matters.
    pub is_trial: bool,
    /// Set when a hook that only reads has tried to change something.
    pub has_refused_change: bool,
    pub stopwatch: Stopwatch,
    /// The string that compiled code is building.
    pub buffer: String,
}

/// How things stood when a call began.
#[derive(Clone, Copy)]
pub struct CallMark {
    pub results: usize,
    items_given: usize,
    pub usage: Usage,
}

impl CallStack {
    #[inline(always)]
    pub fn mark(&self) -> CallMark {
        CallMark { results: self.results.len(), items_given: self.items_given, usage: self.usage }
    }

    #[inline(always)]
    pub fn return_to(&mut self, mark: CallMark) {
        self.results.truncate(mark.results);
        (self.items_given, self.usage) = (mark.items_given, mark.usage);
    }
}

impl Frame {
    #[inline(always)]
    pub fn of_rules(function: FunctionId) -> Self {
        Self { function, card: None }
    }
}

/// What the running hook has used, in the interpreter's terms.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub work: u64,
    /// Items that the interpreter would have copied, here and in the hooks that wait for this one.
    pub copied: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Secrets {
    /// The seats that do not know some answer, roll or secret value that the script has had.
    pub unknown_to: SeatSet,
    /// The seat that answered last, if any has.
    pub last_asked: SeatSet,
    /// Whether the script has read anything at all that the seat of the `Ledger` does not know.
    pub is_hidden_from_ledger: bool,
}

impl Secrets {
    /// A pick among cards does not count, since what then happens to the card follows the rules for who knows one.
    #[inline(always)]
    pub fn note_pick(&mut self, options: &[Value], unknown_to: SeatSet) {
        let is_card = |option: &Value| matches!(option, Value::Card(_) | Value::Ability(_));
        if options.len() > 1 && !options.iter().all(is_card) {
            self.unknown_to |= unknown_to;
        }
    }

    #[inline(always)]
    pub fn note_asked(&mut self, seat: Seat) {
        self.last_asked = SeatSet::only(seat);
    }
}

#[derive(Clone, Copy)]
pub struct LastKnown {
    pub card: CardId,
    /// The card's arrival where it went. The value holds only while the card stays there.
    pub arrived: Option<u32>,
    pub name: StringId,
    pub value: Value,
}

#[derive(Default)]
pub struct Stopwatch {
    /// The steps of the hooks that have returned.
    pub finished_steps: u64,
    /// The work of the running function's callees.
    pub in_callees: u64,
}
