//! `new`: files that work as they are, and what to do with them next.

mod card;
mod copy;
mod game;

use std::path::{Path, PathBuf};

pub use card::card;
use cardwright_engine::Pack;
use cardwright_engine::internal::as_id;
pub use game::game;

use crate::args::{NewTest, Sources};
use crate::failure::{Done, Failure};
use crate::output::{self, BOLD, GOOD, paint};
use crate::scaffold::{Files, write_new};
use crate::workspace::load;
use crate::{editor, scenarios, storage};

pub fn test(args: &NewTest) -> Done {
    let record = storage::read_record(&args.from)?;
    let (game, file) = (record.game().to_owned(), args.from.display());
    let name = match (&args.game, &args.name) {
        (Some(named), Some(_)) if *named != game => {
            return Err(Failure::Usage(format!("{file} is a game of {game}, not of {named}")));
        }
        (_, Some(name)) => name.clone(),
        (Some(name), None) if *name != game => name.clone(),
        _ => as_id(&args.from.file_stem().unwrap_or_default().to_string_lossy()),
    };
    let rules = record.rules()?;
    let replay = record.replay(&rules)?;
    if let Some(difference) = replay.difference {
        output::error(&difference.to_string());
        return Err(Failure::Reported);
    }
    let saved = scenarios::save(&replay.game, args.turn, &name, &args.sources)?;
    announce(&saved.files)?;
    saved.remarks.iter().for_each(|remark| output::warning(remark));
    let next = [
        (format!("cardwright test {game}"), "shows whether its log has changed"),
        (format!("cardwright play {game} --scenario {name}"), "plays from its position"),
    ];
    advise("From now on:", &next, &args.sources.flags())
}

/// "night_watch" becomes "Night Watch".
fn title(id: &str) -> String {
    let words = id
        .split(['-', '_'])
        .filter(|word| !word.is_empty())
        .map(|word| word[..1].to_uppercase() + &word[1..]);
    Some(words.collect::<Vec<_>>().join(" "))
        .filter(|title| !title.is_empty())
        .unwrap_or_else(|| id.to_owned())
}

fn write_all(files: &Files, game: &str, home: &Path, sources: &Sources) -> Done {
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

fn announce(paths: &[PathBuf]) -> Done {
    let line =
        |path: &PathBuf| format!("{} {}", paint(GOOD, "wrote"), output::plain(&path.display().to_string()));
    paths.iter().map(line).try_for_each(output::say)
}

fn advise(lead: &str, commands: &[(String, &str)], flags: &str) -> Done {
    output::say(format!("\n{lead}"))?;
    let width = commands.iter().map(|(command, _)| command.len() + flags.len()).max().unwrap_or(0);
    commands.iter().try_for_each(|(command, why)| {
        output::say(format!("  {}  {why}", paint(BOLD, &format!("{:width$}", command.clone() + flags))))
    })
}
