//! `why`: each card, buff and rule behind a figure, and nothing that the seat does not know.

use cardwright_engine::{Game, Reason, Rules};

use crate::support::{Project, every_game, lab_with};

fn lines(reason: &Reason) -> Vec<String> {
    let place = reason.place.iter().map(|place| format!(" @ {}", place.rsplit('/').next().unwrap()));
    let own = reason.text.clone() + &*place.collect::<String>();
    [own].into_iter().chain(reason.details.iter().flat_map(lines).map(|line| format!("  {line}"))).collect()
}

const RULES: &str = r#"fn setup() { let ape = put("ape", board(north())); SETUP }
fn turn(seat) { choose(seat, [1, 2], "Wait"); }
fn is_over() { false }
fn score(seat) { sum(board(seat), "power") + sum(hand(seat), "power") + seat.bonus }
fn modify_power(target, value) { if target.type == "ape" { value + north().bonus } }"#;

fn game(setup: &str, seed: u64) -> Game {
    let cards = [
        ("ape", "params.size = 3", ""),
        (
            "gift",
            "",
            "fn on_play(card, target) {\n target.power += 2;\n buff(target, \"power\", 3, \"turn\");\n}",
        ),
        ("flag", "", "\nfn modify_power(card, target, value) { if target != card { value * 2 } }"),
        ("trap", "", "fn modify_power(card, target, value) { if target.type == \"ape\" { value + 1 } }"),
        ("snare", "", "\n\nfn modify_power(card, target, value) { if target.type == \"ape\" { value + 1 } }"),
    ];
    let zone = "zones.traps = { per_seat = true, visible = \"owner\", active = true }";
    let packs = lab_with(zone, &RULES.replace("SETUP", setup), &cards);
    Rules::load(&packs, "lab", &Default::default()).unwrap().start(seed).unwrap()
}

fn why_ape(game: &Game, seat: usize) -> Vec<String> {
    let view = game.view(seat).unwrap();
    let ape =
        view.zones.iter().flat_map(|zone| zone.cards.iter().flatten()).find(|card| card.card_type == "ape");
    lines(&game.explain_card(seat, ape.unwrap().id).unwrap())
}

#[test]
fn each_change_is_named_with_its_line() {
    let game = game(
        r#"play(put("gift", hand(north())), table(), ape); put("flag", board(south())); let n = north(); n.bonus = 1;"#,
        0,
    );
    let expected = [
        "ape in north's board",
        "  size is 3 @ ape.toml:3",
        "  power is 11",
        "    +2 by gift, in setup @ gift.rhai:2",
        "    +3 by gift, until this turn ends @ gift.rhai:3",
        "    +5 by flag in south's board @ flag.rhai:2",
        "    +1 by the rules @ rules.rhai:5",
    ];
    assert_eq!(why_ape(&game, 1), expected);
    let score = lines(&game.explain_score(1, 0).unwrap());
    assert_eq!(
        score[..3],
        ["north's score: 12 @ rules.rhai:4", "  +11 for ape in north's board", "    power is 11"]
    );
    assert!(score.contains(&"  +1 for north's bonus".to_owned()), "{score:#?}");
    assert_eq!(
        (game.explain_card(0, 99), game.explain_score(0, 2), game.explain_score(2, 0)),
        (None, None, None)
    );
}

#[test]
fn games_that_a_seat_cannot_tell_apart_are_explained_alike() {
    let setups = [
        r#"put(random(["trap", "snare"]), traps(south()));"#,
        r#"resolve(put("gift", hand(south())), ape); put(random(["trap", "num"]), hand(south()));"#,
        r#"let n = random(0, 5); let one = num(1, hand(south())); one.power = n; let other = num(2, hand(south())); other.power = 5 - n;"#,
    ];
    for setup in setups {
        let told = |seed, seat| {
            let game = game(setup, seed);
            [
                why_ape(&game, seat),
                lines(&game.explain_score(seat, 0).unwrap()),
                lines(&game.explain_score(seat, 1).unwrap()),
            ]
            .concat()
        };
        let first = told(0, 0);
        assert!((1..8).all(|seed| told(seed, 0) == first), "{setup}");
        assert!(first.iter().any(|line| line.contains("you cannot see")), "{first:#?}");
        assert!(
            first.iter().all(|line| ["trap", "snare", "gift"].iter().all(|secret| !line.contains(secret))),
            "{first:#?}"
        );
        assert!(told(0, 1).iter().all(|line| !line.contains("you cannot see")), "{:#?}", told(0, 1));
    }
}

#[test]
fn a_person_asks_at_the_prompt() {
    let typed = "1\n1\n1\n1\n1\n1\nwhy score\nWhy rival\nwhy 1\nwhy powr+\nwhy\nquit\n";
    let ran = Project::frozen().type_in("play card-g --players human,random --seed 1", typed).exits(0);
    let ran = ran
        .says("player's score:")
        .says("scripts/card-g/rules.rhai:")
        .says(".rhai:2)")
        .says("in player's hand");
    assert_eq!(
        ran.says("you can see no card `powr+`")
            .says("type `why score`")
            .out
            .matches("rival's score:")
            .count(),
        2
    );
}

/// Checks that each figure is the sum of its parts, and gives how many parts there are.
fn parts_of(reason: &Reason, place: &str) -> usize {
    let amounts = Vec::from_iter(reason.details.iter().filter_map(|detail| detail.amount));
    let figure = reason
        .text
        .rsplit(' ')
        .next()
        .and_then(|last| last.parse::<i64>().ok())
        .filter(|_| reason.amount.is_none());
    assert!(amounts.is_empty() || figure == Some(amounts.iter().sum()), "{place}: {:#?}", lines(reason));
    amounts.len() + reason.details.iter().map(|detail| parts_of(detail, place)).sum::<usize>()
}

#[test]
#[ignore = "slow"]
fn in_every_game_the_parts_add_up() {
    for (name, pack, id) in every_game() {
        let mut game = Rules::load(&[pack], &id, &Default::default()).unwrap().start(2).unwrap();
        for answers in [12, 2000] {
            for _ in 0..answers {
                let Ok(picks) = game.suggestion("random") else { break };
                game.answer(&picks).unwrap();
            }
            let (view, score) = (game.view(0).unwrap(), game.explain_score(0, 0).unwrap());
            assert!(parts_of(&score, &name) > 0 || view.seats[0].score == 0, "{name}");
            let is_over = view.winners.is_some();
            assert!(
                !is_over || lines(&score).iter().all(|line| !line.contains("cannot see")),
                "{name}: {:#?}",
                lines(&score)
            );
            let last = view.zones.iter().flat_map(|zone| zone.cards.iter().flatten()).next_back();
            last.inspect(|card| _ = parts_of(&game.explain_card(0, card.id).unwrap(), &name));
        }
    }
}

fn why_score(rules: &str) -> Vec<String> {
    let rules =
        format!("fn turn(seat) {{ choose(seat, [1, 2], \"Wait\"); }} fn is_over() {{ false }} {rules}");
    let game = Rules::load(&lab_with("", &rules, &[]), "lab", &Default::default()).unwrap().start(0).unwrap();
    lines(&game.explain_score(0, 0).unwrap())
        .iter()
        .map(|line| line.split(" @").next().unwrap().to_owned())
        .collect()
}

#[test]
fn cards_that_score_only_together_are_one_part() {
    let told = why_score(
        "fn setup() { for n in [1, 2, 5, 5] { num(n, board(north())); } num(4, deck()); }
         fn has(seat, n) { cards(board(seat)).filter(|c| c.n == n).len }
         fn score(seat) { 10 * min(has(seat, 1), has(seat, 2)) + 3 * has(seat, 5) + sum(deck(), \"n\") - 7 }",
    );
    let expected = [
        "north's score: 13",
        "  +6 for N5 ×2 in north's board",
        "  +10 for N1 and N2 together in north's board",
        "  +4 for what you cannot see, such as the cards in deck",
        "  -7 by the rules",
    ];
    assert_eq!(told, expected);
}

#[test]
fn a_card_with_a_hook_is_worth_what_it_shows() {
    let parts = |types: &[&str]| {
        let cards = [
            ("ape", "", ""),
            (
                "herd",
                "",
                "fn modify_power(card, target, value) { if target == card { board(card.owner).len / 3 } }",
            ),
            (
                "toll",
                "",
                "fn modify_power(card, target, value) { if target.owner != card.owner { value - 1 } }",
            ),
            ("flag", "", "fn modify_power(card, target, value) { if target != card { value + 2 } }"),
        ];
        let rules = format!(
            "fn setup() {{ for type in {types:?} {{ put(type, board(north())); }} }}
             fn turn(seat) {{ choose(seat, [1, 2], \"Wait\"); }} fn is_over() {{ false }}
             fn score(seat) {{ sum(board(seat), \"power\") }}"
        );
        let rules = Rules::load(&lab_with("", &rules, &cards), "lab", &Default::default()).unwrap();
        let parts = rules.start(0).unwrap().explain_score(0, 0).unwrap().details;
        Vec::from_iter(parts.into_iter().map(|part| part.text.replace(" in north's board", "")))
    };
    assert_eq!(parts(&["herd", "ape", "ape"]), ["+1 for herd"]);
    assert_eq!(parts(&["toll", "ape", "flag"]), ["+2 for toll", "+2 for ape"]);
}

#[test]
fn a_change_by_the_rules_is_told_with_the_note_before_it() {
    let told = why_score(
        "fn setup() { let me = north(); me.bonus = 5; note(\"north is caught out\"); me.bonus -= 2; }",
    );
    assert_eq!(told, ["north's score: 3", "  +5 in setup", "  -2 in setup, after \"north is caught out\""]);
}

#[test]
fn a_flag_has_its_last_change_and_none_once_it_is_as_it_began() {
    let why = |changes: &str| {
        let rules = RULES.replace("SETUP", changes);
        let packs = lab_with("values.card.angry = false", &rules, &[("ape", "", "")]);
        let lines = why_ape(&Rules::load(&packs, "lab", &Default::default()).unwrap().start(1).unwrap(), 0);
        lines.iter().filter(|line| line.contains("angry") || line.contains("made")).count()
    };
    assert_eq!(why("ape.angry = true; ape.angry = false;"), 0);
    assert_eq!(why("ape.angry = true; ape.angry = false; ape.angry = true;"), 2);
}
