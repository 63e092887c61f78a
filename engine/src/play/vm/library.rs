//! The common functions of Rhai's library, and the way to the rest of it.

use super::operators::is_simple;
use super::{Attempt, Frame, GiveUp, at};
use crate::base::value::{Run, Value, name};
use crate::play::machine::Machine;
use crate::script::compile::code::{Code, Method, Operands};
use crate::script::{LibraryCall, clamped_index, clamped_span, exact_index};

const MAX_LIBRARY_ARGUMENTS: usize = 4;

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn call_library(
        &mut self,
        code: &Code,
        frame: &mut Frame,
        site: u16,
        args: Operands,
    ) -> Attempt {
        let (site, registers) = (&code.library_calls[usize::from(site)], code.registers(args));
        let Some((&object, rest)) = registers.split_first() else {
            return self.ask_library(code, &site.name, &[]);
        };
        let mut args = [Value::None; MAX_LIBRARY_ARGUMENTS];
        let args = args.get_mut(..registers.len()).ok_or(GiveUp::Unusual)?;
        for (arg, &register) in args[1..].iter_mut().zip(rest) {
            *arg = self.copy_of(frame, register)?;
        }
        args[0] = at(frame, object);
        let object = &mut frame[usize::from(object)];
        if let Some(method) = site.method
            && let Some(result) = self.method(code, method, object, &args[1..])?
        {
            return Ok(result);
        }
        let call = LibraryCall { name: &site.name, args, file: code.file, is_read_only: site.is_read_only };
        let [result, changed] = self.consult_library(call)?;
        if !self.are_equal(*object, changed) {
            *object = if site.is_read_only { Err(GiveUp::Unusual) } else { Ok(changed) }?;
        }
        Ok(result)
    }

    /// For a function that changes none of its arguments.
    #[cold]
    pub(super) fn ask_library(&mut self, code: &Code, name: &str, args: &[Value]) -> Attempt {
        Ok(self.consult_library(LibraryCall { name, args, file: code.file, is_read_only: false })?[0])
    }

    #[cold]
    fn consult_library(&mut self, call: LibraryCall) -> Attempt<[Value; 2]> {
        self.require_room(0)?;
        call.args.iter().try_for_each(|&arg| self.weigh(arg))?;
        let program = &self.rules.program;
        let values = self.ask_rhai(|work, host| program.call_library(call, work, host))?;
        values.iter().try_for_each(|&value| self.weigh(value)).map(|()| values)
    }

    /// `None`, with nothing done, for arguments that are left to Rhai.
    #[inline]
    fn method(
        &mut self,
        code: &Code,
        method: Method,
        object: &mut Value,
        args: &[Value],
    ) -> Attempt<Option<Value>> {
        let texts = &self.rules.definition.texts;
        Ok(Some(match (method, *object, args) {
            (Method::Min, Value::Int(one), &[Value::Int(other)]) => Value::Int(one.min(other)),
            (Method::Max, Value::Int(one), &[Value::Int(other)]) => Value::Int(one.max(other)),
            (Method::Abs, Value::Int(number), []) => return Ok(number.checked_abs().map(Value::Int)),
            (Method::Sign, Value::Int(number), []) => Value::Int(number.signum()),
            (Method::ToString, value, []) if is_simple(value) => {
                let printable = self.printable(code, value)?;
                self.join([printable])?
            }
            (Method::Len, Value::Text(text), []) => Value::count(texts.get(text).chars().count()),
            (Method::IsEmpty, Value::Text(text), []) => texts.get(text).is_empty().into(),
            (Method::StartsWith, Value::Text(text), &[Value::Text(part)]) => {
                texts.get(text).starts_with(&*texts.get(part)).into()
            }
            (Method::EndsWith, Value::Text(text), &[Value::Text(part)]) => {
                texts.get(text).ends_with(&*texts.get(part)).into()
            }
            (Method::Len, Value::Zone(_), []) => self.property(code, *object, name::LEN)?,
            (Method::IsEmpty, Value::Zone(_), []) => self.property(code, *object, name::IS_EMPTY)?,
            (_, Value::Map(mut map), _) => {
                let result = self.map_method(method, &mut map, args)?;
                *object = Value::Map(map);
                return Ok(result);
            }
            (_, Value::List(mut list), _) => {
                let result = match self.read_list(method, list, args)? {
                    None => self.change_list(method, &mut list, args)?,
                    read => read,
                };
                *object = Value::List(list);
                return Ok(result);
            }
            _ => return Ok(None),
        }))
    }

    fn map_method(&mut self, method: Method, map: &mut Run, args: &[Value]) -> Attempt<Option<Value>> {
        Ok(Some(match (method, args) {
            (Method::Len, []) => Value::count(map.len() / 2),
            (Method::IsEmpty, []) => (map.len() == 0).into(),
            (Method::Get, &[Value::Text(key)]) => self.entry(*map, key),
            (Method::Keys | Method::Values, []) => {
                self.require_room(map.len())?;
                let (sorted, start) = (self.with_sorted_keys(*map)?, self.heap.len());
                for index in sorted.indices().skip((method == Method::Values).into()).step_by(2) {
                    let item = self.heap[index];
                    self.heap.push(item);
                }
                Value::List(self.heap.run_from(start))
            }
            (Method::Remove, &[Value::Text(key)]) => {
                let value = self.entry(*map, key);
                if let Some(index) = self.position_of_key(*map, key) {
                    *map = self.without(*map, index, 2)?;
                }
                value
            }
            _ => return Ok(None),
        }))
    }

    fn read_list(&mut self, method: Method, list: Run, args: &[Value]) -> Attempt<Option<Value>> {
        Ok(Some(match (method, args) {
            (Method::Len, []) => Value::count(list.len()),
            (Method::IsEmpty, []) => (list.len() == 0).into(),
            (Method::Get, &[Value::Int(index)]) => {
                self.heap.items(list).get(clamped_index(index, list.len())).copied().unwrap_or_default()
            }
            (Method::IndexOf, &[item]) if is_simple(item) => {
                self.position_in(list, item).map_or(Value::Int(-1), Value::count)
            }
            (Method::Extract, &[Value::Int(start)]) => self.extract(list, start, i64::MAX)?,
            (Method::Extract, &[Value::Int(start), Value::Int(len)]) => self.extract(list, start, len)?,
            (Method::Order(wanted), []) => {
                self.require_room(list.len())?;
                return Ok(self.sorted(list, wanted).map(Value::List));
            }
            _ => return Ok(None),
        }))
    }

    fn extract(&mut self, list: Run, start: i64, len: i64) -> Attempt {
        let span = clamped_span(start, len, list.len());
        self.copy_run(Run::new(list.start() + span.start, span.len())).map(Value::List)
    }

    fn change_list(&mut self, method: Method, list: &mut Run, args: &[Value]) -> Attempt<Option<Value>> {
        match (method, args) {
            (Method::Pop, []) => return self.remove(list, -1).map(Some),
            (Method::Shift, []) => return self.remove(list, 0).map(Some),
            (Method::Remove, &[Value::Int(index)]) => return self.remove(list, index).map(Some),
            (Method::Append, &[Value::List(more)]) => *list = self.extended(*list, more)?,
            (Method::Insert, &[Value::Int(index), item]) => {
                let (index, owned) = (clamped_index(index, list.len()), self.own(*list)?);
                *list = self.push(owned, item)?;
                self.heap[list.indices()][index..].rotate_right(1);
            }
            (Method::Clear, []) => *list = self.truncated(*list, 0),
            (Method::Truncate, &[Value::Int(len)]) => {
                *list = self.truncated(*list, clamped_index(len.max(0), list.len()))
            }
            (Method::Reverse, []) => {
                *list = self.own(*list)?;
                self.heap[list.indices()].reverse();
            }
            (Method::Pad, &[Value::Int(len), item]) => {
                while (list.len() as i64) < len {
                    self.calls.usage.work += 1;
                    self.weigh(item)?;
                    *list = self.push(*list, item)?;
                }
            }
            (Method::Dedup, []) if self.heap.items(*list).iter().all(|&item| is_simple(item)) => {
                self.require_room(list.len())?;
                self.calls.usage.work += list.len().saturating_sub(1) as u64;
                let (mut items, start) = (self.heap.items(*list).to_vec(), self.heap.len());
                items.dedup();
                self.heap.extend(items);
                *list = self.heap.run_from(start);
            }
            (Method::Sort(wanted), []) => {
                self.require_room(list.len())?;
                let Some(sorted) = self.sorted(*list, wanted) else { return Ok(None) };
                *list = sorted;
            }
            _ => return Ok(None),
        }
        Ok(Some(Value::None))
    }

    fn remove(&mut self, list: &mut Run, index: i64) -> Attempt {
        let Some(position) = exact_index(index, list.len()) else { return Ok(Value::None) };
        let item = self.heap[list.start() + position];
        *list = self.without(*list, position, 1)?;
        Ok(item)
    }
}
