//! Performs one operation for a script, compiled or interpreted.

mod ability;
mod arguments;
mod buff;
mod choice;
mod create;
mod current;
mod departure;
pub mod dependencies;
pub mod event;
pub mod groups;
pub mod last_known;
mod lists;
mod movement;
mod notice;
mod pile;
mod predicate;
mod property;
mod query;

use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::value::{Value, name};
use crate::base::wording::grouped;
use crate::play::call::OPERATION_EFFORT;
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::functions::script_functions;
use crate::script::operation::{Halt, Op, Outcome};

macro_rules! dispatch {
    (
        fixed { $(#[$_about0:meta] $fixed:ident $_a:literal $(($($_b:ident),*))+ -> $_type0:literal => $_c:ident;)* }
        reading { $(#[$_about1:meta] $reading:ident $_d:literal $(($($_e:ident),*))+ -> $_type1:literal => $read:ident;)* }
        changing { $(#[$_about2:meta] $changing:ident $_f:literal $(($($_g:ident),*))+ -> $_type2:literal => $change:ident;)* }
    ) => {
        #[inline(always)]
        fn perform(&mut self, op: Op, args: &Args) -> Outcome {
            let [first, second, ..] = args.values;
            match op {
                Op::Get(name) => self.get(first, name),
                Op::Set(name) => self.set(first, name, second),
                Op::Contains => Ok(self.zone_contains(first, second).into()),
                Op::Show => self.get(first, name::LABEL),
                Op::Print => self.print(first),
                Op::Misordered => Err(self.misordered(first, second)),
                $(Op::$reading => self.$read(args),)*
                $(Op::$changing)|* if self.calls.reader.is_some() && !self.is_players_roll(op) => {
                    Err(self.only_reads(&format!("call `{}`", args.name())))
                }
                $(Op::$changing => {
                    self.calls.changes += 1;
                    self.$change(args).map(Value::from)
                })*
                Op::WriteBack(_) | Op::Zone(_) $(| Op::$fixed)* => unreachable!("`at_once` or `apply` has done it"),
            }
        }
    };
}

impl Machine<'_> {
    // `op` is `args.op` again, by value, so that a caller who knows it has these matches settled when it is built.

    /// The result of an operation that neither reads nor changes the state, and so may be asked for again.
    #[inline(always)]
    pub fn at_once(&self, op: Op, args: &Args) -> Outcome<Option<Value>> {
        if self.calls.is_judging {
            return self.for_predicate(args).map(Some);
        }
        self.rules.fixed(op, args)
    }

    /// Performs any other operation, and keeps its result until the call ends.
    #[inline(always)]
    pub fn apply(&mut self, op: Op, args: &Args) -> Outcome {
        let [first, second, ..] = args.values;
        let heap = self.heap.len();
        let result = match op {
            Op::WriteBack(name) => {
                self.write_back(first, name, second)?;
                self.heap.release(heap);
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
            _ => self.heap.release(heap),
        }
        self.remember(result);
        Ok(result)
    }

    /// Charges for an operation, and keeps its result.
    #[inline(always)]
    pub fn remember(&mut self, result: Value) {
        self.budget.charge(OPERATION_EFFORT);
        self.calls.results.push(result);
    }

    script_functions!(dispatch);

    /// A scripted player may call `random`, since it rolls on a copy of the game.
    #[cold]
    fn is_players_roll(&self, op: Op) -> bool {
        op == Op::Random
            && self.rules.program.hooks.players.values().any(|&answer| Some(answer) == self.calls.reader)
    }

    #[cold]
    pub fn only_reads(&self, deed: &str) -> Halt {
        self.rules.coverage.refused_a_change.set(true);
        let hook = self.calls.reader.map_or("this hook", |reader| &self.rules.program.functions[reader].name);
        Diagnostic::error(format!("`{hook}` only reads the game, so it cannot {deed}"))
            .hint("change the game in `on_play`, `turn` or a `before_` or `after_` hook")
            .into()
    }

    /// Charges for the items of an array or a map that a script is given. They stay in the heap until the call ends.
    #[inline]
    pub fn count_items(&mut self, count: usize) -> Outcome<()> {
        self.calls.items_given += count;
        if self.calls.items_given > limits::LIVE_ITEMS { Err(too_many_items()) } else { self.spend(count) }
    }
}

#[cold]
fn too_many_items() -> Halt {
    let limit = format!("the running hooks may be given {} items", grouped(limits::LIVE_ITEMS as u64));
    let fault = Diagnostic::limit("this script asks for too many arrays of cards");
    fault.hint("does a loop here never end?").note(limit).into()
}
