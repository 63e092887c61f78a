//! An operation's arguments, read as the kinds that it needs.

use crate::base::diagnostic::Diagnostic;
use crate::base::value::{CardId, Run, Seat, Text, TypeId, Value, ZoneId};
use crate::play::machine::Machine;
use crate::script::operation::{Function, Halt, MAX_ARGUMENTS, Op, Outcome};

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
        event: Event(usize), "an event";
        int: Int(i64), "an integer";
        text: Text(Text), "a text";
        map: Map(Run), "a map, such as `#{}`,";
    }

    pub fn name(&self) -> &'static str {
        Function::of(self.op, self.len).map_or("this", |function| function.name)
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
        let Some(function) = Function::of(self.op, self.len) else {
            return Diagnostic::error(format!("expected {wanted}, but got {given}")).into();
        };
        let fault = Diagnostic::error(format!(
            "`{}` needs {wanted} for `{}`, but got {given}",
            function.name, function.params[index]
        ));
        match self.values[index] {
            Value::None => fault.hint("`()` means none: check for it first with `!= ()`"),
            _ => fault.hint(format!("it is called as `{}`", function.signature())),
        }
        .into()
    }
}

impl Machine<'_> {
    /// Copies a CARDS argument to the heap, so that hooks may change a zone while it is gone through.
    #[inline(always)]
    pub fn gather(&mut self, args: &Args, index: usize) -> Outcome<Run> {
        let start = self.heap.len();
        match args.values[index] {
            Value::Zone(zone) => {
                self.heap.extend(self.state.zones[zone].iter().map(|&card| Value::Card(card)))
            }
            _ => self.gather_loose(args, index)?,
        }
        let run = self.run_from(start);
        self.spend(run.len())?;
        Ok(run)
    }

    fn gather_loose(&mut self, args: &Args, index: usize) -> Outcome<()> {
        match args.values[index] {
            card @ Value::Card(_) => self.heap.push(card),
            Value::None => {}
            Value::List(run) => {
                for at in run.indices() {
                    match self.heap[at] {
                        card @ Value::Card(_) => self.heap.push(card),
                        Value::None => {}
                        other => {
                            return Err(args.unfit(
                                index,
                                "cards",
                                &format!("an array with {} in it", other.kind_name()),
                            ));
                        }
                    }
                }
            }
            _ => return Err(args.mismatch(index, "a card, an array of cards or a zone")),
        }
        Ok(())
    }

    /// The card at a place that `gather` filled.
    #[inline]
    pub fn gathered(&self, at: usize) -> CardId {
        self.heap[at].bits() as CardId
    }

    pub fn card_type(&self, args: &Args, index: usize) -> Outcome<TypeId> {
        let definition = &self.rules.definition;
        let id = args.text(index)?;
        self.rules
            .types_by_id
            .get(&id)
            .copied()
            .ok_or_else(|| definition.no_such_type(&definition.texts.get(id)).into())
    }
}
