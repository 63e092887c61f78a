//! The engine's functions that take a closure, such as `choose_each(seats(), |seat| hand(seat), "Pick")`.
//!
//! The engine never calls back into a script's closure. The argument before the closure is mapped through it first, and
//! the operation is given that array in the closure's place.

use rhai::{Dynamic, NativeCallContext as Context};

use super::call::{RhaiResult, perform};
use super::convert::ZoneHandle;
use super::operation::Op;

/// The place of the closure among the arguments of a function that takes one.
pub fn closure_place(op: Op) -> Option<usize> {
    match op {
        Op::ChooseEach => Some(1),
        Op::ChoosePairs => Some(2),
        _ => None,
    }
}

/// Hands the operation to the game, with the results of its closure in the closure's place.
pub fn perform_mapped(op: Op, place: usize, context: &Context, args: &[&mut Dynamic]) -> RhaiResult {
    let mut args: Vec<Dynamic> = args.iter().map(|arg| arg.flatten_clone()).collect();
    if args[place].is_fnptr() {
        if args[place - 1].is::<ZoneHandle>() {
            args[place - 1] = perform(Op::Cards, &[&args[place - 1]], context.call_position())?;
        }
        args[place] = context.call_native_fn("map", (args[place - 1].clone(), args[place].clone()))?;
    }
    perform(op, &Vec::from_iter(&args), context.call_position())
}
