//! What each release wrote and read, which every later one must too. Never edit tests/released/.

#[path = "released/program.rs"]
mod program;

use cardwright_engine::internal::grouped;
use serde_json::Value as Json;

use crate::support::{Project, entries, repository};

const RELEASES: [&str; 2] = ["tests/released", "tests/released/0.2.0"];

fn with_pack_of(release: &str) -> Project {
    let project = Project::new();
    project.copy(&repository().join(release).join("pack"));
    project
}

#[test]
fn released_records_replay_and_resume() {
    let records = RELEASES.map(|release| entries(&repository().join(release).join("records")));
    assert_eq!(records.each_ref().map(Vec::len), [12, 22]);
    for path in records.concat() {
        let (project, stored) = (Project::new(), std::fs::read_to_string(&path).unwrap());
        project
            .write("game.jsonl", &stored)
            .run("replay game.jsonl")
            .exits(0)
            .says(&format!("verified {} events", grouped(stored.lines().count() as u64 - 1)));
        let is_finished = path.to_str().unwrap().ends_with("-finished.jsonl");
        project.run("resume game.jsonl").exits(if is_finished { 0 } else { 3 });
        let events = |record: &str| {
            record.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Json>>()
        };
        assert_eq!(events(&project.read("game.jsonl")), events(&stored));
    }
}

#[test]
fn the_released_packs_and_their_snapshots_pass() {
    for project in RELEASES.map(with_pack_of) {
        let tested = project.run("test --json").json();
        let files = crate::support::files_below(&project.path("content"));
        let snapshots = files.iter().filter(|(path, _)| path.ends_with(".snap")).count();
        assert!(snapshots > 40 && tested["passed"].as_u64().unwrap() >= snapshots as u64);
    }
}

#[test]
fn seeds_give_their_released_deals() {
    for (release, count) in RELEASES.into_iter().zip([12, 20]) {
        let project = with_pack_of(release);
        let deals = std::fs::read_to_string(repository().join(release).join("deals.txt")).unwrap();
        for pair in deals.lines().collect::<Vec<_>>().chunks(2) {
            project.run(pair[0]).exits(0).says(pair[1]);
        }
        assert_eq!(deals.lines().count(), 2 * count);
    }
}

#[test]
fn a_record_of_a_later_format_is_refused_by_name() {
    let project = Project::new();
    project
        .write("game.jsonl", "{\"event\":\"start\",\"format\":2}\n")
        .run("replay game.jsonl")
        .exits(1)
        .says("format 2");
}

#[test]
fn a_program_written_for_the_first_release_gives_what_it_gave() {
    let released = repository().join("tests/released");
    assert_eq!(
        program::run(&released.join("pack")).unwrap(),
        std::fs::read_to_string(released.join("program.txt")).unwrap()
    );
}

#[test]
fn a_replay_compares_what_the_record_stored() {
    let project = Project::new();
    let stored =
        std::fs::read_to_string(repository().join("tests/released/records/card-g-finished.jsonl")).unwrap();
    let replay = |old: &str, new: &str| {
        assert!(stored.contains(old));
        project.write("game.jsonl", stored.replace(old, new)).run("replay game.jsonl")
    };
    replay("\"from\":\"deck\",", "").exits(0);
    replay("{\"event\":\"turn\",", "{\"event\":\"turn\",\"mood\":1,").exits(0).says("no such field: `mood`");
    replay("\"from\":\"deck\",", "\"from\":\"dock\",").exits(1).says("differs");
}

#[test]
fn a_snapshot_names_its_log_format_once_it_is_updated() {
    let (project, path) = (Project::frozen(), "content/ultraset/tests/two_pairs.snap");
    let unnamed = project.read(path);
    project.run("test ultraset").exits(0);
    assert_eq!(project.read(path), unnamed);
    project.run("test ultraset --update").exits(0).says("pinned ultraset/two_pairs");
    let named = project.read(path);
    assert!(named.contains("\ninfo:\n  log_format: 2\n---\n"));
    project.run("test ultraset --update").exits(0).says("ok     ultraset/two_pairs");

    let later = named.replace("log_format: 2", "log_format: 99");
    project.write(path, &later).run("test ultraset --update").exits(1).says("log format 99").says(path);
    assert_eq!(project.read(path), later);
    project.write(path, b"caf\xe9").run("test ultraset").exits(1).says("not UTF-8");

    let empty = Project::new();
    empty.run("test ultraset --update").exits(0);
    assert!(!empty.path("content").exists(), "the built-in snapshots are not copied out");
}
