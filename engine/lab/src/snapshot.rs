//! A scenario's pinned log. It is an insta snapshot: a header between two lines of `---`, then the text.

use cardwright_core::base::diagnostic::{Diagnostic, Place};
use cardwright_core::observe::narration::{LOG_FORMAT, transcript};
use cardwright_core::play::session::Session;
use cardwright_core::record::migrate;

const FORMAT_KEY: &str = "log_format:";

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// The log format that its header names. One that names none is in format 1.
    pub format: Option<u32>,
    pub log: String,
}

impl Snapshot {
    /// Pins a log in today's format.
    pub fn of(log: &str) -> Self {
        Self { format: Some(LOG_FORMAT), log: trimmed(log) }
    }

    pub fn parse(name: &str, file: &str) -> Result<Self, Diagnostic> {
        let parts = file.strip_prefix("---").and_then(|rest| rest.split_once("\n---\n"));
        let (header, log) = parts.unwrap_or(("", file));
        let named = header.lines().find_map(|line| line.trim().strip_prefix(FORMAT_KEY)).map(str::trim);
        let known = |named: &str| {
            named.parse().ok().filter(|format| (1..=LOG_FORMAT).contains(format)).ok_or_else(|| {
                Place::file(name)
                    .error(format!(
                        "this snapshot has log format {named}, and this version knows up to {LOG_FORMAT}"
                    ))
                    .hint("a newer cardwright wrote it; use that, or delete the file and pin the log again")
            })
        };
        let (format, log) = (named.map(known).transpose()?, trimmed(log));
        Ok(Self { format, log: if format.unwrap_or(1) == 1 { migrate::log_wording(&log) } else { log } })
    }

    /// The game's log in this snapshot's format.
    pub fn log_of(&self, session: &Session) -> String {
        if self.format.unwrap_or(1) == 1 {
            line_by_line(session)
        } else {
            trimmed(&session.written_story()) + "\n"
        }
    }

    pub fn to_file(&self) -> String {
        let info = self.format.map(|format| format!("info:\n  {FORMAT_KEY} {format}\n")).unwrap_or_default();
        format!("---\nsource: tests/scenarios.rs\nexpression: log\n{info}---\n{}\n", self.log)
    }
}

/// Format 1. It is reworded as a pinned one is, since a game's own notes may have the old words.
pub fn line_by_line(session: &Session) -> String {
    migrate::log_wording(&trimmed(&transcript(&session.rules, session.events()))) + "\n"
}

/// Editors add and strip spaces at the ends of lines, where nobody can see them.
fn trimmed(log: &str) -> String {
    Vec::from_iter(log.trim_end().lines().map(str::trim_end)).join("\n")
}
