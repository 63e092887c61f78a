//! What a game's scripts do, apart from how they are worded. A trained bot depends on no more than this.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexSet;
use rhai::Token;

use super::parse::{Script, ScriptKind};
use super::program::Program;
use super::sandbox;
use crate::base::stack;

impl Program {
    fn games_scripts(&self) -> impl Iterator<Item = &Script> {
        self.links.scripts.iter().filter(|script| script.kind != ScriptKind::Player)
    }

    /// Each different prompt, as the pieces around its `${...}`. Rewording one leaves its place in this list as it is.
    pub fn prompts(&self) -> Vec<Vec<String>> {
        let mut prompts = IndexSet::new();
        for script in self.games_scripts() {
            let mut own = Vec::from_iter(&script.usage.prompts);
            // Rhai keeps a file's functions in no fixed order.
            own.sort_by_key(|(position, _)| (position.line(), position.position()));
            prompts.extend(own.into_iter().map(|(_, pieces)| pieces.clone()));
        }
        prompts.into_iter().collect()
    }

    /// Whether the game's own scripts have this name after a dot, in quotes or as a key.
    pub fn could_read(&self, name: &str) -> bool {
        self.games_scripts().any(|Script { usage, .. }| {
            usage.words.contains(name) || usage.properties.iter().any(|used| used.name == name)
        })
    }

    /// Gives `add` each script's tokens, with no comments, and with a number for each piece of a prompt.
    pub fn describe_without_wording(&self, add: &mut dyn FnMut(&str)) {
        let pieces = IndexSet::<String>::from_iter(self.prompts().into_iter().flatten());
        let tokens = Rc::new(RefCell::new(String::new()));
        let (mut engine, seen) = (sandbox::engine(), tokens.clone());
        #[expect(deprecated, reason = "Rhai marks its unstable interfaces so")]
        engine.on_parse_token(move |token, _, _| {
            let piece = match &token {
                Token::StringConstant(text) | Token::InterpolatedString(text) => {
                    pieces.get_index_of(text.as_str())
                }
                _ => None,
            };
            *seen.borrow_mut() +=
                &piece.map_or_else(|| format!("{token:?} "), |number| format!("prompt {number} "));
            token
        });
        let ranks = BTreeSet::from_iter(self.games_scripts().filter_map(rank));
        for script in self.games_scripts() {
            let _parsed_before = stack::with_room(|| engine.compile(&script.source.text));
            // Its place among the ranks, since a pack that has no say in this game shifts their numbers.
            add(&format!("{:?} {:?}", rank(script).map(|own| ranks.range(..own).count()), script.types));
            add(&tokens.take());
        }
    }
}

fn rank(script: &Script) -> Option<(usize, usize)> {
    if let ScriptKind::Rules(rank) = script.kind { Some(rank) } else { None }
}
