//! `test`.

mod review;

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use cardwright_bots::registry::PlayerRegistry;
use cardwright_core::base::diagnostic::render;
use cardwright_core::base::wording::plural;
use cardwright_core::content::bundle;
use cardwright_core::play::coverage::Coverage;
use cardwright_core::rules::Ruleset;
use cardwright_engine::{Diagnostic, Error};
use cardwright_lab::coverage::{self, Gaps};
use cardwright_lab::scenario::{self, Scenario};
use cardwright_lab::snapshot::Snapshot;
use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use crate::args::{Bots, Test};
use crate::failure::{Done, Failure};
use crate::output::{self, BAD, DIM, GOOD, NOTICE, PLAIN, paint};
use crate::workspace::load;
use crate::{scenarios, storage};
use review::Pinning;

/// Of a changed log, outside a review.
const SHOWN_LINES: usize = 40;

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
    /// Whether its log was shown, and turned down.
    #[serde(skip)]
    is_rejected: bool,
    #[serde(skip)]
    has_unfit_answer: bool,
}

pub fn run(args: &Test) -> Done {
    let packs = args.listing.sources.packs()?;
    let (mut results, mut load_diagnostics, mut gaps) = (Vec::new(), Vec::new(), Vec::new());
    let mut pinning = match (args.update, args.review) {
        (true, _) => Pinning::All,
        (_, true) => Pinning::Ask,
        _ => Pinning::None,
    };
    let (only_game, only_name) = match args.game.as_deref().and_then(|typed| typed.split_once('/')) {
        Some((game, name)) => (Some(game), Some(name)),
        None => (args.game.as_deref(), args.name.as_deref()),
    };
    for game in only_game.map_or_else(|| bundle::games(&packs), |game| vec![game.to_owned()]) {
        let rules = match load(&packs, &game) {
            Err(Error::Content(diagnostics)) => {
                let new: Vec<_> = diagnostics
                    .into_iter()
                    .filter(|diagnostic| !load_diagnostics.contains(diagnostic))
                    .collect();
                load_diagnostics.extend(new);
                continue;
            }
            loaded => loaded?,
        };
        output::diagnostics(&rules.warnings);
        let registry = Bots::default().registry(None);
        let scenarios = match only_name {
            Some(name) => vec![scenarios::named(&packs, &game, name)?],
            None => scenario::find(&packs, &game),
        };
        let seen = Arc::new(Coverage::new(&rules));
        let home = args.listing.sources.home(&game);
        for scenario in scenarios {
            let tested = test(&rules, &registry, &seen, &scenario, &mut pinning, &home)?;
            if !args.listing.json {
                output::write(&tested.text(SHOWN_LINES))?;
            }
            results.push(tested);
        }
        if only_name.is_some() {
            continue;
        }
        let found = coverage::gaps(&rules, &seen);
        if !args.listing.json {
            output::write(&gaps_text(&found, args.game.is_some()))?;
        }
        gaps.push(found);
    }
    let failed = results.iter().filter(|tested| !tested.passed).count();
    let passed = results.len() - failed;
    if args.listing.json {
        output::json(
            &serde_json::json!({ "passed": passed, "failed": failed, "scenarios": results, "diagnostics": load_diagnostics, "not_run": gaps }),
        )?;
    } else if load_diagnostics.is_empty() || !results.is_empty() {
        output::say(format!("\n{passed} passed, {failed} failed"))?;
        if results.iter().any(|tested| !tested.passed && !tested.is_rejected && tested.diagnostics.is_empty())
        {
            output::remark(
                "If these logs are right, run this again with --update, or with --review to pin them one by one.",
            );
        }
        if results.iter().any(|tested| tested.pinned.is_some() && tested.has_unfit_answer) {
            output::remark(
                "Where answers no longer fit, edit them, or delete the scenario and pin a new game with `new test`.",
            );
        }
    }
    match (load_diagnostics.is_empty(), failed) {
        (false, _) => Err(Failure::Content(load_diagnostics)),
        (true, 0) => Ok(()),
        (true, _) => Err(Failure::Reported),
    }
}

fn test(
    rules: &Rc<Ruleset>,
    registry: &PlayerRegistry,
    coverage: &Arc<Coverage>,
    scenario: &Scenario,
    pinning: &mut Pinning,
    home: &Path,
) -> Done<Tested> {
    let (played, game) = (scenario.play(rules, registry, Some(coverage)), &rules.definition.id);
    played.prints.iter().for_each(output::remark);
    let (old, new) = (scenario.snapshot(), played.log.as_deref().map(Snapshot::of));
    let log = played.log_as_pinned.or(played.log);
    let is_pinned = log.as_deref().map(str::trim_end) == old.map(|old| old.log.as_str());
    let pinned = old.map(|old| old.log.clone()).filter(|_| !is_pinned && log.is_some());
    let unpinned = old.is_none() && !played.has_expectations && played.diagnostics.is_empty();
    let tested = Tested {
        game: game.clone(),
        name: scenario.name.clone(),
        file: scenario.file.clone(),
        passed: played.diagnostics.is_empty() && pinned.is_none() && !unpinned,
        updated: false,
        unpinned,
        diagnostics: played.diagnostics,
        log,
        pinned,
        is_rejected: false,
        has_unfit_answer: played.has_unfit_answer,
    };
    let Some(new) = new.filter(|_| tested.diagnostics.is_empty()) else { return Ok(tested) };
    // `--update` also pins what passes by its `[expect]` alone, and moves a snapshot on disk on to today's format.
    let is_outdated = !is_pinned || scenario.snapshot_path.is_some() && old != Some(&new);
    let is_reviewed = *pinning == Pinning::Ask;
    if tested.passed && (is_reviewed || !is_outdated) {
        return Ok(tested);
    } else if !pinning.accepts(&format!("{game}/{}", scenario.name), |lines| tested.text(lines))? {
        return Ok(Tested { is_rejected: is_reviewed, ..tested });
    }
    // A built-in scenario gets its new log in a pack that is on disk.
    let local = || home.join(format!("content/{game}/tests/{}.snap", scenario.name));
    let path = scenario.snapshot_path.clone().unwrap_or_else(local);
    // The path ends in content/GAME/tests/NAME.snap.
    storage::save_in_pack(path.ancestors().nth(4).unwrap_or(home), &path, new.to_file())?;
    Ok(Tested {
        passed: true,
        updated: true,
        unpinned: false,
        log: Some(new.log + "\n"),
        pinned: None,
        ..tested
    })
}

/// Among all games there is room only for the numbers.
fn gaps_text(Gaps { game, types, hooks }: &Gaps, is_alone: bool) -> String {
    let hooks = Vec::from_iter(hooks.iter().filter(|hook| !hook.is_implied));
    let counts =
        [(types.len(), "card type"), (hooks.len(), "hook")].into_iter().filter(|(count, _)| *count > 0);
    let counts = Vec::from_iter(counts.map(|(count, what)| plural(count, what))).join(" and ");
    if counts.is_empty() {
        return String::new();
    } else if !is_alone {
        return paint(DIM, &format!("       no scenario runs {counts}; `cardwright test {game}` names them"))
            + "\n";
    }
    let mut text = format!("\n{}\n", paint(NOTICE, &format!("No scenario runs {counts}:")));
    text.extend(output::wrapped(&types.join(", ")).lines().map(|line| format!("  {line}\n")));
    text.extend(hooks.iter().map(|hook| {
        format!("  {} {}\n", paint(PLAIN, &hook.name), paint(DIM, &format!("{}:{}", hook.file, hook.line)))
    }));
    text
}

impl Tested {
    fn text(&self, most_lines: usize) -> String {
        let status = match (self.passed, self.updated) {
            (_, true) => paint(NOTICE, "pinned"),
            (true, _) => paint(GOOD, "ok    "),
            (false, _) => paint(BAD.bold(), "FAILED"),
        };
        let mut text = format!("{status} {}\n", paint(PLAIN, &format!("{}/{}", self.game, self.name)));
        if self.passed || self.is_rejected {
            return text;
        }
        text.extend(self.diagnostics.iter().map(|error| render(error, true) + "\n"));
        let log = self.log.as_deref().unwrap_or("").trim_end();
        if let Some(pinned) = &self.pinned {
            text += &format!(
                "{}\n{}",
                paint(PLAIN, &format!("The log of {} differs (- pinned, + now):", self.file)),
                difference(pinned, log, most_lines)
            );
        } else if !log.is_empty() {
            let lead =
                if self.unpinned { "has no [expect] and no pinned log. Its log" } else { "gave this log" };
            let lines: Vec<&str> = log.lines().collect();
            text += &format!("{}\n", paint(PLAIN, &format!("{} {lead}:", self.file)));
            text.extend(
                lines[lines.len().saturating_sub(most_lines)..]
                    .iter()
                    .map(|line| format!("  {}\n", paint(DIM, line))),
            );
        }
        text + "\n"
    }
}

/// The first stretches that differ.
fn difference(pinned: &str, log: &str, most_lines: usize) -> String {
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
    if lines.len() > most_lines {
        lines[most_lines] =
            paint(DIM, &format!("  ... and {}", plural(lines.len() - most_lines, "more line")));
        lines.truncate(most_lines + 1);
    }
    lines.join("\n") + "\n"
}
