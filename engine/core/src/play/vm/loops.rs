//! A loop's state is three registers: the next number, the number to stop at, and the step.
//! Over an array the numbers are places in the heap, and the step is `()`.

use super::frame::{Attempt, Frame, at, int};
use super::host::{Vm, VmHost};
use crate::base::value::Value;
use crate::script::compile::code::{Code, GiveUp, Operands, Register};
use crate::script::operation::Op;

#[inline(always)]
fn start(frame: &mut Frame, state: Register, from: i64, to: i64, step: Value) {
    frame[usize::from(state)..][..3].copy_from_slice(&[Value::Int(from), Value::Int(to), step]);
}

#[inline]
pub(super) fn begin_array(frame: &mut Frame, state: Register, array: Value) -> Attempt<()> {
    let Value::List(run) = array else { return Err(GiveUp::Unusual) };
    start(frame, state, run.start() as i64, run.indices().end as i64, Value::None);
    Ok(())
}

#[inline(never)]
pub(super) fn begin_steps(code: &Code, frame: &mut Frame, state: Register, args: Operands) -> Attempt<()> {
    let args = code.registers(args);
    // So that counting cannot overflow.
    let small =
        |index: usize| i32::try_from(int(at(frame, args[index]))?).map(i64::from).or(Err(GiveUp::Size));
    let (from, to, step) = (small(0)?, small(1)?, small(2)?);
    if step == 0 {
        return Err(GiveUp::Unusual);
    }
    start(frame, state, from, to, Value::Int(step));
    Ok(())
}

impl<'a, H: VmHost<'a>> Vm<'_, H> {
    #[inline(never)]
    pub(super) fn begin(&mut self, frame: &mut Frame, state: Register, over: Register) -> Attempt<()> {
        match self.collections().copy_of(frame, over)? {
            zone @ Value::Zone(_) => begin_array(frame, state, self.operate_with(Op::Cards, &[zone])?),
            range if let Some(numbers) = range.as_range() => {
                start(frame, state, numbers.start, numbers.end, Value::Int(1));
                Ok(())
            }
            array => begin_array(frame, state, array),
        }
    }

    #[inline(always)]
    pub(super) fn next_item(&mut self, frame: &mut Frame, state: Register) -> Option<Value> {
        let Some([Value::Int(next), Value::Int(end), step]) = frame[usize::from(state)..].first_chunk_mut()
        else {
            return None;
        };
        let number = *next;
        match *step {
            Value::Int(step) => {
                *next += step;
                (if step > 0 { number < *end } else { number > *end }).then_some(Value::Int(number))
            }
            _ => {
                *next += 1;
                (number < *end).then(|| self.cx().heap[number as usize])
            }
        }
    }
}
