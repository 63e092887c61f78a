//! `--rev`, `--pack-rev` and `--since` read a revision as a checkout of it would be.

use serde_json::Value as Json;

use crate::support::Project;

const CARD: &str = "label = \"Boon\"\nat_least = 5";

fn script(power: u32) -> String {
    format!("fn on_play(card) {{ card.power = {power}; }}")
}

fn write_boon(project: &Project, pack: &str, power: u32) {
    project.write(&format!("{pack}/content/card-g/cards/boon.toml"), CARD);
    project.write(&format!("{pack}/scripts/card-g/cards/boon.rhai"), script(power));
}

/// Whether any game differs since `HEAD`, and in which files.
#[track_caller]
fn since(project: &Project, flags: &str) -> (bool, Json) {
    let result = project
        .run(&format!("diff card-g --since HEAD --games 20 --players random,random --json {flags}"))
        .json();
    (result["changed_games"] != 0, result["run"]["change"]["files"].clone())
}

fn nothing() -> (bool, Json) {
    (false, serde_json::json!([]))
}

fn only_the_script() -> (bool, Json) {
    (true, serde_json::json!([["scripts/card-g/cards/boon.rhai", "changed"]]))
}

#[test]
fn test_runs_the_revisions_scenarios_against_its_snapshots() {
    let project = Project::frozen();
    project.write("scripts/card-g/cards/power_plus.rhai", script(99));
    project.commit(".");
    project.run("test card-g --update").exits(0);
    let [now, then] = ["", "--rev HEAD"].map(|flag| project.run(&format!("test card-g {flag}")));
    now.exits(0);
    then.exits(1).says("FAILED card-g/power_plus_adds");
    project.run("test card-g --rev HEAD --update").exits(2);
}

#[cfg(unix)]
#[test]
fn a_link_leads_to_what_was_at_its_target_then() {
    for (link, target) in [
        ("scripts/card-g/cards/boon.rhai", "../../../kept/scripts/card-g/cards/boon.rhai"),
        ("scripts/card-g", "../kept/scripts/card-g"),
        ("scripts", "PROJECT/kept/scripts"),
    ] {
        let project = Project::new();
        write_boon(&project, "kept", 1);
        let target = project.path("").to_str().map(|folder| target.replace("PROJECT/", folder)).unwrap();
        for (link, target) in [
            (link, target.into()),
            ("content/card-g/cards/boon.toml", project.path("kept/content/card-g/cards/boon.toml")),
        ] {
            std::fs::create_dir_all(project.path(link).parent().unwrap()).unwrap();
            std::os::unix::fs::symlink::<std::path::PathBuf, _>(target, project.path(link)).unwrap();
        }
        project.commit(".");
        assert_eq!(since(&project, ""), nothing(), "{link}");
        write_boon(&project, "kept", 9);
        assert_eq!(since(&project, ""), only_the_script(), "{link}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_that_led_nowhere_is_named() {
    let project = Project::new();
    write_boon(&project, ".", 1);
    std::os::unix::fs::symlink("round.toml", project.path("content/card-g/cards/round.toml")).unwrap();
    project.commit(".");
    project.run("cards card-g --rev HEAD").exits(2).says("content/card-g/cards/round.toml is a link");
}

#[test]
fn a_submodule_is_at_the_commit_that_the_revision_recorded() {
    for (inner, path, flags) in [
        ("card-g/cards/boon.rhai", "scripts", ""),
        ("scripts/card-g/cards/boon.rhai", "extra", "--pack extra"),
    ] {
        let project = Project::new();
        project.write("content/card-g/cards/boon.toml", CARD).write(&format!("{path}/{inner}"), script(1));
        project.commit(path);
        project.commit(".");
        assert_eq!(since(&project, flags), nothing(), "{path}");
        project.write(&format!("{path}/{inner}"), script(9));
        project.commit(path);
        assert_eq!(since(&project, flags), only_the_script(), "{path}");
        std::fs::remove_dir_all(project.path(&format!("{path}/.git"))).unwrap();
        project.run(&format!("diff card-g --since HEAD {flags}")).exits(2).says("git submodule update");
    }
}

#[test]
fn since_takes_each_pack_back_and_says_how_to_play_that() {
    for (repository, flags) in
        [(".", "--pack extra"), (".", "--pack extra --no-local"), ("extra", "--pack extra")]
    {
        let project = Project::new();
        write_boon(&project, "extra", 1);
        project.commit(repository);
        let play = "play card-g --players random,random --seed 1 --pack extra";
        let before = project.run(play).exits(0).out;
        assert_eq!(since(&project, flags), nothing());
        write_boon(&project, "extra", 9);
        assert_eq!(since(&project, flags), only_the_script());
        project
            .run(&format!("diff card-g --since HEAD --games 20 --players random,random {flags}"))
            .exits(0)
            .says("--pack extra --pack-rev HEAD");
        assert_eq!(project.run(&format!("{play} --pack-rev HEAD")).exits(0).out, before);
    }
}

#[cfg(unix)]
#[test]
fn a_pack_that_is_a_link_is_the_one_that_it_led_to_then() {
    let project = Project::new();
    write_boon(&project, "one", 1);
    write_boon(&project, "two", 9);
    std::os::unix::fs::symlink("one", project.path("extra")).unwrap();
    project.commit(".");
    std::fs::remove_file(project.path("extra")).unwrap();
    std::os::unix::fs::symlink("two", project.path("extra")).unwrap();
    assert_eq!(since(&project, "--pack extra"), only_the_script());
}

#[test]
fn a_pack_with_no_history_is_said_to_have_none() {
    let project = Project::new();
    write_boon(&project, "extra", 1);
    project.run("diff card-g --since HEAD --pack extra").exits(2).says("git cannot read that revision");
    project.write(".gitignore", "extra").commit(".");
    project
        .run("diff card-g --since HEAD --pack extra --games 5 --players random,random")
        .exits(0)
        .says("git has no history of extra");
    project.write("extra/.git", "not what git expects");
    project
        .run("diff card-g --since HEAD --pack extra")
        .exits(2)
        .says("git cannot read that revision in extra");
}
