//! The library functions that move values out of an array or a map, made to pay for what they move.
//!
//! Rhai walks through a whole value at every `let` and assignment. A copy pays for that through the
//! allocator, but a moved value allocates nothing, so `loop { a = [[a.pop()]]; }` would go unpaid.

use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic, Engine, FnPtr, FuncRegistration, Map, NativeCallContext as Context};

use super::call::RhaiResult;
use super::library::{clamped_index, clamped_span, exact_index};
use super::meter;

pub fn replace_moving_functions(engine: &mut Engine) {
    // Rhai refuses to call an impure function on a constant.
    let changing = |name| FuncRegistration::new(name).with_purity(false);
    changing("pop").register_into_engine(engine, |items: &mut Array| removed(items, -1));
    changing("shift").register_into_engine(engine, |items: &mut Array| removed(items, 0));
    changing("remove").register_into_engine(engine, removed);
    changing("remove").register_into_engine(engine, |entries: &mut Map, key: &str| {
        entries.remove(key).map_or(Dynamic::UNIT, charged)
    });
    changing("split").register_into_engine(engine, |items: &mut Array, index: i64| {
        charged(items.split_off(clamped_index(index, items.len())))
    });
    for (name, drains) in [("drain", true), ("retain", false)] {
        changing(name).register_into_engine(engine, move |items: &mut Array, start: i64, len: i64| {
            cut(items, start, len, drains)
        });
        changing(name).register_into_engine(engine, move |items: &mut Array, span: Range<i64>| {
            let start = span.start.max(0);
            cut(items, start, span.end.max(start) - start, drains)
        });
        changing(name).register_into_engine(engine, move |items: &mut Array, span: RangeInclusive<i64>| {
            let start = (*span.start()).max(0);
            cut(items, start, ((*span.end()).max(start) - start).saturating_add(1), drains)
        });
        changing(name).register_into_engine(
            engine,
            move |context: Context, items: &mut Array, test: FnPtr| {
                sift_items(&context, items, &test, drains)
            },
        );
        changing(name).register_into_engine(
            engine,
            move |context: Context, items: &mut Array, test: &str| {
                sift_items(&context, items, &FnPtr::new(test)?, drains)
            },
        );
        changing(name).register_into_engine(
            engine,
            move |context: Context, entries: &mut Map, test: FnPtr| {
                sift_entries(&context, entries, &test, drains)
            },
        );
    }
}

fn charged(moved: impl Into<Dynamic>) -> Dynamic {
    let (mut moved, mut values) = (moved.into(), 0);
    moved.deep_scan(|_| values += 1);
    meter::charge_bytes(values * size_of::<Dynamic>() as u64);
    moved
}

fn removed(items: &mut Array, index: i64) -> Dynamic {
    exact_index(index, items.len()).map_or(Dynamic::UNIT, |index| charged(items.remove(index)))
}

/// Takes out a span, or all that lies around it. An empty span takes out nothing either way.
fn cut(items: &mut Array, start: i64, len: i64, drains: bool) -> Dynamic {
    let span: Array = items.drain(clamped_span(start, len, items.len())).collect();
    charged(if drains || span.is_empty() { span } else { std::mem::replace(items, span) })
}

/// Takes out the items for which `test` gives `verdict`.
fn sift_items(context: &Context, items: &mut Array, test: &FnPtr, verdict: bool) -> RhaiResult<Dynamic> {
    let mut taken = Array::new();
    for (index, mut item) in (0_i64..).zip(std::mem::take(items)) {
        let (name, this) = (context.fn_name(), Some(&mut item));
        let given = test.call_raw_with_extra_args(name, context, this, [], [index.into()], Some(0))?;
        if given.as_bool().unwrap_or(false) == verdict { taken.push(item) } else { items.push(item) }
    }
    Ok(charged(taken))
}

fn sift_entries(context: &Context, entries: &mut Map, test: &FnPtr, verdict: bool) -> RhaiResult<Dynamic> {
    let mut taken = Map::new();
    for (key, mut item) in std::mem::take(entries) {
        let (name, this) = (context.fn_name(), Some(&mut item));
        let given = test.call_raw_with_extra_args(name, context, this, [key.clone().into()], [], Some(1))?;
        let home = if given.as_bool().unwrap_or(false) == verdict { &mut taken } else { &mut *entries };
        home.insert(key, item);
    }
    Ok(charged(taken))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_charged_for_what_it_moves() {
        let mut engine = Engine::new();
        replace_moving_functions(&mut engine);
        let large = || Dynamic::from(vec![Dynamic::UNIT; 100_000]);
        let calls = "a.pop(); a.shift(); a.remove(0); a.split(0); a.drain(0, 1); a.drain(0..1); a.drain(0..=0); \
            a.drain(|| true); a.retain(1, 1); a.retain(1..2); a.retain(1..=1); a.retain(|| false); \
            m.remove(\"x\"); m.drain(|key| true); m.retain(|key| false)";
        for call in calls.split("; ") {
            let mut scope = rhai::Scope::new();
            scope.push("a", vec![large(), large()]).push("m", Map::from([("x".into(), large())]));
            meter::start(0, None);
            engine.run_with_scope(&mut scope, call).unwrap();
            assert!(meter::work() > 0, "{call}");
        }
    }

    #[test]
    fn each_gives_and_leaves_what_rhais_own_does() {
        let (rhai, mut ours) = (Engine::new(), Engine::new());
        replace_moving_functions(&mut ours);
        let edges = [i64::MIN + 1, -4, -3, -1, 0, 1, 2, 3, 4, i64::MAX];
        let mut calls = vec!["pop()".to_owned(), "shift()".into(), "remove(\"x\")".into()];
        for one in edges {
            calls.extend([format!("remove({one})"), format!("split({one})")]);
        }
        for name in ["drain", "retain"] {
            let tests =
                ["|x| x > 1", "|x, y| y == 1", "|| { this += 1; this > 2 }", "|k| k == \"x\"", "|x| 1"];
            calls.extend(
                tests.iter().chain(&["\"is_odd\"", "\"none\""]).map(|test| format!("{name}({test})")),
            );
            for (one, other) in edges.iter().flat_map(|one| edges.map(|other| (one, other))) {
                calls.extend([", ", "..", "..="].map(|between| format!("{name}({one}{between}{other})")));
            }
        }
        for start in ["let a = []", "let a = [1, 2, 3]", "let a = #{ x: 1, y: 2 }", "const a = [1]"] {
            for call in &calls {
                let script = format!("{start}; let taken = a.{call}; `${{taken}} ${{a}}`");
                let run = |engine: &Engine| engine.eval::<String>(&script).map_err(|error| error.to_string());
                assert_eq!(run(&ours), run(&rhai), "{script}");
            }
        }
    }
}
