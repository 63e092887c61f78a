//! Runs a group's predicate, which sees its cards' params and the options and nothing else.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::base::ids::{CardId, FunctionId};
use crate::base::value::{Strings, Value};
use crate::play::context::Hooks;
use crate::script::operation::Outcome;

/// What judging a group needs.
pub trait PredicateHost<'a>: Hooks<'a> {
    /// Gives the function's result and its work, which the game has not been charged.
    fn run(&mut self, function: FunctionId, args: &[Value]) -> Outcome<(Value, u64)>;
}

/// Gives the predicate's refusal, which is `false` or a string, and the work that it took.
pub fn consult<'a>(
    host: &mut impl PredicateHost<'a>,
    predicate: FunctionId,
    cards: SmallVec<[CardId; 8]>,
) -> Outcome<(Option<Value>, u64)> {
    let cx = host.cx();
    let (rules, state, heap) = (cx.rules, cx.state.look(&mut cx.driver), cx.heap.len());
    let definition = &rules.definition;
    let face = |card: CardId| (state.card_type(card), state.params(rules, card), card);
    let mut faces: SmallVec<[_; 8]> = cards.into_iter().map(face).collect();
    // One order for the same faces, so that a remembered verdict is the one that would be given.
    faces.sort_by(|(one_type, one, _), (other_type, other, _)| {
        let difference = one.iter().zip(*other).find(|(a, b)| a != b);
        one_type
            .cmp(other_type)
            .then_with(|| difference.map_or(Ordering::Equal, |(&a, &b)| compare(&definition.strings, a, b)))
    });
    let cards: SmallVec<[CardId; 8]> = faces.into_iter().map(|(.., card)| card).collect();
    let faces: SmallVec<[Value; 8]> = cards.into_iter().map(|card| cx.params_map(card)).collect();
    let faces = cx.heap.list(faces);
    cx.calls.is_judging = true;
    let result = host.run(predicate, &[faces]);
    let cx = host.cx();
    cx.calls.is_judging = false;
    cx.heap.truncate(heap);
    match result? {
        (Value::True, work) => Ok((None, work)),
        (refusal @ (Value::False | Value::Text(_)), work) => Ok((Some(refusal), work)),
        (other, _) => {
            let function = &rules.program.functions[predicate];
            let message = format!(
                "predicate `{}` must give `true`, `false` or a reason, but gave {}",
                function.name,
                other.kind_name()
            );
            Err(function.place.error(message).into())
        }
    }
}

fn compare(strings: &Strings, one: Value, other: Value) -> Ordering {
    match (one, other) {
        (Value::Int(one), Value::Int(other)) => one.cmp(&other),
        (Value::Text(one), Value::Text(other)) => strings.compare(one, other),
        _ => (one.kind_name(), one.bits()).cmp(&(other.kind_name(), other.bits())),
    }
}
