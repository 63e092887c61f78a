//! `new game`.

use std::path::Path;

use cardwright_engine::Pack;
use cardwright_engine::internal::{self, Role, scenario};
use toml_edit::DocumentMut;

use super::{title, write_all};
use crate::args::Sources;
use crate::failure::{Done, Failure};
use crate::scaffold::{Files, require_id};
use crate::workspace::load;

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
    if from != Some(name) && internal::games(&packs).iter().any(|game| game == name) {
        return Err(Failure::Usage(format!("there is already a game `{name}`, so nothing was written")));
    }
    let files = match from {
        Some(model) => copy_of(&packs, model, name)?,
        None => GAME_TEMPLATE
            .map(|(path, text)| (path.replace("GAME", name), text.replace("TITLE", &title(name)).into()))
            .into(),
    };
    write_all(&files, name, Path::new(""), sources)
}

fn copy_of(packs: &[Pack], model: &str, name: &str) -> Done<Files> {
    let rules = load(packs, model)?;
    let mut files = Files::new();
    for (path, mut text) in rules.bundle.texts() {
        let [root, game, rest] = path.splitn(3, '/').collect::<Vec<_>>()[..] else { continue };
        if rest == "game.toml" && name != model {
            text = renamed(&text, &title(name)).unwrap_or(text);
        }
        // A workbook is kept as the CSV of its first sheet.
        let rest = rest.strip_suffix(".xlsx").map_or(rest.to_owned(), |stem| format!("{stem}.csv"));
        files.extend((game == model).then(|| (format!("{root}/{name}/{rest}"), text.into())));
    }
    for asset in
        [Role::Picture, Role::Back, Role::Font].into_iter().flat_map(|role| rules.bundle.assets(role))
    {
        if let Some(rest) = asset.path.strip_prefix(&format!("content/{model}/")) {
            files.push((format!("content/{name}/{rest}"), asset.bytes(crate::print::MAX_FONT_BYTES)?));
        }
    }
    for found in scenario::find(packs, model) {
        let path = format!("content/{name}/tests/{}", found.name);
        files.extend(found.text().map(|text| (format!("{path}.toml"), text.into())));
        files.extend(found.snapshot().map(|snapshot| (format!("{path}.snap"), snapshot.to_file().into())));
    }
    Ok(files)
}

/// A `game.toml` with another `name`, and its comments and layout as they were. `None` if it has none.
fn renamed(game_file: &str, name: &str) -> Option<String> {
    let mut document: DocumentMut = game_file.parse().ok()?;
    let value = document.get_mut("name")?.as_value_mut()?;
    let comments = value.decor().clone();
    *value = name.into();
    *value.decor_mut() = comments;
    Some(document.to_string())
}
