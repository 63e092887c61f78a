//! What an editor needs to complete and check a pack: JSON Schema for its TOML, and definitions for its Rhai.

use std::path::Path;

use cardwright_core::content::keys;
use cardwright_core::rules::Ruleset;
use cardwright_lab::definitions::definitions;
use serde_json::Value as Json;

use crate::args::Schema;
use crate::failure::Done;
use crate::workspace::load;
use crate::{output, storage};

const SCHEMAS: &str = ".cardwright";
/// Where Rhai's language server looks.
const DEFINITIONS: &str = ".rhai/definitions";
const TAPLO_SETTINGS: [&str; 2] = [".taplo.toml", "taplo.toml"];

struct Kind {
    name: &'static str,
    title: &'static str,
    keys: &'static [keys::Key],
    /// Below `content/<game>/`.
    files: &'static str,
}

const GAME: Kind =
    Kind { name: "game", title: "A Cardwright game", keys: keys::game::KEYS, files: "game.toml" };
const CARD: Kind =
    Kind { name: "card", title: "A Cardwright card type", keys: keys::card::KEYS, files: "cards/*.toml" };
const SCENARIO: Kind = Kind {
    name: "scenario",
    title: "A Cardwright scenario",
    keys: keys::scenario::KEYS,
    files: "tests/*.toml",
};

impl Kind {
    fn schema(&self) -> Json {
        keys::schema(self.title, self.keys)
    }

    fn path(&self) -> String {
        format!("{SCHEMAS}/{}.schema.json", self.name)
    }
}

pub fn print(wanted: &Schema) -> Done {
    match wanted {
        Schema::Game => output::json(&GAME.schema()),
        Schema::Card => output::json(&CARD.schema()),
        Schema::Scenario => output::json(&SCENARIO.schema()),
        Schema::Rhai { game, sources } => {
            let rules = load(&sources.packs()?, game)?;
            output::say(output::plain(&definitions(&rules)))
        }
    }
}

/// A pack's file, which if it is TOML gets a first line that names its schema.
pub fn with_schema(path: &str, contents: &[u8]) -> Vec<u8> {
    let kind = match path.split('/').collect::<Vec<_>>()[..] {
        _ if !path.ends_with(".toml") || contents.starts_with(b"#:schema") => return contents.to_vec(),
        [_, _, "cards", _] => CARD,
        [_, _, "tests", _] => SCENARIO,
        _ => GAME,
    };
    let up = "../".repeat(path.matches('/').count());
    [format!("#:schema {up}{}\n", kind.path()).as_bytes(), contents].concat()
}

/// Writes the schemas into a pack, and has Taplo apply them to files that are typed by hand too.
pub fn equip(pack: &Path) -> Done {
    let mut settings = String::new();
    for kind in [GAME, CARD, SCENARIO] {
        storage::save_in_pack(pack, &pack.join(kind.path()), format!("{:#}\n", kind.schema()))?;
        settings += &format!(
            "[[rule]]\ninclude = [\"content/*/{}\"]\nschema.path = \"{}\"\n\n",
            kind.files,
            kind.path()
        );
    }
    if TAPLO_SETTINGS.iter().any(|name| pack.join(name).symlink_metadata().is_ok()) {
        return Ok(());
    }
    storage::save_in_pack(pack, &pack.join(TAPLO_SETTINGS[0]), settings.trim_end().to_owned() + "\n")
}

pub fn define(pack: &Path, rules: &Ruleset) -> Done {
    storage::save_in_pack(
        pack,
        &pack.join(DEFINITIONS).join(format!("{}.d.rhai", rules.definition.id)),
        definitions(rules),
    )
}
