//! Runs a `Scan`: a loop over cards that tests one field of each.

use std::mem::discriminant;

use super::frame::{Attempt, Frame, at};
use super::host::{Vm, VmHost};
use super::lists::Collections;
use crate::base::value::Value;
use crate::play::call_stack::OPERATION_EFFORT;
use crate::script::compile::code::{Register, Scan};

impl<'a, H: VmHost<'a>> Vm<'_, H> {
    /// Takes the loop past each card that fails the test, and each that only has to be pushed. Gives true at a card that
    /// passes and has more to be done, with the body's registers set as its first two instructions would leave them.
    ///
    /// It counts the same work, and keeps the same results for the interpreter, as those instructions would. It stops
    /// before anything unusual, which the loop's own instructions then deal with.
    #[inline(never)]
    pub(super) fn scan(
        &mut self,
        frame: &mut Frame,
        scan: &Scan,
        item: Register,
        state: Register,
    ) -> Attempt<bool> {
        let Some(&[Value::Int(start), Value::Int(end), Value::None]) =
            frame[usize::from(state)..].first_chunk()
        else {
            return Ok(false);
        };
        let (start, end, operand, cx) = (start as usize, end as usize, at(frame, scan.operand), self.cx());
        let is_comparable =
            matches!(operand, Value::Int(_)) || scan.is_equality && matches!(operand, Value::Text(_));
        if start >= end || !is_comparable || !matches!(cx.heap[start], Value::Card(_)) {
            return Ok(false);
        }
        let mut list = match scan.list.map(|list| at(frame, list)) {
            Some(Value::List(list)) => Some(list),
            Some(_) => return Ok(false),
            None => None,
        };
        let (rules, cards, first) = (cx.rules, cx.state.look(&mut cx.driver), cx.calls.results.len());
        let (passing, wanted) = (scan.passing, operand.payload() as i64);
        let passes = |field: Value| passing.accepts((field.payload() as i64).cmp(&wanted));
        let mut has_stopped = false;
        for &card in &cx.heap[start..end] {
            let Value::Card(id) = card else { break };
            let field = cards.field_at(rules, id, scan.name, scan.slot);
            let Some(field) = field.filter(|field| discriminant(field) == discriminant(&operand)) else {
                break;
            };
            cx.calls.results.push(field);
            if list.is_none() && passes(field) {
                (frame[usize::from(item)], frame[usize::from(scan.field)], has_stopped) = (card, field, true);
                break;
            }
        }
        let fields = &cx.calls.results[first..];
        let (next, mut pushed) = (start + fields.len(), 0);
        cx.budget.charge(fields.len() * OPERATION_EFFORT);
        if let Some(list) = &mut list {
            let mut collections = Collections { heap: &mut cx.heap, usage: &mut cx.calls.usage };
            for (at, _) in (start..).zip(fields).filter(|&(_, &field)| passes(field)) {
                *list = collections.push(*list, collections.heap[at])?;
                pushed += 1;
            }
        }
        let (read, [test_work, push_work, round_work]) = ((next - start) as u64, scan.work);
        cx.calls.usage.work +=
            read * test_work + pushed * push_work + (read - u64::from(has_stopped)) * round_work;
        frame[usize::from(state)] = Value::count(next);
        if let Some((register, list)) = scan.list.zip(list) {
            frame[usize::from(register)] = Value::List(list);
        }
        Ok(has_stopped)
    }
}
