//! Expressions: literals, operators and conditions.
//!
//! An expression is lowered to the register that then holds its value. For a variable that is the variable's
//! own, so it is copied if something that Rhai evaluates later could assign to it.

use rhai::{ASTNode, Expr, FnCallExpr, Position};

use super::builder::{Builder, Label, Sink};
use super::code::{Action, Comparison, Operator, Register};
use super::literal;
use super::unit::{Lowered, decline};
use crate::base::value::Value;

pub(super) fn decline_closure<T>(position: Position) -> Lowered<T> {
    decline("has a closure that is not given straight to `filter`, `map`, `sort` or their like", position)
}

pub(super) fn variable_name(expr: &Expr) -> Option<&str> {
    if let Expr::Variable(variable, ..) = expr { Some(&variable.1) } else { None }
}

/// Whether evaluating this could change a variable. It may say yes when it could not.
pub(super) fn may_assign(expr: &Expr) -> bool {
    !expr.walk(&mut Vec::new(), &mut |path: &[ASTNode]| match path.last() {
        Some(ASTNode::Expr(Expr::Stmt(_) | Expr::MethodCall(..))) => false,
        // `pop(items)` changes `items`.
        Some(ASTNode::Expr(Expr::FnCall(call, _))) => {
            call.is_operator_call() || !matches!(call.args.first(), Some(Expr::Variable(..)))
        }
        _ => true,
    })
}

/// Whether this gives a boolean or fails.
pub(super) fn is_test(expr: &Expr) -> bool {
    match expr {
        Expr::And(..) | Expr::Or(..) => true,
        Expr::FnCall(call, _) if call.is_operator_call() => {
            matches!(call.name.as_str(), "==" | "!=" | "!") || Comparison::written(&call.name).is_some()
        }
        _ => false,
    }
}

impl<'a> Builder<'a, '_> {
    pub fn expression_into(&mut self, expr: &'a Expr, sink: Sink) -> Lowered {
        if let Expr::Stmt(block) = expr {
            self.tick(1);
            return self.block(block.statements(), sink);
        }
        if is_test(expr) {
            return self.test_into(expr, sink);
        }
        let result = self.expression(expr, if let Sink::Into(to) = sink { Some(to) } else { None })?;
        self.deliver(sink, result);
        Ok(())
    }

    /// `to` is a register that the expression does not read, and that may be used for its value.
    pub fn expression(&mut self, expr: &'a Expr, to: Option<Register>) -> Lowered<Register> {
        if let Some(value) = self.literal(expr) {
            self.tick(literal::steps_of(expr));
            return Ok(self.constant(value));
        }
        if matches!(expr, Expr::Stmt(_)) || is_test(expr) {
            let to = self.or_temporary(to);
            return self.expression_into(expr, Sink::Into(to)).map(|()| to);
        }
        self.tick(1);
        match expr {
            Expr::Variable(variable, _, position) => Ok(self.variable(&variable.1, *position)?.register),
            Expr::FnCall(call, position) => self.call(call, *position, to),
            Expr::Dot(..) | Expr::Index(..) => self.chain(expr, None, to),
            Expr::Array(items, _) => {
                let items =
                    self.in_order(&Vec::from_iter(items), |this, item| this.expression(item, None))?;
                let (to, items) = (self.or_temporary(to), self.operands(&items));
                self.emit(Action::MakeList { to, items });
                Ok(to)
            }
            Expr::Map(entries, _) => {
                let values = Vec::from_iter(entries.0.iter().map(|(_, value)| value));
                let values = self.in_order(&values, |this, value| this.expression(value, None))?;
                let pairs =
                    entries.0.iter().zip(values).flat_map(|((key, _), value)| [self.text(&key.name), value]);
                let items = Vec::from_iter(pairs);
                let (to, items) = (self.or_temporary(to), self.operands(&items));
                self.emit(Action::MakeMap { to, items });
                Ok(to)
            }
            Expr::InterpolatedString(parts, _) => {
                let parts = parts.iter().map(|part| self.shown(part)).collect::<Lowered<Vec<_>>>()?;
                let (to, parts) = (self.or_temporary(to), self.operands(&parts));
                self.emit(Action::Join { to, parts });
                Ok(to)
            }
            Expr::Coalesce(alternatives, _) => {
                let (to, end) = (self.or_temporary(to), self.label());
                for alternative in alternatives.iter() {
                    self.expression_into(alternative, Sink::Into(to))?;
                    self.jump_if_is(to, Value::None, false, end);
                }
                self.place(end);
                Ok(to)
            }
            Expr::FloatConstant(_, position) => decline("uses a decimal", *position),
            Expr::CharConstant(_, position) => decline("uses a letter in single quotes", *position),
            Expr::ThisPtr(position) => decline("uses `this`", *position),
            Expr::DynamicConstant(_, position) => decline_closure(*position),
            other => decline("has a very long text, or an expression that only Rhai knows", other.position()),
        }
    }

    fn shown(&mut self, part: &'a Expr) -> Lowered<Register> {
        let from = self.expression(part, None)?;
        if let Expr::StringConstant(..) = part {
            return Ok(from);
        }
        let to = self.temporary();
        self.emit(Action::Show { to, from });
        Ok(to)
    }

    /// As an argument, a literal is one step however large it is.
    pub fn argument(&mut self, expr: &'a Expr) -> Lowered<Register> {
        match self.literal(expr) {
            Some(value) => {
                self.tick(1);
                Ok(self.constant(value))
            }
            None if expr.get_literal_value(None).is_some() => {
                // Only to learn which part of it is at fault.
                self.expression(expr, None)?;
                decline("has a very large literal, or a range that starts below 0", expr.start_position())
            }
            None => self.expression(expr, None),
        }
    }

    /// Lowers each in turn, so that each keeps the value that it had then.
    pub fn in_order(
        &mut self,
        exprs: &[&'a Expr],
        lower: impl Fn(&mut Self, &'a Expr) -> Lowered<Register>,
    ) -> Lowered<Vec<Register>> {
        let last_assignment = exprs.iter().rposition(|expr| may_assign(expr)).unwrap_or(0);
        let mut registers = Vec::with_capacity(exprs.len());
        for (index, expr) in exprs.iter().enumerate() {
            let register = lower(self, expr)?;
            registers.push(self.kept(expr, register, index < last_assignment));
        }
        Ok(registers)
    }

    /// The register of `expr`, or a copy if it is a variable's and `is_at_risk`.
    pub fn kept(&mut self, expr: &Expr, register: Register, is_at_risk: bool) -> Register {
        if is_at_risk && matches!(expr, Expr::Variable(..)) { self.copy(register) } else { register }
    }

    fn both_sides(&mut self, left: &'a Expr, right: &'a Expr) -> Lowered<(Register, Register)> {
        let sides = self.in_order(&[left, right], Self::argument)?;
        Ok((sides[0], sides[1]))
    }

    /// An operator that is no test.
    pub fn operator(
        &mut self,
        call: &'a FnCallExpr,
        position: Position,
        to: Option<Register>,
    ) -> Lowered<Register> {
        let (left, right) = match call.args.as_slice() {
            [value] if call.name == "-" => (self.constant(Value::Int(0)), self.argument(value)?),
            [left, right] => self.both_sides(left, right)?,
            _ => return decline(format!("uses `{}` before a value", call.name), position),
        };
        let to = self.or_temporary(to);
        let action = match call.name.as_str() {
            "+" => Action::Add { to, left, right },
            ".." | "..=" => {
                Action::MakeRange { to, start: left, end: right, is_inclusive: call.name == "..=" }
            }
            "contains" => {
                self.tick(1);
                Action::Contains { to, within: left, item: right }
            }
            symbol => Action::Calculate { to, left, right, operator: operator_written(symbol, position)? },
        };
        self.emit(action);
        Ok(to)
    }

    /// `to += value` and its like, or plain assignment if there is no `symbol`.
    pub fn update(
        &mut self,
        to: Register,
        symbol: Option<&str>,
        value: Register,
        position: Position,
    ) -> Lowered {
        match symbol {
            None => self.load(to, value),
            Some("+") => self.emit(Action::AddTo { to, value }),
            Some(symbol) => {
                let operator = operator_written(symbol, position)?;
                self.emit(Action::Calculate { to, left: to, right: value, operator });
            }
        }
        Ok(())
    }

    fn test_into(&mut self, test: &'a Expr, sink: Sink) -> Lowered {
        let (otherwise, end) = (self.label(), self.label());
        let [yes, no] = [Value::True, Value::False].map(|value| self.constant(value));
        self.branch(test, false, otherwise)?;
        self.deliver(sink, yes);
        if sink != Sink::Return {
            self.jump(end);
        }
        self.place(otherwise);
        self.deliver(sink, no);
        self.place(end);
        Ok(())
    }

    /// Jumps to `target` if the condition comes out as `when`.
    pub fn branch(&mut self, condition: &'a Expr, when: bool, target: Label) -> Lowered {
        if !is_test(condition) {
            let value = self.expression(condition, None)?;
            self.emit(Action::Branch { value, when, target });
            return Ok(());
        }
        self.tick(1);
        match condition {
            Expr::And(parts, _) => self.short_circuit(parts, false, when, target),
            Expr::Or(parts, _) => self.short_circuit(parts, true, when, target),
            Expr::FnCall(call, _) if let [negated] = call.args.as_slice() => {
                self.branch(negated, !when, target)
            }
            Expr::FnCall(call, _) => {
                let (left, right) = self.both_sides(&call.args[0], &call.args[1])?;
                let when_equal = when == (call.name == "==");
                match (Comparison::written(&call.name), self.plain_constant(left), self.plain_constant(right))
                {
                    (Some(comparison), ..) => {
                        self.emit(Action::Compare { left, right, comparison, when, target })
                    }
                    // An option is compared with a literal.
                    (None, Some(left), Some(right)) if (left == right) == when_equal => self.jump(target),
                    (None, Some(_), Some(_)) => {}
                    (None, ..) => self.emit(Action::Equal { left, right, when: when_equal, target }),
                }
                Ok(())
            }
            other => decline("has a condition that only Rhai knows", other.position()),
        }
    }

    /// `&&` is settled by a part that is false, and `||` by one that is true.
    fn short_circuit(&mut self, parts: &'a [Expr], settles: bool, when: bool, target: Label) -> Lowered {
        let past = self.label();
        for (index, part) in parts.iter().enumerate() {
            if index + 1 == parts.len() || settles == when {
                self.branch(part, when, target)?;
            } else {
                self.branch(part, settles, past)?;
            }
        }
        self.place(past);
        Ok(())
    }
}

fn operator_written(symbol: &str, position: Position) -> Lowered<Operator> {
    Operator::written(symbol).map_or_else(|| decline(format!("uses `{symbol}`"), position), Ok)
}
