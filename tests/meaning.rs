//! Scripts mean what they say: a name has one meaning, and nothing is ignored in silence.

use cardwright_core::play::session::Session;

use crate::support::{Project, expect_notes, lab, load};

const NOTHING: &[&[usize]] = &[];

#[test]
fn a_helper_of_the_rules_beats_a_built_in_in_every_file() {
    let calls = "say([sign(5), shift([7, 8]), [5].map(|n| sign(n)), (5).sign(), [7, 8].shift()]);";
    let rules = format!(
        "fn sign(n) {{ 99 }} fn shift(items) {{ \"mine\" }} fn setup() {{ {calls} resolve(put(\"a\", deck())); resolve(put(\"b\", deck())); }}"
    );
    let own = "fn sign(n) { 7 } fn on_play(card) { say([sign(5), EARLY]); } const EARLY = shift([1]);";
    let expected = r#"[99, "mine", [99], 1, 7]; [99, "mine", [99], 1, 7]; [7, "mine"]"#;
    expect_notes(
        &rules,
        &[("a", "", &format!("fn on_play(card) {{ {calls} }}")), ("b", "", own)],
        NOTHING,
        expected,
    );
}

#[test]
fn an_overriding_helper_beats_a_built_in_in_the_file_that_it_overrides() {
    let project = Project::frozen();
    project.write(
        "scripts/card-g/first.rhai",
        "fn sign(n) { 1 } fn after_finish(event) { note(`sign ${sign(-5)}`); }",
    );
    project.write("later/scripts/card-g/second.rhai", "fn sign(n) { 2 }");
    project.run("play card-g --players random,random --pack later").exits(0).says("sign 2");
}

#[test]
fn a_closure_belongs_to_the_file_that_it_was_written_in() {
    let card = |bonus: &str| {
        format!("fn on_play(card) {{\n    say(apply(|| bonus() / card.power));\n}}\nfn bonus() {{ {bonus} }}")
    };
    let [nine, one, five] = ["9", "1", "5"].map(card);
    let rules = "fn apply(f) { f.call() } fn setup() { for type in [\"a\", \"b\", \"c\"] { let c = put(type, deck()); c.power = 1; resolve(c); } resolve(put(\"b\", deck())); }";
    let cards = [("a", "", nine.as_str()), ("b", "", &one), ("c", "", &five)];
    expect_notes(rules, &cards, NOTHING, "9; 1; 5; error: this divides by zero");
    let session = Session::start(load(&lab(rules, &cards), "lab"), 0);
    let error = session.error().unwrap();
    assert_eq!((error.file(), error.line()), (Some("scripts/lab/cards/b.rhai"), Some(2)));
}

#[test]
fn a_constant_closure_keeps_what_it_captured_and_nothing_else() {
    let rules = "const B = 5; const GET = || B ?? 0; const ALL = #{ f: [|| B] }; const NEXT = { let n = 0; || { n += 1; n } };
        fn turn(seat) { say([GET.call(), ALL.f[0].call(), NEXT.call()]); } fn is_over() { game().turn == 2 }";
    expect_notes(rules, &[], NOTHING, "[5, 5, 1]; [5, 5, 1]");
}

#[test]
fn a_copy_of_a_constant_may_be_changed_and_the_constant_may_not() {
    let body = "let a = []; a.push(ONE); a[0] += 1; for n in TABLE { n *= 2; a.push(n); } say([a, TABLE.get(0), TABLE.extract(1)]);";
    expect_notes(
        &format!("const ONE = 1; const TABLE = [3, 4]; fn setup() {{ {body} }}"),
        &[],
        NOTHING,
        "[[2, 6, 8], 3, [4]]",
    );
    for change in ["TABLE.push(1);", "TABLE[0] = 1;", "push(TABLE, 1);"] {
        let rules = format!("const TABLE = [3]; fn setup() {{ {change} }}");
        expect_notes(&rules, &[], NOTHING, "error: a `const` cannot be changed");
    }
}

#[test]
fn cards_are_sorted_and_thinned_by_a_name() {
    let cases = [
        ("c.sort(\"n\"); say(c);", "[N1, N3, N3, N4, blank]"),
        ("c.sort_desc(\"n\"); say(c);", "[N4, N3, N3, N1, blank]"),
        ("say([c.order(\"type\"), c]);", "[[blank, N3, N1, N4, N3], [N3, blank, N1, N4, N3]]"),
        // The current value, as `sum` reads it.
        ("c.sort(\"power\"); say(c);", "[N4, N3, N3, N1, blank]"),
        ("c.sort(\"n\"); c.dedup(\"n\"); say(c);", "[N1, N3, N4, blank]"),
        ("c.dedup(\"type\"); say(c);", "[N3, blank, N1]"),
        (
            "let s = south(); s.bonus = -1; say([seats().order(\"bonus\"), seats().order_desc(\"name\")]);",
            "[[south, north], [south, north]]",
        ),
        ("say([#{ a: 2 }, #{ a: 1 }].order(\"a\"));", "[#{\"a\": 1}, #{\"a\": 2}]"),
        (
            "let n = [1, 3, 2]; n.sort(\"falling\");",
            "error: only cards, seats and maps have a `falling` to go by",
        ),
        ("c.sort(\"powr\");", "error: no card has a param or value `powr`"),
        ("[2, 1].order(\"n\");", "error: only cards, seats and maps have a `n` to go by"),
        (
            "say([[\"say\", \"b\"].index_of(\"say\"), [\"a\", \"sign\"].index_of(\"sign\"), [1, 5].index_of(\"is_big\")]);",
            "[0, 1, -1]",
        ),
    ];
    for (body, expected) in cases {
        let rules = format!(
            "fn falling(a, b) {{ b - a }} fn is_big(n) {{ n > 2 }} fn modify_power(target, value) {{ value - (current(target, \"n\") ?? 0) }}
            fn setup() {{ num(3, deck()); put(\"blank\", deck()); for n in [1, 4, 3] {{ num(n, deck()); }} let c = cards(deck()); {body} }}"
        );
        expect_notes(&rules, &[("blank", "", "")], NOTHING, expected);
    }
}

#[test]
fn only_a_result_that_is_wasted_or_is_nothing_is_doubted() {
    let warnings = |body: &str| {
        let rules = format!(
            "fn worth() {{ 1 }} fn setup() {{ let all = cards(deck()); let card = first(all);\n{body}\n}}"
        );
        let rules = load(&lab(&rules, &[]), "lab");
        rules.program.lints.iter().map(|warning| warning.message().to_owned()).collect::<Vec<_>>().join("; ")
    };
    for sound in [
        "let n = all.filter(|c| c.type == \"num\");",
        "let n = all.filter(|c| { let m = 1; c.n == m }); say(n);",
        "let n = all.some(|c| if c.n > 1 { c.power == 1 } else { c.power == 2 });",
        "let is_one = if true { card.n == 1 } else { false }; say(is_one);",
        "say(`${card.n == 1}`); say(switch 1 { 1 => card.n == 1, _ => false });",
        "all.sort(\"n\"); if true { all.reverse() } all.push(card);",
    ] {
        assert_eq!(warnings(sound), "", "{sound}");
    }
    for wasted in [
        "card.power == 1;",
        "if true { card.power == 1; } say(1);",
        "all.filter(|c| { c.power == 1; true });",
    ] {
        assert_eq!(warnings(wasted), "this compares, and changes nothing", "{wasted}");
    }
    for nothing in [
        "let sorted = all.sort(\"n\");",
        "for c in all.sort(|a, b| a.n - b.n) {}",
        "say(all.sort(\"n\").len);",
    ] {
        assert_eq!(warnings(nothing), "`sort` changes what it is called on, and gives `()`", "{nothing}");
    }
    let hidden = "let worth = 2; all.filter(|c| c.n > worth);";
    assert_eq!(warnings(hidden), "here `worth` is the function of that name, and not the variable");
}

#[test]
fn an_unreadable_rules_file_is_one_error_wherever_the_pack_lies() {
    for pack in ["plain", "my-cards", "cards"] {
        let project = Project::new();
        project.write(&format!("{pack}/content/g/game.toml"), "seats = [\"a\"]");
        project.write(&format!("{pack}/scripts/g/rules.rhai"), b"// caf\xe9\nfn setup() {}");
        let found: serde_json::Value =
            serde_json::from_str(&project.run(&format!("check g --json --pack {pack}")).exits(1).out)
                .unwrap();
        assert_eq!(found["diagnostics"].as_array().unwrap().len(), 1, "{found}");
    }
}

#[test]
fn a_hook_that_only_the_log_calls_does_not_stop_the_game() {
    for (file, script) in [
        ("scripts/card-g/early.rhai", "fn score(seat) { 10 / game().turn }"),
        ("scripts/card-g/cards/steal.rhai", "fn label(card) { `${1 / 0}` }"),
    ] {
        let project = Project::frozen();
        project.write(&format!("more/{file}"), script);
        project.run("simulate card-g --pack more --games 5").exits(0);
        project
            .run("play card-g --pack more --players random,random")
            .exits(0)
            .says("Game over")
            .says("warning: this divides by zero");
        project.run("check card-g --pack more").exits(1).says("error: this divides by zero");
    }
}

#[test]
fn check_and_the_profile_say_what_is_interpreted() {
    let project = Project::frozen();
    let script = "fn on_play(card) {\n    card.power = half(card.power) + many();\n}\nfn half(n) { (n * 0.5).to_int() }
        fn many() { if game().turn == 1 { let a = []; a.pad(3000, 0); } 1 }";
    project.card("odd", "label = \"Odd\"\nweight = 20", script);
    let checked = project.run("check card-g --games 50").exits(0).says("no faults").says("odd.rhai:4:19");
    checked
        .says("note: `half` is interpreted")
        .says("it uses a decimal")
        .says("`on_play` is sometimes interpreted")
        .says("over 2048 items");
    let result = project.run("simulate card-g --games 200 --seed 1 --profile --json").json();
    let row = |name: &str| {
        result["profile"].as_array().unwrap().iter().find(|row| row["function"] == name).unwrap()
    };
    assert_eq!(
        (&row("draft")["calls"], &row("picker")["calls"], &row("picker")["interpreted"]),
        (&200.into(), &2000.into(), &0.into())
    );
    assert!(row("half")["work"].as_u64() > Some(0) && row("half")["work"] == row("half")["interpreted"]);
    project
        .run("simulate card-g --games 10 --profile")
        .exits(0)
        .says("calls a game")
        .says("scripts/card-g/rules.rhai:19");
}
