//! Writes the new files, and says what to do with them next.

use std::path::{Path, PathBuf};

use cardwright_engine::Pack;

use crate::args::Sources;
use crate::editor;
use crate::failure::Done;
use crate::output::{self, BOLD, GOOD, paint};
use crate::scaffold::{Files, write_new};
use crate::workspace::load;

/// "night_watch" becomes "Night Watch".
pub(super) fn title(id: &str) -> String {
    let words = id
        .split(['-', '_'])
        .filter(|word| !word.is_empty())
        .map(|word| word[..1].to_uppercase() + &word[1..]);
    Some(words.collect::<Vec<_>>().join(" "))
        .filter(|title| !title.is_empty())
        .unwrap_or_else(|| id.to_owned())
}

pub(super) fn write_all(files: &Files, game: &str, home: &Path, sources: &Sources) -> Done {
    announce(&write_new(home, files)?)?;

    let packs = [sources.packs()?, vec![Pack::folder(Path::new(".").join(home))]].concat();
    editor::define(home, &*load(&packs, game)?)?;
    let next = [
        (format!("cardwright check {game}"), "finds mistakes"),
        (format!("cardwright test {game}"), "runs the scenarios; --update pins their logs"),
        (format!("cardwright play {game}"), "plays it"),
        (format!("cardwright balance {game}"), "says how strong each card is"),
    ];
    advise(
        "Edit them, then:",
        &next,
        &if home.as_os_str().is_empty() { String::new() } else { sources.flags() },
    )
}

pub(super) fn announce(paths: &[PathBuf]) -> Done {
    let line =
        |path: &PathBuf| format!("{} {}", paint(GOOD, "wrote"), output::plain(&path.display().to_string()));
    paths.iter().map(line).try_for_each(output::say)
}

pub(super) fn advise(lead: &str, commands: &[(String, &str)], flags: &str) -> Done {
    output::say(format!("\n{lead}"))?;
    let width = commands.iter().map(|(command, _)| command.len() + flags.len()).max().unwrap_or(0);
    commands.iter().try_for_each(|(command, why)| {
        output::say(format!("  {}  {why}", paint(BOLD, &format!("{:width$}", command.clone() + flags))))
    })
}
