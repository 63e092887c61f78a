//! Performs one operation for a script, compiled or interpreted.

mod ability;
mod buff;
mod choice;
mod choice_together;
mod create;
mod current;
mod departure;
mod effect;
mod event;
mod groups;
mod last_known;
mod movement;
mod notice;
mod property;
mod query;
mod renewal;

use super::machine::Machine;
use crate::base::value::{Value, name};
use crate::script::arguments::Args;
use crate::script::functions::script_functions;
use crate::script::operation::{Op, Outcome};

macro_rules! dispatch {
    (
        fixed { $(#[$_about0:meta] $fixed:ident $_a:literal $(($($_b:ident),*))+ -> $_type0:literal => $_c:ident;)* }
        reading { $(#[$_about1:meta] $reading:ident $_d:literal $(($($_e:ident),*))+ -> $_type1:literal => $($read:ident).+;)* }
        changing { $(#[$_about2:meta] $changing:ident $_f:literal $(($($_g:ident),*))+ -> $_type2:literal => $($change:ident).+;)* }
    ) => {
        #[inline(always)]
        fn perform(&mut self, op: Op, args: &Args) -> Outcome {
            let [first, second, ..] = args.values;
            match op {
                Op::Get(name) => self.get(first, name),
                Op::Set(name) => self.set(first, name, second),
                Op::Contains => Ok(self.cx.zone_contains(first, second).into()),
                Op::Show => self.get(first, name::LABEL),
                Op::Print => self.print(first),
                Op::Misordered => Err(self.cx.misordered(first, second)),
                $(Op::$reading => self.$($read).+(args),)*
                $(Op::$changing)|* if self.cx.calls.reader.is_some() && !self.is_players_roll(op) => {
                    Err(self.cx.only_reads(&format!("call `{}`", args.name())))
                }
                $(Op::$changing => {
                    self.cx.calls.changes += 1;
                    self.$($change).+(args).map(Value::from)
                })*
                Op::WriteBack(_) | Op::Zone(_) $(| Op::$fixed)* => unreachable!("`at_once` or `apply` has done it"),
            }
        }
    };
}

impl Machine<'_> {
    // `op` is `args.op` again, by value, so that a caller who knows it has these matches settled when it is built.

    /// Performs any other operation, and keeps its result until the call ends.
    #[inline(always)]
    pub fn apply(&mut self, op: Op, args: &Args) -> Outcome {
        let [first, second, ..] = args.values;
        let heap = self.cx.heap.len();
        let result = match op {
            Op::WriteBack(name) => {
                self.write_back(first, name, second)?;
                self.cx.heap.release(heap);
                return Ok(Value::None);
            }
            Op::Get(name) if let Some(value) = self.cx.plain_property(first, name) => {
                self.cx.remember(value);
                return Ok(value);
            }
            _ => {
                self.cx.spend(0)?;
                self.perform(op, args)?
            }
        };
        match result {
            Value::List(run) | Value::Map(run) => self.cx.count_items(run.len())?,
            _ => self.cx.heap.release(heap),
        }
        self.cx.remember(result);
        Ok(result)
    }

    script_functions!(dispatch);

    /// A scripted player may call `random`, since it rolls on a copy of the game.
    #[cold]
    fn is_players_roll(&self, op: Op) -> bool {
        op == Op::Random
            && self
                .cx
                .rules
                .program
                .hooks
                .players
                .values()
                .any(|&answer| Some(answer) == self.cx.calls.reader)
    }
}
