//! Performs one operation for a script, compiled or interpreted.

pub mod arguments;
mod choice;
mod create;
pub mod event;
pub mod groups;
mod movement;
mod predicate;
mod property;
mod query;

use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::value::{Value, name};
use crate::base::wording::grouped;
use crate::play::call::OPERATION_EFFORT;
use crate::play::machine::Machine;
use crate::play::ops::arguments::Args;
use crate::script::operation::{Halt, Op, Outcome};

impl Machine<'_> {
    // `op` is `args.op` again, by value, so that a caller who knows it has these matches settled when it is built.

    /// The result of an operation that neither reads nor changes the state, and so may be asked for again.
    #[inline(always)]
    pub fn at_once(&self, op: Op, args: &Args) -> Result<Option<Value>, Diagnostic> {
        if self.is_judging {
            return self.for_predicate(args).map(Some);
        }
        self.rules.fixed(op, &args.values[..args.len])
    }

    /// Performs any other operation, and keeps its result until the call ends.
    #[inline(always)]
    pub fn apply(&mut self, op: Op, args: &Args) -> Outcome {
        let [first, second, ..] = args.values;
        let heap = self.heap.len();
        let result = match op {
            Op::WriteBack(name) => {
                self.write_back(first, name, second)?;
                self.heap.truncate(heap.max(self.heap_floor));
                return Ok(Value::None);
            }
            Op::Get(name) if let Some(value) = self.plain_property(first, name) => {
                self.remember(value);
                return Ok(value);
            }
            _ => {
                self.spend(0)?;
                self.perform(op, args)?
            }
        };
        match result {
            Value::List(run) | Value::Map(run) => self.count_items(run.len())?,
            _ => self.heap.truncate(heap.max(self.heap_floor)),
        }
        self.remember(result);
        Ok(result)
    }

    /// Charges for an operation, and keeps its result.
    #[inline(always)]
    pub fn remember(&mut self, result: Value) {
        self.effort += OPERATION_EFFORT as u64;
        self.results.push(result);
    }

    #[inline(always)]
    fn perform(&mut self, op: Op, args: &Args) -> Outcome {
        let [first, second, ..] = args.values;
        match op {
            Op::Get(name) => self.get(first, name),
            Op::Set(name) => self.set(first, name, second),
            Op::Contains => {
                Ok(matches!(second, Value::Card(card) if Value::Zone(self.state.cards[card].zone) == first)
                    .into())
            }
            Op::Show => self.get(first, name::LABEL),
            Op::Print => self.print(first),
            Op::Cards => Ok(Value::List(self.gather(args, 0)?)),
            Op::First | Op::Last => self.end_of(args),
            Op::Current => self.current_of(args),
            Op::Sum => self.sum(args),
            Op::Highest | Op::Lowest => self.extreme(args),
            Op::Playable => self.playable(args),
            Op::Groups | Op::HasGroup => self.groups(args),
            Op::Zone(_) | Op::Seats | Op::Game | Op::Option | Op::Types => {
                Err(args.mismatch(0, "something else"))
            }
            _ if self.reader.is_some() => Err(self.only_reads(&format!("call `{}`", args.name()))),
            Op::Choose => self.choose(args),
            Op::ChooseMany | Op::ChooseGroup => self.choose_several(args),
            Op::Random => self.random(args),
            _ => self.change(op, args).map(|result| result.unwrap_or(Value::None)),
        }
    }

    #[cold]
    pub fn only_reads(&self, deed: &str) -> Halt {
        let hook = self.reader.map_or("this hook", |reader| &self.rules.program.functions[reader].name);
        Diagnostic::error(format!("`{hook}` only reads the game, so it cannot {deed}"))
            .hint("change the game in `on_play`, `turn` or a `before_` or `after_` hook")
            .into()
    }

    /// Charges for the items of an array or a map that a script is given. They stay in the heap until the call ends.
    #[inline]
    pub fn count_items(&mut self, count: usize) -> Outcome<()> {
        self.items_given += count;
        if self.items_given > limits::LIVE_ITEMS { Err(too_many_items()) } else { self.spend(count) }
    }
}

#[cold]
fn too_many_items() -> Halt {
    let limit = format!("the running hooks may be given {} items", grouped(limits::LIVE_ITEMS as u64));
    let fault = Diagnostic::limit("this script asks for too many arrays of cards");
    fault.hint("does a loop here never end?").note(limit).into()
}
