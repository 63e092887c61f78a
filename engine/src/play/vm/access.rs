//! Reading and assigning through `.name` and `[index]`.

use super::{Attempt, Frame, GiveUp, at};
use crate::base::value::{Run, Text, Value, name};
use crate::play::machine::Machine;
use crate::script::arguments::Args;
use crate::script::compile::code::{Code, Register};
use crate::script::exact_index;
use crate::script::operation::Op;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn property(&mut self, code: &Code, object: Value, name: Text) -> Attempt {
        match (object, name) {
            (Value::List(list), name::LEN) => Ok(Value::count(list.len())),
            (Value::List(list), name::IS_EMPTY) => Ok((list.len() == 0).into()),
            (Value::Map(map), _) => Ok(self.entry(map, name)),
            _ if let Some(value) = self.plain_property(object, name) => {
                self.remember(value);
                Ok(value)
            }
            _ => self.other_property(code, object, name),
        }
    }

    #[inline(never)]
    fn other_property(&mut self, code: &Code, object: Value, name: Text) -> Attempt {
        match object {
            _ if let Ok(Some(fixed)) = self.rules.fixed_property(object, name) => Ok(fixed),
            _ if object.is_handle() => self.operate_with(Op::Get(name), &[object]),
            _ => self.ask_library(code, &format!("get${}", self.rules.definition.texts.get(name)), &[object]),
        }
    }

    #[inline(never)]
    pub(super) fn set_property(
        &mut self,
        frame: &mut Frame,
        object: Register,
        name: Text,
        value: Register,
        is_update: bool,
    ) -> Attempt<()> {
        if !at(frame, object).is_handle() {
            return self.set_index(frame, object, Value::Text(name), value);
        }
        self.calls.usage.work += u64::from(is_update);
        let value = self.for_engine(frame, value)?;
        self.operate(Op::Set(name), &Args::new(Op::Set(name), &[at(frame, object), value])).map(drop)
    }

    #[inline(always)]
    pub(super) fn index(&mut self, object: Value, index: Value) -> Attempt {
        match (object, index) {
            (Value::List(list), Value::Int(index)) => self.item_at(list, index),
            _ => self.other_index(object, index),
        }
    }

    #[inline(always)]
    fn item_at(&self, list: Run, index: i64) -> Attempt {
        exact_index(index, list.len())
            .map(|position| self.heap[list.start() + position])
            .ok_or(GiveUp::Unusual)
    }

    #[inline(never)]
    fn other_index(&mut self, object: Value, index: Value) -> Attempt {
        self.calls.usage.work += u64::from(object.is_handle());
        match (object, index) {
            (Value::Map(map), Value::Text(key)) => Ok(self.entry(map, key)),
            (Value::Zone(_), Value::Int(_)) => {
                let cards = self.operate_with(Op::Cards, &[object])?;
                self.index(cards, index)
            }
            (_, Value::Text(name)) if object.is_handle() => self.operate_with(Op::Get(name), &[object]),
            _ => Err(GiveUp::Unusual),
        }
    }

    #[inline(never)]
    pub(super) fn set_index(
        &mut self,
        frame: &mut Frame,
        object: Register,
        index: Value,
        value: Register,
    ) -> Attempt<()> {
        if let (true, Value::Text(name)) = (at(frame, object).is_handle(), index) {
            let value = self.for_engine(frame, value)?;
            return self.operate_with(Op::WriteBack(name), &[at(frame, object), value]).map(drop);
        }
        let value = self.copy_of(frame, value)?;
        frame[usize::from(object)] = match (at(frame, object), index) {
            (Value::Map(map), Value::Text(key)) => Value::Map(self.with_entry(map, key, value)?),
            (Value::List(list), Value::Int(index)) => Value::List(self.with_item(
                list,
                exact_index(index, list.len()).ok_or(GiveUp::Unusual)?,
                value,
            )?),
            _ => return Err(GiveUp::Unusual),
        };
        Ok(())
    }

    #[inline(never)]
    pub(super) fn put_back(
        &mut self,
        frame: &mut Frame,
        object: Register,
        key: Value,
        value: Register,
        is_index: bool,
    ) -> Attempt<()> {
        let (holder, held) = (at(frame, object), at(frame, value));
        let is_unchanged = match (holder, key) {
            (Value::List(list), Value::Int(index)) => self.item_at(list, index)? == held,
            (Value::Map(map), Value::Text(key)) => self.entry(map, key) == held,
            (_, Value::Text(_)) if holder.is_handle() => {
                !is_index && (held.is_handle() || held.as_range().is_some())
            }
            _ => true,
        };
        if is_unchanged { Ok(()) } else { self.set_index(frame, object, key, value) }
    }
}
