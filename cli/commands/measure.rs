//! `simulate`, `balance`, `diff` and `matchups`.

use cardwright_core::base::player::PlayerName;
use cardwright_core::content::bundle::changed_files;
use cardwright_lab::balance::{Balance, Findings, Focus};
use cardwright_lab::diff::{self, Changes};
use cardwright_lab::matchups::{Matchups, Meetings, seats_decks};
use cardwright_lab::simulate::{Outcomes, Simulation};

use super::job::Job;
use crate::args::{Diff, Run, Setup, Simulate};
use crate::failure::{Done, Failure};
use crate::report::{Change, Measured, Sheet, Tally, Version};

const GAMES_A_PAIRING: u64 = 2_500;

pub fn learned() -> PlayerName {
    PlayerName::Learned(Default::default())
}

/// For a run's tallies, which cannot fail to add up.
pub fn adding<T>(absorb: fn(&mut T, T)) -> impl FnMut(&mut T, T) -> Done {
    move |total, part| {
        absorb(total, part);
        Ok(())
    }
}

pub fn simulate(args: &Simulate) -> Done {
    let [csv, html] = [&args.csv, &args.run.format.html].map(|path| std::path::absolute(path.as_ref()?).ok());
    if csv.is_some() && csv == html {
        return Err(Failure::Usage("--csv and --html name the same file".to_owned()));
    }
    let mut job = Job::load(&args.run, vec![args.run.setup.clone()], PlayerName::Random, &[])?;
    job.seat_players()?;
    let sheet = args
        .csv
        .as_ref()
        .map(|path| Sheet::create(path, &job.versions[0].rules, &job.players))
        .transpose()?;
    job.plan_exactly(10_000);
    let (players, subjects) = (job.versions[0].players.clone(), job.subjects());
    let study = Simulation { players, lists_games: sheet.is_some(), is_profiled: args.profile };
    let (tally, sheet) =
        job.run(study, subjects, (Outcomes::default(), sheet), |(total, sheet), (tally, games)| {
            total.absorb(tally);
            sheet.as_mut().map_or(Ok(()), |sheet| sheet.add(games))
        })?;
    sheet.map_or(Ok(()), Sheet::finish)?;
    args.csv.iter().for_each(|path| crate::output::remark(format!("wrote {}", path.display())));
    let profile = args.profile.then(|| tally.profile(&job.versions[0].rules));
    Measured { profile, ..job.measured(Tally::Simulate(tally)) }.present(&args.run.format)
}

/// The decks whose cards are rated, and that the bots must so know. None where those are just the seats' own.
pub fn decks_to_rate(setup: &Setup) -> Done<Vec<String>> {
    let rules = setup.subject()?.load()?;
    let pool = seats_decks(&rules);
    let has_spares = pool.iter().any(|deck| !rules.decks.contains(deck));
    Ok(if has_spares && setup.tweaks.decks.is_empty() && !rules.decks.is_empty() { pool } else { Vec::new() })
}

pub fn balance(args: &Run) -> Done {
    let mut job = Job::load(args, vec![args.setup.clone()], learned(), &decks_to_rate(&args.setup)?)?;
    job.seat_players()?;
    let mut findings = Findings::default();
    if !job.is_stopped() {
        let rules = job.versions[0].rules.clone();
        let study = Balance::new(&rules, job.versions[0].players.clone(), Focus::All);
        job.plan_games(study.games_wanted(&rules), study.playouts());
        let start = study.start(&rules);
        findings = job.run(study, job.subjects(), start, adding(Findings::absorb))?;
    }
    job.measured(Tally::Balance(findings)).present(&args.format)
}

pub fn matchups(args: &Run) -> Done {
    let mut setup = args.setup.clone();
    let mut pool = std::mem::take(&mut setup.tweaks.decks);
    let rules = setup.subject()?.load()?;
    if pool.is_empty() {
        pool = seats_decks(&rules);
    }
    pool.sort();
    pool.dedup();
    let game = &setup.game;
    if !rules.has_several_sides() {
        return Err(Failure::Usage(format!("{game} has only one side, so no deck can meet another")));
    } else if pool.len() < 2 && !args.setup.tweaks.decks.is_empty() {
        return Err(Failure::Usage("give --decks two or more different decks to compare".to_owned()));
    } else if pool.len() < 2 || !rules.program.uses("fill_deck") && !rules.program.uses("deck_of") {
        return Err(Failure::Usage(format!(
            "`matchups` needs two or more lists in content/{game}/decks/, and rules that deal them with `fill_deck`. \
             Where an option chooses the decks, use `sweep {game} --vary OPTION=A,B`"
        )));
    } else if rules.decks.is_empty() {
        setup.tweaks.decks = vec![pool[0].clone()];
    }
    let mut job = Job::load(args, vec![setup], learned(), &pool)?;
    job.seat_players()?;
    job.plan_games(GAMES_A_PAIRING * (pool.len() * (pool.len() - 1)) as u64, 1);
    let study = Matchups { players: job.versions[0].players.clone() };
    let meetings = job.run(study, job.subjects(), Meetings::default(), adding(Meetings::absorb))?;
    let mut measured = job.measured(Tally::Matchups(meetings));
    measured.run.decks.clear();
    measured.present(&args.format)
}

pub fn diff(args: &Diff) -> Done {
    let (mut before, mut after) = (args.run.setup.clone(), args.run.setup.clone());
    after.sources.packs.extend(args.change_pack.iter().cloned());
    after.tweaks.options.extend(args.change_set.iter().cloned());
    if let Some(revision) = &args.since {
        before.sources = before.sources.at(revision)?;
    } else if args.change_pack.is_empty() && args.change_set.is_empty() {
        (before.sources.no_local, before.sources.rev) = (true, None);
        if before.subject().is_err() && after.subject().is_ok() {
            let advice = "name the change with --since GIT_REV, --change-pack DIR or --change-set NAME=VALUE";
            return Err(Failure::Usage(format!(
                "{} is not built in, so there is nothing to compare it with; {advice}",
                after.game
            )));
        }
    }
    let mut job = Job::load(&args.run, vec![before, after], learned(), &[])?;
    if job.versions[0].rules.seat_names() != job.versions[1].rules.seat_names() {
        return Err(Failure::Usage(
            "the change alters the seats, so the two games cannot be compared".to_owned(),
        ));
    }
    job.seat_players()?;
    // A game that ends alike in both versions is played again with its logs, which takes far longer.
    job.plan_games(2_000, 4);
    let versions @ [before, after] = [&job.versions[0], &job.versions[1]];
    let [old_types, new_types] = versions.map(|version| version.rules.definition.type_ids());
    let at_random = vec![PlayerName::Random; before.rules.seats];
    let change = Change {
        after: Version::of(&after.rules),
        files: changed_files(&before.rules.bundle.texts(), &after.rules.bundle.texts())
            .into_iter()
            .map(|(path, change)| (path, change.to_owned()))
            .collect(),
        new_types: new_types.into_iter().filter(|id| !old_types.contains(id)).map(str::to_owned).collect(),
        commands: versions.map(|version| version.setup.play_command(&job.players)),
        commands_at_random: versions.map(|version| version.setup.play_command(&at_random)),
    };
    let study = diff::Diff::new(versions.map(|version| version.players.clone()));
    let changes = job.run(study, job.subjects(), Changes::default(), adding(Changes::absorb))?;
    let mut measured = job.measured(Tally::Diff(Box::new(changes)));
    measured.run.change = Some(change);
    measured.present(&args.run.format)
}
