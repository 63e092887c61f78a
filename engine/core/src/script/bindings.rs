//! Gives scripts the engine's operations, their zones, each other's functions and their constants.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::rc::Rc;

use rhai::{
    Array, Dynamic, Engine, EvalAltResult, ImmutableString, Module, NativeCallContext as Context, Position,
};
use rustc_hash::FxHashMap;

use super::call::{self, RhaiResult, perform};
use super::convert::{
    AbilityHandle, CardHandle, EffectHandle, EventHandle, GameHandle, SeatHandle, ZoneHandle, is_handle,
};
use super::link::Linked;
use super::names::Names;
use super::operation::{FUNCTIONS, Op};
use super::parse::Script;
use super::{by_name, mapped, meter};
use crate::base::diagnostic::Diagnostic;
use crate::base::ids::{FunctionId, IdVec, ZoneKindId};
use crate::base::value::{StringId, name};
use crate::content::definition::Definition;

/// What an engine needs to know of one game.
pub struct Links {
    pub scripts: Vec<Script>,
    pub names: Names,
    /// Each function's file and name.
    homes: IdVec<FunctionId, (usize, String)>,
    /// Each closure's arity and file. It is a function of the file that it was written in, wherever it is called.
    closures: FxHashMap<String, (usize, usize)>,
    zones: IdVec<ZoneKindId, (String, bool)>,
    properties: Vec<(String, StringId)>,
}

impl Links {
    pub fn new(scripts: Vec<Script>, names: Names, linked: &Linked, definition: &Definition) -> Self {
        let mut closures = FxHashMap::default();
        for (file, script) in scripts.iter().enumerate() {
            let own = script.ast.iter_functions().filter(|function| function.name.contains('$'));
            closures.extend(own.map(|closure| (closure.name.to_owned(), (closure.params.len(), file))));
        }
        let used =
            scripts.iter().flat_map(|script| &script.usage.properties).map(|property| property.name.as_str());
        let properties = used.collect::<BTreeSet<_>>().into_iter();
        Self {
            properties: properties.map(|name| (name.to_owned(), definition.strings.intern(name))).collect(),
            zones: definition.zones.iter().map(|zone| (zone.name.clone(), zone.per_seat)).collect(),
            homes: linked.functions.iter().map(|function| (function.file, function.name.clone())).collect(),
            closures,
            names,
            scripts,
        }
    }

    pub fn enter(&self, engine: &Engine, function: FunctionId, args: Vec<Dynamic>) -> RhaiResult {
        let (file, name) = &self.homes[function];
        call::enter(engine, &self.scripts, *file, name, args)
    }
}

pub fn install(engine: &mut Engine, links: &Rc<Links>) {
    for function in FUNCTIONS {
        register_op(engine, function.name, function.params.len(), function.op);
    }
    for (kind, (name, per_seat)) in links.zones.iter_enumerated() {
        register_op(engine, name, usize::from(*per_seat), Op::Zone(kind));
    }
    register_handle::<CardHandle>(engine, "card");
    register_handle::<SeatHandle>(engine, "seat");
    register_handle::<ZoneHandle>(engine, "zone");
    register_handle::<EventHandle>(engine, "event");
    register_handle::<GameHandle>(engine, "game");
    register_handle::<AbilityHandle>(engine, "ability");
    register_handle::<EffectHandle>(engine, "effect");
    register_zone_as_collection(engine);
    for (name, text) in &links.properties {
        register_property(engine, name, *text, links.clone());
    }
    by_name::register(engine);
    serve_other_files(engine, links.clone());
    serve_variables(engine, links.clone());
}

fn any_types(arity: usize) -> Vec<TypeId> {
    vec![TypeId::of::<Dynamic>(); arity]
}

fn forward(op: Op, context: &Context, args: &[&mut Dynamic]) -> RhaiResult {
    let args: smallvec::SmallVec<[&Dynamic; 5]> = args.iter().map(|arg| &**arg).collect();
    perform(op, &args, context.call_position())
}

fn register_op(engine: &mut Engine, name: &str, arity: usize, op: Op) {
    match mapped::closure_place(op) {
        Some(place) => engine.register_raw_fn(name, any_types(arity), move |context, args| {
            mapped::perform_mapped(op, place, &context, args)
        }),
        None => {
            engine.register_raw_fn(name, any_types(arity), move |context, args| forward(op, &context, args))
        }
    };
}

fn register_property(engine: &mut Engine, name: &str, text: StringId, links: Rc<Links>) {
    register_op(engine, &format!("get${name}"), 1, Op::Get(text));
    engine.register_raw_fn(format!("set${name}"), any_types(2), move |context, args| {
        if links.scripts[call::current_file()].usage.assigned.contains(&context.call_position()) {
            return forward(Op::Set(text), &context, args);
        }
        meter::refund_step();
        // A handle that a chain passed through cannot have been changed by it, nor can an array's `len`.
        if args[1].is_variant() || !is_handle(args[0]) {
            return Ok(Dynamic::UNIT);
        }
        forward(Op::WriteBack(text), &context, args)
    });
}

fn register_handle<T: Clone + PartialEq + 'static>(engine: &mut Engine, name: &str) {
    let (this, any) = (TypeId::of::<T>(), TypeId::of::<Dynamic>());
    engine.register_type_with_name::<T>(name);
    for (operator, when_same) in [("==", true), ("!=", false)] {
        engine.register_raw_fn(operator, [this, this], move |_, args| {
            Ok((args[0].read_lock::<T>().as_deref() == args[1].read_lock::<T>().as_deref()) == when_same)
        });
        engine.register_raw_fn(operator, [this, any], move |_, _| Ok(!when_same));
        engine.register_raw_fn(operator, [any, this], move |_, _| Ok(!when_same));
    }

    for printer in ["to_string", "to_debug"] {
        engine.register_raw_fn(printer, [this], |context, args| forward(Op::Show, &context, args));
    }
    engine.register_indexer_get(|context: Context, target: &mut T, name: ImmutableString| {
        perform(Op::Get(call::text(&name)), &[&Dynamic::from(target.clone())], context.call_position())
    });
    engine.register_indexer_set(|context: Context, target: &mut T, name: ImmutableString, value: Dynamic| {
        meter::refund_step();
        let op = Op::WriteBack(call::text(&name));
        perform(op, &[&Dynamic::from(target.clone()), &value], context.call_position()).map(drop)
    });
}

/// `card in zone`, `zone.len()`, `zone[0]` and `for card in zone`.
fn register_zone_as_collection(engine: &mut Engine) {
    let zone = TypeId::of::<ZoneHandle>();
    engine.register_raw_fn("contains", [zone, TypeId::of::<Dynamic>()], |context, args| {
        forward(Op::Contains, &context, args)
    });
    engine.register_raw_fn("len", [zone], |context, args| forward(Op::Get(name::LEN), &context, args));
    engine.register_raw_fn("is_empty", [zone], |context, args| {
        forward(Op::Get(name::IS_EMPTY), &context, args)
    });
    let cards = |zone: Dynamic, position| -> RhaiResult<Array> {
        Ok(perform(Op::Cards, &[&zone], position)?.into_array().unwrap_or_default())
    };
    engine.register_indexer_get(move |context: Context, zone: &mut ZoneHandle, index: i64| -> RhaiResult {
        let cards = cards(Dynamic::from(zone.clone()), context.call_position())?;
        let from_start = if index < 0 { index.saturating_add(cards.len() as i64) } else { index };
        usize::try_from(from_start).ok().and_then(|at| cards.get(at).cloned()).ok_or_else(|| {
            let message = format!("there is no card {index} in this zone, which holds {}", cards.len());
            call::stop(Diagnostic::error(message).hint("places count from 0"), context.call_position())
        })
    });
    // Rhai stores a link of a chain again if it can, and ignores this error then.
    engine.register_indexer_set(|_: &mut ZoneHandle, _: i64, _: Dynamic| -> RhaiResult<()> {
        meter::refund_step();
        Err(EvalAltResult::ErrorIndexingType("zone".to_owned(), Position::NONE).into())
    });
    let mut iterators = Module::new();
    iterators
        .set_iter(zone, move |zone| Box::new(cards(zone, Position::NONE).unwrap_or_default().into_iter()));
    engine.register_global_module(iterators.into());
}

/// These are not registered as native functions: Rhai tries a callback as a method first, and a native
/// function would accept that with its arguments in the wrong order.
fn serve_other_files(engine: &mut Engine, links: Rc<Links>) {
    #[expect(deprecated, reason = "Rhai marks its unstable interfaces so")]
    engine.on_missing_function(move |name, args, is_method, context| {
        let values = || args.iter().map(|arg| (**arg).clone()).collect();
        match (links.closures.get(name), links.names.of_rules(name, args.len())) {
            _ if is_method => Ok(None),
            (Some(&(arity, file)), _) if arity == args.len() => {
                call::enter(context.engine(), &links.scripts, file, name, values()).map(Some)
            }
            (_, Some(function)) => links.enter(context.engine(), function, values()).map(Some),
            _ => Ok(None),
        }
    });
}

/// Rhai hides a file's constants from its functions, so they are looked up here.
fn serve_variables(engine: &mut Engine, links: Rc<Links>) {
    #[expect(deprecated, reason = "Rhai marks its unstable interfaces so")]
    engine.on_var(move |name, index, context| {
        let script = &links.scripts[call::current_file()];
        if script.usage.captured.contains(name)
            && let Some(variable) = context.scope().get(name).filter(|variable| variable.is_shared())
        {
            call::keep_captured(variable);
        }
        let constant = script.constant(name).filter(|_| index == 0 && !context.scope().contains(name));
        // Rhai makes what this gives read-only, down to the items that a loop then takes from it, unless it is
        // shared. That is only wanted where the file tries to change the constant, which must be an error.
        let is_guarded = script.usage.changed.contains(name);
        Ok(constant.cloned().map(|copy| if is_guarded { copy } else { copy.into_shared() }))
    });
}
