//! One call into the interpreter, and the state that Rhai's callbacks share while it runs.

use std::cell::{Cell, RefCell};

use rhai::{CallFnOptions, Dynamic, Engine, EvalAltResult, Position, Scope};
use scoped_tls_hkt::scoped_thread_local;
use smallvec::SmallVec;

use super::convert::{Importer, to_dynamic};
use super::operation::{Halt, Host, MAX_ARGUMENTS, Op};
use super::parse::Script;
use super::{explain, meter};
use crate::base::value::{StringId, Value};
use crate::base::{limits, stack};

pub type RhaiResult<T = Dynamic> = Result<T, Box<EvalAltResult>>;

scoped_thread_local!(static mut HOST: for<'a> &'a mut (dyn Host + 'a));

/// A place in the scripts.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub file: u32,
    pub line: u16,
    pub column: u16,
}

/// Where a run of the interpreter starts from.
#[derive(Clone, Copy, Default)]
pub struct Budget {
    /// What the compiled code that called it has done.
    pub work_done: u64,
    /// Set while a call is run again to find where it was stopped.
    pub last_step: Option<u64>,
}

#[derive(Default)]
struct Call {
    /// Rhai swallows some errors, so the first reason to stop is kept here and stops every later step.
    halt: Option<(Halt, Option<Site>)>,
    file: usize,
    depth: usize,
    /// Variables that closures captured. Emptying them at the end frees any cycle.
    captured: Vec<Dynamic>,
}

thread_local! {
    static CALL: RefCell<Call> = RefCell::default();
    pub static LAST_STATEMENT: Cell<Option<Site>> = const { Cell::new(None) };
    pub static LAST_OPERATION: Cell<Option<Site>> = const { Cell::new(None) };
}

pub fn current_file() -> usize {
    CALL.with_borrow(|call| call.file)
}

fn site(position: Position) -> Option<Site> {
    let (line, column) = (position.line()? as u16, position.position().unwrap_or(1) as u16);
    Some(Site { file: current_file() as u32, line, column })
}

pub fn reached(position: Position) {
    LAST_STATEMENT.set(site(position).or(LAST_STATEMENT.get()));
}

pub fn keep_captured(variable: &Dynamic) {
    meter::paused(|| CALL.with_borrow_mut(|call| call.captured.push(variable.clone())));
}

/// Ends the call for this reason, unless it already has one.
pub fn stop(halt: impl Into<Halt>, position: Position) -> Box<EvalAltResult> {
    let halt = (halt.into(), site(position));
    CALL.with_borrow_mut(|call| call.halt = call.halt.take().or(Some(halt)));
    EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE).into()
}

fn require_running() -> RhaiResult<()> {
    if CALL.with_borrow(|call| call.halt.is_some()) { Err(stop(Halt::Wait, Position::NONE)) } else { Ok(()) }
}

/// Counts one step of the script, and fails if it must stop.
pub fn tick() -> RhaiResult<()> {
    require_running()?;
    meter::tick().map_err(|error| stop(error, Position::NONE))
}

pub fn text(string: &str) -> StringId {
    meter::paused(|| HOST.with(|host| host.memory().strings.passing(string)))
}

/// Hands one operation to the game.
pub fn perform(op: Op, args: &[&Dynamic], position: Position) -> RhaiResult {
    require_running()?;
    LAST_OPERATION.set(site(position));
    let mut size = 0;
    let result = meter::paused(|| {
        HOST.with(|host| {
            let heap_mark = host.memory().heap.len();
            let mut importer = Importer::new(host.memory());
            let values = args.iter().map(|arg| importer.import(arg));
            let values: SmallVec<[Value; MAX_ARGUMENTS]> = values.collect::<Result<_, _>>()?;
            size = importer.size;
            host.perform(op, &values, heap_mark)
        })
    });
    meter::charge_copy(size);
    let value = result.map_err(|halt| stop(halt, position))?;
    Ok(HOST.with(|host| to_dynamic(value, &host.memory())))
}

/// Runs a function of another file, or of the first file of a call.
pub fn enter(engine: &Engine, scripts: &[Script], file: usize, name: &str, args: Vec<Dynamic>) -> RhaiResult {
    within(file, || {
        let options = CallFnOptions::new().eval_ast(false);
        engine.call_fn_with_options(options, &mut Scope::new(), &scripts[file].ast, name, args)
    })
}

/// Runs `body` as code of `file`, which is where its errors are then placed.
pub fn within<T>(file: usize, body: impl FnOnce() -> RhaiResult<T>) -> RhaiResult<T> {
    let (caller, depth) = CALL.with_borrow_mut(|call| {
        call.depth += 1;
        (std::mem::replace(&mut call.file, file), call.depth)
    });
    let result = if depth > limits::CALL_DEPTH {
        Err(stop(meter::too_deep(), Position::NONE))
    } else {
        body().map_err(|error| {
            let (diagnostic, position) = explain::runtime(*error);
            stop(diagnostic, position)
        })
    };
    CALL.with_borrow_mut(|call| (call.file, call.depth) = (caller, depth - 1));
    result
}

/// Runs `body` under fresh limits, with `host` as its game. Gives its result and the work done.
pub fn metered<T>(
    host: &mut dyn Host,
    budget: Budget,
    body: impl Fn() -> RhaiResult<T>,
) -> Result<(T, u64), (Halt, Option<Site>)> {
    let attempt = |host: &mut dyn Host| {
        let caller = CALL.take();
        meter::start(budget.work_done, budget.last_step);
        let result = HOST.set(host, &body);
        let mut call = CALL.replace(caller);
        // Every variable is emptied before any is dropped, so that a chain of closures is not freed recursively.
        for variable in &mut call.captured {
            drop(variable.write_lock::<Dynamic>().map(|mut inner| inner.take()));
        }
        match (call.halt, result) {
            (Some(halt), _) => Err(halt),
            (None, Ok(value)) => Ok((value, meter::work())),
            (None, Err(error)) => Err((explain::runtime(*error).0.into(), None)),
        }
    };
    let result = stack::with_room(|| attempt(host));
    if !meter::has_outgrown_stack() {
        return result;
    }
    host.rewind();
    stack::with_vast_room(|| attempt(host))
}

pub fn exported(values: &[Value]) -> Vec<Dynamic> {
    HOST.with(|host| {
        let memory = host.memory();
        values.iter().map(|&value| to_dynamic(value, &memory)).collect()
    })
}

/// The value, its size, and whether it is exact.
pub fn imported(value: &Dynamic) -> (Result<Value, crate::base::diagnostic::Diagnostic>, u64, bool) {
    meter::paused(|| {
        HOST.with(|host| {
            let mut importer = Importer::new(host.memory());
            (importer.import(value), importer.size, importer.is_exact)
        })
    })
}

pub fn exactly(value: &Dynamic) -> RhaiResult<Value> {
    match imported(value) {
        (Ok(value), _, true) => Ok(value),
        _ => Err(stop(Halt::Wait, Position::NONE)),
    }
}
