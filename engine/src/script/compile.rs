//! Compiles each script by itself, and works out its constants.

use std::sync::Arc;

use rhai::{AST, ASTFlags, Dynamic, Engine, Position, Scope, Stmt};
use rustc_hash::FxHashMap;

use super::usage::Usage;
use super::{call, explain};
use crate::content::bundle::{Bundle, Part, Role};
use crate::content::definition::Definition;
use crate::diagnostic::{Diagnostic, Place, Source};
use crate::limits;
use crate::operation::{Halt, Host, Op, Outcome, Site, Term};
use crate::value::{Texts, TypeId};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Rules, with the rank by which their functions override others.
    Rules((usize, usize)),
    /// A card's effects. Its type is missing if its TOML is.
    Card(Option<TypeId>),
}

pub struct Script {
    pub source: Arc<Source>,
    pub kind: Kind,
    pub ast: AST,
    pub constants: FxHashMap<String, Dynamic>,
    pub usage: Usage,
    line_starts: Vec<usize>,
}

/// A named function as it is written.
pub struct Declared {
    pub name: String,
    pub params: Vec<String>,
    pub place: Place,
}

/// The rules in the order that their hooks run, then the cards' scripts; and whether all compiled.
pub fn all(
    engine: &Engine,
    bundle: &Bundle,
    definition: &Definition,
    faults: &mut Vec<Diagnostic>,
) -> (Vec<Script>, bool) {
    let mut rules = bundle.parts(Role::Rules);
    rules.sort_by_key(|part| part.order);
    let mut parts: Vec<(&Part, Kind)> = rules.iter().map(|part| (part, Kind::Rules(part.rank))).collect();
    let cards = bundle.parts(Role::CardScript);
    for part in &cards {
        let card_type = definition.type_named(part.name);
        let wanted = format!("{}.toml", part.name);
        let is_explained = |fault: &Diagnostic| fault.to_string().to_lowercase().contains(&wanted);
        if card_type.is_none()
            && !definition.unreadable_types.iter().any(|id| id == part.name)
            && !bundle.faults.iter().any(is_explained)
        {
            let fault = Place::new(&part.file.source, 0..0)
                .error(format!("this script is for card `{}`, which has no TOML", part.name));
            let fault =
                fault.note(format!("write content/{}/cards/{wanted}, or rename the script", bundle.game));
            faults.push(fault.suggest_near(part.name, definition.type_ids()));
        }
        parts.push((part, Kind::Card(card_type)));
    }
    let compile = |(part, kind): &(&Part, Kind)| {
        Script::compile(engine, &part.file.source, *kind, &definition.texts, faults)
    };
    let scripts: Vec<Script> = limits::with_deep_stack(|| parts.iter().filter_map(compile).collect());
    let rules_compiled =
        scripts.iter().filter(|script| matches!(script.kind, Kind::Rules(_))).count() == rules.len();
    let is_unread_script =
        |fault: &Diagnostic| !fault.is_warning() && fault.file().is_some_and(|file| !file.contains("cards"));
    (scripts, rules_compiled && !bundle.faults.iter().any(is_unread_script))
}

impl Script {
    fn compile(
        engine: &Engine,
        source: &Arc<Source>,
        kind: Kind,
        texts: &Texts,
        faults: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let line_starts =
            [0].into_iter().chain(source.text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let (constants, usage) = Default::default();
        let mut script =
            Self { source: source.clone(), kind, ast: AST::empty(), constants, usage, line_starts };
        match engine.compile(&source.text) {
            Ok(ast) => script.ast = ast,
            Err(error) => {
                faults.push(explain::syntax(&error.0, &script.place_of(error.1)));
                return None;
            }
        }
        script.usage = Usage::of(&script.ast);
        let is_constant = |statement: &&Stmt| matches!(statement, Stmt::Var(_, flags, _) if flags.contains(ASTFlags::CONSTANT));
        match script.ast.statements().iter().find(|statement| !is_constant(statement) && !statement.is_noop())
        {
            Some(stray) => faults.push(
                (script
                    .place_of(stray.position())
                    .error("only functions and `const` may stand at the top of a script"))
                .hint("move this into a function; what must last between calls is a value in TOML"),
            ),
            None => faults.extend(script.evaluate_constants(engine, texts).err()),
        }
        Some(script)
    }

    fn evaluate_constants(&mut self, engine: &Engine, texts: &Texts) -> Result<(), Diagnostic> {
        let Some(first) = self.ast.statements().first() else { return Ok(()) };
        let mut scope = Scope::new();
        let run = || call::within(0, || engine.run_ast_with_scope(&mut scope, &self.ast));
        let result = call::metered(&mut NoGame(texts), None, run);
        if let Err((Halt::Fault(fault), site)) = result {
            let place = site.map_or_else(
                || self.place_of(first.position()),
                |at| self.place(at.line.into(), at.column.into()),
            );
            return Err(fault
                .at(place)
                .note("a top-level `const` is worked out when the game loads, and cannot read the game"));
        }
        self.constants = scope.iter().map(|(name, _, value)| (name.to_owned(), value)).collect();
        // Constants live as long as the game, so they get far less room than a running script.
        let mut size = 0;
        for value in self.constants.values() {
            let checked = super::handles::to_term(value, texts, 0, &mut size)
                .err()
                .filter(|fault| fault.0.cause == crate::diagnostic::Cause::Limit);
            if let Some(fault) = checked.or_else(|| {
                (size > self.source.text.len() as u64 + 10_000).then(super::meter::too_much_memory)
            }) {
                self.constants.clear();
                return Err(fault.at(self.place_of(first.position())));
            }
        }
        Ok(())
    }

    pub fn place_of(&self, position: Position) -> Place {
        self.place(position.line().unwrap_or(1), position.position().unwrap_or(1))
    }

    /// The word or symbol that starts at this line and column.
    pub fn place(&self, line: usize, column: usize) -> Place {
        let text = &self.source.text;
        let line_start = self.line_starts.get(line.saturating_sub(1)).copied().unwrap_or(text.len());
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

struct NoGame<'a>(&'a Texts);

impl Host for NoGame<'_> {
    fn texts(&self) -> &Texts {
        self.0
    }

    fn perform(&mut self, _: Op, _: Vec<Term>, _: Site) -> Outcome<Term> {
        crate::operation::fail("there is no game yet")
    }
}
