//! Reading and assigning through `.name` and `[index]`.

use super::frame::{Attempt, Frame, at};
use super::host::{Vm, VmHost};
use crate::base::value::{StringId, Value, name};
use crate::play::context::Context;
use crate::script::compile::code::{Code, GiveUp, Register};
use crate::script::exact_index;
use crate::script::operation::Op;

impl<'a, H: VmHost<'a>> Vm<'_, H> {
    /// `quickly` reads the property if its holder is of the likely kind. Only that is inlined in the VM's loop.
    #[inline(always)]
    pub(super) fn get(
        &mut self,
        code: &Code,
        object: Value,
        name: StringId,
        quickly: impl FnOnce(&mut Context, Value) -> Option<Value>,
    ) -> Attempt {
        match quickly(self.cx(), object) {
            Some(Value::Kept(_)) | None => self.property(code, object, name),
            Some(value) => {
                self.cx().remember(value);
                Ok(value)
            }
        }
    }

    #[inline(always)]
    pub(super) fn size(&mut self, code: &Code, object: Value, name: StringId) -> Attempt {
        let of = |len: usize| if name == name::LEN { Value::count(len) } else { (len == 0).into() };
        if let Value::List(list) = object {
            return Ok(of(list.len()));
        }
        self.get(code, object, name, |cx, object| {
            let Value::Zone(zone) = object else { return None };
            Some(of(cx.state.zone(zone).len()))
        })
    }

    #[inline(never)]
    pub(super) fn property(&mut self, code: &Code, object: Value, name: StringId) -> Attempt {
        match (object, name) {
            (Value::List(list), name::LEN) => Ok(Value::count(list.len())),
            (Value::List(list), name::IS_EMPTY) => Ok((list.is_empty()).into()),
            (Value::Map(map), _) => Ok(self.collections().entry(map, name)),
            _ if let Some(value) = self.cx().plain_property(object, name) => {
                self.cx().remember(value);
                Ok(value)
            }
            _ => self.other_property(code, object, name),
        }
    }

    #[inline(never)]
    fn other_property(&mut self, code: &Code, object: Value, name: StringId) -> Attempt {
        match object {
            _ if let Ok(Some(fixed)) = self.cx().rules.fixed_property(object, name) => Ok(fixed),
            _ if object.is_handle() => self.operate_with(Op::Get(name), &[object]),
            _ => {
                let getter = format!("get${}", self.strings().get(name));
                self.ask_library(code, &getter, &[object])
            }
        }
    }

    #[inline(never)]
    pub(super) fn set_property(
        &mut self,
        frame: &mut Frame,
        object: Register,
        name: StringId,
        value: Register,
        is_update: bool,
    ) -> Attempt<()> {
        if !at(frame, object).is_handle() {
            return self.set_index(frame, object, Value::Text(name), value);
        }
        self.tick(u64::from(is_update));
        let value = self.for_engine(frame, value)?;
        let object = at(frame, object);
        let cx = self.cx();
        let is_stored = match object {
            Value::Card(_) | Value::Game => true,
            _ => matches!(object, Value::Seat(_)) && cx.rules.seat_value(name).is_some(),
        };
        if is_stored && !cx.calls.is_judging {
            return self
                .host
                .assign(object, name, value)
                .map_err(|halt| self.keep_failure(Op::Set(name), halt));
        }
        self.operate_with(Op::Set(name), &[object, value]).map(drop)
    }

    #[inline(always)]
    pub(super) fn index(&mut self, object: Value, index: Value) -> Attempt {
        match (object, index) {
            (Value::List(list), Value::Int(index)) => self.collections().item_at(list, index),
            _ => self.other_index(object, index),
        }
    }

    #[inline(never)]
    fn other_index(&mut self, object: Value, index: Value) -> Attempt {
        self.tick(u64::from(object.is_handle()));
        match (object, index) {
            (Value::Map(map), Value::Text(key)) => Ok(self.collections().entry(map, key)),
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
        let value = self.collections().copy_of(frame, value)?;
        frame[usize::from(object)] = match (at(frame, object), index) {
            (Value::Map(map), Value::Text(key)) => {
                Value::Map(self.collections().with_entry(map, key, value)?)
            }
            (Value::List(list), Value::Int(index)) => Value::List(self.collections().with_item(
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
            (Value::List(list), Value::Int(index)) => self.collections().item_at(list, index)? == held,
            (Value::Map(map), Value::Text(key)) => self.collections().entry(map, key) == held,
            (_, Value::Text(_)) if holder.is_handle() => {
                !is_index && (held.is_handle() || held.as_range().is_some())
            }
            _ => true,
        };
        if is_unchanged { Ok(()) } else { self.set_index(frame, object, key, value) }
    }
}
