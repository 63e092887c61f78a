//! `new game`.

use std::path::Path;

use cardwright_core::content::bundle;

use super::files::{title, write_all};
use crate::args::Sources;
use crate::failure::{Done, Failure};
use crate::scaffold::require_id;

const GAME_TEMPLATE: [(&str, &str); 5] = [
    ("content/GAME/game.toml", include_str!("../../templates/game.toml")),
    ("content/GAME/cards/coin.toml", include_str!("../../templates/coin.toml")),
    ("content/GAME/tests/a_coin_scores.toml", include_str!("../../templates/a_coin_scores.toml")),
    ("scripts/GAME/rules.rhai", include_str!("../../templates/rules.rhai")),
    ("scripts/GAME/cards/coin.rhai", include_str!("../../templates/coin.rhai")),
];

pub fn game(name: &str, from: Option<&str>, sources: &Sources) -> Done {
    require_id(name, "a game")?;
    let packs = sources.packs()?;
    // Copying a game onto its own name is how a built-in one is taken over whole.
    if from != Some(name) && bundle::games(&packs).iter().any(|game| game == name) {
        return Err(Failure::Usage(format!("there is already a game `{name}`, so nothing was written")));
    }
    let files = match from {
        Some(model) => super::copy::of(&packs, model, name)?,
        None => GAME_TEMPLATE
            .map(|(path, text)| (path.replace("GAME", name), text.replace("TITLE", &title(name)).into()))
            .into(),
    };
    write_all(&files, name, Path::new(""), sources)
}
