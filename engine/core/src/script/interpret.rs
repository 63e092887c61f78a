//! The ways into the interpreter: a whole hook for the engine, or one function for compiled code.

use rhai::{AST, CallFnOptions, Dynamic, Engine, Position, Scope};

use super::call::Site;
use super::call::{
    Budget, LAST_OPERATION, LAST_STATEMENT, RhaiResult, enter, exactly, exported, imported, metered, stop,
    within,
};
use super::operation::{Halt, Host, Outcome};
use super::program::Program;
use super::{bindings, meter, sandbox};
use crate::base::diagnostic::Place;
use crate::base::ids::FunctionId;
use crate::base::value::Value;

impl Program {
    /// Interprets one function for the engine. Gives what it returned and the work that it took.
    pub fn interpret(&self, id: FunctionId, args: &[Value], host: &mut dyn Host) -> Outcome<(Value, u64)> {
        let (halt, site) = match self.run(&self.engine, id, args, host, Budget::default()) {
            Ok(result) => return Ok(result),
            Err(stopped) => stopped,
        };
        let is_lost = matches!(&halt, Halt::Error(error) if error.0.place.is_none());
        let site = site.or_else(|| is_lost.then(|| self.trace(id, args, host)).flatten());
        Err(halt.at(|| site.map_or_else(|| self.functions[id].place.clone(), |site| self.place(site))))
    }

    /// Where the interpreter asked for the operation that it last did.
    pub fn place_of_operation(&self) -> Option<Place> {
        LAST_OPERATION.get().map(|site| self.place(site))
    }

    /// Rhai drops the position of a limit and of a few errors, so the call is replayed step by step to where it stopped.
    fn trace(&self, id: FunctionId, args: &[Value], host: &mut dyn Host) -> Option<Site> {
        let last_step = host.freeze().then(|| meter::steps() + 1)?;
        let tracer = self.tracer.get_or_init(|| {
            let mut engine = sandbox::engine();
            sandbox::follow_statements(&mut engine);
            bindings::install(&mut engine, &self.links);
            engine
        });
        LAST_STATEMENT.set(None);
        host.rewind();
        self.run(tracer, id, args, host, Budget { last_step: Some(last_step), ..Budget::default() }).err()?;
        LAST_STATEMENT.get()
    }

    fn run(
        &self,
        engine: &Engine,
        id: FunctionId,
        args: &[Value],
        host: &mut dyn Host,
        budget: Budget,
    ) -> Result<(Value, u64), (Halt, Option<Site>)> {
        let function = &self.functions[id];
        metered(host, budget, || {
            let returned = enter(engine, &self.links.scripts, function.file, &function.name, exported(args))?;
            if !function.has_result {
                // The engine ignores this result, and coverage asks only whether it is `()` or `false`.
                return Ok(if returned.is_unit() {
                    Value::None
                } else {
                    returned.as_bool().unwrap_or(true).into()
                });
            }
            let (value, size, _) = imported(&returned);
            meter::charge_copy(size);
            value.map_err(|error| stop(error.at(function.place.clone()), Position::NONE))
        })
    }

    /// Interprets a helper for compiled code, which has done `work` so far and is charged the rest.
    /// `None` if it stops, or gives what compiled code cannot hold.
    pub fn call_helper(
        &self,
        id: FunctionId,
        args: &[Value],
        work: &mut u64,
        host: &mut dyn Host,
    ) -> Option<Value> {
        let function = &self.functions[id];
        for_compiled_code(host, work, || {
            exactly(&enter(&self.engine, &self.links.scripts, function.file, &function.name, exported(args))?)
        })
    }

    /// The same for a function of Rhai's library. It gives the result, then the first argument as that left it.
    pub fn call_library(&self, call: LibraryCall, work: &mut u64, host: &mut dyn Host) -> Option<[Value; 2]> {
        for_compiled_code(host, work, || {
            let mut args = exported(call.args);
            let mut options = CallFnOptions::new().eval_ast(false).in_all_namespaces(true);
            let mut object = Dynamic::UNIT;
            if !args.is_empty() {
                object = if call.is_read_only { args.remove(0).into_read_only() } else { args.remove(0) };
                options = options.bind_this_ptr(&mut object);
            }
            let result = within(call.file, || {
                self.engine.call_fn_with_options(options, &mut Scope::new(), &AST::empty(), call.name, args)
            })?;
            Ok([exactly(&result)?, exactly(&object)?])
        })
    }
}

#[derive(Clone, Copy)]
pub struct LibraryCall<'a> {
    pub name: &'a str,
    pub args: &'a [Value],
    /// The file that makes the call.
    pub file: usize,
    /// Whether the first argument may not be changed.
    pub is_read_only: bool,
}

fn for_compiled_code<T>(host: &mut dyn Host, work: &mut u64, body: impl Fn() -> RhaiResult<T>) -> Option<T> {
    // The compiled code has counted the call itself, which Rhai counts again.
    let (result, total) = metered(host, Budget { work_done: *work - 1, last_step: None }, body).ok()?;
    *work = total;
    Some(result)
}
