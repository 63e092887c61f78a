//! Bounded versions of the library functions that could hang, exhaust memory or hide an error.

use std::cmp::Ordering;
use std::ops::Range;

use rhai::{Array, Dynamic, Engine, FnPtr, ImmutableString, Map, NativeCallContext as Context};

use super::call::{self, RhaiResult};
use super::convert;
use super::operation::Op;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;

pub fn replace_unsafe_functions(engine: &mut Engine) {
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, |context: Context, items: Array| describe_or_stop(&context, &items.into()));
        engine
            .register_fn(name, |context: Context, entries: Map| describe_or_stop(&context, &entries.into()));
        // A closure's real name differs from run to run.
        engine.register_fn(name, |_: FnPtr| "a function");
    }
    engine
        .register_fn("to_json", |context: Context, entries: Map| describe_or_stop(&context, &entries.into()));
    register_print::<Dynamic>(engine);
    register_print::<ImmutableString>(engine);
    register_print::<char>(engine);
    register_print::<bool>(engine);
    register_print::<f64>(engine);
    register_print::<()>(engine);
    register_print::<Array>(engine);
    register_print::<Map>(engine);
    register_print::<FnPtr>(engine);
    register_text::<ImmutableString, ImmutableString>(engine);
    register_text::<ImmutableString, char>(engine);
    register_text::<char, ImmutableString>(engine);
    register_text::<char, char>(engine);
    register_sorts(engine);
    engine.register_fn("pad", |items: &mut Array, len: i64, item: Dynamic| -> RhaiResult<()> {
        while (items.len() as i64) < len {
            call::tick()?;
            items.push(item.clone());
        }
        Ok(())
    });
    engine.register_fn("dedup", |context: Context, items: &mut Array, same: FnPtr| -> RhaiResult<()> {
        for item in std::mem::take(items) {
            let is_repeat = match items.last() {
                Some(last) => same.call_within_context(&context, (last.clone(), item.clone()))?,
                None => false,
            };
            items.extend((!is_repeat).then_some(item));
        }
        Ok(())
    });
}

/// A place among `len` items, where a negative index counts from the end.
pub fn clamped_index(index: i64, len: usize) -> usize {
    let distance = usize::try_from(index.unsigned_abs()).map_or(len, |distance| distance.min(len));
    if index < 0 { len - distance } else { distance }
}

/// As `clamped_index`, but only where there is an item.
#[inline]
pub fn exact_index(index: i64, len: usize) -> Option<usize> {
    let from_start = if index < 0 { index + len as i64 } else { index };
    usize::try_from(from_start).ok().filter(|&position| position < len)
}

/// The places of up to `count` items from `start` on, among `len`.
pub fn clamped_span(start: i64, count: i64, len: usize) -> Range<usize> {
    let start = clamped_index(start, len);
    start..start + clamped_index(count.max(0), len - start)
}

/// Printing is an operation, so that the engine decides where it goes and a call that runs again does it once.
fn register_print<T: Clone + 'static>(engine: &mut Engine) {
    for name in ["print", "debug"] {
        engine.register_fn(name, |context: Context, value: T| -> RhaiResult<ImmutableString> {
            let text: Dynamic = context.call_native_fn("to_string", (value,))?;
            call::perform(Op::Print, &[&text], context.call_position()).map(|_| ImmutableString::new())
        });
    }
}

fn register_text<A: ToString + Clone + 'static, B: ToString + Clone + 'static>(engine: &mut Engine) {
    let too_long = |context: &Context| Err(call::stop(convert::text_too_long(), context.call_position()));
    engine.register_fn(
        "replace",
        move |context: Context, text: &mut ImmutableString, old: A, new: B| -> RhaiResult<()> {
            let (old, new) = (old.to_string(), new.to_string());
            if text.matches(&old).count().saturating_mul(new.len()) > limits::TEXT_BYTES {
                return too_long(&context);
            }
            *text = text.replace(&old, &new).into();
            Ok(())
        },
    );
    engine.register_fn(
        "pad",
        move |context: Context, text: &mut ImmutableString, len: i64, padding: B| -> RhaiResult<()> {
            if len > limits::TEXT_BYTES as i64 {
                return too_long(&context);
            }
            let missing = (len.max(0) as usize).saturating_sub(text.chars().count());
            *text += padding.to_string().chars().cycle().take(missing).collect::<String>();
            Ok(())
        },
    );
}

fn register_sorts(engine: &mut Engine) {
    for (in_place, copying) in [("sort", "order"), ("sort_by", "order_by")] {
        engine.register_fn(copying, |context: Context, items: Array, comparer: FnPtr| {
            sorted_by(&context, items, &comparer)
        });
        engine.register_fn(
            in_place,
            |context: Context, items: &mut Array, comparer: FnPtr| -> RhaiResult<()> {
                *items = sorted_by(&context, std::mem::take(items), &comparer)?;
                Ok(())
            },
        );
    }
    for (in_place, copying, wanted) in
        [("sort", "order", Ordering::Greater), ("sort_desc", "order_desc", Ordering::Less)]
    {
        let sort = move |context: &Context, items| {
            sorted(items, |one, other| Ok(natural_order(context, one, other)? == wanted))
        };
        engine.register_fn(copying, move |context: Context, items: Array| sort(&context, items));
        engine.register_fn(in_place, move |context: Context, items: &mut Array| -> RhaiResult<()> {
            *items = sort(&context, std::mem::take(items))?;
            Ok(())
        });
    }
}

fn sorted_by(context: &Context, items: Array, comparer: &FnPtr) -> RhaiResult<Array> {
    sorted(items, |one, other| {
        let verdict = comparer.call_raw(context, None, [one.clone(), other.clone()])?;
        goes_after(context, &verdict)
    })
}

/// Reads what a comparer gave.
fn goes_after(context: &Context, verdict: &Dynamic) -> RhaiResult<bool> {
    verdict.as_int().map(|order| order > 0).or(verdict.as_bool().map(|in_order| !in_order)).map_err(|_| {
        let error = Diagnostic::error("a sort's comparer must give an integer")
            .hint("as in `|a, b| a.power - b.power`");
        call::stop(error, context.call_position())
    })
}

/// Each comparison is a step of the script.
pub fn sorted<T>(items: Vec<T>, goes_after: impl Fn(&T, &T) -> RhaiResult<bool>) -> RhaiResult<Vec<T>> {
    insertion_sort(items, |one, other| call::tick().and_then(|()| goes_after(one, other)))
}

/// A stable sort, which unlike the standard one survives a comparer that fails or contradicts itself.
pub fn insertion_sort<T, E>(
    items: Vec<T>,
    mut goes_after: impl FnMut(&T, &T) -> Result<bool, E>,
) -> Result<Vec<T>, E> {
    let mut sorted = Vec::with_capacity(items.len());
    for item in items {
        let (mut low, mut high) = (0, sorted.len());
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if goes_after(&sorted[middle], &item)? { (low, middle) } else { (middle + 1, high) };
        }
        sorted.insert(low, item);
    }
    Ok(sorted)
}

pub fn natural_order(context: &Context, one: &Dynamic, other: &Dynamic) -> RhaiResult<Ordering> {
    fn compare<T: PartialOrd + Clone + 'static>(one: &Dynamic, other: &Dynamic) -> Option<Ordering> {
        one.read_lock::<T>()?.partial_cmp(&*other.read_lock::<T>()?)
    }
    let kinds =
        [compare::<i64>, compare::<ImmutableString>, compare::<char>, compare::<bool>, compare::<f64>];
    kinds.iter().find_map(|compare| compare(one, other)).ok_or_else(|| {
        let error = Diagnostic::error("these items have no order of their own");
        call::stop(
            error.hint("give a comparer, as in `sort(|a, b| a.power - b.power)`"),
            context.call_position(),
        )
    })
}

/// On an error Rhai would print the value itself, without bounds; so this stops the call and gives nothing.
fn describe_or_stop(context: &Context, value: &Dynamic) -> String {
    let mut text = String::new();
    describe(context, value, 0, &mut text).map_or_else(|_| String::new(), |()| text)
}

fn describe(context: &Context, value: &Dynamic, depth: usize, text: &mut String) -> RhaiResult<()> {
    if depth > limits::VALUE_DEPTH || text.len() > limits::TEXT_BYTES {
        let error =
            if depth > limits::VALUE_DEPTH { convert::nested_too_deeply() } else { convert::text_too_long() };
        return Err(call::stop(error, context.call_position()));
    }
    if let Ok(items) = value.as_array_ref() {
        text.push('[');
        for (index, item) in items.iter().enumerate() {
            *text += if index > 0 { ", " } else { "" };
            describe(context, item, depth + 1, text)?;
        }
        text.push(']');
    } else if let Ok(entries) = value.as_map_ref() {
        *text += "#{";
        for (index, (key, item)) in entries.iter().enumerate() {
            *text += &format!("{}{key:?}: ", if index > 0 { ", " } else { "" });
            describe(context, item, depth + 1, text)?;
        }
        text.push('}');
    } else {
        *text += &context.call_native_fn::<ImmutableString>("to_debug", (value.clone(),))?;
    }
    Ok(())
}
