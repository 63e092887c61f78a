//! Set and base values, durations, granted tags, copies, and cards that leave play and return.

use crate::support::{load_with, shipped};
use cardwright_core::rules::Settings;
use cardwright_engine::Pack;
use cardwright_lab::scenario;
use proptest::prelude::*;

use crate::support::{Project, expect_notes, expect_notes_with, repository, seeded};

const POWER: &str = "fn p(card) { say(current(card, \"power\")); }";

#[test]
fn each_mechanic_of_a_trading_card_game_passes_its_scenarios() {
    let cases = "set-a-number until-your-next-turn grant-a-keyword exact-copy returned-card-is-not-new triggers-by-seat \
        owner-orders-triggers extra-turns win-at-once spell-does-not-fizzle";
    let tests =
        cases.split(' ').map(|case| (case, "bout")).chain([("used-twice-after-leaving", "lanternport")]);
    for ((case, game), is_interpreted) in tests.flat_map(|test| [(test, false), (test, true)]) {
        let packs = [shipped(), Pack::folder(repository().join("tests/cases").join(case))];
        let rules = load_with(&packs, game, Settings { is_interpreted, ..Settings::default() });
        let scenarios = scenario::find(&packs[1..], game);
        assert!(!scenarios.is_empty());
        for found in scenarios {
            let played = found.play(&rules, &Default::default(), None);
            assert!(
                played.has_expectations && played.diagnostics.is_empty(),
                "{case}: {:?}",
                played.diagnostics
            );
        }
    }
}

#[test]
fn a_value_goes_through_its_base_its_buffs_and_its_auras_in_that_order() {
    let rules = r#"fn setup() {
        let c = num(1, board(north())); c.power = 3;
        put("double", board(north())); p(c);
        buff(c, "power", 4); p(c);
        buff(c, "power", #{ base: 5 }); p(c);
        put("halve", board(north())); p(c);
        buff(c, "power", #{ set: 10 }); buff(c, "power", 1); p(c);
    }"#;
    let cards = [
        ("double", "", "fn modify_power(card, target, value) { value * 2 }"),
        ("halve", "", "fn base_power(card, target, value) { value / 2 }"),
    ];
    expect_notes(&format!("{rules}{POWER}"), &cards, &[], "6; 14; 18; 12; 22");
}

#[test]
fn a_helper_that_is_named_like_a_base_hook_stays_a_helper() {
    let rules = "fn base_power(card, more) { 100 } fn setup() { let c = num(1, board(north())); p(c); say(base_power(c, 1)); }";
    expect_notes(&format!("{rules}{POWER}"), &[], &[], "0; 100");
}

#[test]
fn a_buff_until_an_event_lasts_through_its_hooks_and_one_given_in_them_stays() {
    let rules = r#"
        fn c() { first(board(north())) }
        fn before_dusk(event) { if event.skip { cancel(event); } }
        fn after_dusk(event) { p(c()); buff(c(), "power", 10, "dusk"); }
        fn setup() {
            buff(num(1, board(north())), "power", 1, "dusk");
            emit("dusk", #{ skip: true }); p(c()); emit("dusk", #{ skip: false }); p(c());
            buff(c(), "power", 100, "play"); p(c()); play(num(2, hand(north())), table()); p(c());
        }"#;
    expect_notes(&format!("{rules}{POWER}"), &[], &[], "1; 1; 10; 110; 10");
}

#[test]
fn an_aura_of_tags_reaches_later_cards_and_may_read_tags() {
    let rules = r#"fn setup() {
        let lord = put("lord", board(north())); put("lord", board(north()));
        let c = num(1, board(north())); say(c.tags);
        revoke(c, "plain"); say(c.tags);
        grant(c, "plain", "turn"); say(c.tags);
        silence(board(north())); say(c.tags);
    }"#;
    let lord = r#"fn modify_tags(card, target, tags) { if "plain" in target.tags { tags + ["guard"] } }"#;
    expect_notes(
        rules,
        &[("lord", "", lord)],
        &[],
        r#"["plain", "guard"]; []; ["plain", "guard"]; ["plain"]"#,
    );
}

#[test]
fn a_card_that_dies_is_heard_with_its_granted_tags_and_is_new_afterwards() {
    let rules = r#"
        fn after_move(event) { say([event.card.tags, event.card.power, game().prize == event.card]); }
        fn setup() {
            let c = num(1, field(north())); let g = game(); let me = north();
            grant(c, "guard"); c.power = 2; g.prize = c; me.marks = [c, 7];
            move(c, field(south())); move(c, table());
            say([c.tags, c.power, g.prize, me.marks, c.home, c.controller]);
        }"#;
    let toml = "zones.field = { per_seat = true, active = true, resets = true }\nvalues.seat.marks = []";
    let heard = r#"[["plain", "guard"], 2, true]"#;
    expect_notes_with(
        toml,
        rules,
        &[],
        &[],
        &format!(r#"{heard}; {heard}; [["plain"], 0, (), [7], north, south]"#),
    );
}

#[test]
fn a_card_that_a_hook_brings_back_keeps_what_the_hook_then_gives_it() {
    let rules = r#"fn setup() { let c = put("ghoul", field(north())); c.power = 5; move(c, table()); say([c.zone, c.power]); }"#;
    let ghoul =
        "fn after_move(card, event) { if event.to == table() { move(card, event.from); card.power += 1; } }";
    let toml = "zones.field = { per_seat = true, active = true, resets = true }";
    expect_notes_with(toml, rules, &[("ghoul", "", ghoul)], &[], "[field, 1]");
}

#[test]
fn a_play_from_a_shared_zone_is_credited_to_its_controller_unless_the_seat_on_turn_takes_it() {
    let rules = r#"
        fn after_play(event) { say(event.seat); }
        fn setup() {
            let c = num(1, deck()); say([c.home, c.controller]);
            move(c, hand(south())); move(c, table()); play(c, deck()); play(c, board(north()));
            move(c, hand(south())); move(c, deck()); shuffle(deck()); say([c.home, c.controller]);
        }"#;
    expect_notes(rules, &[], &[], "[(), ()]; south; north; [south, ()]");
}

#[test]
fn a_type_can_be_read_without_a_card() {
    let rules = r#"fn setup() { say(params_of("ox").cost); say(params_of("ox").hue); say(3 in params_of("num").n); say(tags_of("num")); }"#;
    expect_notes(
        rules,
        &[("ox", "params = { cost = 2, hue = [\"red\", \"blue\"] }", "")],
        &[],
        r#"2; ["red", "blue"]; true; ["plain"]"#,
    );
}

#[test]
fn a_sheet_holds_hooks_in_columns_but_a_column_of_figures_or_prose_stays_a_param() {
    let project = Project::new();
    project.copy(&repository().join("tests/cases/set-a-number"));
    project.write(
        "content/bout/cards/more.csv",
        "Name,Base Might,Can Fly,Ability Text,modify_might,after_turn,ability_roar,can_roar\n\
         Yak,4,yes,Draw a card (or two).,value + card.base_might,card.owner.life += 1;,card.owner.life += 5;,card.can_fly != ()\n",
    );
    project.write(
        "content/bout/tests/yak.toml",
        "answers = [\"End\"]\ngiven.north.field = [{ type = \"yak\" }]\n[expect]\nnorth.life = 11\n\
         north.field = [{ ability_text = \"Draw a card (or two).\", current = { might = 4 } }]",
    );
    project.run("test bout yak").exits(0);
}

const UNITS: usize = 3;
const DURATIONS: [&str; 5] = ["forever", "turn", "next_turn", "dusk", "source"];

#[derive(Clone, Copy, Debug)]
enum Change {
    Add(i64),
    Set(i64),
    Base(i64),
    Grant,
    Revoke,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    /// The unit's effect changes the target, for one of `DURATIONS`.
    Buff {
        source: usize,
        target: usize,
        change: Change,
        lasts: usize,
    },
    Assign(usize, i64),
    /// To north's field, south's field or the table.
    Move(usize, usize),
    Silence(usize),
    Dusk,
    EndTurn,
}

/// Unit 0 doubles the others' power. Unit 1 makes their base 1. Unit 2 grants them "guard".
#[derive(Default)]
struct Model {
    stored: [i64; UNITS],
    zone: [usize; UNITS],
    controller: [usize; UNITS],
    is_silenced: [bool; UNITS],
    /// The source, the target, the change, the duration, and the seat whose effect it was.
    buffs: Vec<(usize, usize, Change, &'static str, usize)>,
    on_turn: usize,
}

impl Model {
    fn take(&mut self, step: Step) {
        match step {
            Step::Buff { source, .. } if self.is_silenced[source] => {}
            Step::Buff { source, target, change, lasts } => {
                self.buffs.push((source, target, change, DURATIONS[lasts], self.controller[source]))
            }
            Step::Assign(unit, value) => self.stored[unit] = value,
            Step::Move(unit, to) => {
                let from = std::mem::replace(&mut self.zone[unit], to);
                self.controller[unit] = if to < 2 { to } else { self.controller[unit] };
                if (from < 2) != (to < 2) {
                    self.buffs.retain(|buff| (buff.0, buff.3) != (unit, "source"));
                }
                if from < 2 && to == 2 {
                    (self.stored[unit], self.is_silenced[unit]) = (0, false);
                    self.buffs.retain(|buff| buff.1 != unit);
                }
            }
            Step::Silence(unit) => {
                self.is_silenced[unit] = true;
                self.buffs.retain(|buff| buff.1 != unit && (buff.0, buff.3) != (unit, "source"));
            }
            Step::Dusk => self.buffs.retain(|buff| buff.3 != "dusk"),
            Step::EndTurn => {
                self.on_turn = 1 - self.on_turn;
                self.buffs.retain(|buff| buff.3 != "turn" && (buff.3, buff.4) != ("next_turn", self.on_turn));
            }
        }
    }

    fn describe(&self, unit: usize) -> String {
        let is_reached = |aura: usize| aura != unit && self.zone[aura] < 2 && !self.is_silenced[aura];
        let changes = || self.buffs.iter().filter(|buff| buff.1 == unit).map(|buff| buff.2);
        let base = changes()
            .fold(self.stored[unit], |base, change| if let Change::Base(new) = change { new } else { base });
        let (mut power, mut has_guard) = (if is_reached(1) { 1 } else { base }, false);
        for change in changes() {
            match change {
                Change::Add(amount) => power += amount,
                Change::Set(amount) => power = amount,
                Change::Base(_) => {}
                Change::Grant => has_guard = true,
                Change::Revoke => has_guard = false,
            }
        }
        format!("[{}, {}]", if is_reached(0) { 2 * power } else { power }, has_guard || is_reached(2))
    }
}

fn script_of(step: Step) -> String {
    match step {
        Step::Buff { source, target, change, lasts } => {
            let (kind, amount) = match change {
                Change::Add(amount) => ("add", amount),
                Change::Set(amount) => ("set", amount),
                Change::Base(amount) => ("base", amount),
                Change::Grant => ("grant", 0),
                Change::Revoke => ("revoke", 0),
            };
            format!("resolve(u[{source}], [u[{target}], {kind:?}, {amount}, {:?}]);", DURATIONS[lasts])
        }
        Step::Assign(unit, value) => format!("u[{unit}].power = {value};"),
        Step::Move(unit, to) => {
            format!("move(u[{unit}], {});", ["field(north())", "field(south())", "table()"][to])
        }
        Step::Silence(unit) => format!("silence(u[{unit}]);"),
        Step::Dusk => "emit(\"dusk\", #{});".to_owned(),
        Step::EndTurn => "return; } turn -= 1; if turn == 0 {".to_owned(),
    }
}

fn any_step() -> impl Strategy<Value = Step> {
    let (unit, amount) = (|| 0..UNITS, || -3..9_i64);
    let change = prop_oneof![
        amount().prop_map(Change::Add),
        amount().prop_map(Change::Set),
        amount().prop_map(Change::Base),
        Just(Change::Grant),
        Just(Change::Revoke)
    ];
    prop_oneof![
        6 => (unit(), unit(), change, 0..DURATIONS.len()).prop_map(|(source, target, change, lasts)| Step::Buff { source, target, change, lasts }),
        1 => (unit(), amount()).prop_map(|(unit, value)| Step::Assign(unit, value)),
        3 => (unit(), 0..3_usize).prop_map(|(unit, to)| Step::Move(unit, to)),
        1 => unit().prop_map(Step::Silence),
        1 => Just(Step::Dusk),
        2 => Just(Step::EndTurn),
    ]
}

const GIVE: &str = r#"fn on_play(card, order) {
    switch order[1] {
        "add" => buff(order[0], "power", order[2], order[3]),
        "set" => buff(order[0], "power", #{ set: order[2] }, order[3]),
        "base" => buff(order[0], "power", #{ base: order[2] }, order[3]),
        "grant" => grant(order[0], "guard", order[3]),
        "revoke" => revoke(order[0], "guard", order[3]),
    }
}"#;

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn random_mixes_of_lasting_effects_agree_with_a_model(steps in prop::collection::vec(any_step(), 1..30)) {
        let (mut model, mut body, mut expected) = (Model::default(), String::new(), Vec::new());
        for step in steps {
            model.take(step);
            body += &(script_of(step) + " look(u);\n");
            expected.push(format!("[{}]", Vec::from_iter((0..UNITS).map(|unit| model.describe(unit))).join(", ")));
        }
        let rules = format!(r#"
            fn setup() {{ for type in ["a", "b", "c"] {{ put(type, field(north())); }} }}
            fn look(u) {{ say(u.map(|c| [current(c, "power"), "guard" in c.tags])); }}
            fn night() {{ emit("dusk", #{{}}); }}
            fn is_over() {{ false }}
            fn turn(seat) {{
                let u = (cards(field(north())) + cards(field(south())) + cards(table())).order("type");
                let turn = game().turn - 1;
                if turn == 0 {{ {body} }}
                end_game();
            }}"#);
        let auras = [
            "fn modify_power(card, target, value) { if target != card { value * 2 } }",
            "fn base_power(card, target, value) { if target != card { 1 } }",
            "fn modify_tags(card, target, tags) { if target != card { tags + [\"guard\"] } }",
        ].map(|aura| format!("{aura}\n{GIVE}"));
        let cards = [("a", "", &*auras[0]), ("b", "", &*auras[1]), ("c", "", &*auras[2])];
        let toml = "zones.field = { per_seat = true, active = true, resets = true }";
        expect_notes_with(toml, &rules, &cards, &[], &expected.join("; "));
    }
}
