//! `play` and `resume`.

use std::rc::Rc;

use cardwright_engine::internal::{Player, Record, Ruleset, Session, Start, with_note};

use super::replay::describe_divergence;
use crate::args::{Play, Resume};
use crate::failure::{Done, Failure};
use crate::output;
use crate::saved::{self, Saved};
use crate::terminal::Sitting;
use crate::workspace::{current_rules, default_players, fresh_seed};

pub fn play(args: Play) -> Done {
    let setup = &args.setup;
    let rules = setup.load()?;
    let players =
        if setup.tweaks.players.is_empty() { default_players(&rules) } else { setup.tweaks.players.clone() };
    let seed = setup.seed.unwrap_or_else(fresh_seed);
    let session = setup.start(&rules, &players, seed)?;
    let saved = Saved::create(&session, Start::new(&rules, seed, &players), args.record, args.log)?;
    let mut sitting = Sitting::new(session, players.clone(), saved, args.plain);
    sitting.run()?;
    match sitting.session.fault() {
        Some(fault) if !players.contains(&Player::Human) => {
            Err(setup.reproducible(fault.clone(), &players, seed).into())
        }
        _ => advise_on_fault(&sitting),
    }
}

fn advise_on_fault(sitting: &Sitting) -> Done {
    let Some(fault) = sitting.session.fault() else { return Ok(()) };
    let command = sitting.resume_command();
    let fault = with_note(fault.clone(), format!("the game is saved; mend the script, then: {command}"));
    Err(with_note(fault, format!("or take back your last answer: {command} --undo")).into())
}

fn replayed(record: &Record, rules: Rc<Ruleset>) -> Done<Session> {
    let (session, divergence) = record.replay(rules);
    let Some(divergence) = divergence else { return Ok(session) };
    output::faults(session.fault().cloned().as_slice());
    output::error(&describe_divergence(record, &divergence));
    Err(Failure::Reported)
}

pub fn resume(args: Resume) -> Done {
    let (path, record) = match &args.record {
        Some(path) => (path.clone(), saved::read_record(path)?),
        None => saved::unfinished().next().ok_or_else(|| {
            Failure::Usage("there is no unfinished game; start one with `cardwright play`".to_owned())
        })?,
    };
    if record.is_finished() && !args.undo {
        output::aside("This game is already over.");
    }
    if record.was_cut {
        output::aside("The record's last line was cut short; the game goes on from the line before it.");
    }
    let players = record.players()?;
    let mut session = replayed(
        &record,
        if args.current { current_rules(&record, &args.sources)? } else { record.rules()? },
    )?;
    if session.fault().is_some() && !args.current && !args.undo {
        // The record's own script would only fail again, so a mended one takes over if the game so far is the same.
        let mended = current_rules(&record, &args.sources)
            .ok()
            .filter(|rules| rules.bundle.texts() != record.start.files);
        if let Some(mended) = mended.and_then(|rules| record.carry_over(rules)) {
            output::aside("The game stopped at a script's error, so it goes on with today's content.");
            session = mended;
        }
    }
    let start = Start::new(&session.rules, session.seed, &players);
    let saved = Saved::reopen(&session, start, path, args.log)?;
    let mut sitting = Sitting::new(session, players, saved, args.plain);
    if args.undo && !sitting.undo()? {
        output::aside("There is nothing to undo.");
    }
    sitting.run()?;
    advise_on_fault(&sitting)
}
