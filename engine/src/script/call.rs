//! One call into a script, and the state that Rhai's callbacks share while it runs.

use std::cell::{Cell, RefCell};

use rhai::{CallFnOptions, Dynamic, Engine, EvalAltResult, Position, Scope};
use scoped_tls_hkt::scoped_thread_local;

use super::compile::Script;
use super::{FunctionId, Program, bindings, explain, handles, meter, sandbox};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::operation::{Halt, Host, Op, Outcome, Site, Term};
use crate::value::Value;

pub type RhaiResult<T = Dynamic> = Result<T, Box<EvalAltResult>>;

scoped_thread_local!(static mut HOST: for<'a> &'a mut (dyn Host + 'a));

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
    static LAST_STATEMENT: Cell<Option<Site>> = const { Cell::new(None) };
}

pub fn current_file() -> usize {
    CALL.with_borrow(|call| call.file)
}

pub fn site(position: Position) -> Option<Site> {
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

/// Counts one step of the script, and fails if it must stop.
pub fn tick() -> RhaiResult<()> {
    if CALL.with_borrow(|call| call.halt.is_some()) {
        return Err(stop(Halt::Wait, Position::NONE));
    }
    meter::tick().map_err(|fault| stop(fault, Position::NONE))
}

pub fn intern(text: &str) -> crate::value::Text {
    meter::paused(|| HOST.with(|host| host.texts().intern(text)))
}

/// Hands one operation to the game.
pub fn perform(op: Op, args: &[&Dynamic], position: Position) -> RhaiResult {
    tick()?;
    let mut cost = 0;
    let result = meter::paused(|| {
        HOST.with(|host| {
            let terms = args.iter().map(|arg| handles::to_term(arg, host.texts(), 0, &mut cost));
            let terms = terms.collect::<Result<_, _>>()?;
            host.perform(
                op,
                terms,
                site(position).unwrap_or(Site { file: current_file() as u32, ..Site::default() }),
            )
        })
    });
    meter::charge(cost);
    let term = result.map_err(|halt| stop(halt, position))?;
    let value = HOST.with(|host| handles::to_dynamic(&term, host.texts()));
    meter::paused(|| drop(term));
    Ok(value)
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
            let (fault, position) = explain::runtime(*error);
            stop(fault, position)
        })
    };
    CALL.with_borrow_mut(|call| (call.file, call.depth) = (caller, depth - 1));
    result
}

/// Runs `body` under fresh limits, with `host` as its game. Gives its result and the work done.
pub fn metered<T>(
    host: &mut dyn Host,
    last_step: Option<u64>,
    body: impl FnOnce() -> RhaiResult<T>,
) -> Result<(T, u64), (Halt, Option<Site>)> {
    let caller = CALL.take();
    let (result, call) = limits::with_deep_stack(|| {
        meter::start(last_step);
        let result = HOST.set(host, body);
        let mut call = CALL.replace(caller);
        // Every variable is emptied before any is dropped, so that a chain of closures is not freed recursively.
        for variable in &mut call.captured {
            drop(variable.write_lock::<Dynamic>().map(|mut inner| inner.take()));
        }
        (result, call)
    });
    match (call.halt, result) {
        (Some(halt), _) => Err(halt),
        (None, Ok(value)) => Ok((value, meter::work())),
        (None, Err(error)) => Err((explain::runtime(*error).0.into(), None)),
    }
}

impl Program {
    /// Interprets one function. Gives what it returned and the work that it took.
    pub fn call(&self, id: FunctionId, args: &[Term], host: &mut dyn Host) -> Outcome<(Term, u64)> {
        let function = &self.functions[id];
        function.has_run.set(true);
        let (halt, site) = match self.run(&self.engine, id, args, host, None) {
            Ok(result) => return Ok(result),
            Err(stopped) => stopped,
        };
        let is_lost = matches!(&halt, Halt::Fault(fault) if fault.0.place.is_none());
        let site = site.or_else(|| is_lost.then(|| self.trace(id, args, host)).flatten());
        Err(halt.at(|| site.map_or_else(|| function.place.clone(), |site| self.place(site))))
    }

    /// Rhai drops the position of a limit and of a few errors, so the call is replayed step by step to where it stopped.
    fn trace(&self, id: FunctionId, args: &[Term], host: &mut dyn Host) -> Option<Site> {
        let last_step = host.rewind().then(|| meter::steps() + 1)?;
        let tracer = self.tracer.get_or_init(|| {
            let mut engine = sandbox::engine();
            sandbox::follow_statements(&mut engine);
            bindings::install(&mut engine, &self.links);
            engine
        });
        LAST_STATEMENT.set(None);
        self.run(tracer, id, args, host, Some(last_step)).err()?;
        LAST_STATEMENT.get()
    }

    fn run(
        &self,
        engine: &Engine,
        id: FunctionId,
        args: &[Term],
        host: &mut dyn Host,
        last_step: Option<u64>,
    ) -> Result<(Term, u64), (Halt, Option<Site>)> {
        let function = &self.functions[id];
        let args = args.iter().map(|arg| handles::to_dynamic(arg, host.texts())).collect();
        metered(host, last_step, || {
            let returned = enter(engine, &self.links.scripts, function.file, &function.name, args)?;
            let (something, false_before) = function.has_given.get();
            function
                .has_given
                .set((something || !returned.is_unit(), false_before || returned.as_bool() == Ok(false)));
            if !function.has_result {
                return Ok(Term::Plain(Value::None));
            }
            let mut cost = 0;
            let term = HOST.with(|host| handles::to_term(&returned, host.texts(), 0, &mut cost));
            meter::charge(cost);
            term.map_err(|fault: Diagnostic| stop(fault.at(function.place.clone()), Position::NONE))
        })
    }
}
