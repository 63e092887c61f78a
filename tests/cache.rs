//! The trace cache and the predicate memo change nothing: on, off or too small.

use cardwright_engine::Pack;
use cardwright_engine::internal::{Chance, Event, Player, Settings, scenario};

use crate::support::{
    entries, frozen, lab, lines_of, load_with, pack, played, repository, shipped, shipped_games,
};

fn settings() -> [Settings; 3] {
    [None, Some(0), Some(12_000)].map(|cache_bytes| Settings { cache_bytes, ..Settings::default() })
}

/// Gives how many of the games ended in an error.
fn assert_alike(packs: &[Pack], game: &str, player: Player, seeds: u64) -> usize {
    let [on, off, small] = settings().map(|settings| {
        let rules = load_with(packs, game, settings);
        (0..seeds).map(|seed| lines_of(&played(&rules, &vec![player; rules.seats], seed))).collect::<Vec<_>>()
    });
    assert!(on == off && on == small, "{game} differs with the cache on, off and too small");
    on.iter().filter(|lines| lines.last().is_some_and(|last| last.starts_with("error"))).count()
}

#[test]
fn every_game_is_the_same() {
    for game in shipped_games() {
        assert_eq!(assert_alike(&[shipped()], &game, Player::Random, 3), 0);
    }
    assert_eq!(assert_alike(&[shipped()], "card-g", Player::Search(10), 2), 0);
}

#[test]
fn every_scenario_is_the_same() {
    for game in shipped_games() {
        let [on, off, small] = settings().map(|settings| {
            let rules = load_with(&[shipped()], &game, settings);
            let events = |found: scenario::Scenario| {
                found.play(&rules).events.iter().map(Event::to_json).collect::<Vec<_>>()
            };
            scenario::find(&[shipped()], &game).into_iter().map(events).collect::<Vec<_>>()
        });
        assert!(on == off && on == small, "{game}");
    }
}

#[test]
fn limits_are_met_at_the_same_place() {
    let names = ["loop_endless", "recursion", "resolve_itself", "create_forever"];
    for path in entries(&repository().join("tests/faulty"))
        .iter()
        .filter(|path| names.iter().any(|name| path.ends_with(format!("{name}.rhai"))))
    {
        let card = pack(&[("scripts/card-g/cards/power_plus.rhai", &std::fs::read_to_string(path).unwrap())]);
        assert_eq!(assert_alike(&[frozen(), card], "card-g", Player::Random, 2), 2);
    }
}

/// Writes random scripts, most of which run and some of which fail.
struct Author(Chance);

impl Author {
    const GRAMMAR: [(&str, &[&str]); 6] = [
        (
            "INT",
            &[
                "1",
                "0",
                "card.power",
                "me.bonus",
                "ZONE.len",
                "sum(ZONE, \"power\")",
                "current(card, \"power\")",
                "game().turn",
                "(INT + INT)",
                "(INT % 3)",
                "random(0, 2)",
            ],
        ),
        ("ZONE", &["deck()", "table()", "hand(me)", "board(me)", "hand(me.opponent)", "board(me.opponent)"]),
        (
            "CARD",
            &[
                "card",
                "card",
                "first(ZONE)",
                "last(ZONE)",
                "random(ZONE)",
                "highest(ZONE, \"n\")",
                "choose(me, ZONE, \"?\")",
                "card.friend",
            ],
        ),
        (
            "CARDS",
            &[
                "CARD",
                "ZONE",
                "playable(ZONE)",
                "cards(ZONE).filter(|c| c != card)",
                "[CARD, CARD]",
                "choose_many(me, ZONE, 0..=2, \"?\")",
                "choose_group(me, table(), 2, \"is_even\", \"?\")",
            ],
        ),
        (
            "TEST",
            &[
                "INT > INT",
                "CARD == CARD",
                "CARD != ()",
                "card in ZONE",
                "ZONE.is_empty",
                "has_group(table(), 2, \"is_even\")",
                "choose(me, [true, false], \"?\")",
            ],
        ),
        (
            "DEED",
            &[
                "card.power = INT;",
                "me.bonus += INT;",
                "move(CARDS, ZONE);",
                "deal(ZONE, ZONE, 1);",
                "shuffle(ZONE);",
                "say([INT, CARD]);",
                "card.friend = CARD;",
                "if TEST { DEED } else { DEED }",
                "for c in cards(ZONE) { if TEST { c.power += 1; } }",
                "reset(CARDS);",
                "reveal(CARDS, me);",
                "num(1, ZONE);",
                "say(emit(\"ping\", #{ n: INT, cards: cards(ZONE) }).n);",
                "destroy(CARD);",
                "say(choose(me, [0, false, \"\"], \"?\"));",
                "if TEST { say(CARD.power / INT); }",
            ],
        ),
    ];

    fn write(&mut self, pattern: &str, depth: usize) -> String {
        let found =
            Self::GRAMMAR.iter().filter_map(|&(symbol, forms)| Some((pattern.find(symbol)?, symbol, forms)));
        let Some((at, symbol, forms)) = found.min_by_key(|(at, symbol, _)| (*at, usize::MAX - symbol.len()))
        else {
            return pattern.to_owned();
        };
        let form = forms[if depth > 3 { 0 } else { self.0.below(forms.len()) }];
        format!(
            "{}{}{}",
            &pattern[..at],
            self.write(form, depth + 1),
            self.write(&pattern[at + symbol.len()..], depth)
        )
    }
}

#[test]
fn generated_scripts_give_the_same_records_and_errors() {
    const CARD: &str = "fn on_play(card) { let me = game().seat; DEED DEED DEED }
        fn after_turn(card, event) { let me = event.seat; if TEST { DEED } }
        fn before_ping(card, event) { let me = game().seat; event.n += INT; if TEST { cancel(event); } }
        fn modify_power(card, target, value) { if target != card { value + card.power % 2 } }";
    const RULES: &str = "fn setup() { fill(deck()); fill(deck()); shuffle(deck()); deal(deck(), table(), 3); for seat in seats() { deal(deck(), hand(seat), 3); put(\"a\", hand(seat)); put(\"b\", hand(seat)); } }
        fn turn(seat) { let card = choose(seat, hand(seat), \"Play\"); if card != () { play(card, board(seat)); } emit(\"ping\", #{ n: 0 }); }
        fn is_over() { game().turn == 8 }
        fn is_even(cards) { cards.reduce(|total, card| total + (card.n ?? 0), 0) % 2 == 0 }";
    let (scripts, seeds) = (60, 8);
    let failures = (0..scripts).map(|seed| {
        let mut author = Author(Chance::new(seed));
        let [a, b] = [(); 2].map(|()| author.write(CARD, 0));
        println!("{a}\n{b}");
        assert_alike(&lab(RULES, &[("a", "", &a), ("b", "", &b)]), "lab", Player::Random, seeds)
    });
    let share = failures.sum::<usize>() as f64 / (scripts * seeds) as f64;
    assert!(
        (0.02..0.8).contains(&share),
        "both outcomes must be well covered, but {share} of the games failed"
    );
}
