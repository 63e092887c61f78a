//! `check`.

use cardwright_engine::Diagnostic;
use cardwright_engine::internal::{self, PlayerName, check, plural};
use serde_json::json;

use crate::args::{Check, Setup, Tweaks};
use crate::failure::{Done, Failure};
use crate::output::{self, BAD, BOLD, GOOD, NOTICE, paint};

pub fn run(args: &Check) -> Done {
    let packs = args.listing.sources.packs()?;
    let games = args.game.clone().map_or_else(|| internal::games(&packs), |game| vec![game]);
    let mut all = if args.game.is_none() { internal::stray_folders(&packs) } else { Vec::new() };
    let (mut results, mut shown, mut notes) = (Vec::new(), 0, Vec::new());
    for game in games {
        let Findings { played, faults, mut interpreted } = check_game(args, &game)?;
        let errors = faults.iter().filter(|fault| !fault.is_warning()).count();
        let warnings = faults.len() - errors;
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
        }
        notes.extend(interpreted);
    }
    let is_ok = all.iter().all(Diagnostic::is_warning);
    if args.listing.json {
        output::json(&json!({ "ok": is_ok, "games": results, "diagnostics": all, "interpreted": notes }))?;
    }
    if is_ok { Ok(()) } else { Err(Failure::Reported) }
}

struct Findings {
    played: u64,
    faults: Vec<Diagnostic>,
    /// A note on each function that is left to the interpreter.
    interpreted: Vec<Diagnostic>,
}

fn check_game(args: &Check, game: &str) -> Done<Findings> {
    let setup = Setup {
        game: game.to_owned(),
        tweaks: args.tweaks.clone(),
        seed: None,
        sources: args.listing.sources.clone(),
    };
    let load = |setup: &Setup| setup.subject().and_then(|subject| Ok(subject.load()?));
    let rules = match load(&setup) {
        Err(Failure::Content(faults)) => return Ok(Findings { played: 0, faults, interpreted: Vec::new() }),
        loaded => loaded?,
    };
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
    let others: Vec<Setup> = sizes.chain(spare_decks).collect();
    // The other tables give only errors. They go first, so that a card played at any of them counts as played.
    let (mut played, mut errors, roster) = (0, Vec::new(), args.tweaks.bots.roster(None));
    for setup in &others {
        let (table, players) = (load(setup)?, &setup.tweaks.players);
        let checked =
            check::play(&table, &roster.players(&table, players)?, args.seed, args.games.div_ceil(5));
        played += checked.games;
        errors.extend(
            checked
                .faults
                .into_iter()
                .filter_map(|(fault, seed)| Some(setup.reproducible(fault, players, seed?))),
        );
        check::absorb(&rules, &table);
    }
    let usual = at_table(rules.seats, decks);
    let checked = check::play(&rules, &roster.players(&rules, &usual.tweaks.players)?, args.seed, args.games);
    played += checked.games;
    let with_command = |(fault, seed)| match seed {
        Some(seed) => usual.reproducible(fault, &usual.tweaks.players, seed),
        None => fault,
    };
    let mut faults: Vec<Diagnostic> = checked.faults.into_iter().map(with_command).collect();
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
    Ok(Findings { played, faults, interpreted })
}
