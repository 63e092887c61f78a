//! The compiler's input, and how it declines a function.

use rhai::{AST, ASTNode, Module, Position, ScriptFuncDef, Shared, Stmt};
use rustc_hash::FxHashMap;

use crate::base::value::Value;
use crate::script::names::Names;
use crate::script::operation::Op;
use crate::script::parse::Script;
use crate::script::program::Program;

/// Works out an operation whose result never changes in this run.
pub type Fold<'a> = &'a dyn Fn(Op, &[Value]) -> Option<Value>;

/// Why a function is left to the interpreter, and where.
pub(super) struct Declined {
    /// Goes on from "it".
    pub reason: String,
    pub position: Position,
}

pub(super) type Lowered<T = ()> = Result<T, Declined>;

pub(super) fn decline<T>(reason: impl Into<String>, position: Position) -> Lowered<T> {
    Err(Declined { reason: reason.into(), position })
}

/// A function or a closure as it is written.
pub(super) struct Body {
    /// A closure's start with the variables that it captures.
    pub params: Vec<String>,
    pub statements: Vec<Stmt>,
}

/// One script, as the compiler reads it.
pub(super) struct Unit<'a> {
    pub file: usize,
    pub script: &'a Script,
    /// By name, which a card's script may give to several of different arity.
    pub bodies: FxHashMap<&'a str, Vec<Body>>,
}

/// What every function is compiled against.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub units: &'a [Unit<'a>],
    pub program: &'a Program,
    pub names: &'a Names,
    pub fold: Fold<'a>,
}

impl<'a> Unit<'a> {
    pub fn of((file, script): (usize, &'a Script)) -> Self {
        let mut bodies = FxHashMap::<_, Vec<_>>::default();
        for function in script.ast.iter_fn_def().filter(|function| function.this_type.is_none()) {
            bodies.entry(function.name.as_str()).or_default().push(Body::of(function));
        }
        Self { file, script, bodies }
    }

    pub fn body(&self, name: &str, arity: usize) -> Option<&Body> {
        self.bodies.get(name)?.iter().find(|body| body.params.len() == arity)
    }

    /// The function of this name, if there is just one.
    pub fn only_body(&self, name: &str) -> Option<&Body> {
        if let [body] = self.bodies.get(name)?.as_slice() { Some(body) } else { None }
    }
}

impl Body {
    /// The type of a function's body cannot be named, so its statements are picked out of a walk.
    pub fn of(function: &Shared<ScriptFuncDef>) -> Self {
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
