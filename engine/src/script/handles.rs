//! Cards, seats, zones and events as Rhai holds them, and the conversion to and from terms.

use std::ops::{Range, RangeInclusive};

use rhai::{Dynamic, FnPtr};

use super::meter;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::operation::Term;
use crate::value::{Run, Text, Texts, Value};

#[derive(Clone)]
pub struct CardHandle(usize);
#[derive(Clone)]
pub struct EventHandle(usize);
#[derive(Clone)]
pub struct SeatHandle(usize);
#[derive(Clone)]
pub struct ZoneHandle(usize);
#[derive(Clone)]
pub struct GameHandle;

pub fn to_dynamic(term: &Term, texts: &Texts) -> Dynamic {
    match *term {
        Term::Card(register) => Dynamic::from(CardHandle(register)),
        Term::Event(register) => Dynamic::from(EventHandle(register)),
        Term::List(ref items) => {
            Dynamic::from_array(items.iter().map(|item| to_dynamic(item, texts)).collect())
        }
        Term::Map(ref entries) => {
            let entry = |(key, value): &(Text, Term)| ((*texts.get(*key)).into(), to_dynamic(value, texts));
            Dynamic::from_map(entries.iter().map(entry).collect())
        }
        Term::Plain(Value::True) => Dynamic::TRUE,
        Term::Plain(Value::False) => Dynamic::FALSE,
        Term::Plain(Value::Int(number)) => number.into(),
        Term::Plain(Value::Text(text)) => (*texts.get(text)).into(),
        Term::Plain(Value::Seat(seat)) => Dynamic::from(SeatHandle(seat)),
        Term::Plain(Value::Zone(zone)) => Dynamic::from(ZoneHandle(zone)),
        Term::Plain(Value::Game) => Dynamic::from(GameHandle),
        Term::Plain(Value::Range(run)) => (run.start() as i64..run.indices().end as i64).into(),
        Term::Plain(_) | Term::Register(_) => Dynamic::UNIT,
    }
}

/// Adds to `cost` the work that the value's size stands for.
pub fn to_term(value: &Dynamic, texts: &Texts, depth: usize, cost: &mut u64) -> Result<Term, Diagnostic> {
    *cost += 1;
    if *cost > limits::CALL_WORK {
        return Err(meter::too_much_memory());
    }
    if depth > limits::VALUE_DEPTH {
        return Err(nested_too_deeply());
    }
    let plain = |value| Ok(Term::Plain(value));
    if value.is_shared() {
        to_term(&value.flatten_clone(), texts, depth, cost)
    } else if value.is_unit() {
        plain(Value::None)
    } else if let Ok(number) = value.as_int() {
        plain(Value::Int(number))
    } else if let Ok(flag) = value.as_bool() {
        plain(flag.into())
    } else if let Some(card) = value.read_lock::<CardHandle>() {
        Ok(Term::Card(card.0))
    } else if let Some(seat) = value.read_lock::<SeatHandle>() {
        plain(Value::Seat(seat.0))
    } else if let Some(zone) = value.read_lock::<ZoneHandle>() {
        plain(Value::Zone(zone.0))
    } else if let Some(event) = value.read_lock::<EventHandle>() {
        Ok(Term::Event(event.0))
    } else if value.is::<GameHandle>() {
        plain(Value::Game)
    } else if let Ok(text) = value.as_immutable_string_ref() {
        plain(Value::Text(intern(&text, texts, cost)?))
    } else if let Ok(letter) = value.as_char() {
        plain(Value::Text(intern(&letter.to_string(), texts, cost)?))
    } else if let Ok(items) = value.as_array_ref() {
        items
            .iter()
            .map(|item| to_term(item, texts, depth + 1, cost))
            .collect::<Result<_, _>>()
            .map(Term::List)
    } else if let Ok(entries) = value.as_map_ref() {
        let entry = |(key, value): (&rhai::Identifier, _)| {
            Ok((intern(key, texts, cost)?, to_term(value, texts, depth + 1, cost)?))
        };
        entries.iter().map(entry).collect::<Result<_, _>>().map(Term::Map)
    } else if let Some(range) = value.read_lock::<Range<i64>>() {
        plain(sizes(range.start, range.end)?)
    } else if let Some(range) = value.read_lock::<RangeInclusive<i64>>() {
        plain(sizes(*range.start(), range.end().saturating_add(1))?)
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

pub fn nested_too_deeply() -> Diagnostic {
    Diagnostic::limit(format!("arrays and maps may be nested at most {} deep here", limits::VALUE_DEPTH))
}

fn intern(text: &str, texts: &Texts, cost: &mut u64) -> Result<Text, Diagnostic> {
    *cost += text.len() as u64 / 4;
    if text.len() > limits::TEXT_BYTES {
        return Err(text_too_long());
    }
    Ok(texts.intern(text))
}

pub fn text_too_long() -> Diagnostic {
    Diagnostic::limit(format!("this text is longer than the limit of {} KiB", limits::TEXT_BYTES >> 10))
}

fn sizes(start: i64, end: i64) -> Result<Value, Diagnostic> {
    let most = i64::from(i32::MAX);
    if !(0..most).contains(&start) {
        return Err(Diagnostic::error(format!("a range of sizes cannot start at {start}")));
    }
    Ok(Value::Range(Run::new(start as usize, (end.clamp(start, most) - start) as usize)))
}
