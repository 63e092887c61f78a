//! Operators. Rhai has built-in ones for its own plain values, and takes a step to look for any other.

use super::frame::{Attempt, Frame, at, is_simple};
use super::host::{Vm, VmHost};
use crate::base::value::Value;
use crate::script::compile::code::{Code, Comparison, GiveUp, Operator, Register};
use crate::script::operation::Op;

#[inline(always)]
pub(super) fn calculate(left: Value, right: Value, operator: Operator) -> Attempt {
    let (Value::Int(left), Value::Int(right)) = (left, right) else { return logic(left, right, operator) };
    let result = match operator {
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide => left.checked_div(right),
        Operator::Remainder => left.checked_rem(right),
        Operator::Power => u32::try_from(right).ok().and_then(|power| left.checked_pow(power)),
        Operator::And => Some(left & right),
        Operator::Or => Some(left | right),
        Operator::Xor => Some(left ^ right),
        Operator::ShiftLeft => u32::try_from(right).ok().and_then(|places| left.checked_shl(places)),
        Operator::ShiftRight => u32::try_from(right).ok().and_then(|places| left.checked_shr(places)),
    };
    result.map(Value::Int).ok_or(GiveUp::Unusual)
}

fn logic(left: Value, right: Value, operator: Operator) -> Attempt {
    match (left.as_bool(), right.as_bool(), operator) {
        (Some(left), Some(right), Operator::And) => Ok((left & right).into()),
        (Some(left), Some(right), Operator::Or) => Ok((left | right).into()),
        (Some(left), Some(right), Operator::Xor) => Ok((left ^ right).into()),
        _ => Err(GiveUp::Unusual),
    }
}

pub(super) fn goes_after(verdict: Value) -> Attempt<bool> {
    match verdict {
        Value::Int(order) => Ok(order > 0),
        _ => verdict.as_bool().map(|is_in_order| !is_in_order).ok_or(GiveUp::Unusual),
    }
}

impl<'a, H: VmHost<'a>> Vm<'_, H> {
    #[inline(always)]
    pub(super) fn equal(&mut self, code: &Code, left: Value, right: Value) -> Attempt<bool> {
        if let (Value::Text(left), Value::Text(right)) = (left, right) {
            return Ok(left == right);
        } else if let (Value::Int(left), Value::Int(right)) = (left, right) {
            return Ok(left == right);
        } else if !is_simple(left) || !is_simple(right) {
            return self.equal_in_depth(code, left, right);
        }
        self.tick(u64::from(left.is_handle() || right.is_handle()));
        Ok(left == right)
    }

    #[inline(never)]
    fn equal_in_depth(&mut self, code: &Code, left: Value, right: Value) -> Attempt<bool> {
        match (left, right) {
            (Value::List(left), Value::List(right))
                if self.cx().heap.items(left).iter().all(|&item| is_simple(item)) =>
            {
                let heap = &self.cx().heap;
                let mut pairs = heap.items(left).iter().zip(heap.items(right));
                let difference = if left.len() == right.len() {
                    pairs.position(|(one, other)| one != other)
                } else {
                    None
                };
                let is_equal = left.len() == right.len() && difference.is_none();
                self.tick(
                    1 + if is_equal { left.len() } else { difference.map_or(0, |index| index + 1) } as u64,
                );
                Ok(is_equal)
            }
            (Value::List(_), Value::List(_)) | (Value::Map(_), Value::Map(_)) => {
                self.tick(1);
                Ok(self.ask_library(code, "==", &[left, right])? == Value::True)
            }
            _ if left.as_range().is_some() || right.as_range().is_some() => Err(GiveUp::Unusual),
            _ => {
                self.tick(u64::from(left.is_handle() || right.is_handle()));
                Ok(false)
            }
        }
    }

    #[inline(always)]
    pub(super) fn compare(&mut self, left: Value, right: Value, comparison: Comparison) -> Attempt<bool> {
        match (left, right) {
            (Value::Int(left), Value::Int(right)) => Ok(comparison.accepts(left.cmp(&right))),
            _ => self.compare_others(left, right, comparison),
        }
    }

    #[inline(never)]
    fn compare_others(&mut self, left: Value, right: Value, comparison: Comparison) -> Attempt<bool> {
        let is_plain = |value: Value| is_simple(value) && !value.is_handle();
        match (left, right) {
            (Value::Text(left), Value::Text(right)) => {
                Ok(comparison.accepts(self.strings().compare(left, right)))
            }
            _ if let Some((left, right)) = left.as_bool().zip(right.as_bool()) => {
                Ok(comparison.accepts(left.cmp(&right)))
            }
            // `()` is in no order with anything.
            (Value::None, other) | (other, Value::None) if is_plain(other) => Ok(false),
            _ => Err(GiveUp::Unusual),
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, code: &Code, frame: &mut Frame, left: Register, right: Register) -> Attempt {
        match (at(frame, left), at(frame, right)) {
            (Value::Int(left), Value::Int(right)) => {
                left.checked_add(right).map(Value::Int).ok_or(GiveUp::Unusual)
            }
            _ => self.add_others(code, frame, left, right),
        }
    }

    #[inline(never)]
    fn add_others(&mut self, code: &Code, frame: &mut Frame, left: Register, right: Register) -> Attempt {
        match (self.collections().copy_of(frame, left)?, self.collections().copy_of(frame, right)?) {
            (left @ Value::Text(_), right @ (Value::Text(_) | Value::None))
            | (left @ Value::None, right @ Value::Text(_)) => self.join([left, right]),
            (left @ Value::Text(_), right) | (left, right @ Value::Text(_)) => {
                self.tick(1);
                let parts = [self.show(code, left)?, self.show(code, right)?];
                self.join(parts)
            }
            (Value::List(left), Value::List(right)) => {
                self.tick(1);
                self.collections().concatenated(left, right).map(Value::List)
            }
            (Value::Map(left), Value::Map(right)) => {
                self.tick(1);
                self.collections().merged(left, right)
            }
            _ => Err(GiveUp::Unusual),
        }
    }

    #[inline(always)]
    pub(super) fn add_to(
        &mut self,
        code: &Code,
        frame: &mut Frame,
        to: Register,
        value: Register,
    ) -> Attempt<()> {
        frame[usize::from(to)] = match (at(frame, to), at(frame, value)) {
            (Value::Int(left), Value::Int(right)) => {
                Value::Int(left.checked_add(right).ok_or(GiveUp::Unusual)?)
            }
            _ => self.add_to_others(code, frame, to, value)?,
        };
        Ok(())
    }

    #[inline(never)]
    fn add_to_others(&mut self, code: &Code, frame: &mut Frame, to: Register, value: Register) -> Attempt {
        let value = self.collections().copy_of(frame, value)?;
        match (at(frame, to), value) {
            (Value::List(list), Value::List(more)) => {
                self.collections().extended(list, more).map(Value::List)
            }
            (Value::List(list), item) => self.collections().push(list, item).map(Value::List),
            (Value::Map(map), Value::Map(more)) => {
                self.tick(1);
                self.collections().merged(map, more)
            }
            (text @ Value::Text(_), Value::None) => {
                self.tick(1);
                Ok(text)
            }
            (text @ Value::Text(_), more) => {
                self.tick(u64::from(!matches!(more, Value::Text(_))));
                let more = self.show(code, more)?;
                self.join([text, more])
            }
            _ => Err(GiveUp::Unusual),
        }
    }

    /// `item in within`.
    #[inline(never)]
    pub(super) fn contains(&mut self, code: &Code, within: Value, item: Value) -> Attempt {
        let strings = self.strings();
        match (within, item) {
            (Value::List(list), _) if is_simple(item) => {
                Ok(self.collections().position_in(list, item).is_some().into())
            }
            (Value::Map(map), Value::Text(key)) => {
                Ok(self.collections().position_of_key(map, key).is_some().into())
            }
            (Value::Zone(_), _) if is_simple(item) => self.operate_with(Op::Contains, &[within, item]),
            (Value::Text(text), Value::Text(part)) => {
                Ok(strings.get(text).contains(&*strings.get(part)).into())
            }
            (_, Value::Int(number)) if let Some(range) = within.as_range() => {
                Ok(range.contains(&number).into())
            }
            _ => self.ask_library(code, "contains", &[within, item]),
        }
    }
}
