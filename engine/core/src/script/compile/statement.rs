//! Statements: blocks, variables, `if`, `switch` and loops. In Rhai each of them also has a value.

use rhai::{ASTFlags, BinaryExpr, Expr, FlowControl, Ident, RangeCase, Stmt, SwitchCasesCollection};

use super::builder::{Access, Builder, Label, Loop, Sink};
use super::code::{Action, Register};
use super::expression::may_assign;
use super::unit::{Lowered, decline};
use crate::base::value::Value;
use crate::script::names::Callee;

impl<'a> Builder<'a, '_> {
    /// A block has the value of its last statement.
    pub fn block(&mut self, statements: &'a [Stmt], sink: Sink) -> Lowered {
        let (variables, top) = (self.scope.variables.len(), self.top);
        match statements.split_last() {
            Some((last, rest)) => {
                rest.iter().try_for_each(|statement| self.statement(statement, Sink::Discard))?;
                self.statement(last, sink)?;
            }
            None => self.deliver_none(sink),
        }
        self.scope.variables.truncate(variables);
        self.top = top;
        Ok(())
    }

    fn statement(&mut self, statement: &'a Stmt, sink: Sink) -> Lowered {
        self.tick(1);
        let mut top = self.top;
        match statement {
            Stmt::Noop(_) => self.deliver_none(sink),
            Stmt::Expr(expr) => self.expression_into(expr, sink)?,
            Stmt::FnCall(call, position) => {
                let result = self.call(call, *position, None)?;
                self.deliver(sink, result);
            }
            Stmt::Block(block) => self.block(block.statements(), sink)?,
            Stmt::Var(declaration, flags, _) => {
                let (name, initial, _) = &**declaration;
                let register = self.temporary();
                top = self.top;
                self.expression_into(initial, Sink::Into(register))?;
                let access = match flags.contains(ASTFlags::CONSTANT) {
                    false => Access::Writable,
                    true if initial.is_constant() => Access::Literal,
                    true => Access::ReadOnly,
                };
                self.declare(&name.name, register, access);
                self.deliver_none(sink);
            }
            Stmt::Assignment(assignment) => {
                self.assignment(&assignment.0, &assignment.1)?;
                self.deliver_none(sink);
            }
            Stmt::If(flow, _) => self.conditional(flow, sink)?,
            Stmt::Switch(switch, _) => self.switch(&switch.0, &switch.1, sink)?,
            Stmt::While(flow, _) => self.while_loop(flow, sink)?,
            Stmt::Do(flow, flags, _) => self.do_loop(flow, !flags.contains(ASTFlags::NEGATED), sink)?,
            Stmt::For(header, _) => self.for_loop(&header.0, header.1.as_ref(), &header.2, sink)?,
            Stmt::BreakLoop(value, flags, position) => {
                let Some(innermost) = self.scope.innermost_loop else {
                    return decline("leaves a loop from inside a loop's condition", *position);
                };
                let is_break = flags.contains(ASTFlags::BREAK);
                self.value_or_none(value.as_deref(), if is_break { innermost.sink } else { Sink::Discard })?;
                self.emit(Action::Repeat { target: if is_break { innermost.end } else { innermost.next } });
            }
            Stmt::Return(_, flags, _) if flags.contains(ASTFlags::BREAK) => self.emit(Action::Throw),
            Stmt::Return(value, ..) => match self.scope.exit {
                Some((result, end)) => {
                    self.value_or_none(value.as_deref(), Sink::Into(result))?;
                    self.jump(end);
                }
                None => self.value_or_none(value.as_deref(), Sink::Return)?,
            },
            Stmt::Share(variables) => return super::expression::decline_closure(variables[0].0.pos),
            other => return decline("has a kind of statement that only Rhai knows", other.position()),
        }
        self.top = top;
        Ok(())
    }

    fn value_or_none(&mut self, value: Option<&'a Expr>, sink: Sink) -> Lowered {
        match value {
            Some(value) => self.expression_into(value, sink)?,
            None => self.deliver_none(sink),
        }
        Ok(())
    }

    fn conditional(&mut self, flow: &'a FlowControl, sink: Sink) -> Lowered {
        let (otherwise, end) = (self.label(), self.label());
        self.branch(&flow.expr, false, otherwise)?;
        self.block(flow.body.statements(), sink)?;
        if sink != Sink::Return && (sink != Sink::Discard || !flow.branch.is_empty()) {
            self.jump(end);
        }
        self.place(otherwise);
        self.block(flow.branch.statements(), sink)?;
        self.place(end);
        Ok(())
    }

    /// Rhai tries the cases of the very value, then the ranges that hold it, then the default.
    fn switch(&mut self, subject: &'a Expr, switch: &'a SwitchCasesCollection, sink: Sink) -> Lowered {
        let mut value = self.expression(subject, None)?;
        if switch.expressions.iter().any(|arm| may_assign(&arm.lhs)) {
            value = self.copy(value);
        }
        let arms: Vec<Label> = switch.expressions.iter().map(|_| self.label()).collect();
        let mut cases: Vec<_> = switch.cases.values().collect();
        cases.sort_by_key(|case| case.blocks[0]);
        // A range is listed among the cases too.
        for case in cases.into_iter().filter(|case| !case.value.is_variant()) {
            let constant =
                match (case.value.as_int(), case.value.as_bool(), case.value.as_immutable_string_ref()) {
                    (Ok(number), ..) => Value::Int(number),
                    (_, Ok(flag), _) => flag.into(),
                    (.., Ok(text)) => Value::Text(self.memory.strings.intern(&text)),
                    _ if case.value.is_unit() => Value::None,
                    _ => {
                        return decline(
                            "switches on an array, a map, a decimal or a letter",
                            subject.start_position(),
                        );
                    }
                };
            let next = self.label();
            self.jump_if_is(value, constant, false, next);
            case.blocks.iter().try_for_each(|&arm| self.guard(&switch.expressions[arm], arms[arm]))?;
            self.place(next);
        }
        for range in &switch.ranges {
            let ends = match range {
                RangeCase::ExclusiveInt(range, _) => [range.start, range.end - 1],
                RangeCase::InclusiveInt(range, _) => [*range.start(), *range.end()],
            };
            let ([low, high], next) = (ends.map(|end| self.constant(Value::Int(end))), self.label());
            self.emit(Action::Outside { value, low, high, target: next });
            self.guard(&switch.expressions[range.index()], arms[range.index()])?;
            self.place(next);
        }
        let end = self.label();
        if switch.def_case.is_none() {
            self.deliver_none(sink);
        }
        self.jump(switch.def_case.map_or(end, |arm| arms[arm]));
        for (arm, label) in switch.expressions.iter().zip(arms) {
            self.place(label);
            self.expression_into(&arm.rhs, sink)?;
            self.jump(end);
        }
        self.place(end);
        Ok(())
    }

    /// Jumps to a case's arm if its `if` agrees.
    fn guard(&mut self, arm: &'a BinaryExpr, target: Label) -> Lowered {
        match arm.lhs {
            Expr::BoolConstant(true, _) => self.jump(target),
            Expr::BoolConstant(false, _) => {}
            ref condition => self.branch(condition, true, target)?,
        }
        Ok(())
    }

    /// Lowers a part of a loop, in which `break` and `continue` mean `innermost`.
    fn in_loop(&mut self, innermost: Option<Loop>, lower: impl FnOnce(&mut Self) -> Lowered) -> Lowered {
        let outer = std::mem::replace(&mut self.scope.innermost_loop, innermost);
        lower(self)?;
        self.scope.innermost_loop = outer;
        Ok(())
    }

    fn loop_body(&mut self, flow: &'a FlowControl, next: Label, end: Label, sink: Sink) -> Lowered {
        self.in_loop(Some(Loop { next, end, sink }), |this| this.block(flow.body.statements(), Sink::Discard))
    }

    fn end_loop(&mut self, done: Label, end: Label, sink: Sink) {
        self.place(done);
        self.deliver_none(sink);
        self.place(end);
    }

    fn while_loop(&mut self, flow: &'a FlowControl, sink: Sink) -> Lowered {
        let (start, done, end) = (self.label(), self.label(), self.label());
        self.place(start);
        if matches!(flow.expr, Expr::Unit(_) | Expr::BoolConstant(true, _)) {
            self.tick(flow.body.is_empty().into());
        } else {
            self.in_loop(None, |this| this.branch(&flow.expr, false, done))?;
        }
        self.loop_body(flow, start, end, sink)?;
        self.emit(Action::Repeat { target: start });
        self.end_loop(done, end, sink);
        Ok(())
    }

    /// In Rhai a `continue` here skips the condition.
    fn do_loop(&mut self, flow: &'a FlowControl, is_while: bool, sink: Sink) -> Lowered {
        let (start, done, end) = (self.label(), self.label(), self.label());
        self.place(start);
        self.loop_body(flow, start, end, sink)?;
        self.in_loop(None, |this| this.branch(&flow.expr, !is_while, done))?;
        self.emit(Action::Repeat { target: start });
        self.end_loop(done, end, sink);
        Ok(())
    }

    fn for_loop(
        &mut self,
        name: &'a Ident,
        counter: Option<&'a Ident>,
        flow: &'a FlowControl,
        sink: Sink,
    ) -> Lowered {
        let (state, item) = (self.temporaries(3), self.temporary());
        self.in_loop(None, |this| this.begin(state, &flow.expr))?;
        let (body, next, done, end) = (self.label(), self.label(), self.label(), self.label());
        let variables = self.scope.variables.len();
        let count = counter.map(|_| self.start_count());
        self.jump(next);
        self.place(body);
        if let Some((counter, count)) = counter.zip(count) {
            let index = self.count_on(count);
            self.declare(&counter.name, index, Access::Writable);
        }
        self.declare(&name.name, item, Access::Writable);
        self.tick(flow.body.is_empty().into());
        self.loop_body(flow, next, end, sink)?;
        self.scope.variables.truncate(variables);
        self.place(next);
        self.emit(Action::Next { item, state, target: body });
        self.end_loop(done, end, sink);
        Ok(())
    }

    fn begin(&mut self, state: Register, over: &'a Expr) -> Lowered {
        if let Expr::FnCall(call, _) = over
            && (call.name.as_str(), call.args.len()) == ("range", 3)
            && self.context.names.resolve(self.unit.file, "range", 3) == Some(Callee::Library)
        {
            self.tick(2);
            let args = self.call_arguments(&call.args)?;
            let args = self.operands(&args);
            self.emit(Action::BeginSteps { state, args });
        } else {
            let over = self.expression(over, None)?;
            self.emit(Action::Begin { state, over });
        }
        Ok(())
    }

    /// A register for `count_on`.
    pub fn start_count(&mut self) -> Register {
        let count = self.temporary();
        self.load_constant(count, Value::Int(-1));
        count
    }

    /// Counts one more round of a loop. Gives a copy of its number, from 0, that the body may change.
    pub fn count_on(&mut self, count: Register) -> Register {
        let one = self.constant(Value::Int(1));
        self.emit(Action::AddTo { to: count, value: one });
        self.copy(count)
    }
}
