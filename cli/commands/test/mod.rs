//! `test`.

use std::path::PathBuf;
use std::rc::Rc;

use cardwright_engine::internal::scenario::{self, Scenario};
use cardwright_engine::internal::snapshot::Snapshot;
use cardwright_engine::internal::{self, Roster, Ruleset, render};
use cardwright_engine::{Diagnostic, Error};
use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use crate::args::{Bots, Test};
use crate::failure::{Done, Failure};
use crate::output::{self, BAD, DIM, GOOD, NOTICE, PLAIN, paint};
use crate::storage;
use crate::workspace::load;

#[derive(Serialize)]
struct Tested {
    game: String,
    name: String,
    file: String,
    passed: bool,
    updated: bool,
    /// Neither an `[expect]` nor a pinned log, so nothing could fail.
    unpinned: bool,
    diagnostics: Vec<Diagnostic>,
    log: Option<String>,
    /// The pinned log, where it differs.
    pinned: Option<String>,
}

pub fn run(args: &Test) -> Done {
    let packs = args.listing.sources.packs()?;
    let (mut results, mut load_faults) = (Vec::new(), Vec::new());
    for game in args.game.clone().map_or_else(|| internal::games(&packs), |game| vec![game]) {
        let rules = match load(&packs, &game) {
            Err(Error::Content(faults)) => {
                let new: Vec<_> = faults.into_iter().filter(|fault| !load_faults.contains(fault)).collect();
                load_faults.extend(new);
                continue;
            }
            loaded => loaded?,
        };
        output::faults(&rules.warnings);
        let roster = Bots::default().roster(None);
        for scenario in scenario::find(&packs, &game) {
            let tested = test(&rules, &roster, &scenario, args.update)?;
            if !args.listing.json {
                output::write(&tested.text())?;
            }
            results.push(tested);
        }
    }
    let failed = results.iter().filter(|tested| !tested.passed).count();
    let passed = results.len() - failed;
    if args.listing.json {
        output::json(
            &serde_json::json!({ "passed": passed, "failed": failed, "scenarios": results, "diagnostics": load_faults }),
        )?;
    } else if load_faults.is_empty() || !results.is_empty() {
        output::say(format!("\n{passed} passed, {failed} failed"))?;
        if results.iter().any(|tested| !tested.passed && tested.diagnostics.is_empty()) {
            let game = args.game.as_ref().map(|game| format!(" {game}")).unwrap_or_default();
            output::aside(format!("If these logs are right, pin them: cardwright test{game} --update"));
        }
    }
    match (load_faults.is_empty(), failed) {
        (false, _) => Err(Failure::Content(load_faults)),
        (true, 0) => Ok(()),
        (true, _) => Err(Failure::Reported),
    }
}

fn test(rules: &Rc<Ruleset>, roster: &Roster, scenario: &Scenario, may_update: bool) -> Done<Tested> {
    let (played, game) = (scenario.play(rules, roster), rules.definition.id.clone());
    played.prints.iter().for_each(output::aside);
    let (old, new) = (scenario.snapshot(), played.log.as_deref().map(Snapshot::of));
    let log = played.log_as_pinned.or(played.log);
    let is_pinned = log.as_deref().map(str::trim_end) == old.map(|old| old.log.as_str());
    // A snapshot on disk is moved on to today's format even if its text stays the same.
    let is_due = !is_pinned || scenario.snapshot_path.is_some() && old != new.as_ref();
    let updated = may_update && is_due && played.faults.is_empty();
    if let Some(new) = new.as_ref().filter(|_| updated) {
        // A built-in scenario gets its new log in the current folder.
        let local = || PathBuf::from(format!("content/{game}/tests/{}.snap", scenario.name));
        storage::save(&scenario.snapshot_path.clone().unwrap_or_else(local), new.to_file())?;
    }
    let pinned = old.map(|old| old.log.clone()).filter(|_| !is_pinned && !updated && log.is_some());
    let unpinned = old.is_none() && !played.has_expectations && !updated && played.faults.is_empty();
    let passed = played.faults.is_empty() && pinned.is_none() && !unpinned;
    let (name, file) = (scenario.name.clone(), scenario.file.clone());
    Ok(Tested {
        game,
        name,
        file,
        passed,
        updated,
        unpinned,
        diagnostics: played.faults,
        log: new.filter(|_| updated).map(|new| new.log + "\n").or(log),
        pinned,
    })
}

impl Tested {
    fn text(&self) -> String {
        let status = match (self.passed, self.updated) {
            (_, true) => paint(NOTICE, "pinned"),
            (true, _) => paint(GOOD, "ok    "),
            (false, _) => paint(BAD.bold(), "FAILED"),
        };
        let mut text = format!("{status} {}\n", paint(PLAIN, &format!("{}/{}", self.game, self.name)));
        if self.passed {
            return text;
        }
        text.extend(self.diagnostics.iter().map(|fault| render(fault, true) + "\n"));
        let log = self.log.as_deref().unwrap_or("").trim_end();
        if let Some(pinned) = &self.pinned {
            text += &format!(
                "{}\n{}",
                paint(PLAIN, &format!("The log of {} differs (- pinned, + now):", self.file)),
                difference(pinned, log)
            );
        } else if !log.is_empty() {
            let lead =
                if self.unpinned { "has no [expect] and no pinned log. Its log" } else { "gave this log" };
            let lines: Vec<&str> = log.lines().collect();
            text += &format!("{}\n", paint(PLAIN, &format!("{} {lead}:", self.file)));
            text.extend(
                lines[lines.len().saturating_sub(40)..]
                    .iter()
                    .map(|line| format!("  {}\n", paint(DIM, line))),
            );
        }
        text + "\n"
    }
}

/// The first stretches that differ.
fn difference(pinned: &str, log: &str) -> String {
    const MAX_LINES: usize = 40;
    let (pinned, log) = (format!("{pinned}\n"), format!("{log}\n"));
    let diff = TextDiff::from_lines(&pinned, &log);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(3) {
        lines.extend((!lines.is_empty()).then(|| paint(DIM, "  ...")));
        lines.extend(group.iter().flat_map(|op| diff.iter_changes(op)).map(|change| {
            let (sign, style) = match change.tag() {
                ChangeTag::Delete => ('-', BAD),
                ChangeTag::Insert => ('+', GOOD),
                ChangeTag::Equal => (' ', DIM),
            };
            paint(style, format!("{sign} {}", change.value()).trim_end())
        }));
    }
    if lines.len() > MAX_LINES {
        lines[MAX_LINES] =
            paint(DIM, &format!("  ... and {}", internal::plural(lines.len() - MAX_LINES, "more line")));
        lines.truncate(MAX_LINES + 1);
    }
    lines.join("\n") + "\n"
}
