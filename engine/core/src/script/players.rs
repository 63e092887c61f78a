//! Loads a game's scripts together with its scripted players, of which an invalid one is set aside.

use std::collections::BTreeMap;

use super::program::Program;
use crate::base::diagnostic::{Diagnostic, Place, sort_and_dedup};
use crate::base::ids::FunctionId;
use crate::base::player::PlayerName;
use crate::content::bundle::{Bundle, Part, Role};
use crate::content::definition::Definition;

const HEADER: &str = "fn answer(seat, prompt, options)";

impl Program {
    pub fn load(bundle: &Bundle, definition: &Definition, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let parts = bundle.parts(Role::Player);
        let mut players: Vec<&Part> =
            parts.iter().filter(|part| matches!(part.name.parse(), Ok(PlayerName::Other(_)))).collect();
        let (mut invalid_players, known) = (BTreeMap::new(), diagnostics.len());
        loop {
            let mut program = Self::load_with(bundle, definition, &players, diagnostics);
            let count = players.len();
            players.retain(|part| {
                let is_own = |diagnostic: &&Diagnostic| {
                    !diagnostic.is_warning() && diagnostic.file() == Some(&part.file.source.name)
                };
                let mut own: Vec<Diagnostic> = diagnostics[known..].iter().filter(is_own).cloned().collect();
                match program.answer_of(part) {
                    Ok(answer) if own.is_empty() => {
                        return program.hooks.players.insert(part.name.to_owned(), answer).is_none();
                    }
                    Err(diagnostic) if own.is_empty() => own.push(diagnostic),
                    _ => sort_and_dedup(&mut own),
                }
                invalid_players.insert(part.name.to_owned(), own);
                false
            });
            if players.len() == count {
                return Self { invalid_players, ..program };
            }
            // Only sound scripts may be compiled, so it starts again without the others.
            diagnostics.truncate(known);
        }
    }

    /// Every scripted player, sound or not.
    pub fn player_names(&self) -> impl Iterator<Item = &str> {
        self.hooks.players.keys().chain(self.invalid_players.keys()).map(String::as_str)
    }

    fn answer_of(&self, player: &Part) -> Result<FunctionId, Diagnostic> {
        let source = &player.file.source;
        let own = self
            .functions
            .iter_enumerated()
            .filter(|(_, function)| function.place.source.name == source.name);
        let answers = own.filter(|(_, function)| function.name == "answer");
        match answers.max_by_key(|(_, function)| function.arity == 3) {
            Some((id, function)) if function.arity == 3 => Ok(id),
            Some((_, function)) => {
                Err(function.place.error("`answer` takes 3 parameters").hint(format!("write `{HEADER}`")))
            }
            None => Err(Place::new(source, 0..0)
                .error("this player has no `answer`")
                .hint(format!("add `{HEADER} {{ ... }}`"))),
        }
    }
}
