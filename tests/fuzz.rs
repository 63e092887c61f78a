//! Seeded mutations of packs, records and typed input end in a result or an error, never a panic.

use cardwright_core::content::bundle::Bundle;
use cardwright_core::rules::{Ruleset, Settings};
use cardwright_engine::{Error, Match, Pack, Record};
use cardwright_lab::scenario;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Project, files_below, played_at_random, repository};

const SCRAPS: [&str; 24] = [
    "0",
    "-1",
    "9223372036854775807",
    "\"\"",
    "[]",
    "{}",
    "()",
    "true",
    "\"",
    "{",
    "}",
    "[",
    "=",
    ".",
    "\n",
    "é",
    "\u{0}",
    "card",
    "deck()",
    "\"none\"",
    ", ",
    "#{}",
    "1.5",
    "null",
];

type Edit = (Index, usize, Index, bool);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((any::<Index>(), 0..12_usize, any::<Index>(), any::<bool>()), 1..3)
}

/// Replaces a few bytes, or a whole word, with a scrap.
fn mutate(bytes: &mut Vec<u8>, edits: &[Edit]) {
    for (place, length, scrap, is_word) in edits {
        let mut span = place.index(bytes.len() + 1)..0;
        span.end = (span.start + length).min(bytes.len());
        if *is_word {
            let is_break = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"_\"".contains(byte);
            span.end =
                bytes[span.start..].iter().position(is_break).map_or(bytes.len(), |at| span.start + at);
            span.start = bytes[..span.start].iter().rposition(is_break).map_or(0, |at| at + 1);
        }
        bytes.splice(span, scrap.get(&SCRAPS).bytes());
    }
}

fn json_lines(bytes: &[u8]) -> Vec<serde_json::Value> {
    bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
}

fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(cases);
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    #[ignore = "slow"]
    fn a_mutated_pack_plays_or_names_a_file(game in prop::sample::select(&["card-g", "card-g-mana", "crazy-eights", "set-junior"][..]), file: Index, edits in edits()) {
        let mut files = files_below(&repository().join("tests/released/pack"));
        let own: Vec<usize> = (0..files.len()).filter(|&at| files[at].0.contains(&format!("/{game}/")) && !files[at].0.ends_with(".snap")).collect();
        let (path, bytes) = &mut files[*file.get(&own)];
        let is_scenario = path.contains("/tests/");
        mutate(bytes, &edits);
        let packs = [Pack::from_files("mutated", files)];
        let diagnostics = match Bundle::gather(&packs, game).and_then(|bundle| Ruleset::load(bundle, Settings::default())).map(std::rc::Rc::new) {
            Ok(rules) if is_scenario => scenario::find(&packs, game).iter().flat_map(|found| found.play(&rules, &Default::default(), None).diagnostics).collect(),
            Ok(rules) => played_at_random(&rules, 1).error().cloned().into_iter().collect(),
            Err(Error::Content(diagnostics)) => diagnostics,
            Err(other) => return Err(TestCaseError::fail(other.to_string())),
        };
        for error in diagnostics {
            prop_assert!(error.file().is_some_and(|file| error.to_string().contains(file)), "{error}");
        }
    }

    #[test]
    fn a_mutated_record_replays_or_is_refused(edits in edits()) {
        let original = std::fs::read(repository().join("tests/released/records/card-g-finished.jsonl")).unwrap();
        let mut bytes = original.clone();
        mutate(&mut bytes, &edits);
        let replay = match Record::read("record", bytes.as_slice()).and_then(|record| record.rules().and_then(|rules| record.replay(&rules))) {
            Ok(replay) => replay,
            Err(error) => {
                prop_assert!(matches!(&error, Error::Content(diagnostics) if diagnostics.iter().all(|diagnostic| diagnostic.file().is_some())), "{error}");
                return Ok(());
            }
        };
        if replay.difference.is_some() {
            prop_assert_ne!(json_lines(&bytes), json_lines(&original));
        } else if replay.unknown_fields.is_empty() {
            // What passed as verified must be what the game writes.
            let (agents, mut written) = (["random"; 2].map(|name| replay.game.rules().agent(name).unwrap()), Vec::new());
            Match::resume(replay, agents.into()).unwrap().write_record(&mut written).unwrap();
            prop_assert!(json_lines(&written)[1..].starts_with(&json_lines(&bytes)[1..]));
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn any_input_at_a_prompt_is_answered(game in prop::sample::select(&["card-g --players human,random", "set-junior", "crazy-eights --players human,human"][..]), lines in prop::collection::vec((0..6_usize, edits()), 40)) {
        let mut input = Vec::new();
        for (start, edits) in lines {
            let mut line = ["1", "1 2 3", "undo", "help", "Power+ 1", "2,"][start].as_bytes().to_vec();
            mutate(&mut line, &edits[1..]);
            input.extend(line.into_iter().chain([b'\n']));
        }
        let ran = Project::new().type_in(&format!("play {game} --seed 1"), input);
        prop_assert!(matches!(ran.status, Some(0 | 3)), "{}", ran.err);
    }
}
