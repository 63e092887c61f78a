//! `filter`, `map`, `sort` and their like: each becomes a loop with its closure's body inside.

use rhai::{ASTNode, Expr, FnPtr, Position, Stmt};

use super::builder::{Access, Builder, Label, Object, Scope, Sink, Variable};
use super::code::{Action, Comparison, Operator, Register};
use super::expression::{is_test, may_assign, variable_name};
use super::unit::{Body, Lowered, decline};
use crate::base::ids::FunctionId;
use crate::base::value::{Run, Value};
use crate::script::names::Callee;

#[derive(Clone)]
pub(super) enum Callback<'a> {
    Closure {
        body: &'a Body,
        captured: Vec<Variable<'a>>,
    },
    /// A function of the same file, given by its name.
    Named {
        function: FunctionId,
        arity: usize,
    },
}

const TAKE_A_CALLBACK: [&str; 14] = [
    "filter", "map", "some", "all", "find", "find_map", "reduce", "retain", "drain", "index_of", "sort",
    "sort_by", "order", "order_by",
];

/// Whether a call with so many more arguments makes no sense without a callback.
pub(super) fn needs_callback(name: &str, args: usize) -> bool {
    match name {
        "filter" | "map" | "some" | "all" | "find" | "find_map" | "reduce" | "reduce_rev" => true,
        "retain" | "drain" => args == 1,
        _ => false,
    }
}

impl Callback<'_> {
    fn arity(&self) -> usize {
        match self {
            Self::Closure { body, captured } => body.params.len() - captured.len(),
            Self::Named { arity, .. } => *arity,
        }
    }
}

/// A closure that captures is parsed as a block, which shares those variables and curries it with them.
fn closure_parts(expr: &Expr) -> Option<(FnPtr, &[Expr])> {
    let (pointer, captured) = match expr {
        Expr::Stmt(block)
            if let [Stmt::Share(_), Stmt::Expr(curry)] = block.statements()
                && let Expr::FnCall(curry, _) = &**curry =>
        {
            curry.args.split_first()?
        }
        other => (other, &[][..]),
    };
    let Expr::DynamicConstant(pointer, _) = pointer else { return None };
    Some((pointer.read_lock::<FnPtr>()?.clone(), captured))
}

/// Whether a closure could change its parameters. It may say yes when it could not.
fn may_change_params(body: &Body) -> bool {
    let is_harmless = |path: &[ASTNode]| match path {
        [.., ASTNode::Stmt(Stmt::Assignment(_))] => false,
        [.., ASTNode::Stmt(_), ASTNode::Expr(expr)] => !may_assign(expr),
        [.., ASTNode::Stmt(statement)] => matches!(statement, Stmt::Expr(_) | Stmt::If(..) | Stmt::Var(..)),
        _ => true,
    };
    !body.statements.iter().all(|statement| statement.walk(&mut Vec::new(), &mut { is_harmless }))
}

impl<'a> Builder<'a, '_> {
    /// The callback that `arg` is, if it is one and `method` takes one. `root` starts the method's chain.
    pub fn callback(
        &mut self,
        method: &str,
        arg: &'a Expr,
        root: Option<&str>,
    ) -> Lowered<Option<Callback<'a>>> {
        if !TAKE_A_CALLBACK.contains(&method) {
            return Ok(None);
        }
        let Some((pointer, variables)) = closure_parts(arg) else { return Ok(self.named_callback(arg)) };
        self.tick(if variables.is_empty() { 1 } else { 5 + variables.len() });
        let mut captured = Vec::new();
        for name in variables.iter().filter_map(variable_name) {
            let variable = self.variable(name, arg.position())?;
            // Each use of a file's constant is a copy of its own, until a closure has captured one.
            if root == Some(name) && (!self.is_constant(variable.register) || self.scope.closure_depth > 0) {
                return decline(
                    "has a closure that uses the variable that its own chain starts from",
                    arg.position(),
                );
            }
            captured.push(variable);
        }
        Ok(self.unit.only_body(pointer.fn_name()).map(|body| Callback::Closure { body, captured }))
    }

    /// `items.filter(is_gold)`.
    fn named_callback(&mut self, arg: &Expr) -> Option<Callback<'a>> {
        let (names, name) = (self.context.names, variable_name(arg)?);
        let is_variable = self.scope.variables.iter().any(|variable| variable.name == name);
        let body = self.unit.only_body(name)?;
        let arity = body.params.len();
        // Rhai would try a built-in of this name first, and counts an empty function differently.
        let is_hidden = (0..=3).any(|arity| names.built_in(name, arity).is_some());
        if is_variable || self.unit.script.constant(name).is_some() || is_hidden || body.statements.is_empty()
        {
            return None;
        }
        let Callee::Own(function) = names.resolve(self.unit.file, name, arity)? else { return None };
        self.tick(1);
        Some(Callback::Named { function, arity })
    }

    pub fn callback_loop(
        &mut self,
        method: &str,
        object: Object,
        callback: &Callback<'a>,
        args: &[Register],
        position: Position,
    ) -> Lowered<Register> {
        let is_in_place = matches!(method, "retain" | "drain" | "sort" | "sort_by");
        let arities = match method {
            "sort" | "sort_by" | "order" | "order_by" => 2..=2,
            "reduce" => 2..=3,
            _ => 1..=2,
        };
        if !arities.contains(&callback.arity()) || args.len() > usize::from(method == "reduce") {
            return decline(format!("uses a rare form of `{method}`"), position);
        }
        if is_in_place && object.is_read_only {
            return decline(format!("calls `{method}` on a constant or a captured variable"), position);
        }
        let (state, item, result, kept) =
            (self.temporaries(3), self.temporary(), self.temporary(), self.temporary());
        self.emit(Action::BeginArray { state, over: object.register });
        match (method, args) {
            ("reduce", &[initial]) => self.load(result, initial),
            ("reduce" | "find" | "find_map", _) => self.load_constant(result, Value::None),
            ("some" | "all", _) => {}
            ("index_of", _) => self.load_constant(result, Value::Int(-1)),
            _ => self.load_constant(result, Value::List(Run::EMPTY)),
        }
        if matches!(method, "retain" | "drain") {
            self.load_constant(kept, Value::List(Run::EMPTY));
        }
        let (body, next, end) = (self.label(), self.label(), self.label());
        let takes_index = callback.arity() > *arities.start();
        let count = (takes_index || method == "index_of").then(|| self.start_count());
        self.jump(next);
        self.place(body);
        let index = count.map(|count| self.count_on(count)).filter(|_| takes_index);
        let round = Round { item, index, count, result, kept, next, end };
        self.round(method, callback, round)?;
        self.place(next);
        self.emit(Action::Next { item, state, target: body });
        if matches!(method, "some" | "all") {
            self.load_constant(result, (method == "all").into());
        }
        self.place(end);
        match method {
            "retain" | "drain" => self.load(object.register, kept),
            "sort" | "sort_by" => {
                self.load(object.register, result);
                return Ok(self.constant(Value::None));
            }
            _ => {}
        }
        Ok(result)
    }

    /// What `method` does with one item.
    fn round(&mut self, method: &str, callback: &Callback<'a>, round: Round) -> Lowered {
        let Round { item, index, count, result, kept, next, end } = round;
        if matches!(method, "sort" | "sort_by" | "order" | "order_by") {
            return self.insert_in_order(callback, result, item);
        }
        let args =
            Vec::from_iter((method == "reduce").then_some(result).into_iter().chain([item]).chain(index));
        // Rhai tries the callback without the item, then with it, then with the index too.
        self.tick(2 + usize::from(index.is_some()));
        match method {
            "map" => {
                let item = self.invoke(callback, &args)?;
                self.emit(Action::Push { list: result, item });
            }
            "reduce" | "find_map" => {
                let value = self.invoke(callback, &args)?;
                self.load(result, value);
                if method == "find_map" {
                    self.jump_if_is(result, Value::None, false, end);
                }
            }
            "filter" => {
                self.test(callback, &args, false, next)?;
                self.emit(Action::Push { list: result, item });
            }
            "retain" | "drain" => {
                let keep = self.label();
                self.test(callback, &args, method == "retain", keep)?;
                self.emit(Action::Push { list: result, item });
                self.jump(next);
                self.place(keep);
                self.emit(Action::Push { list: kept, item });
            }
            _ => {
                self.test(callback, &args, method == "all", next)?;
                match (method, count) {
                    ("find", _) => self.load(result, item),
                    ("index_of", Some(count)) => self.load(result, count),
                    _ => self.load_constant(result, (method == "some").into()),
                }
                self.jump(end);
            }
        }
        Ok(())
    }

    /// One item of `library::insertion_sort`, with the same comparisons.
    fn insert_in_order(&mut self, comparer: &Callback<'a>, sorted: Register, item: Register) -> Lowered {
        let [low, high, middle, other] = [(); 4].map(|()| self.temporary());
        let [one, two] = [1, 2].map(|number| self.constant(Value::Int(number)));
        let [search, before, found] = [(); 3].map(|()| self.label());
        self.load_constant(low, Value::Int(0));
        self.emit(Action::Get { to: high, from: sorted, name: self.name("len") });
        self.place(search);
        self.emit(Action::Compare {
            left: low,
            right: high,
            comparison: Comparison::LESS,
            when: false,
            target: found,
        });
        self.emit(Action::Add { to: middle, left: low, right: high });
        self.emit(Action::Calculate { to: middle, left: middle, right: two, operator: Operator::Divide });
        self.emit(Action::Index { to: other, from: sorted, index: middle });
        self.tick(2);
        let verdict = self.invoke(comparer, &[other, item])?;
        self.emit(Action::GoesAfter { verdict, when: true, target: before });
        self.emit(Action::Add { to: low, left: middle, right: one });
        self.emit(Action::Repeat { target: search });
        self.place(before);
        self.load(high, middle);
        self.emit(Action::Repeat { target: search });
        self.place(found);
        let insert = self.library("insert", &[sorted, low, item], false, other);
        self.emit(insert);
        Ok(())
    }

    /// Jumps if the callback's giving `true` comes out as `when`. Whatever else it gives counts as `false`.
    fn test(&mut self, callback: &Callback<'a>, args: &[Register], when: bool, target: Label) -> Lowered {
        if let Callback::Closure { body, captured } = callback
            && let [Stmt::Expr(condition)] = body.statements.as_slice()
            && is_test(condition)
            && !may_return(condition)
        {
            self.tick(1);
            return self.in_closure(body, captured, args, None, |this| this.branch(condition, when, target));
        }
        let verdict = self.invoke(callback, args)?;
        self.jump_if_is(verdict, Value::True, when, target);
        Ok(())
    }

    fn invoke(&mut self, callback: &Callback<'a>, args: &[Register]) -> Lowered<Register> {
        match callback {
            &Callback::Named { function, .. } => Ok(self.call_function(function, args, None)),
            Callback::Closure { body, captured } => {
                let (result, end) = (self.temporary(), self.label());
                let lower = |this: &mut Self| this.block(&body.statements, Sink::Into(result));
                self.in_closure(body, captured, args, Some((result, end)), lower)?;
                self.place(end);
                Ok(result)
            }
        }
    }

    /// A closure sees what it captured, in the very registers, and its own parameters.
    fn in_closure(
        &mut self,
        body: &'a Body,
        captured: &[Variable<'a>],
        args: &[Register],
        exit: Option<(Register, Label)>,
        lower: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered {
        let closure_depth = self.scope.closure_depth.saturating_add(1);
        let scope = Scope { variables: captured.to_vec(), innermost_loop: None, exit, closure_depth };
        let outer = std::mem::replace(&mut self.scope, scope);
        let needs_copies = may_change_params(body);
        for (name, &arg) in body.params[captured.len()..].iter().zip(args) {
            let register = if needs_copies { self.copy(arg) } else { arg };
            self.declare(name, register, Access::Writable);
        }
        lower(self)?;
        self.scope = outer;
        Ok(())
    }
}

/// The registers and labels of a loop over an array's items.
#[derive(Clone, Copy)]
struct Round {
    item: Register,
    /// The item's index, if the callback takes it.
    index: Option<Register>,
    count: Option<Register>,
    result: Register,
    /// What `retain` and `drain` leave in the array.
    kept: Register,
    next: Label,
    end: Label,
}

fn may_return(expr: &Expr) -> bool {
    // The walk does not enter the value of a `break`.
    let is_plain =
        |path: &[ASTNode]| !matches!(path, [.., ASTNode::Stmt(Stmt::Return(..) | Stmt::BreakLoop(..))]);
    !expr.walk(&mut Vec::new(), &mut { is_plain })
}
