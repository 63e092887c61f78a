//! Gives a record's answers to a new game, and compares every event.

use std::collections::BTreeSet;
use std::fmt;

use super::compare::agrees;
use super::lines::Lines;
use crate::base::diagnostic::Diagnostic;
use crate::base::wording::inert;
use crate::observe::event::Event;
use crate::observe::narration::Narrator;
use crate::play::session::Session;

/// A stored line takes some twenty times its size as an event, so a longer one is left out of the stored log.
const MAX_NARRATED_BYTES: usize = 8 << 20;

/// The first event at which a replay and its record part. It prints as a message with both.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub struct Difference {
    /// The line of the record, from 1.
    pub line: usize,
    /// The number of the event, from 1.
    pub event: usize,
    /// The text log that the record holds, to its end, without its heading.
    pub stored_log: String,
    file: String,
    excerpts: [String; 2],
}

#[derive(Default)]
pub struct Verified {
    pub events: usize,
    pub is_finished: bool,
    pub unknown_fields: BTreeSet<String>,
    pub difference: Option<Difference>,
}

/// Where an unfinished record stops short of the next question, the game has more events, which is no difference.
pub fn verify(lines: &mut Lines, session: &mut Session) -> Result<Verified, Diagnostic> {
    let mut verified = Verified::default();
    while let Some(outline) = lines.next_event()? {
        let index = verified.events;
        if let Some(positions) = outline.positions.filter(|_| index == session.events().len()) {
            // An answer that does not fit leaves no event, which is found next.
            let _refused =
                session.answer(&Vec::from_iter(positions.iter().map(|position| position.wrapping_sub(1))));
        }
        let replayed = session.events().get(index).map(Event::to_json);
        if !replayed
            .as_ref()
            .is_some_and(|replayed| agrees(lines.current(), replayed, &mut verified.unknown_fields))
        {
            let (line, file) = (lines.number, lines.name.clone());
            let excerpts =
                excerpts(&String::from_utf8_lossy(lines.current()), replayed.as_deref().unwrap_or("nothing"));
            let so_far = session.events()[..index].to_vec();
            let stored_log = narrate_from_here(lines, Narrator::new(&session.rules, None), so_far)?;
            verified.difference = Some(Difference { line, event: index + 1, stored_log, file, excerpts });
            break;
        }
        (verified.events, verified.is_finished) = (index + 1, outline.event == "end");
    }
    session.take_prints();
    Ok(verified)
}

/// The text log of `events`, then of the current line and all after it.
pub fn narrate_from_here(
    lines: &mut Lines,
    mut narrator: Narrator,
    mut events: Vec<Event>,
) -> Result<String, Diagnostic> {
    let (mut log, mut held_bytes) = (String::new(), 0);
    loop {
        let line = Some(lines.current()).filter(|line| line.len() <= MAX_NARRATED_BYTES);
        held_bytes += line.map_or(0, <[u8]>::len);
        events.extend(line.and_then(|line| serde_json::from_slice(line).ok()));
        let is_last = lines.next_event()?.is_none();
        // Neighbouring events may be told in one line, but never across the end of a turn.
        if is_last || matches!(events.last(), Some(Event::State { .. })) || held_bytes > MAX_NARRATED_BYTES {
            log += &narrator.text(&std::mem::take(&mut events));
            held_bytes = 0;
        }
        if is_last {
            return Ok(log);
        }
    }
}

/// An event may list every card, so only its kind and the stretch where the two part are kept.
fn excerpts(stored: &str, replayed: &str) -> [String; 2] {
    let common = stored.bytes().zip(replayed.bytes()).take_while(|(one, other)| one == other).count();
    [stored, replayed].map(|text| {
        let (start, end) =
            (text.floor_char_boundary(common.saturating_sub(110)), text.floor_char_boundary(common + 70));
        let kind = &text[..text.floor_char_boundary(text.find(',').unwrap_or(0) + 1).min(start)];
        let dots = |is_cut| if is_cut { "…" } else { "" };
        inert(&format!("{kind}{}{}{}", dots(start > 0), &text[start..end], dots(end < text.len())))
            .into_owned()
    })
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { line, event, file, excerpts: [stored, replayed], .. } = self;
        write!(
            out,
            "the replay differs from the record at event {event}\n --> {file}:{line}\n  recorded: {stored}\n  replayed: {replayed}"
        )
    }
}
