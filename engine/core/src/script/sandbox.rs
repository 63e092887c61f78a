//! A Rhai engine that reaches no file, clock, process or network, and always stops.

use rhai::debugger::DebuggerCommand;
use rhai::packages::{
    ArithmeticPackage, BasicArrayPackage, BasicIteratorPackage, BasicMapPackage, BasicMathPackage,
    BasicStringPackage, LogicPackage, MoreStringPackage, Package,
};
use rhai::{ASTNode, Dynamic, Engine, Module, Shared};

use super::{call, library, moves, ordering};
use crate::base::limits;

thread_local! {
    /// Rhai's library, less the packages that sleep, exit, read a clock or parse JSON.
    static LIBRARY: Shared<Module> = {
        let mut module = Module::new();
        ArithmeticPackage::init(&mut module);
        LogicPackage::init(&mut module);
        BasicMathPackage::init(&mut module);
        BasicIteratorPackage::init(&mut module);
        BasicArrayPackage::init(&mut module);
        BasicMapPackage::init(&mut module);
        BasicStringPackage::init(&mut module);
        MoreStringPackage::init(&mut module);
        // Otherwise every lookup that misses hashes the whole library.
        module.register_lazy_functions().build_index();
        module.into()
    };
}

pub fn engine() -> Engine {
    let mut engine = Engine::new_raw();
    engine.register_global_module(LIBRARY.with(Shared::clone));
    library::replace_unsafe_functions(&mut engine);
    moves::replace_moving_functions(&mut engine);
    ordering::replace_operators(&mut engine);
    for keyword in ["eval", "try", "curry"] {
        engine.disable_symbol(keyword);
    }
    // Rhai's defaults differ between debug and release builds. Sizes and work are the meter's job.
    engine
        .set_max_call_levels(2 * limits::CALL_DEPTH)
        .set_max_expr_depths(limits::EXPRESSION_DEPTH, limits::EXPRESSION_DEPTH)
        .set_max_strings_interned(0)
        .on_progress(|_| call::tick().err().map(|_| Dynamic::UNIT));
    engine
}

/// Makes `engine` report each statement that it reaches.
pub fn follow_statements(engine: &mut Engine) {
    #[expect(deprecated, reason = "Rhai marks its unstable interfaces so")]
    engine.register_debugger(
        |_, debugger| debugger,
        |_, _, node, _, position| {
            if matches!(node, ASTNode::Stmt(statement) if !statement.is_noop()) {
                call::reached(position);
            }
            Ok(DebuggerCommand::StepInto)
        },
    );
}
