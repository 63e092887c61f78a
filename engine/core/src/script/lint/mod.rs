//! Finds mistakes in scripts by reading them, in branches that no game may ever take.

use std::collections::{BTreeMap, BTreeSet};

use super::explain;
use super::hooks::{EVENTS, engines_event};
use super::link::Linked;
use super::names::{Callee, Names};
use super::operation::{FUNCTIONS, Op, Signature};
use super::parse::{Declared, Script, ScriptKind};
use super::usage::{CallSite, Mention};
use crate::base::diagnostic::Diagnostic;
use crate::base::wording::{plural, series};
use crate::content::definition::Definition;
use crate::content::properties::PROPERTIES;

mod heuristics;
mod keys;
mod shadowing;

const SYNTAX: [&str; 9] =
    ["call", "curry", "Fn", "type_of", "is_def_fn", "is_def_var", "is_shared", "print", "debug"];

/// The ways to call each function, as lists of parameter names.
type Signatures = BTreeMap<String, Vec<Vec<String>>>;

struct Lint<'a> {
    definition: &'a Definition,
    linked: &'a Linked,
    shared: Signatures,
    names: &'a Names,
    fields: BTreeSet<String>,
    /// False where a rules file could not be read, so that its functions are not known.
    is_complete: bool,
}

/// Adds what is surely wrong to `diagnostics`, and returns what probably is.
pub fn check(
    names: &Names,
    scripts: &[Script],
    linked: &Linked,
    definition: &Definition,
    is_complete: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let mut shared = Signatures::new();
    let owned = |params: &[&str]| params.iter().map(|&param| param.to_owned()).collect();
    for function in FUNCTIONS {
        shared.entry(function.name.to_owned()).or_default().push(owned(function.params));
    }
    for zone in &definition.zones {
        shared.entry(zone.name.clone()).or_default().push(owned(&["seat"][..usize::from(zone.per_seat)]));
    }
    let rules = scripts
        .iter()
        .filter(|script| matches!(script.kind, ScriptKind::Rules(_)))
        .flat_map(Script::declared);
    for function in rules.filter(|function| linked.hooks.rules.contains_key(&function.name)) {
        shared.entry(function.name).or_default().push(function.params);
    }
    let values =
        [&definition.seat_values, &definition.game_values].map(|fields| definition.field_names(fields));
    let fields = definition.card_field_names().into_iter().chain(values.concat()).collect();
    let lint = Lint { definition, linked, shared, names, fields, is_complete };
    for (file, script) in scripts.iter().enumerate() {
        let own = script.declared();
        diagnostics
            .extend(script.usage.calls.iter().filter_map(|call| lint.call_error(file, script, &own, call)));
        diagnostics.extend(
            script.usage.free_variables.iter().filter_map(|free| lint.variable_error(script, &own, free)),
        );
    }
    let getters = names.library.iter().filter_map(|(name, _)| name.strip_prefix("get$"));
    let properties = lint.properties().chain(getters).map(str::to_owned).collect();
    if is_complete {
        diagnostics
            .extend(keys::misplaced(scripts, definition).chain(keys::unasked_prompts(scripts, definition)));
    }
    [heuristics::find(scripts, definition, &properties), shadowing::find(names, scripts, definition)].concat()
}

impl Lint<'_> {
    fn call_error(
        &self,
        file: usize,
        script: &Script,
        own: &[Declared],
        call: &CallSite,
    ) -> Option<Diagnostic> {
        let (name, arity) = (call.name.as_str(), call.literals.len());
        let resolve = if call.is_method { Names::resolve_method } else { Names::resolve };
        match resolve(self.names, file, name, arity) {
            Some(Callee::Engine(op)) => return self.literal_error(script, op, call),
            Some(_) => return None,
            // A map may hold a closure under this name.
            None if SYNTAX.contains(&name) || call.is_method && script.usage.words.contains(name) => {
                return None;
            }
            None => {}
        }
        let own_forms = own.iter().filter(|function| function.name == name).map(|function| &function.params);
        let shared_forms = self.shared.get(name).into_iter().flatten();
        // A method reaches a function of its own file through `this`, which is no parameter.
        let own_arity = arity - usize::from(call.is_method);
        let place = || script.place_of(call.position);
        let forms: BTreeSet<String> =
            own_forms.chain(shared_forms).map(|params| format!("`{name}({})`", params.join(", "))).collect();
        if !forms.is_empty() {
            let given = if call.is_method {
                "after a dot like this".to_owned()
            } else {
                format!("with {}", plural(arity, "argument"))
            };
            let error = place().error(format!("`{name}` cannot be called {given}"));
            return Some(error.hint(format!("write {}", series(&Vec::from_iter(forms), "or"))));
        }
        if self.names.library.iter().any(|(known, _)| known == name) {
            return Some(
                place().error(format!("`{name}` cannot be called with {}", plural(own_arity, "argument"))),
            );
        }
        let error = place().error(format!("there is no function `{name}`"));
        if call.is_method && own_arity == 0 && self.is_property(name) {
            return Some(error.hint(format!("`{name}` is a property: leave out the `()`")));
        }
        if let Some(reason) = explain::why_left_out(name) {
            return Some(error.hint(reason));
        }
        let known = own.iter().map(|function| &function.name).chain(self.shared.keys());
        let in_library = self.names.library.iter().map(|(known, _)| known).filter(|known| known.len() > 3);
        self.is_complete.then(|| error.suggest_near(name, in_library).suggest_near(name, known))
    }

    /// Checks the names that a call to the engine spells out.
    fn literal_error(&self, script: &Script, op: Op, call: &CallSite) -> Option<Diagnostic> {
        let function = Signature::of(op, call.literals.len())?;
        let definition = self.definition;
        let knows_types = definition.has_all_cards();
        function.params.iter().zip(&call.literals).find_map(|(&param, literal)| {
            let Mention { name, position } = literal.as_ref()?;
            let error = match param {
                "option" if !definition.option_names().contains(&name.as_str()) => {
                    definition.no_such_option(name)
                }
                "type" if knows_types && definition.type_named(name).is_none() => {
                    definition.no_such_type(name)
                }
                "name" if knows_types && !self.fields.contains(name) => {
                    Diagnostic::error(format!("nothing in this game has a param or value `{name}`"))
                        .suggest(name, &self.fields)
                }
                "duration" => self.linked.hooks.duration_error(name).filter(|_| self.is_complete)?,
                "list" => definition.deck_named(name).err()?,
                "event" if EVENTS.contains(&name.as_str()) => engines_event(name),
                "predicate" if self.is_complete => {
                    self.linked.hooks.predicate(&self.linked.functions, name).err()?
                }
                _ => return None,
            };
            Some(error.at(script.place_of(*position)))
        })
    }

    fn variable_error(&self, script: &Script, own: &[Declared], free: &Mention) -> Option<Diagnostic> {
        let (name, declared) = (&free.name, &script.usage.declared_variables);
        if declared.contains(name) || own.iter().any(|function| function.name == *name) {
            return None;
        }
        let error = script.place_of(free.position).error(format!("there is no variable `{name}`"));
        Some(match self.shared.get(name) {
            Some(forms) => error.hint(format!("it is a function: write `{name}({})`", forms[0].join(", "))),
            None if self.fields.contains(name) => {
                error.hint(format!("it belongs to a card, a seat or the game, as in `card.{name}`"))
            }
            None => error.suggest_near(name, declared),
        })
    }

    fn properties(&self) -> impl Iterator<Item = &str> {
        PROPERTIES.iter().map(|property| property.name).chain(self.fields.iter().map(String::as_str))
    }

    fn is_property(&self, name: &str) -> bool {
        self.properties().any(|known| known == name)
            || self.names.library.contains(&(format!("get${name}"), 1))
    }
}
