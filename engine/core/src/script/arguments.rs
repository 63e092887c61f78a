//! An operation's arguments, read as the kinds that it needs.

use super::operation::{Halt, MAX_ARGUMENTS, Op, Outcome, Signature};
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, EventId, Seat, ZoneId};
use crate::base::value::{Ability, Run, StringId, Value};

pub struct Args {
    pub op: Op,
    pub len: usize,
    pub values: [Value; MAX_ARGUMENTS],
}

macro_rules! readers {
    ($($reader:ident: $variant:ident($kind:ty), $wanted:literal;)*) => {$(
        #[inline]
        pub fn $reader(&self, index: usize) -> Outcome<$kind> {
            match self.values[index] {
                Value::$variant(inner) => Ok(inner),
                _ => Err(self.mismatch(index, $wanted)),
            }
        }
    )*};
}

impl Args {
    #[inline(always)]
    pub fn new(op: Op, given: &[Value]) -> Self {
        let mut values = [Value::None; MAX_ARGUMENTS];
        values[..given.len()].copy_from_slice(given);
        Self { op, len: given.len(), values }
    }

    readers! {
        card: Card(CardId), "a card";
        seat: Seat(Seat), "a seat";
        zone: Zone(ZoneId), "a zone";
        event: Event(EventId), "an event";
        ability: Ability(Ability), "an ability";
        int: Int(i64), "an integer";
        text: Text(StringId), "a text";
        map: Map(Run), "a map, such as `#{}`,";
    }

    pub fn name(&self) -> &'static str {
        Signature::of(self.op, self.len).map_or("this", |function| function.name)
    }

    #[inline]
    pub fn count(&self, index: usize) -> Outcome<usize> {
        let number = self.int(index)?;
        usize::try_from(number).map_err(|_| self.unfit(index, "0 or more", &number.to_string()))
    }

    /// The least and the most of a size or a range of sizes.
    pub fn sizes(&self, index: usize) -> Outcome<(usize, usize)> {
        match self.values[index].as_range() {
            Some(range) if range.is_empty() => Err(self.unfit(index, "at least one size", "an empty range")),
            Some(range) => Ok((range.start as usize, range.end as usize - 1)),
            None => self.count(index).map(|size| (size, size)),
        }
    }

    #[cold]
    pub fn mismatch(&self, index: usize, wanted: &str) -> Halt {
        self.unfit(index, wanted, self.values[index].kind_name())
    }

    #[cold]
    pub fn unfit(&self, index: usize, wanted: &str, given: &str) -> Halt {
        let Some(function) = Signature::of(self.op, self.len) else {
            return Diagnostic::error(format!("expected {wanted}, but got {given}")).into();
        };
        let error = Diagnostic::error(format!(
            "`{}` needs {wanted} for `{}`, but got {given}",
            function.name, function.params[index]
        ));
        match self.values[index] {
            Value::None => error.hint("`()` means none: check for it first with `!= ()`"),
            _ => error.hint(format!("it is called as `{}`", function.signature())),
        }
        .into()
    }
}
