//! `replay`.

use cardwright_core::base::wording::{plural, series};

use crate::args::Replay;
use crate::failure::{Done, Failure};
use crate::workspace::current_rules;
use crate::{output, storage};

pub fn run(args: &Replay) -> Done {
    let record = storage::read_record(&args.record)?;
    let heading = record.heading();
    let rules = if args.current {
        current_rules(&record, &args.sources)
    } else {
        record.rules().map_err(Failure::from)
    };
    let rules = match rules {
        Ok(rules) => rules,
        Err(failure) => {
            output::write(&(heading + &*record.stored_log()?))?;
            return Err(failure);
        }
    };
    let changes = record.changed_files(&rules);
    let replay = record.replay(&rules)?;
    output::write(&heading)?;
    match &replay.difference {
        Some(difference) => output::write(&difference.stored_log)?,
        None => output::write(&replay.game.log())?,
    }
    if args.current {
        output::say(if changes.is_empty() {
            "\nNo file has changed since this game."
        } else {
            "\nSince this game:"
        })?;
        for (path, change) in changes {
            output::say(output::plain(&format!("  {change} {path}")))?;
        }
    }
    let error = replay.game.fault();
    output::diagnostics(error.as_slice());
    if let Some(difference) = replay.difference {
        output::error(&difference.to_string());
        return Err(Failure::Reported);
    }
    if !replay.unknown_fields.is_empty() {
        let fields: Vec<String> = replay.unknown_fields.iter().map(|field| format!("`{field}`")).collect();
        output::remark(format!(
            "not compared, as this version writes no such field: {}",
            series(&fields, "and")
        ));
    }
    if replay.was_cut {
        output::remark("the record's last line was cut short, and is left out");
    }
    let (events, missing) = (plural(replay.events, "event"), plural(replay.missing_events, "event"));
    match (replay.events, replay.missing_events) {
        (_, 0) if replay.is_finished => output::remark(format!("verified {events}")),
        (_, 0) => output::remark(format!("verified {events}; the game is unfinished")),
        (0, _) if !replay.was_cut => {
            output::error("this record has no events, so there is nothing to check the log above against");
            return Err(Failure::Reported);
        }
        _ => output::remark(format!(
            "the record is incomplete: it agrees for {events}, but lacks the {missing} that follow"
        )),
    }
    if error.is_some() { Err(Failure::Reported) } else { Ok(()) }
}
