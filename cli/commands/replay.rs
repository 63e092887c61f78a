//! `replay`.

use cardwright_engine::internal::{Divergence, Narrator, Record, changed_files, plural, transcript};

use crate::args::Replay;
use crate::failure::{Done, Failure};
use crate::workspace::current_rules;
use crate::{output, saved};

pub fn run(args: &Replay) -> Done {
    let record = saved::read_record(&args.record)?;
    let rules = if args.current {
        current_rules(&record, &args.sources)
    } else {
        record.rules().map_err(Failure::from)
    };
    let mut narrator =
        rules.as_ref().map_or_else(|_| Narrator::default(), |rules| Narrator::new(rules, None));
    let replayed = rules.map(|rules| record.replay(rules));
    output::write(&record.start.heading())?;
    match &replayed {
        Ok((session, None)) => output::write(&transcript(&session.rules, session.events()))?,
        _ => output::write(&narrator.text(&record.events()))?,
    }
    let (session, divergence) = replayed?;
    if args.current {
        let changes = changed_files(&record.start.files, &session.rules.bundle.texts());
        output::say(if changes.is_empty() {
            "\nNo file has changed since this game."
        } else {
            "\nSince this game:"
        })?;
        changes
            .iter()
            .try_for_each(|(path, change)| output::say(output::plain(&format!("  {change} {path}"))))?;
    }
    output::faults(session.fault().cloned().as_slice());
    if let Some(divergence) = divergence {
        output::error(&describe_divergence(&record, &divergence));
        return Err(Failure::Reported);
    }
    let state = if record.is_finished() { "" } else { "; the game is unfinished" };
    output::aside(format!("verified {}{state}", plural(record.len(), "event")));
    if session.fault().is_some() { Err(Failure::Reported) } else { Ok(()) }
}

pub fn describe_divergence(record: &Record, divergence: &Divergence) -> String {
    let Divergence { line, index, stored, replayed } = divergence;
    let replayed = replayed.as_deref().unwrap_or("nothing");
    // An event may list every card, so only the stretch where the two part is shown.
    let common = stored.bytes().zip(replayed.bytes()).take_while(|(one, other)| one == other).count();
    let excerpt = |text: &str| {
        let (start, end) =
            (text.floor_char_boundary(common.saturating_sub(110)), text.floor_char_boundary(common + 70));
        let kind = if start > 0 {
            format!("{}…", &text[..text.floor_char_boundary(text.find(',').unwrap_or(0) + 1).min(start)])
        } else {
            String::new()
        };
        format!("{kind}{}{}", &text[start..end], if end < text.len() { "…" } else { "" })
    };
    format!(
        "the replay differs from the record at event {}\n --> {}:{line}\n  recorded: {}\n  replayed: {}",
        index + 1,
        record.name,
        excerpt(stored),
        excerpt(replayed)
    )
}
