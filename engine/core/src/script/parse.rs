//! Parses each script by itself.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use rhai::{AST, ASTFlags, Dynamic, Engine, Position, Stmt};
use rustc_hash::FxHashMap;

use super::explain;
use super::usage::Usage;
use crate::base::diagnostic::{Diagnostic, Place, Source};
use crate::base::ids::TypeId;
use crate::base::stack;
use crate::content::bundle::{Bundle, Part, Role};
use crate::content::definition::Definition;

#[derive(Clone, Copy, PartialEq)]
pub enum ScriptKind {
    /// Rules, with the rank by which their functions override others.
    Rules((usize, usize)),
    /// The effects of the script's `types`.
    Card,
    /// A scripted player, which answers to its file's name.
    Player,
}

pub struct Script {
    pub source: Arc<Source>,
    pub kind: ScriptKind,
    /// The card types that have its hooks.
    pub types: Vec<TypeId>,
    pub ast: AST,
    /// Empty until they have been worked out.
    pub constants: OnceCell<FxHashMap<String, Dynamic>>,
    pub usage: Usage,
    /// How many lines further down than in the source Rhai takes everything to be: see `relink`.
    pub line_offset: usize,
    /// False if more than functions and constants stands at its top.
    pub is_well_formed: bool,
    line_starts: Vec<usize>,
}

/// A named function as it is written.
pub struct Declared {
    pub name: String,
    pub params: Vec<String>,
    pub place: Place,
    pub end: usize,
}

/// The rules in the order that their hooks run, then the cards' scripts and the players'; and whether all the rules could be read.
pub fn all(
    engine: &Engine,
    bundle: &Bundle,
    definition: &Definition,
    players: &[&Part],
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<Script>, bool) {
    let rules = bundle.rules_in_order();
    let rules_files =
        rules.iter().map(|part| (part.file.source.clone(), ScriptKind::Rules(part.rank), Vec::new()));
    let cards = card_scripts(bundle, definition, diagnostics)
        .into_iter()
        .map(|(source, types)| (source, ScriptKind::Card, types));
    let players = players.iter().map(|part| (part.file.source.clone(), ScriptKind::Player, Vec::new()));
    let parse =
        |(source, kind, types)| Some(Script { types, ..Script::parse(engine, &source, kind, diagnostics)? });
    let scripts: Vec<Script> =
        stack::with_room(|| rules_files.chain(cards).chain(players).filter_map(parse).collect());
    let rules_parsed = scripts.iter().filter(|script| matches!(script.kind, ScriptKind::Rules(_))).count();
    (scripts, rules_parsed == rules.len() && bundle.has_all_rules)
}

/// Each file of `cards/` with the types that use it, then each hook that is written in a type itself.
fn card_scripts(
    bundle: &Bundle,
    definition: &Definition,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(Arc<Source>, Vec<TypeId>)> {
    let parts = bundle.parts(Role::CardScript);
    let mut users: BTreeMap<&str, Vec<TypeId>> = parts.iter().map(|part| (part.name, Vec::new())).collect();
    for (id, card_type) in definition.types.iter_enumerated() {
        let name = card_type.script.as_ref().map_or(&card_type.id, |(name, _)| name);
        match (users.get_mut(name.as_str()), &card_type.script) {
            (Some(types), _) => types.push(id),
            (None, Some((_, place))) => {
                let diagnostic =
                    place.error(format!("there is no scripts/{}/cards/{name}.rhai", bundle.game));
                diagnostics.push(diagnostic.suggest_near(name, users.keys()));
            }
            (None, None) => {}
        }
    }
    let has_sheets = !bundle.parts(Role::Sheet).is_empty();
    for part in parts.iter().filter(|part| users[part.name].is_empty()) {
        let (name, place, wanted) =
            (part.name, Place::new(&part.file.source, 0..0), format!("{}.toml", part.name));
        // A sheet that could not be read may have had its row.
        let is_explained = |diagnostic: &Diagnostic| {
            let file = diagnostic.file().unwrap_or_default().to_lowercase();
            diagnostic.to_string().to_lowercase().contains(&wanted)
                || !diagnostic.is_warning()
                    && [".csv", ".tsv", ".xlsx"].iter().any(|ending| file.ends_with(ending))
        };
        if definition.type_named(name).is_some() {
            diagnostics
                .push(place.warning(format!("this script is ignored, since card `{name}` names another")));
        } else if !definition.unreadable_types.iter().any(|id| id == name)
            && !diagnostics.iter().any(is_explained)
        {
            let diagnostic = place.error(format!(
                "this script is for card `{name}`, which has no TOML{}",
                if has_sheets { " or row" } else { "" }
            ));
            let diagnostic = diagnostic
                .note(format!("write content/{}/cards/{wanted}, or rename the script", bundle.game));
            diagnostics.push(diagnostic.suggest_near(name, definition.type_ids()));
        }
    }
    let files = parts.iter().map(|part| (part.file.source.clone(), users[part.name].clone()));
    let inline = definition.types.iter_enumerated().flat_map(|(id, card_type)| {
        card_type.hooks.iter().map(move |(_, source)| (source.clone(), vec![id]))
    });
    files.chain(inline).collect()
}

impl Script {
    fn parse(
        engine: &Engine,
        source: &Arc<Source>,
        kind: ScriptKind,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let line_starts =
            [0].into_iter().chain(source.text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let (constants, usage) = Default::default();
        let mut script = Self {
            source: source.clone(),
            kind,
            types: Vec::new(),
            ast: AST::empty(),
            constants,
            usage,
            line_offset: 0,
            is_well_formed: true,
            line_starts,
        };
        match engine.compile(&source.text) {
            Ok(ast) => script.ast = ast,
            Err(error) => {
                diagnostics.push(explain::syntax(&error.0, &script.place_of(error.1)));
                return None;
            }
        }
        script.usage = Usage::of(&script.ast);
        let is_constant = |statement: &&Stmt| matches!(statement, Stmt::Var(_, flags, _) if flags.contains(ASTFlags::CONSTANT));
        let stray =
            script.ast.statements().iter().find(|statement| !is_constant(statement) && !statement.is_noop());
        if let Some(place) = stray.map(|stray| script.place_of(stray.position())) {
            let diagnostic = place.error("only functions and `const` may stand at the top of a script");
            diagnostics.push(
                diagnostic.hint("move this into a function; what must last between calls is a value in TOML"),
            );
            script.is_well_formed = false;
        }
        Some(script)
    }

    pub fn constant(&self, name: &str) -> Option<&Dynamic> {
        self.constants.get()?.get(name)
    }

    /// The names that Rhai made up for the file's closures.
    pub fn closures(&self) -> impl Iterator<Item = &str> {
        self.ast.iter_fn_def().map(|function| function.name.as_str()).filter(|name| name.contains('$'))
    }

    pub fn place_of(&self, position: Position) -> Place {
        self.place(position.line().unwrap_or(1), position.position().unwrap_or(1))
    }

    /// The word or symbol that starts at this line and column.
    pub fn place(&self, line: usize, column: usize) -> Place {
        let text = &self.source.text;
        let line_start =
            self.line_starts.get(line.saturating_sub(1 + self.line_offset)).copied().unwrap_or(text.len());
        let rest = &text[line_start..];
        let offset =
            rest.char_indices().nth(column.saturating_sub(1)).map_or(rest.trim_end().len(), |(at, _)| at);
        let start = (line_start + offset).min(text.trim_end().len().saturating_sub(1));
        let start = text.floor_char_boundary(start);
        let rest = &text[start..];
        let len = match rest.strip_prefix('"') {
            Some(quoted) => quoted.find(['"', '\n']).map_or(1, |end| end + 2),
            None => rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()).max(1),
        };
        Place::new(&self.source, start..start + len)
    }

    /// The file's named functions, in the order written.
    pub fn declared(&self) -> Vec<Declared> {
        let named = self.ast.iter_fn_def().filter(|function| !function.name.contains('$'));
        let mut declared: Vec<Declared> = named
            .map(|function| {
                let body = self.place_of(function.body.start_position());
                let header = &self.source.text[..body.span.start];
                let name = function.name.as_str();
                let after_fn =
                    header.rmatch_indices(name).find(|(at, _)| header[..*at].trim_end().ends_with("fn"));
                Declared {
                    name: name.to_owned(),
                    end: self.place_of(function.body.end_position()).span.end,
                    params: function.params.iter().map(ToString::to_string).collect(),
                    place: after_fn
                        .map_or(body.clone(), |(at, _)| Place::new(&self.source, at..at + name.len())),
                }
            })
            .collect();
        declared.sort_by_key(|function| function.place.span.start);
        declared
    }
}
