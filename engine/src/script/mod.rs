//! The only place that names Rhai: compiling, checking and running scripts in a sandbox.

mod bindings;
mod call;
mod compile;
mod doubts;
mod explain;
mod handles;
mod hooks;
mod library;
mod lint;
mod meter;
mod sandbox;
mod usage;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use rhai::Engine;

pub use hooks::{Hooks, Listeners};

use crate::content::bundle::Bundle;
use crate::content::definition::Definition;
use crate::diagnostic::{Diagnostic, Place};
use crate::operation::Site;

pub type FunctionId = usize;

/// A function that the engine may call.
pub struct Function {
    pub name: String,
    pub arity: usize,
    pub place: Place,
    /// Whether the engine reads what it returns.
    pub has_result: bool,
    pub has_run: Cell<bool>,
    /// Whether it has ever given anything but `()`, and whether ever `false`.
    pub has_given: Cell<(bool, bool)>,
    file: usize,
}

/// A game's scripts, compiled and linked.
pub struct Program {
    pub functions: Vec<Function>,
    pub hooks: Hooks,
    /// What looks wrong in the scripts. These are only guesses, so only `check` shows them.
    pub doubts: Vec<Diagnostic>,
    engine: Engine,
    /// A slower engine that knows its position, made when a limit has to be traced to a line.
    tracer: OnceCell<Engine>,
    links: bindings::Links,
}

impl Program {
    pub fn load(bundle: &Bundle, definition: &Definition, faults: &mut Vec<Diagnostic>) -> Self {
        let mut engine = sandbox::engine();
        let (mut scripts, all_compiled) = compile::all(&engine, bundle, definition, faults);
        let linked = hooks::link(&mut scripts, definition, all_compiled, faults);
        let doubts = lint::check(&engine, &scripts, &linked, definition, all_compiled, faults);
        let links = bindings::Links::new(Rc::new(scripts), &linked, definition);
        bindings::install(&mut engine, &links);
        let hooks::Linked { functions, hooks } = linked;
        Self { functions, hooks, doubts, engine, tracer: OnceCell::new(), links }
    }

    pub fn place(&self, site: Site) -> Place {
        self.links.scripts[site.file as usize].place(site.line.into(), site.column.into())
    }
}
