//! Scripts that give a surprising result: `check` points to the way out, and that way gives the right one.

use crate::support::Project;

fn edit(project: &Project, path: &str, change: impl Fn(String) -> String) {
    project.write(path, change(project.read(path)));
}

#[test]
fn a_card_can_hear_its_destruction() {
    let project = Project::case("destroy-fires-nothing");
    project.run("test card-g-mana").exits(1).says("`bonus` is 0");
    project.run("check card-g-mana").exits(0).says("martyr.rhai").says("fn after_destroy(card, event)");
    edit(&project, "scripts/card-g-mana/cards/martyr.rhai", |script| {
        script + "fn after_destroy(card, event) { if event.card == card { event.from.owner.bonus += 3; } }"
    });
    project.run("test card-g-mana").exits(0);
    assert_eq!(project.run("check card-g-mana").exits(0).err, "");
}

#[test]
fn cards_can_leave_at_once() {
    let project = Project::case("wipe-is-not-simultaneous");
    project.run("test card-g").exits(1).says("`bonus` is 1");
    project.run("check card-g").exits(0).says("mourner.rhai").says("move_together(");
    edit(&project, "scripts/card-g/cards/flood.rhai", |script| script.replace("move(", "move_together("));
    project.run("test card-g").exits(0);
    assert_eq!(project.run("check card-g").exits(0).err, "");
}

#[test]
fn an_aura_can_read_an_aura() {
    let project = Project::case("aura-reads-aura");
    project.run("test card-g").exits(1).says("score is 4");
    project
        .run("check card-g")
        .exits(0)
        .says("captain.rhai")
        .says("mirror.rhai")
        .says("reads_current = true");
    for id in ["captain", "mirror"] {
        edit(&project, &format!("content/card-g/cards/{id}.toml"), |toml| toml + "reads_current = true\n");
    }
    project.run("test card-g").exits(0);
    assert_eq!(project.run("check card-g").exits(0).err, "");
}

#[test]
fn a_long_combo_is_not_called_endless() {
    let project = Project::case("finite-combo-called-endless");
    let play =
        |life: u32| project.run(&format!("play drain --players random,random --seed 1 --set life={life}"));
    play(129).exits(0).says("a wins (a 259, b 0)");
    assert!(!play(2000).exits(1).says("`queue`").err.contains("without end"));
    edit(&project, "scripts/drain/rules.rhai", |script| script.replace("emit(", "queue("));
    play(2000).exits(0).says("a wins (a 4001, b 0)");
    edit(&project, "scripts/drain/rules.rhai", |script| script.replace("seat.life > 0", "true"));
    project.run("simulate drain --games 1").exits(1).says("too much work");
}
