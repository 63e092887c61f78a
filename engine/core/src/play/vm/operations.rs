//! Hands operations to the game.

use super::frame::{Attempt, Frame, at, is_simple};
use super::host::{Vm, VmHost};
use super::lists;
use crate::base::value::Value;
use crate::script::arguments::Args;
use crate::script::compile::code::{GiveUp, Operation, Register};
use crate::script::operation::{MAX_ARGUMENTS, Op};

impl<'a, H: VmHost<'a>> Vm<'_, H> {
    /// The commonest operations each get a copy of the way to them, in which every test of the operation is settled.
    #[inline(always)]
    pub(super) fn operate_on(
        &mut self,
        frame: &mut Frame,
        to: Register,
        operation: &Operation,
    ) -> Attempt<()> {
        macro_rules! each {
            ($($op:ident $len:literal),*) => {
                match (operation.op, operation.len) {
                    $((Op::$op, $len) => self.operate_as(frame, to, operation, |_| (Op::$op, $len)),)*
                    _ => self.operate_as(frame, to, operation, |operation| (operation.op, operation.len)),
                }
            };
        }
        each!(Cards 1, First 1, Last 1, Current 2, Sum 2, Playable 1, Move 2, Deal 3, Play 2, Choose 3)
    }

    #[inline(never)]
    fn operate_as(
        &mut self,
        frame: &mut Frame,
        to: Register,
        operation: &Operation,
        which: impl Fn(&Operation) -> (Op, usize),
    ) -> Attempt<()> {
        let (op, len) = which(operation);
        let mut args = Args { op, len, values: [Value::None; MAX_ARGUMENTS] };
        for (value, &register) in args.values.iter_mut().zip(&operation.args).take(len) {
            *value = self.for_engine(frame, register)?;
        }
        frame[usize::from(to)] = self.operate(op, &args)?;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn operate(&mut self, op: Op, args: &Args) -> Attempt {
        let result = match self.cx().at_once(op, args) {
            Ok(Some(result)) => result,
            Ok(None) => self.host.operate(op, args).map_err(|halt| self.keep_failure(op, halt))?,
            Err(_) => return Err(GiveUp::Unusual),
        };
        match result {
            Value::List(run) if run.len() > lists::MAX_ITEMS => Err(GiveUp::Size),
            _ => Ok(result),
        }
    }

    /// `operate`, for the callers that are not worth a copy of it.
    #[inline(never)]
    pub(super) fn operate_with(&mut self, op: Op, values: &[Value]) -> Attempt {
        self.operate(op, &Args::new(op, values))
    }

    #[cold]
    pub(super) fn keep_failure(&mut self, op: Op, halt: crate::script::operation::Halt) -> GiveUp {
        self.cx().calls.failure = Some((op, halt));
        GiveUp::Unusual
    }

    /// A value as the interpreter would hand it to the engine.
    #[inline(always)]
    pub(super) fn for_engine(&mut self, frame: &mut Frame, register: Register) -> Attempt {
        let value = at(frame, register);
        if is_simple(value) { Ok(value) } else { self.compound_for_engine(&mut frame[usize::from(register)]) }
    }

    fn compound_for_engine(&mut self, value: &mut Value) -> Attempt {
        match value {
            Value::List(run) => {
                *run = run.shared();
                self.collections().count_copied(run.len() as u64).map(|()| *value)
            }
            Value::Map(run) => {
                *run = run.shared();
                let strings = self.strings();
                self.collections().with_sorted_keys(strings, *run).map(Value::Map)
            }
            _ => Ok(*value),
        }
    }
}
