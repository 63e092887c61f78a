//! `check`.

use std::path::Path;

use cardwright_engine::internal::batch::{self, Subject};
use cardwright_engine::internal::trial::{self, Played};
use cardwright_engine::internal::{self, Player, PlayerName, capture, check, plural, ruleset_of};
use cardwright_engine::{Diagnostic, Error, Rules};
use serde_json::json;

use crate::args::{Check, Setup, Tweaks};
use crate::failure::{Done, Failure};
use crate::output::{self, BAD, BOLD, GOOD, NOTICE, paint};
use crate::scaffold::write_new;
use crate::scenarios;
use crate::workspace::warn_of_idle_omissions;

pub fn run(args: &Check) -> Done {
    let packs = args.listing.sources.packs()?;
    let games = args.game.clone().map_or_else(|| internal::games(&packs), |game| vec![game]);
    let mut all = if args.game.is_none() { internal::stray_folders(&packs) } else { Vec::new() };
    let (mut results, mut shown, mut notes) = (Vec::new(), 0, Vec::new());
    for game in games {
        let Findings { played, faults, mut interpreted, has_met_errors } = check_game(args, &game)?;
        let errors = faults.iter().filter(|fault| !fault.is_warning()).count();
        let warnings = faults.iter().filter(|fault| !internal::is_note(fault)).count() - errors;
        // A game that extends another meets its faults again.
        let is_known = |fault: &Diagnostic, all: &[Diagnostic]| {
            all.iter().any(|known| {
                (known.file(), known.line(), known.message()) == (fault.file(), fault.line(), fault.message())
            })
        };
        let earlier = all.len();
        for fault in faults {
            all.extend((!is_known(&fault, &all[..earlier])).then_some(fault));
        }
        interpreted.retain(|note| !is_known(note, &notes));
        results.push(json!({ "game": game, "games_played": played, "errors": errors, "warnings": warnings }));
        if !args.listing.json {
            output::faults(&all[shown..]);
            output::faults(&interpreted);
            shown = all.len();
            let verdict = match (errors, warnings) {
                (0, 0) => paint(GOOD, "no faults"),
                (0, _) => paint(NOTICE, &plural(warnings, "warning")),
                (_, 0) => paint(BAD, &plural(errors, "error")),
                _ => paint(BAD, &format!("{}, {}", plural(errors, "error"), plural(warnings, "warning"))),
            };
            let effort = if played == 0 {
                "by reading; no game was played".to_owned()
            } else {
                format!("by reading and in {}", plural(played, "game"))
            };
            output::say(format!("{}: {verdict}, {effort}", paint(BOLD, &game)))?;
            if has_met_errors && !args.write_tests {
                output::aside("With --write-tests, each error that a game met becomes a short scenario.");
            }
        }
        notes.extend(interpreted);
    }
    let is_ok = all.iter().all(Diagnostic::is_warning);
    if args.listing.json {
        output::json(&json!({ "ok": is_ok, "games": results, "diagnostics": all, "interpreted": notes }))?;
    }
    if is_ok { Ok(()) } else { Err(Failure::Reported) }
}

/// For when a file is saved.
pub fn quick_pass(rules: &Rules) -> Vec<Diagnostic> {
    check::quick_pass(&ruleset_of(rules))
}

struct Findings {
    played: u64,
    faults: Vec<Diagnostic>,
    /// A note on each function that is left to the interpreter.
    interpreted: Vec<Diagnostic>,
    /// Whether any of the games ended in one.
    has_met_errors: bool,
}

/// One size of table, or one choice of decks.
struct Table {
    setup: Setup,
    subject: Subject,
    players: Vec<Player>,
    games: u64,
}

/// Gives each part of the games, with the number of its table.
fn play(tables: &[Table], args: &Check) -> Result<Vec<(usize, Played)>, Error> {
    let play_all = |tasks: Vec<(usize, trial::Part)>| {
        let results = batch::each(&tasks, args.threads.count(), |(number, part)| {
            let Table { subject, players, .. } = &tables[*number];
            Ok((*number, part.play(&subject.load()?, players, args.seed)))
        });
        results.into_iter().collect::<Result<Vec<_>, Error>>()
    };
    let parts =
        |number: usize| trial::parts(tables[number].games).into_iter().map(move |part| (number, part));
    let mut played = play_all((0..tables.len()).filter_map(|number| parts(number).next()).collect())?;
    let sound = played.iter().filter(|(_, first)| !first.has_met_limit());
    let rest = sound.flat_map(|(number, _)| parts(*number).skip(1)).collect();
    played.extend(play_all(rest)?);
    Ok(played)
}

fn check_game(args: &Check, game: &str) -> Done<Findings> {
    let setup = Setup {
        game: game.to_owned(),
        tweaks: args.tweaks.clone(),
        seed: None,
        sources: args.listing.sources.clone(),
    };
    let loaded = match setup.load_quietly() {
        Err(Failure::Content(faults)) => {
            return Ok(Findings { played: 0, faults, interpreted: Vec::new(), has_met_errors: false });
        }
        loaded => loaded?,
    };
    let rules = ruleset_of(&loaded);
    let at_table = |seats: usize, decks: &[String]| {
        let mut setup = setup.clone();
        let bot = |seat: usize| {
            args.tweaks.players.get(seat).cloned().filter(|player| *player != PlayerName::Human)
        };
        setup.tweaks.players = (0..seats).map(|seat| bot(seat).unwrap_or(PlayerName::Random)).collect();
        setup.tweaks.decks = decks.to_vec();
        setup
    };
    let Tweaks { players, decks, .. } = &args.tweaks;
    let sizes = (rules.definition.min_seats..=rules.definition.seats.len())
        .filter(|&seats| seats != rules.seats && players.is_empty() && decks.len() < 2)
        .map(|seats| at_table(seats, decks));
    let spare_decks = rules
        .definition
        .decks
        .iter()
        .map(|deck| &deck.name)
        .filter(|name| decks.is_empty() && !rules.decks.is_empty() && !rules.decks.contains(name))
        .map(|name| at_table(rules.seats, std::slice::from_ref(name)));
    let usual = at_table(rules.seats, decks);
    let (mut tables, roster) = (Vec::new(), args.tweaks.bots.roster(Some(args.threads.count())));
    for (number, setup) in [usual.clone()].into_iter().chain(sizes).chain(spare_decks).enumerate() {
        let own = if number == 0 { rules.clone() } else { setup.subject()?.load()? };
        let (players, games) = (
            roster.players(&own, &setup.tweaks.players)?,
            if number == 0 { args.games } else { args.games.div_ceil(5) },
        );
        tables.push(Table { subject: Subject::of(&own), setup, players, games });
    }
    warn_of_idle_omissions(&rules);
    let mut results: Vec<Played> = tables.iter().map(|_| Played::default()).collect();
    for (table, part) in play(&tables, args)? {
        // A card that is played at any table counts as played.
        part.seen.show_to(&rules);
        results[table].absorb(part);
    }
    let played = results.iter().map(|result| result.games).sum();
    let (mut failures, mut written) = (Vec::new(), Vec::new());
    for (table, result) in tables.iter().zip(&results) {
        let explain = |(fault, seed): &(Diagnostic, u64)| {
            let shown = table.setup.reproducible(fault.clone(), &table.setup.tweaks.players, *seed);
            let place = (fault.file().map(str::to_owned), fault.line());
            if !args.write_tests || written.contains(&place) {
                return Ok(shown);
            }
            written.push(place);
            Ok(shown.with_note(write_test(table, fault, *seed)?))
        };
        failures.push(result.failures.iter().map(explain).collect::<Done<Vec<_>>>()?);
    }
    let has_met_errors = failures.iter().any(|met| !met.is_empty());
    let mut failures = failures.into_iter();
    let mut faults = failures.next().unwrap_or_default();
    faults.extend(check::warnings(&rules, &results[0], args.seed));
    faults.extend(crate::print::check(&loaded));
    // The other tables give only errors.
    let mut errors: Vec<Diagnostic> = failures.flatten().collect();
    for name in rules.program.player_names() {
        let mut setup = usual.clone();
        setup.tweaks.players = vec![PlayerName::Other(name.to_owned()); rules.seats];
        let found = check::try_player(&rules, name, args.seed, args.games.div_ceil(25)).into_iter();
        errors.extend(found.map(|(fault, seed)| match seed {
            Some(seed) => setup.reproducible(fault, &setup.tweaks.players, seed),
            None => fault,
        }));
    }
    for error in errors {
        let is_there = |known: &Diagnostic| (known.file(), known.line()) == (error.file(), error.line());
        if !faults.iter().any(|known| is_there(known) && !known.is_warning()) {
            faults.retain(|known| !is_there(known));
            faults.push(error);
        }
    }
    // A function that fails is often one that could not be compiled either, and speed can wait until it works.
    let interpreted =
        if faults.iter().all(Diagnostic::is_warning) { check::interpreted(&rules) } else { Vec::new() };
    Ok(Findings { played, faults, interpreted, has_met_errors })
}

/// Gives a note on what came of it.
fn write_test(table: &Table, fault: &Diagnostic, seed: u64) -> Done<String> {
    let Setup { game, sources, .. } = &table.setup;
    let Some(text) = capture::shortest(&table.subject.load()?, &table.players, seed, fault) else {
        return Ok("no scenario was found that shows it".to_owned());
    };
    let script =
        Path::new(fault.file().unwrap_or_default()).file_stem().unwrap_or_default().to_string_lossy();
    let name = format!("error_in_{}_line_{}", internal::as_id(&script), fault.line().unwrap_or(0));
    if let Ok(earlier) = scenarios::named(&sources.packs()?, game, &name) {
        return Ok(format!("there is already a scenario for this line: {}", earlier.file));
    }
    let text = format!("# Once this is mended, pin the log: cardwright test {game} --review\n{text}");
    let files = vec![(format!("content/{game}/tests/{name}.toml"), text.into())];
    Ok(format!("wrote a scenario that shows it: {}", write_new(&sources.home(game), &files)?[0].display()))
}
