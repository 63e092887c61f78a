//! Works out each file's top-level constants when the game loads.

use rhai::{Dynamic, Engine, FnPtr, Position, Scope};
use rustc_hash::FxHashMap;

use super::call::{self, Budget, RhaiResult};
use super::operation::{Halt, Host, Memory, Op, Outcome, fail};
use super::parse::Script;
use super::{convert, meter};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::value::{Strings, Value};

/// Constants live as long as the game, so they may hold only this many items more than their file has letters.
const SPARE_ITEMS: usize = 10_000;

pub fn evaluate(
    engine: &Engine,
    scripts: &[Script],
    file: usize,
    strings: &Strings,
) -> Result<(), Diagnostic> {
    let script = &scripts[file];
    let Some(first) = script.ast.statements().first() else { return Ok(()) };
    let run = || {
        let mut scope = Scope::new();
        call::within(file, || engine.run_ast_with_scope(&mut scope, &script.ast))?;
        let mut room = script.source.text.len() + SPARE_ITEMS;
        let constants =
            scope.iter().map(|(name, _, value)| Ok((name.to_owned(), detached(&value, 0, &mut room)?)));
        constants.collect::<RhaiResult<FxHashMap<_, _>>>()
    };
    match call::metered(&mut NoGame { strings, heap: Vec::new() }, Budget::default(), run) {
        Ok((constants, _)) => drop(script.constants.set(constants)),
        Err((Halt::Error(error), site)) => {
            let place = site.map_or_else(
                || script.place_of(first.position()),
                |site| scripts[site.file as usize].place(site.line.into(), site.column.into()),
            );
            let note = "a top-level `const` is worked out when the game loads, and cannot read the game";
            return Err(error.at(place).note(note));
        }
        Err((Halt::Wait, _)) => {}
    }
    Ok(())
}

/// A copy that shares nothing. What a closure captured is shared, and is emptied when a call ends.
fn detached(value: &Dynamic, depth: usize, room: &mut usize) -> RhaiResult {
    let mut copy = value.flatten_clone();
    let characters = copy.as_immutable_string_ref().map_or(0, |text| text.len());
    let refuse = |error: Diagnostic| Err(call::stop(error, Position::NONE));
    match room.checked_sub(1 + characters / 4) {
        None => return refuse(meter::too_much_memory()),
        Some(_) if depth > limits::VALUE_DEPTH => return refuse(convert::nested_too_deeply()),
        Some(_) if characters > limits::TEXT_BYTES => return refuse(convert::text_too_long()),
        Some(left) => *room = left,
    }
    let mut detach = |item: &mut Dynamic| detached(item, depth + 1, room).map(|copy| *item = copy);
    if let Ok(mut items) = copy.as_array_mut() {
        items.iter_mut().try_for_each(&mut detach)?;
    }
    if let Ok(mut entries) = copy.as_map_mut() {
        entries.values_mut().try_for_each(&mut detach)?;
    }
    if let Some(mut closure) = copy.write_lock::<FnPtr>() {
        closure.iter_curry_mut().try_for_each(&mut detach)?;
    }
    Ok(copy)
}

struct NoGame<'a> {
    strings: &'a Strings,
    heap: Vec<Value>,
}

impl Host for NoGame<'_> {
    fn memory(&mut self) -> Memory<'_> {
        Memory { strings: self.strings, heap: &mut self.heap }
    }

    fn perform(&mut self, _: Op, _: &[Value], _: usize) -> Outcome {
        fail("there is no game yet")
    }
}
