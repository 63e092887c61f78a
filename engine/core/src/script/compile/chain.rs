//! Chains such as `card.owner.bonus += 1` and `rows[i].push(card)`, and assignment.
//!
//! Rhai evaluates every index and argument of a chain first, then its root, then its links from left to right.
//! If the end of the chain may have changed something, each link is then stored again in the one before it.

use rhai::{ASTFlags, BinaryExpr, Expr, FnCallExpr, OpAssignment, Position};

use super::builder::{Access, Builder, Label, Object};
use super::call::{Argument, only_looks};
use super::code::{Action, Register};
use super::expression::{may_assign, variable_name};
use super::unit::{Lowered, decline};
use crate::base::value::Value;

#[derive(Clone, Copy)]
enum Step<'a> {
    Property(&'a str),
    Index(&'a Expr),
    Method(&'a FnCallExpr, Position),
}

struct Link<'a> {
    step: Step<'a>,
    /// `?.` or `?[`.
    is_optional: bool,
    /// The index, or the method's arguments.
    args: Vec<Argument<'a>>,
}

/// What is stored at the end of a chain.
#[derive(Clone, Copy)]
pub(super) struct Assigned<'a> {
    /// The `+` of `+=`.
    symbol: Option<&'a str>,
    value: Register,
    position: Position,
}

/// What the whole chain is for.
#[derive(Clone, Copy)]
struct Purpose<'a> {
    assigned: Option<Assigned<'a>>,
    to: Option<Register>,
    /// Where `?.` goes on when it meets `()`.
    absent: Label,
}

/// `a.b.c` nests to the right.
fn split(chain: &Expr) -> Lowered<(&Expr, Vec<Link<'_>>)> {
    let (mut root, mut links, mut rest) = (None, Vec::new(), Some(chain));
    while let Some(parent @ (Expr::Dot(pair, flags, _) | Expr::Index(pair, flags, _))) = rest {
        root.get_or_insert(&pair.lhs);
        let (link, following) = match &pair.rhs {
            Expr::Dot(inner, ..) | Expr::Index(inner, ..) if !flags.contains(ASTFlags::BREAK) => {
                (&inner.lhs, Some(&pair.rhs))
            }
            last => (last, None),
        };
        let step = match (parent, link) {
            (Expr::Index(..), index) => Step::Index(index),
            (_, Expr::Property(property, _)) => Step::Property(&property.2),
            (_, Expr::MethodCall(call, position)) => Step::Method(call, *position),
            _ => return decline("has a chain that only Rhai knows", link.position()),
        };
        links.push(Link { step, is_optional: flags.contains(ASTFlags::NEGATED), args: Vec::new() });
        rest = following;
    }
    Ok((root.unwrap_or(chain), links))
}

impl Link<'_> {
    fn may_assign(&self) -> bool {
        match self.step {
            Step::Property(_) => false,
            Step::Index(index) => may_assign(index),
            Step::Method(call, _) => call.args.iter().any(may_assign),
        }
    }

    fn is_method(&self) -> bool {
        matches!(self.step, Step::Method(..))
    }
}

impl<'a> Builder<'a, '_> {
    pub fn assignment(&mut self, operator: &'a OpAssignment, sides: &'a BinaryExpr) -> Lowered {
        let symbol = operator.get_op_assignment_info().map(|(.., symbol)| symbol);
        let (value, position) = (self.expression(&sides.rhs, None)?, operator.position());
        let Expr::Variable(variable, ..) = &sides.lhs else {
            let value = self.kept(&sides.rhs, value, may_assign(&sides.lhs));
            return self.chain(&sides.lhs, Some(Assigned { symbol, value, position }), None).map(drop);
        };
        self.tick(1);
        match self.variable(&variable.1, position)? {
            found if found.access == Access::Writable => self.update(found.register, symbol, value, position),
            _ => decline("assigns to a constant", position),
        }
    }

    pub fn chain(
        &mut self,
        chain: &'a Expr,
        assigned: Option<Assigned<'a>>,
        to: Option<Register>,
    ) -> Lowered<Register> {
        let (root, mut links) = split(chain)?;
        if links.is_empty() {
            return decline("uses `this`", root.position());
        }
        self.evaluate_arguments(root, &mut links)?;
        let object = self.root(root, &links, assigned.is_some())?;
        let purpose = Purpose { assigned, to, absent: self.label() };
        let result = self.follow(object, &links, purpose)?;
        if !links.iter().any(|link| link.is_optional) {
            return Ok(result);
        }
        let (to, end) = (self.or_temporary(to), self.label());
        self.load(to, result);
        self.jump(end);
        self.place(purpose.absent);
        self.load_constant(to, Value::None);
        self.place(end);
        Ok(to)
    }

    fn evaluate_arguments(&mut self, root: &'a Expr, links: &mut [Link<'a>]) -> Lowered {
        // Rhai has a short cut for a lone link with nothing to evaluate.
        let is_short = match links {
            [Link { step: Step::Property(_), .. }] => true,
            [Link { step: Step::Index(index), .. }] => index.get_literal_value(None).is_some(),
            [Link { step: Step::Method(call, _), .. }] => call.args.is_empty(),
            _ => false,
        };
        let variable = variable_name(root);
        for at in 0..links.len() {
            let is_at_risk = may_assign(root)
                || links[..at].iter().any(Link::is_method)
                || links[at + 1..].iter().any(Link::may_assign);
            self.tick((!is_short).into());
            links[at].args = match links[at].step {
                Step::Property(_) => Vec::new(),
                Step::Index(index) if is_short && let Some(value) = self.literal(index) => {
                    vec![Argument::Value(self.constant(value))]
                }
                Step::Index(index) => {
                    let register = self.expression(index, None)?;
                    vec![Argument::Value(self.kept(index, register, is_at_risk))]
                }
                Step::Method(call, _) => self.arguments(call, &call.args, variable, is_at_risk)?,
            };
        }
        Ok(())
    }

    fn root(&mut self, root: &'a Expr, links: &[Link], is_assigned: bool) -> Lowered<Object> {
        let Some(name) = variable_name(root).filter(|&name| is_assigned || self.is_local(name)) else {
            let mut register = self.expression(root, None)?;
            if let Some(Step::Method(call, _)) =
                links.iter().map(|link| link.step).find(|step| matches!(step, Step::Method(..)))
            {
                register = self.changeable(register, call);
            }
            return Ok(Object { register, is_read_only: false });
        };
        self.tick(1);
        let found = self.variable(name, root.position())?;
        // Rhai refuses to store a link again in a constant, even if it is the same.
        let is_stored_again = found.access == Access::ReadOnly && links[1..].iter().any(Link::is_method);
        if found.access != Access::Writable && is_assigned || is_stored_again {
            return decline("may change a constant", root.position());
        }
        Ok(Object { register: found.register, is_read_only: found.access != Access::Writable })
    }

    /// Follows `links`, of which there is at least one, from `object`.
    fn follow(&mut self, object: Object, links: &[Link<'a>], purpose: Purpose<'a>) -> Lowered<Register> {
        let (link, rest, from) = (&links[0], &links[1..], object.register);
        if link.is_optional {
            self.jump_if_is(from, Value::None, true, purpose.absent);
        }
        let to = purpose.to.filter(|_| rest.is_empty());
        let key = match (link.step, link.args.as_slice()) {
            (Step::Property(name), _) => self.text(name),
            (Step::Index(_), &[Argument::Value(index)]) => index,
            (Step::Index(index), _) => return decline("has an index that only Rhai knows", index.position()),
            (Step::Method(call, position), args) => {
                let callee = self.context.names.resolve_method(self.unit.file, &call.name, args.len() + 1);
                let result = self.built_in(callee, call, Some(object), args, position, to)?;
                if rest.is_empty() {
                    return Ok(result);
                }
                let register = if self.is_constant(result) { self.copy(result) } else { result };
                return self.follow(Object { register, is_read_only: false }, rest, purpose);
            }
        };
        self.tick(1);
        if let Some(assigned) = purpose.assigned.filter(|_| rest.is_empty()) {
            return self.store(from, link.step, key, assigned);
        }
        let item = self.fetch(from, link.step, key, to);
        if rest.is_empty() {
            return Ok(item);
        }
        let result = self.follow(Object { register: item, ..object }, rest, purpose)?;
        let changes = |link: &Link| matches!(link.step, Step::Method(call, _) if !only_looks(call));
        if purpose.assigned.is_some() || rest.iter().any(changes) {
            let is_index = matches!(link.step, Step::Index(_));
            self.emit(Action::PutBack { object: from, key, value: item, is_index });
        }
        Ok(result)
    }

    fn fetch(&mut self, from: Register, step: Step, key: Register, to: Option<Register>) -> Register {
        let to = self.or_temporary(to);
        self.emit(match step {
            Step::Property(name) => Action::Get { to, from, name: self.name(name) },
            _ => Action::Index { to, from, index: key },
        });
        to
    }

    fn store(
        &mut self,
        object: Register,
        step: Step,
        key: Register,
        assigned: Assigned,
    ) -> Lowered<Register> {
        let (mut value, is_update) = (assigned.value, assigned.symbol.is_some());
        if is_update {
            value = self.fetch(object, step, key, None);
            self.update(value, assigned.symbol, assigned.value, assigned.position)?;
        }
        self.emit(match step {
            Step::Property(name) => Action::Set { object, name: self.name(name), value, is_update },
            _ => Action::SetIndex { object, index: key, value },
        });
        Ok(self.constant(Value::None))
    }
}
