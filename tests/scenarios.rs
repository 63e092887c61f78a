//! Runs every scenario in content/. `cardwright test` reads the same snapshots.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cardwright_core::observe::narration::LOG_FORMAT;
use cardwright_lab::scenario;

use crate::support::{load, repository, shipped, shipped_games};

#[test]
fn every_scenario_holds_and_matches_its_pinned_log() {
    let mut failed = Vec::new();
    for game in shipped_games() {
        let (rules, scenarios) = (load(&[shipped()], &game), scenario::find(&[shipped()], &game));
        assert!(scenarios.iter().any(|found| found.snapshot().is_some()), "{game} has no pinned log");
        for found in scenarios {
            let played = found.play(&rules, &Default::default(), None);
            failed.extend(played.diagnostics.iter().map(ToString::to_string));
            let Some(log) = played.log.filter(|_| found.snapshot().is_some() || !played.has_expectations)
            else {
                continue;
            };
            let mut settings = insta::Settings::clone_current();
            settings.set_snapshot_path(repository().join("content").join(&game).join("tests"));
            settings.set_prepend_module_to_snapshot(false);
            let format = insta::internals::Content::Map(vec![("log_format".into(), LOG_FORMAT.into())]);
            settings.set_raw_info(&format);
            // One run proposes every changed log, so that one review accepts a change of rule.
            if catch_unwind(AssertUnwindSafe(|| {
                settings.bind(|| insta::assert_snapshot!(found.name.as_str(), log))
            }))
            .is_err()
            {
                failed.push(format!("the log of {game}/{} differs", found.name));
            }
        }
    }
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}
