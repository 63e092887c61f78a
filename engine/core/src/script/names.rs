//! What a call means. The checks, the interpreter and the compiler all ask here.
//!
//! The order is: the file's own functions, the rules', the zones, then the built-ins, ours and Rhai's.
//! So a built-in that is added later changes nothing for content that already has its name.

use std::collections::BTreeSet;

use rhai::Engine;
use rustc_hash::FxHashMap;

use super::by_name;
use super::function::Function;
use super::link::Linked;
use super::operation::{FUNCTIONS, Op};
use crate::base::ids::FunctionId;
use crate::content::definition::Definition;

/// Put before the name in a call that means the rules' function, where Rhai would find a built-in first.
pub const RULES_PREFIX: &str = "rules.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callee {
    Own(FunctionId),
    /// A function of the rules, in another file.
    Rules(FunctionId),
    /// A zone or one of the engine's functions.
    Engine(Op),
    Library,
}

pub struct Names {
    /// Every function that can be called by this name, with its arity, its file, and whether other files reach it.
    functions: FxHashMap<String, Overloads>,
    zones: FxHashMap<String, (usize, Op)>,
    /// Rhai's own functions, by name and arity.
    pub library: BTreeSet<(String, usize)>,
}

#[derive(Default)]
struct Overloads {
    /// By file and arity.
    own: FxHashMap<(usize, usize), FunctionId>,
    /// The arity of the rules' function that is in force.
    rules: Option<(usize, FunctionId)>,
}

impl Names {
    pub fn new(engine: &Engine, linked: &Linked, definition: &Definition) -> Self {
        let mut functions = FxHashMap::<String, Overloads>::default();
        for (id, Function { name, arity, file, is_overridden, .. }) in linked.functions.iter_enumerated() {
            let overloads = functions.entry(name.clone()).or_default();
            if linked.hooks.rules.get(name) == Some(&id) {
                overloads.rules = Some((*arity, id));
            }
            if !is_overridden {
                overloads.own.insert((*file, *arity), id);
            }
        }
        let zones = definition.zones.iter_enumerated();
        let signature =
            |info: rhai::FuncInfo| Some((info.metadata.name.to_string(), info.metadata.num_params));
        let added = by_name::ADDED.map(|(name, arity)| (name.to_owned(), arity));
        Self {
            functions,
            zones: zones
                .map(|(kind, zone)| (zone.name.clone(), (zone.per_seat.into(), Op::Zone(kind))))
                .collect(),
            library: engine.collect_fn_metadata(None, signature, true).into_iter().chain(added).collect(),
        }
    }

    /// What `name(...)` means in `file`.
    pub fn resolve(&self, file: usize, name: &str, arity: usize) -> Option<Callee> {
        let own = self.own(file, name, arity).map(Callee::Own);
        own.or_else(|| self.of_rules(name, arity).map(Callee::Rules)).or_else(|| self.built_in(name, arity))
    }

    /// What `object.name(...)` means. The arity counts the object, which a function of the file gets as `this`.
    pub fn resolve_method(&self, file: usize, name: &str, arity: usize) -> Option<Callee> {
        let own = self.own(file, name, arity - 1).map(Callee::Own);
        // Rhai picks by the object's type, so `map.keys()` is its own even where a zone is called `keys`.
        let is_shared = self.zones.contains_key(name) && self.library.contains(&(name.to_owned(), arity));
        own.or(is_shared.then_some(Callee::Library)).or_else(|| self.built_in(name, arity))
    }

    fn own(&self, file: usize, name: &str, arity: usize) -> Option<FunctionId> {
        self.functions.get(name)?.own.get(&(file, arity)).copied()
    }

    pub fn of_rules(&self, name: &str, arity: usize) -> Option<FunctionId> {
        let overloads = self.functions.get(name.strip_prefix(RULES_PREFIX).unwrap_or(name))?;
        overloads.rules.filter(|&(own_arity, _)| own_arity == arity).map(|(_, id)| id)
    }

    /// Whether the engine or Rhai has a function of this name and arity, which content of that name then hides.
    pub fn is_built_in(&self, name: &str, arity: usize) -> bool {
        FUNCTIONS.iter().any(|function| function.name == name && function.params.len() == arity)
            || self.library.contains(&(name.to_owned(), arity))
    }

    pub fn built_in(&self, name: &str, arity: usize) -> Option<Callee> {
        let zone = self.zones.get(name).filter(|(own_arity, _)| *own_arity == arity).map(|&(_, op)| op);
        let engine =
            || FUNCTIONS.iter().find(|function| function.name == name && function.params.len() == arity);
        let op = zone.or_else(|| engine().map(|function| function.op));
        op.map(Callee::Engine)
            .or_else(|| self.library.contains(&(name.to_owned(), arity)).then_some(Callee::Library))
    }
}
