//! Array functions that are given a string: `cards.sort("power")`, `cards.dedup("type")`, `words.index_of("fold")`.
//!
//! Rhai takes such a string for the name of a function. Here it is always a field to go by, or the item to find.

use std::cmp::Ordering;

use rhai::{Array, Dynamic, Engine, ImmutableString, NativeCallContext as Context};

use super::call::{self, RhaiResult, perform};
use super::convert::{CardHandle, SeatHandle, is_handle};
use super::library::{clamped_index, natural_order, sorted};
use super::operation::Op;
use crate::base::diagnostic::Diagnostic;
use crate::base::kind::Kind;
use crate::content::properties::is_built_in;

/// The forms that Rhai's library lacks, with their arities.
pub const ADDED: [(&str, usize); 2] = [("sort_desc", 2), ("order_desc", 2)];

pub fn register(engine: &mut Engine) {
    for (in_place, copying, wanted) in [
        ("sort", "order", Ordering::Greater),
        ("sort_by", "order_by", Ordering::Greater),
        ("sort_desc", "order_desc", Ordering::Less),
    ] {
        engine.register_fn(copying, move |context: Context, items: Array, name: ImmutableString| {
            sort(&context, items, &name, wanted)
        });
        engine.register_fn(in_place, move |context: Context, items: &mut Array, name: ImmutableString| {
            sort(&context, std::mem::take(items), &name, wanted).map(|sorted| *items = sorted)
        });
    }
    engine.register_fn("dedup", |context: Context, items: &mut Array, name: ImmutableString| {
        dedup(&context, std::mem::take(items), &name).map(|kept| *items = kept)
    });
    engine.register_fn("index_of", |items: Array, text: ImmutableString| index_of(&items, &text, 0));
    engine.register_fn("index_of", |items: Array, text: ImmutableString, start: i64| {
        index_of(&items, &text, start)
    });
}

/// An item goes after another if it compares to it as `wanted`. Items that lack the name come last.
fn sort(context: &Context, items: Array, name: &str, wanted: Ordering) -> RhaiResult<Array> {
    let keyed = sorted(with_keys(context, items, name)?, |(one, _), (other, _)| {
        if one.is_unit() || other.is_unit() {
            return Ok(!other.is_unit());
        }
        Ok(natural_order(context, one, other)? == wanted)
    })?;
    Ok(keyed.into_iter().map(|(_, item)| item).collect())
}

/// Drops each item that is the same under `name` as the one before it.
fn dedup(context: &Context, items: Array, name: &str) -> RhaiResult<Array> {
    let mut kept = Vec::<(Dynamic, Dynamic)>::new();
    for (key, item) in with_keys(context, items, name)? {
        let is_repeat = match kept.last() {
            Some((last, _)) if !key.is_unit() => context.call_native_fn("==", (last.clone(), key.clone()))?,
            _ => false,
        };
        kept.extend((!is_repeat).then_some((key, item)));
    }
    Ok(kept.into_iter().map(|(_, item)| item).collect())
}

/// Each item after what `name` is for it: a current value as `sum` reads it, a property, or a map's entry.
fn with_keys(context: &Context, items: Array, name: &str) -> RhaiResult<Vec<(Dynamic, Dynamic)>> {
    let position = context.call_position();
    let key_of = |item: &Dynamic| {
        call::tick()?;
        let has_values = item.is::<CardHandle>() && !is_built_in(Kind::Card, name)
            || item.is::<SeatHandle>() && !is_built_in(Kind::Seat, name);
        if has_values {
            perform(Op::Current, &[item, &name.into()], position)
        } else if is_handle(item) {
            perform(Op::Get(call::text(name)), &[item], position)
        } else if let Ok(entries) = item.as_map_ref() {
            Ok(entries.get(name).cloned().unwrap_or_default())
        } else {
            let error = Diagnostic::error(format!("only cards, seats and maps have a `{name}` to go by"));
            Err(call::stop(
                error.hint("leave the name out, or give a closure such as `|a, b| a - b`"),
                position,
            ))
        }
    };
    let keyed: Vec<_> =
        items.into_iter().map(|item| Ok((key_of(&item)?, item))).collect::<RhaiResult<_>>()?;
    if !keyed.is_empty() && keyed.iter().all(|(key, item)| key.is_unit() && item.is_map()) {
        return Err(call::stop(Diagnostic::error(format!("none of these maps has a `{name}`")), position));
    }
    Ok(keyed)
}

fn index_of(items: &Array, text: &str, start: i64) -> RhaiResult<i64> {
    for (index, item) in (0..).zip(items).skip(clamped_index(start, items.len())) {
        call::tick()?;
        if item.as_immutable_string_ref().is_ok_and(|item| *item == text) {
            return Ok(index);
        }
    }
    Ok(-1)
}
