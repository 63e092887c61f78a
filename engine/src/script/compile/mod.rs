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

mod builder;
mod call;
mod callback;
mod chain;
pub mod code;
mod expression;
mod literal;
mod statement;

use rhai::{AST, ASTNode, Module, Position, ScriptFuncDef, Shared, Stmt};
use rustc_hash::FxHashMap;

use super::Program;
use super::names::Names;
use super::parse::Script;
use crate::base::diagnostic::{Cause, Diagnostic};
use crate::base::ids::{FunctionId, IdVec};
use crate::base::value::Value;
use crate::script::operation::{Memory, Op};
use builder::Builder;
use code::Code;

/// Works out an operation whose result never changes in this run.
pub type Fold<'a> = &'a dyn Fn(Op, &[Value]) -> Option<Value>;

/// Why a function is left to the interpreter, and where.
struct Declined {
    /// Goes on from "it".
    reason: String,
    position: Position,
}

type Lowered<T = ()> = Result<T, Declined>;

fn decline<T>(reason: impl Into<String>, position: Position) -> Lowered<T> {
    Err(Declined { reason: reason.into(), position })
}

/// A function or a closure as it is written.
struct Body {
    /// A closure's start with the variables that it captures.
    params: Vec<String>,
    statements: Vec<Stmt>,
}

/// One script, as the compiler reads it.
struct Unit<'a> {
    file: usize,
    script: &'a Script,
    /// By name, which a card's script may give to several of different arity.
    bodies: FxHashMap<&'a str, Vec<Body>>,
}

/// What every function is compiled against.
#[derive(Clone, Copy)]
struct Context<'a> {
    units: &'a [Unit<'a>],
    program: &'a Program,
    names: &'a Names,
    fold: Fold<'a>,
}

impl Program {
    /// Each function's code, or a note on why it has none. Constant arrays and maps are added to `memory`.
    pub fn compile(&self, mut memory: Memory, fold: Fold) -> IdVec<FunctionId, Result<Code, Diagnostic>> {
        let units: Vec<Unit> = self.links.scripts.iter().enumerate().map(Unit::of).collect();
        let context = Context { units: &units, program: self, names: &self.links.names, fold };
        let mut constants = literal::Constants::default();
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

impl<'a> Unit<'a> {
    fn of((file, script): (usize, &'a Script)) -> Self {
        let mut bodies = FxHashMap::<_, Vec<_>>::default();
        for function in script.ast.iter_fn_def().filter(|function| function.this_type.is_none()) {
            bodies.entry(function.name.as_str()).or_default().push(Body::of(function));
        }
        Self { file, script, bodies }
    }

    fn body(&self, name: &str, arity: usize) -> Option<&Body> {
        self.bodies.get(name)?.iter().find(|body| body.params.len() == arity)
    }

    /// The function of this name, if there is just one.
    fn only_body(&self, name: &str) -> Option<&Body> {
        if let [body] = self.bodies.get(name)?.as_slice() { Some(body) } else { None }
    }
}

impl Body {
    /// The type of a function's body cannot be named, so its statements are picked out of a walk.
    fn of(function: &Shared<ScriptFuncDef>) -> Self {
        let mut statements = Vec::new();
        AST::new_from_module(Module::from([function.clone()])).walk(&mut |path: &[ASTNode]| {
            if let [ASTNode::Stmt(statement)] = path {
                statements.push((*statement).clone());
            }
            true
        });
        Self { params: function.params.iter().map(ToString::to_string).collect(), statements }
    }
}
