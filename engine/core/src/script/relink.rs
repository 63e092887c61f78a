//! Makes Rhai resolve names as `names` does, by parsing a file again where it would not.
//!
//! Rhai gets two things wrong for us. It prefers a built-in to a function of another file, so such a
//! call is renamed as it is read. And it names a closure by its text and position but not its file, so
//! two cards with the same closure would share it; the later file is read as if it began some lines down.

use std::cell::{LazyCell, RefCell};
use std::rc::Rc;

use rhai::{Position, Token};
use rustc_hash::FxHashSet;

use super::names::{Callee, Names, RULES_PREFIX};
use super::parse::Script;
use super::sandbox;
use super::usage::Usage;

/// A name with its line and column, as written.
type Site = (String, Option<usize>, Option<usize>);
type Sites = FxHashSet<Site>;

pub fn relink(scripts: &mut [Script], names: &Names) {
    let renamed = Rc::new(RefCell::new((Sites::default(), 0)));
    let engine = LazyCell::new(|| {
        let (mut engine, renamed) = (sandbox::engine(), renamed.clone());
        #[expect(deprecated, reason = "Rhai marks its unstable interfaces so")]
        engine.on_parse_token(move |token, position, _| {
            let (sites, offset) = &*renamed.borrow();
            match token {
                Token::Identifier(name) if sites.contains(&site(&name, position, *offset)) => {
                    Token::Identifier(Box::new(format!("{RULES_PREFIX}{name}").into()))
                }
                other => other,
            }
        });
        engine
    });
    let (mut taken, mut last_offset) = (FxHashSet::default(), 0);
    for (file, script) in scripts.iter_mut().enumerate() {
        let sites = hidden_calls(script, file, names);
        let mut is_stale = !sites.is_empty();
        renamed.borrow_mut().0 = sites;
        while is_stale || script.closures().any(|name| taken.contains(name)) {
            if !std::mem::take(&mut is_stale) {
                last_offset += 1;
                script.line_offset = last_offset;
            }
            renamed.borrow_mut().1 = script.line_offset;
            // It parsed before, and neither change can make it invalid.
            let Ok(mut ast) = engine.compile("\n".repeat(script.line_offset) + script.source.text.as_str())
            else {
                break;
            };
            let in_force: FxHashSet<_> = script.ast.iter_functions().map(|function| function.name).collect();
            ast.retain_functions(|_, _, name, _| name.contains('$') || in_force.contains(name));
            (script.usage, script.ast) = (Usage::of(&ast), ast);
            // Positions stop counting at this line, so no further offset tells closures apart.
            if last_offset >= usize::from(u16::MAX) {
                break;
            }
        }
        taken.extend(script.closures().map(str::to_owned));
    }
}

/// The calls that mean a function of the rules, and that a built-in would answer.
fn hidden_calls(script: &Script, file: usize, names: &Names) -> Sites {
    let hidden = script.usage.calls.iter().filter(|call| {
        let (name, arity) = (call.name.as_str(), call.literals.len());
        !call.is_method
            && matches!(names.resolve(file, name, arity), Some(Callee::Rules(_)))
            && names.built_in(name, arity).is_some()
    });
    hidden.map(|call| site(&call.name, call.position, 0)).collect()
}

fn site(name: &str, position: Position, offset: usize) -> Site {
    (name.to_owned(), position.line().map(|line| line.saturating_sub(offset)), position.position())
}
