//! Calls: of other functions, of the engine, and of Rhai's library.

use crate::script::mapped::closure_place;
use rhai::{Expr, FnCallExpr, Position};

use super::builder::{Access, Builder, Object};
use super::callback::Callback;
use super::code::{Action, LibrarySite, Method, Operation, Register};
use super::expression::{may_assign, variable_name};
use super::unit::{Lowered, decline};
use crate::base::ids::{FunctionId, Seat};
use crate::base::value::Value;
use crate::script::names::Callee;
use crate::script::operation::Op;

/// An argument after the first, once it is evaluated.
#[derive(Clone)]
pub(super) enum Argument<'a> {
    Value(Register),
    Callback(Callback<'a>),
}

/// Whether a built-in surely changes neither its first argument nor the game.
pub(super) fn only_looks(call: &FnCallExpr) -> bool {
    let is_simple = call.name == "contains" || Method::named(&call.name).is_some_and(Method::is_pure);
    // With an argument, these may call a function.
    is_simple && (call.args.is_empty() || !matches!(call.name.as_str(), "index_of" | "order" | "order_desc"))
}

impl<'a> Builder<'a, '_> {
    pub fn call(
        &mut self,
        call: &'a FnCallExpr,
        position: Position,
        to: Option<Register>,
    ) -> Lowered<Register> {
        if call.is_operator_call() {
            return self.operator(call, position, to);
        }
        if call.capture_parent_scope {
            return decline("calls a function with `!`", position);
        }
        if let Some(value) = self.folded(call) {
            self.tick(1 + call.args.len());
            return Ok(self.constant(value));
        }
        let callee = self.context.names.resolve(self.unit.file, &call.name, call.args.len());
        if let Some(callee @ (Callee::Own(function) | Callee::Rules(function))) = callee {
            let args = self.call_arguments(&call.args)?;
            // Rhai looks among the built-ins first for another file's function, and skips an empty one of its own.
            self.tick(if callee == Callee::Rules(function) {
                2
            } else {
                self.has_statements(function).into()
            });
            return Ok(self.call_function(function, &args, to));
        }
        let Some((first, rest)) = call.args.split_first() else {
            return self.built_in(callee, call, None, &[], position, to);
        };
        let local = variable_name(first).filter(|&name| self.is_local(name));
        let (object, rest) = if let Some(name) = local {
            // Rhai reads the variable last, and lets the function change it unless a closure has captured it.
            self.tick(1);
            let rest = self.arguments(call, rest, local, false)?;
            let found = self.variable(name, position)?;
            let is_captured = self.unit.script.usage.captured.contains(found.name);
            (
                Object {
                    register: found.register,
                    is_read_only: found.access != Access::Writable || is_captured,
                },
                rest,
            )
        } else {
            let register = self.argument(first)?;
            let register =
                if callee == Some(Callee::Library) { self.changeable(register, call) } else { register };
            (Object { register, is_read_only: false }, self.arguments(call, rest, None, false)?)
        };
        self.built_in(callee, call, Some(object), &rest, position, to)
    }

    /// A passing value may lie in a constant's register, which a function must not change.
    pub fn changeable(&mut self, register: Register, call: &FnCallExpr) -> Register {
        if self.is_constant(register) && !only_looks(call) { self.copy(register) } else { register }
    }

    fn has_statements(&self, function: FunctionId) -> bool {
        let function = &self.context.program.functions[function];
        let body = self.context.units[function.file].body(&function.name, function.arity);
        body.is_none_or(|body| !body.statements.is_empty())
    }

    pub fn call_function(
        &mut self,
        function: FunctionId,
        args: &[Register],
        to: Option<Register>,
    ) -> Register {
        let (to, args) = (self.or_temporary(to), self.operands(args));
        self.emit(Action::Call {
            to,
            function: function.index() as u32,
            args,
            levels: 1 + self.scope.closure_depth,
        });
        to
    }

    /// The arguments of a call that changes none of them. Rhai reads a first one that is a variable last.
    pub fn call_arguments(&mut self, args: &'a [Expr]) -> Lowered<Vec<Register>> {
        let late = usize::from(matches!(args.first(), Some(Expr::Variable(..))));
        let mut registers = self.in_order(&Vec::from_iter(&args[late..]), Self::argument)?;
        for first in &args[..late] {
            registers.insert(0, self.argument(first)?);
        }
        Ok(registers)
    }

    /// The arguments after the first. `root` is the variable that the call is made on, if it is one.
    /// `are_at_risk` says that variables may be changed between now and the call.
    pub fn arguments(
        &mut self,
        call: &FnCallExpr,
        args: &'a [Expr],
        root: Option<&str>,
        are_at_risk: bool,
    ) -> Lowered<Vec<Argument<'a>>> {
        let mut lowered = Vec::new();
        for (index, arg) in args.iter().enumerate() {
            let callback = match (call.name.as_str(), index) {
                ("choose_each", 0) | ("choose_pairs", 1) => {
                    self.callback("map", arg, root.filter(|_| index == 0))?
                }
                (name, 0) => self.callback(name, arg, root)?,
                _ => None,
            };
            lowered.push(match callback {
                Some(callback) => Argument::Callback(callback),
                None => {
                    let register = self.argument(arg)?;
                    let has_callback = lowered.iter().any(|earlier| matches!(earlier, Argument::Callback(_)));
                    let is_followed = args[index + 1..].iter().any(may_assign);
                    Argument::Value(self.kept(arg, register, are_at_risk || has_callback || is_followed))
                }
            });
        }
        Ok(lowered)
    }

    /// A call of the engine or of the library, written either way round.
    pub fn built_in(
        &mut self,
        callee: Option<Callee>,
        call: &FnCallExpr,
        object: Option<Object>,
        rest: &[Argument<'a>],
        position: Position,
        to: Option<Register>,
    ) -> Lowered<Register> {
        let name = call.name.as_str();
        let mut args = Vec::from_iter(object.map(|object| object.register));
        args.extend(
            rest.iter().filter_map(|arg| if let Argument::Value(value) = arg { Some(value) } else { None }),
        );
        let is_read_only = object.is_some_and(|object| object.is_read_only);
        if let (Some(object), Some(Argument::Callback(callback)), Some(Callee::Library)) =
            (object, rest.first(), callee)
        {
            self.tick(1);
            return self.callback_loop(name, object, callback, &args[1..], position);
        }
        if let Some(place) = rest.iter().position(|arg| matches!(arg, Argument::Callback(_)))
            && let Argument::Callback(callback) = &rest[place]
        {
            if !matches!(callee, Some(Callee::Engine(op)) if closure_place(op) == Some(place + 1)) {
                return decline(format!("uses `{name}` like this"), position);
            }
            self.tick(1);
            let results = self.callback_loop(
                "map",
                Object { register: args[place], is_read_only: true },
                callback,
                &[],
                position,
            )?;
            args.insert(place + 1, results);
        }
        let to = self.or_temporary(to);
        let action = match (callee, name, args.as_slice()) {
            (None, "type_of", &[from]) => Action::TypeOf { to, from },
            (None, "call", _) => return decline("calls a closure that is kept in a variable", position),
            (None, ..) => return decline(format!("uses `{name}` like this"), position),
            (Some(Callee::Own(_) | Callee::Rules(_)), ..) => {
                return decline(format!("calls `{name}` after a dot, with `this`"), position);
            }
            (Some(Callee::Engine(op)), ..) => self.operation(op, &args, to),
            (_, "contains", &[within, item]) => Action::Contains { to, within, item },
            (_, "range", &[start, end]) => Action::MakeRange { to, start, end, is_inclusive: false },
            (_, "push", &[list, item]) if !is_read_only => {
                self.tick(1);
                self.emit(Action::Push { list, item });
                return Ok(self.constant(Value::None));
            }
            _ if super::callback::needs_callback(name, rest.len()) => {
                return decline(
                    format!("gives `{name}` something else than a closure or a function"),
                    position,
                );
            }
            _ => self.library(name, &args, is_read_only, to),
        };
        self.tick(callee.is_some().into());
        self.emit(action);
        Ok(to)
    }

    fn operation(&mut self, op: Op, args: &[Register], to: Register) -> Action {
        if let (Op::Zone(_), &[seat]) = (op, args)
            && let Some(Value::Zone(first)) = (self.context.fold)(op, &[Value::Seat(Seat::new(0))])
        {
            return Action::Zone { to, first: first.index() as u16, seat };
        }
        let padded = std::array::from_fn(|index| args.get(index).copied().unwrap_or(0));
        self.code.operations.push(Operation { op, len: args.len(), args: padded });
        Action::Operate { to, operation: (self.code.operations.len() - 1) as u16 }
    }

    pub fn library(&mut self, name: &str, args: &[Register], is_read_only: bool, to: Register) -> Action {
        let method = Method::named(name).filter(|method| method.is_pure() || !is_read_only);
        self.code.library_calls.push(LibrarySite { name: name.to_owned(), method, is_read_only });
        Action::Library { to, site: (self.code.library_calls.len() - 1) as u16, args: self.operands(args) }
    }
}
