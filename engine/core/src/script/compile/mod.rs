//! Lowers Rhai's syntax tree to instructions for `play::vm`, once, when a game loads.
//!
//! ```text
//! hand.filter(|c| c.suit == led)        Load   kept, []
//!                                       Begin  loop, hand
//!                                       Jump   next
//!                                 body: Get    suit, c.suit
//!                                       Equal  suit, led, else next
//!                                       Push   kept, c
//!                                 next: Next   c, loop, body
//! ```
//!
//! Variables become registers, names and options are resolved, and a closure becomes the body of a loop.
//! Rhai stays the reference, and three rules keep the two alike:
//!
//! - **Only success is compiled.** On a wrong type, an overflow or anything large, the code gives up and the
//!   interpreter runs the call again, from the results of the operations so far. So every message has one
//!   source, and the compiled code must perform the same operations in the same order.
//! - **Work is counted as Rhai counts it.** `tick` marks each step that Rhai would take, so limits and bots'
//!   budgets do not depend on who ran the call. The differential tests compare the totals.
//! - **What is rare is declined.** Such a function is interpreted, and its callers are still compiled.
//!
//! It is a one-pass compiler to register code, in the manner of Lua 5.0 (Ierusalimschy, de Figueiredo and Celes, 2005).
//! Unlike Lua's, it keeps constants in the frame, and so goes over each function once beforehand to count them.
//! `peephole` then fuses the example's `Next`, `Get`, `Equal` and `Push` into one `Scan`.

mod builder;
mod call;
mod callback;
mod chain;
pub mod code;
mod expression;
mod literal;
mod peephole;
mod statement;
mod unit;

use rhai::Position;

use super::operation::Memory;
use super::program::Program;
use crate::base::diagnostic::{Cause, Diagnostic};
use crate::base::ids::{FunctionId, IdVec};
use builder::Builder;
use code::Code;
pub use peephole::optimise;
use unit::{Context, Declined, Fold, Unit, decline};

impl Program {
    /// Each function's code, or a note on why it has none. Constant arrays and maps are added to `memory`.
    pub fn compile(&self, mut memory: Memory, fold: Fold) -> IdVec<FunctionId, Result<Code, Diagnostic>> {
        let units: Vec<Unit> = self.links.scripts.iter().enumerate().map(Unit::of).collect();
        let context = Context { units: &units, program: self, names: &self.links.names, fold };
        let mut constants = builder::Constants::default();
        let compile = |function: &super::Function| {
            let unit = &units[function.file];
            let lowered = match unit.body(&function.name, function.arity) {
                Some(body) => Builder::build(context, unit, body, &mut memory, &mut constants),
                None => decline("is a method, which uses `this`", Position::NONE),
            };
            lowered.map_err(|Declined { reason, position }| {
                let place =
                    if position.is_none() { function.place.clone() } else { unit.script.place_of(position) };
                let note = place.error(format!("`{}` is interpreted, which is slower", function.name));
                note.hint(format!("it {reason}")).because(Cause::Note)
            })
        };
        self.functions.iter().map(compile).collect()
    }
}
