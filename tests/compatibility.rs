//! What the first release wrote and read, which every later one must too. Never edit tests/released/.

use serde_json::Value as Json;

use crate::support::{Project, entries, repository};

#[test]
fn released_records_replay_and_resume() {
    let records = entries(&repository().join("tests/released/records"));
    assert_eq!(records.len(), 12);
    for path in records {
        let (project, stored) = (Project::new(), std::fs::read_to_string(&path).unwrap());
        project
            .write("game.jsonl", &stored)
            .run("replay game.jsonl")
            .exits(0)
            .says(&format!("verified {} events", stored.lines().count() - 1));
        let is_finished = path.to_str().unwrap().ends_with("-finished.jsonl");
        project.run("resume game.jsonl").exits(if is_finished { 0 } else { 3 });
        let events = |record: &str| {
            record.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Json>>()
        };
        assert_eq!(events(&project.read("game.jsonl")), events(&stored));
    }
}

#[test]
fn the_released_pack_and_its_snapshots_pass() {
    let project = Project::frozen();
    let tested = project.run("test --json").json();
    let snapshots = crate::support::files_below(&project.path("content"))
        .iter()
        .filter(|(path, _)| path.ends_with(".snap"))
        .count();
    assert!(snapshots > 40 && tested["passed"].as_u64().unwrap() >= snapshots as u64);
}

#[test]
fn seeds_give_their_released_deals() {
    let project = Project::frozen();
    let deals = std::fs::read_to_string(repository().join("tests/released/deals.txt")).unwrap();
    for pair in deals.lines().collect::<Vec<_>>().chunks(2) {
        project.run(pair[0]).exits(0).says(pair[1]);
    }
    assert_eq!(deals.lines().count(), 24);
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
