//! Building strings.

use std::fmt::Write;

use super::frame::{Attempt, Frame, at, is_simple};
use super::host::{Vm, VmHost};
use crate::base::value::Value;
use crate::script::SMALL_BLOCK;
use crate::script::compile::code::{Code, GiveUp, Operands};
use crate::script::operation::Op;

/// A longer text, grown by doubling, is no longer a small block to the interpreter.
const MAX_BYTES: usize = SMALL_BLOCK / 4;
/// The interpreter interns only the strings that reach the engine, and so goes on where this has to stop.
const MAX_FRESH_BYTES: usize = 16 << 20;

pub(super) fn type_of(value: Value) -> Attempt {
    value.kind().type_name().map(Value::Text).ok_or(GiveUp::Unusual)
}

impl<'a, H: VmHost<'a>> Vm<'_, H> {
    /// The value as `join` takes it: a string, an integer, a boolean or `()`.
    #[inline(never)]
    pub(super) fn show(&mut self, code: &Code, value: Value) -> Attempt {
        self.tick(u64::from(!matches!(value, Value::Text(_))));
        self.printable(code, value)
    }

    pub(super) fn printable(&mut self, code: &Code, value: Value) -> Attempt {
        if value.is_handle() {
            self.operate_with(Op::Show, &[value])
        } else if is_simple(value) {
            Ok(value)
        } else {
            self.ask_library(code, "to_string", &[value])
        }
    }

    #[inline(never)]
    pub(super) fn join_registers(&mut self, code: &Code, frame: &Frame, parts: Operands) -> Attempt {
        self.join(code.registers(parts).iter().map(|&part| at(frame, part)))
    }

    pub(super) fn join(&mut self, parts: impl IntoIterator<Item = Value>) -> Attempt {
        let strings = self.strings();
        let buffer = &mut self.cx().calls.buffer;
        buffer.clear();
        for part in parts {
            match part {
                Value::Text(text) => *buffer += &strings.get(text),
                Value::Int(number) => write!(buffer, "{number}").or(Err(GiveUp::Unusual))?,
                _ => *buffer += &strings.show(part),
            }
            if buffer.len() > MAX_BYTES {
                return Err(GiveUp::Size);
            }
        }
        if strings.fresh_bytes() > MAX_FRESH_BYTES {
            return Err(GiveUp::Size);
        }
        let items = buffer.len() as u64 / 16;
        self.collections().count_copied(items)?;
        Ok(Value::Text(strings.passing(&self.cx().calls.buffer)))
    }
}
