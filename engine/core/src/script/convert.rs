//! Cards, seats, zones and events as Rhai holds them, and the conversion of values to and from Rhai's.

use std::ops::{Range, RangeInclusive};

use rhai::{Dynamic, FnPtr};
use smallvec::SmallVec;

use super::meter;
use super::operation::Memory;
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{CardId, EffectId, EventId, Seat, ZoneId};
use crate::base::limits;
use crate::base::value::{Ability, Bounds, Run, StringId, Value};

#[derive(Clone, PartialEq)]
pub struct CardHandle(CardId);
#[derive(Clone, PartialEq)]
pub struct EventHandle(EventId);
#[derive(Clone, PartialEq)]
pub struct SeatHandle(Seat);
#[derive(Clone, PartialEq)]
pub struct ZoneHandle(ZoneId);
#[derive(Clone, PartialEq)]
pub struct GameHandle;
#[derive(Clone, PartialEq)]
pub struct AbilityHandle(Ability);

#[derive(Clone, PartialEq)]
pub struct EffectHandle(EffectId);
pub fn is_handle(value: &Dynamic) -> bool {
    value.is::<CardHandle>()
        || value.is::<SeatHandle>()
        || value.is::<ZoneHandle>()
        || value.is::<EventHandle>()
        || value.is::<GameHandle>()
        || value.is::<AbilityHandle>()
        || value.is::<EffectHandle>()
}

pub fn to_dynamic(value: Value, memory: &Memory) -> Dynamic {
    match value {
        Value::None => Dynamic::UNIT,
        Value::True => Dynamic::TRUE,
        Value::False => Dynamic::FALSE,
        Value::Int(number) => number.into(),
        Value::Text(text) => (*memory.strings.get(text)).into(),
        Value::Card(card) => Dynamic::from(CardHandle(card)),
        Value::Event(event) => Dynamic::from(EventHandle(event)),
        Value::Seat(seat) => Dynamic::from(SeatHandle(seat)),
        Value::Zone(zone) => Dynamic::from(ZoneHandle(zone)),
        Value::Ability(ability) => Dynamic::from(AbilityHandle(ability)),
        Value::Effect(effect) => Dynamic::from(EffectHandle(effect)),
        Value::Kept(_) => unreachable!("a script gets a list through `for_script`"),
        Value::Game => Dynamic::from(GameHandle),
        Value::Range(bounds) => (bounds.start()..bounds.end()).into(),
        Value::InclusiveRange(bounds) => (bounds.start()..=bounds.end()).into(),
        Value::List(run) => Dynamic::from_array(
            memory.heap[run.indices()].iter().map(|&item| to_dynamic(item, memory)).collect(),
        ),
        Value::Map(run) => {
            let entry = |pair: &[Value]| {
                ((*memory.strings.get(pair[0].as_key())).into(), to_dynamic(pair[1], memory))
            };
            Dynamic::from_map(memory.heap[run.indices()].chunks(2).map(entry).collect())
        }
    }
}

/// Copies Rhai's values into the engine's memory.
pub struct Importer<'m> {
    memory: Memory<'m>,
    /// Whether the strings that it makes are never freed.
    is_lasting: bool,
    /// Values met so far, a string counting one more for every four bytes.
    pub size: u64,
    /// False once a value had to be bent to fit: a letter made a string, or a huge range cut short.
    pub is_exact: bool,
}

impl<'m> Importer<'m> {
    pub fn new(memory: Memory<'m>) -> Self {
        Self { memory, is_lasting: false, size: 0, is_exact: true }
    }

    pub fn lasting(memory: Memory<'m>) -> Self {
        Self { is_lasting: true, ..Self::new(memory) }
    }

    pub fn import(&mut self, value: &Dynamic) -> Result<Value, Diagnostic> {
        self.import_at(value, 0)
    }

    fn import_at(&mut self, value: &Dynamic, depth: usize) -> Result<Value, Diagnostic> {
        self.size += 1;
        if self.size > limits::CALL_WORK {
            return Err(meter::too_much_memory());
        }
        if depth > limits::VALUE_DEPTH {
            return Err(nested_too_deeply());
        }
        if value.is_shared() {
            self.import_at(&value.flatten_clone(), depth)
        } else if value.is_unit() {
            Ok(Value::None)
        } else if let Ok(number) = value.as_int() {
            Ok(Value::Int(number))
        } else if let Ok(flag) = value.as_bool() {
            Ok(flag.into())
        } else if let Some(card) = value.read_lock::<CardHandle>() {
            Ok(Value::Card(card.0))
        } else if let Some(seat) = value.read_lock::<SeatHandle>() {
            Ok(Value::Seat(seat.0))
        } else if let Some(zone) = value.read_lock::<ZoneHandle>() {
            Ok(Value::Zone(zone.0))
        } else if let Some(event) = value.read_lock::<EventHandle>() {
            Ok(Value::Event(event.0))
        } else if value.is::<GameHandle>() {
            Ok(Value::Game)
        } else if let Ok(text) = value.as_immutable_string_ref() {
            self.text(&text).map(Value::Text)
        } else if let Ok(character) = value.as_char() {
            self.is_exact = false;
            self.text(&character.to_string()).map(Value::Text)
        } else if let Ok(items) = value.as_array_ref() {
            let items = items.iter().map(|item| self.import_at(item, depth + 1));
            let items: SmallVec<[Value; 16]> = items.collect::<Result<_, _>>()?;
            Ok(Value::List(self.run_of(&items)))
        } else if let Ok(entries) = value.as_map_ref() {
            let mut items = SmallVec::<[Value; 16]>::new();
            for (key, value) in entries.iter() {
                items.extend([Value::Text(self.text(key)?), self.import_at(value, depth + 1)?]);
            }
            Ok(Value::Map(self.run_of(&items)))
        } else if let Some(range) = value.read_lock::<Range<i64>>() {
            self.bounds(range.start, range.end).map(Value::Range)
        } else if let Some(range) = value.read_lock::<RangeInclusive<i64>>() {
            self.bounds(*range.start(), *range.end()).map(Value::InclusiveRange)
        } else if let Some(ability) = value.read_lock::<AbilityHandle>() {
            Ok(Value::Ability(ability.0))
        } else if let Some(effect) = value.read_lock::<EffectHandle>() {
            Ok(Value::Effect(effect.0))
        } else if value.is_float() {
            Err(Diagnostic::error("the game counts in whole numbers, and this is a decimal")
                .hint("add `.to_int()`"))
        } else if value.is::<FnPtr>() {
            Err(Diagnostic::error("the game cannot take a function")
                .hint("name a predicate in quotes, as in \"is_pair\""))
        } else {
            Err(Diagnostic::error("the game cannot take this kind of value"))
        }
    }

    fn run_of(&mut self, items: &[Value]) -> Run {
        self.memory.heap.extend_from_slice(items);
        Run::new(self.memory.heap.len() - items.len(), items.len())
    }

    fn text(&mut self, string: &str) -> Result<StringId, Diagnostic> {
        self.size += string.len() as u64 / 4;
        let strings = self.memory.strings;
        if string.len() > limits::TEXT_BYTES {
            Err(text_too_long())
        } else if self.is_lasting {
            Ok(strings.intern(string))
        } else if strings.fresh_bytes() > limits::STEP_TEXT_BYTES {
            let mebibytes = limits::STEP_TEXT_BYTES >> 20;
            Err(Diagnostic::limit(format!("this turn builds more texts than the limit of {mebibytes} MiB"))
                .hint("does a loop here never end?"))
        } else {
            Ok(strings.passing(string))
        }
    }

    fn bounds(&mut self, start: i64, end: i64) -> Result<Bounds, Diagnostic> {
        let fitted = end.clamp(i32::MIN.into(), i32::MAX.into());
        self.is_exact &= fitted == end;
        Bounds::new(start, fitted)
            .filter(|_| start >= 0)
            .ok_or_else(|| Diagnostic::error(format!("a range of sizes cannot start at {start}")))
    }
}

pub fn nested_too_deeply() -> Diagnostic {
    Diagnostic::limit(format!("arrays and maps may be nested at most {} deep here", limits::VALUE_DEPTH))
}

pub fn text_too_long() -> Diagnostic {
    Diagnostic::limit(format!("this text is longer than the limit of {} KiB", limits::TEXT_BYTES >> 10))
}
