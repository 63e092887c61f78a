//! A call's registers.

use crate::base::value::Value;
use crate::script::compile::code::{GiveUp, Register};

pub type Attempt<T = Value> = Result<T, GiveUp>;

/// A call's registers.
pub type Frame = [Value];

#[inline(always)]
pub fn at(frame: &Frame, register: Register) -> Value {
    frame[usize::from(register)]
}

#[inline(always)]
pub fn int(value: Value) -> Attempt<i64> {
    if let Value::Int(number) = value { Ok(number) } else { Err(GiveUp::Unusual) }
}

/// Whether it equals nothing but its very self.
#[inline(always)]
pub fn is_simple(value: Value) -> bool {
    !matches!(value, Value::List(_) | Value::Map(_) | Value::Range(_) | Value::InclusiveRange(_))
}
