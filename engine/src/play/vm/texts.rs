//! Building texts.

use std::fmt::Write;

use super::operators::is_simple;
use super::{Attempt, Frame, GiveUp, at};
use crate::base::value::{Value, name};
use crate::play::machine::Machine;
use crate::script::SMALL_BLOCK;
use crate::script::compile::code::{Code, Operands};
use crate::script::operation::Op;

/// A longer text, grown by doubling, is no longer a small block to the interpreter.
const MAX_BYTES: usize = SMALL_BLOCK / 4;
/// The interpreter interns only the texts that reach the engine, and so goes on where this has to stop.
const MAX_FRESH_BYTES: usize = 16 << 20;

pub(super) fn type_of(value: Value) -> Attempt {
    Ok(Value::Text(match value {
        Value::None => name::UNIT,
        Value::True | Value::False => name::BOOL,
        Value::Int(_) => name::I64,
        Value::Text(_) => name::STRING,
        Value::Card(_) => name::CARD,
        Value::Seat(_) => name::SEAT,
        Value::Zone(_) => name::ZONE,
        Value::Event(_) => name::EVENT,
        Value::Game => name::GAME,
        Value::Ability(_) => name::ABILITY,
        Value::List(_) | Value::Kept(_) => name::ARRAY,
        Value::Map(_) => name::MAP,
        Value::Range(_) | Value::InclusiveRange(_) => return Err(GiveUp::Unusual),
    }))
}

impl Machine<'_> {
    /// The value as `join` takes it: a text, an integer, a boolean or `()`.
    #[inline(never)]
    pub(super) fn show(&mut self, code: &Code, value: Value) -> Attempt {
        self.calls.usage.work += u64::from(!matches!(value, Value::Text(_)));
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
        let texts = &self.rules.definition.texts;
        self.letters.clear();
        for part in parts {
            match part {
                Value::Text(text) => self.letters += &texts.get(text),
                Value::Int(number) => write!(self.letters, "{number}").or(Err(GiveUp::Unusual))?,
                _ => self.letters += &texts.show(part),
            }
            if self.letters.len() > MAX_BYTES {
                return Err(GiveUp::Size);
            }
        }
        if texts.fresh_bytes() > MAX_FRESH_BYTES {
            return Err(GiveUp::Size);
        }
        self.count_copied(self.letters.len() as u64 / 16)?;
        Ok(Value::Text(texts.passing(&self.letters)))
    }
}
