//! `<`, `<=`, `>` and `>=`.
//!
//! Rhai's own are false for two values of different kinds, so a cost of "X" would silently be neither above nor below
//! 3. They cannot be overridden, so they are switched off and declared again as custom operators.

use std::any::TypeId;
use std::cmp::Ordering;

use rhai::{Dynamic, Engine, NativeCallContext as Context};

use super::call::{self, RhaiResult};
use super::convert::is_handle;
use super::operation::Op;
use super::{explain, meter};
use crate::base::diagnostic::Diagnostic;

/// That of Rhai's own operators.
const PRECEDENCE: u8 = 130;

pub fn replace_operators(engine: &mut Engine) {
    let tests: [fn(Ordering) -> bool; 4] =
        [Ordering::is_lt, Ordering::is_le, Ordering::is_gt, Ordering::is_ge];
    for (operator, accepts) in ["<", "<=", ">", ">="].into_iter().zip(tests) {
        engine
            .disable_symbol(operator)
            .register_custom_operator(operator, PRECEDENCE)
            .expect("an operator that is switched off can be declared again");
        engine.register_raw_fn(operator, [TypeId::of::<Dynamic>(); 2], move |context, args| {
            // Rhai counts no step for its own operators, and neither does the compiler.
            meter::refund_step();
            Ok(order(&context, operator, args[0], args[1])?.is_some_and(accepts))
        });
    }
}

/// `None` where one of them is `()`, which is in no order with anything.
fn order(context: &Context, operator: &str, one: &Dynamic, other: &Dynamic) -> RhaiResult<Option<Ordering>> {
    let number = |value: &Dynamic| value.as_float().or(value.as_int().map(|number| number as f64)).ok();
    let is_string = |value: &Dynamic| value.is_string() || value.is_char();
    let is_plain = |value: &Dynamic| is_string(value) || value.is_int() || value.is_bool();
    if let (Ok(one), Ok(other)) = (one.as_int(), other.as_int()) {
        return Ok(Some(one.cmp(&other)));
    } else if let Some((one, other)) = number(one).zip(number(other)) {
        return Ok(one.partial_cmp(&other));
    } else if let (Ok(one), Ok(other)) = (one.as_bool(), other.as_bool()) {
        return Ok(Some(one.cmp(&other)));
    } else if is_string(one) && is_string(other) {
        return Ok(Some(one.to_string().cmp(&other.to_string())));
    }
    let kind = |value: &Dynamic| explain::kind(context.engine().map_type_name(value.type_name()));
    let error = match [one, other].into_iter().find(|value| is_handle(value)) {
        Some(handle) => Diagnostic::error(format!("`{operator}` does not work on {}", kind(handle)))
            .hint("compare one of its numbers, such as a zone's `.len` or a card's value"),
        None if one.is_unit() || other.is_unit() => return Ok(None),
        // The game knows which card the string came from.
        None if is_plain(one) && is_plain(other) => {
            return call::perform(Op::Misordered, &[one, other], context.call_position()).map(|_| None);
        }
        None => Diagnostic::error(format!("{} and {} cannot be put in order", kind(one), kind(other))),
    };
    Err(call::stop(error, context.call_position()))
}
