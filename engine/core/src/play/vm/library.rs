//! The common functions of Rhai's library, and the way to the rest of it.

use super::frame::{Attempt, Frame, at, is_simple};
use super::host::{Vm, VmHost};
use crate::base::value::{Value, name};
use crate::script::LibraryCall;
use crate::script::compile::code::{Code, GiveUp, Method, Operands};

const MAX_LIBRARY_ARGUMENTS: usize = 4;

impl<'a, H: VmHost<'a>> Vm<'_, H> {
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
            *arg = self.collections().copy_of(frame, register)?;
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
        if !self.cx().are_equal(*object, changed) {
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
        self.collections().require_room(0)?;
        call.args.iter().try_for_each(|&arg| self.collections().weigh(arg))?;
        let program = &self.cx().rules.program;
        let values = self.ask_rhai(|work, host| program.call_library(call, work, host))?;
        values.iter().try_for_each(|&value| self.collections().weigh(value)).map(|()| values)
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
        let strings = self.strings();
        Ok(Some(match (method, *object, args) {
            (Method::Min, Value::Int(one), &[Value::Int(other)]) => Value::Int(one.min(other)),
            (Method::Max, Value::Int(one), &[Value::Int(other)]) => Value::Int(one.max(other)),
            (Method::Abs, Value::Int(number), []) => return Ok(number.checked_abs().map(Value::Int)),
            (Method::Sign, Value::Int(number), []) => Value::Int(number.signum()),
            (Method::ToString, value, []) if is_simple(value) => {
                let printable = self.printable(code, value)?;
                self.join([printable])?
            }
            (Method::Len, Value::Text(text), []) => Value::count(strings.get(text).chars().count()),
            (Method::IsEmpty, Value::Text(text), []) => strings.get(text).is_empty().into(),
            (Method::StartsWith, Value::Text(text), &[Value::Text(part)]) => {
                strings.get(text).starts_with(&*strings.get(part)).into()
            }
            (Method::EndsWith, Value::Text(text), &[Value::Text(part)]) => {
                strings.get(text).ends_with(&*strings.get(part)).into()
            }
            (Method::Len, Value::Zone(_), []) => self.property(code, *object, name::LEN)?,
            (Method::IsEmpty, Value::Zone(_), []) => self.property(code, *object, name::IS_EMPTY)?,
            (_, Value::Map(mut map), _) => {
                let result = self.collections().map_method(strings, method, &mut map, args)?;
                *object = Value::Map(map);
                return Ok(result);
            }
            (_, Value::List(mut list), _) => {
                let result = match self.collections().read_list(strings, method, list, args)? {
                    None => self.collections().change_list(strings, method, &mut list, args)?,
                    read => read,
                };
                *object = Value::List(list);
                return Ok(result);
            }
            _ => return Ok(None),
        }))
    }
}
