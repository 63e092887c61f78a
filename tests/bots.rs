//! The search bot plays well, and knows no more than its seat.

use std::rc::Rc;

use cardwright_engine::internal::{self, Chance, Player, Ruleset, Session, Status};

use crate::support::{Project, frozen, lab, load, pack, played};

const BOT: Player = Player::Search(60);

/// North guesses a number from 1 to 5, and wins if that is `truth`.
fn guessing_game(setup: &str, turn: &str, truth: &str) -> Rc<Ruleset> {
    let rules = format!(
        "fn setup() {{ {setup} }} fn is_over() {{ game().turn == 1 }}
         fn turn(seat) {{ {turn} let guess = choose(seat, [1, 2, 3, 4, 5], \"Guess\"); seat.bonus = if guess == {truth} {{ 1 }} else {{ -1 }}; }}"
    );
    load(&lab(&rules, &[]), "lab")
}

const SHUFFLED: &str = "fill(deck()); shuffle(deck());";
const GUESSING_GAMES: [(&str, &str, &str); 13] = [
    (SHUFFLED, "", "first(deck()).n"),
    ("", SHUFFLED, "first(deck()).n"),
    (SHUFFLED, "let secret = first(deck()).n;", "secret"),
    ("", "fill(deck()); shuffle(deck()); let secret = first(deck()).n;", "secret"),
    ("generate(deck(), 1);", "", "first(deck()).n"),
    ("put(\"num\", deck());", "", "first(deck()).n"),
    ("num(random(1, 5), deck());", "", "first(deck()).n"),
    ("let c = num(1, deck()); c.power = random(1, 5);", "", "first(deck()).power"),
    ("", "let secret = random(1, 5);", "secret"),
    ("", "let secret = choose(south(), [1, 2, 3, 4, 5], \"Hide\");", "secret"),
    ("fill(table());", "let secret = choose(south(), table(), \"Hide\");", "secret.n"),
    ("fill(deck()); move(choose(south(), deck(), \"Hide\"), hand(south()));", "", "first(hand(south())).n"),
    ("fill(deck());", "let queen = first(deck()); shuffle(deck());", "cards(deck()).index_of(queen) + 1"),
];

fn wins(rules: &Rc<Ruleset>, games: u64) -> usize {
    (0..games).filter(|&seed| played(rules, &[BOT, Player::Random], seed).view(0).seats[0].score > 0).count()
}

#[test]
fn it_does_no_better_than_chance_at_a_secret() {
    for (setup, turn, truth) in GUESSING_GAMES {
        // Chance is 40 of 200, with a standard deviation under 6.
        let wins = wins(&guessing_game(setup, turn, truth), 200);
        assert!((20..=60).contains(&wins), "{wins} wins with: {setup} {turn}");
    }
}

#[test]
fn games_that_its_seat_cannot_tell_apart_give_the_same_move() {
    for (setup, turn, truth) in GUESSING_GAMES {
        let rules = guessing_game(setup, turn, truth);
        for bot_seed in 0..3 {
            let answer = |seed| {
                internal::choose_with_seed(
                    &played(&rules, &[Player::Human, Player::Random], seed),
                    BOT,
                    bot_seed,
                )
                .unwrap()
            };
            assert!((1..12).all(|seed| answer(seed) == answer(0)), "{setup} {turn}");
        }
    }
}

#[test]
fn the_rivals_draft_does_not_depend_on_the_cards_that_the_player_took() {
    let rules = load(&[frozen()], "card-g");
    for seed in 0..6 {
        // The same five cards, taken in two orders.
        let rival_picks = [[0, 0, 0, 0, 0], [4, 3, 2, 1, 0]].map(|picks| {
            let mut session = Session::start(rules.clone(), seed);
            picks.iter().for_each(|&pick| session.answer(&[pick]).unwrap());
            (session.view(1), internal::choose(&session, BOT))
        });
        assert_eq!(rival_picks[0], rival_picks[1]);
    }
}

#[test]
fn it_always_uses_what_it_was_shown() {
    let told = [
        (SHUFFLED, "reveal(first(deck()), seat);", "first(deck()).n"),
        ("generate(deck(), 4); reveal(first(deck()), north());", "", "first(deck()).n"),
        (
            "",
            "fill(deck()); shuffle(deck()); let secret = first(deck()).n; reveal(first(deck()), seat);",
            "secret",
        ),
        ("fill(deck()); shuffle(deck()); deal(deck(), table(), 4);", "", "first(deck()).n"),
        ("", "let secret = random(1, 5); say(secret);", "secret"),
        ("", "let secret = random(0, 999999); say(secret);", "secret % 5 + 1"),
        ("", "let secret = choose(south(), [1, 2, 3, 4, 5], \"Hide\"); say(secret);", "secret"),
    ];
    for (setup, turn, truth) in told {
        assert_eq!(wins(&guessing_game(setup, turn, truth), 20), 20, "{setup} {turn}");
    }
}

#[test]
fn it_prefers_the_better_margin_once_the_result_is_settled() {
    for (lead, best) in [(50, 59), (-50, -41)] {
        let rules =
            format!("fn setup() {{ let s = north(); s.bonus = {lead} + choose(s, [3, 9, 1, 6], \"?\"); }}");
        let rules = load(&lab(&rules, &[]), "lab");
        assert!((0..10).all(|seed| played(&rules, &[BOT, BOT], seed).view(0).seats[0].score == best));
    }
}

#[test]
fn it_honours_the_goal() {
    // The greedy choice scores more, and loses.
    let rules = "fn setup() { let n = north(); let s = south(); n.bonus = choose(n, [1, 5], \"?\"); s.bonus = 2 * n.bonus - 2; }";
    let score = |goal: &str| {
        let variant =
            pack(&[("content/variant/game.toml", &format!("extends = \"lab\"\ngoal = \"{goal}\""))]);
        played(&load(&[lab(rules, &[]).to_vec(), vec![variant]].concat(), "variant"), &[BOT, BOT], 0)
            .view(0)
            .seats[0]
            .score
    };
    assert_eq!((score("win"), score("score")), (1, 5));
}

#[test]
fn it_picks_several_and_knows_when_to_stop() {
    let rules = "fn setup() { let s = north(); s.bonus = 20; for n in choose_many(s, [4, -6, 7, -9, 5], 1..=5, \"?\") { s.bonus += n; } }";
    assert_eq!(
        played(&load(&lab(rules, &[]), "lab"), &[Player::Search(600), BOT], 0).view(0).seats[0].score,
        36
    );
}

#[test]
fn it_beats_random_play_from_either_seat() {
    let project = Project::frozen();
    for (game, players, seat, least) in [
        ("card-g", "search:200,random", 0, 0.85),
        ("card-g", "random,search:200", 1, 0.85),
        ("card-g-mana", "easy,random", 0, 0.7),
        ("crazy-eights", "random,easy", 1, 0.7),
    ] {
        let result =
            project.run(&format!("simulate {game} --players {players} --games 60 --seed 1 --json")).json();
        assert!(result["seats"][seat]["win_rate"].as_f64().unwrap() >= least, "{game}: {}", result["seats"]);
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
enum Card {
    Points(i64),
    Steal,
}

/// The best final margin for the seat on turn, by exhaustive search of Card-G with chosen Steals.
fn solve(mine: &[Card], theirs: &[Card]) -> i64 {
    match (mine, theirs) {
        ([], []) => 0,
        ([], _) => -solve(theirs, mine),
        _ => (0..mine.len()).map(|first| margin_after(mine, theirs, first)).max().unwrap(),
    }
}

fn margin_after(mine: &[Card], theirs: &[Card], first: usize) -> i64 {
    let without = |cards: &[Card], index: usize| [&cards[..index], &cards[index + 1..]].concat();
    let rest = without(mine, first);
    match mine[first] {
        Card::Points(points) => points - solve(theirs, &rest),
        Card::Steal if theirs.is_empty() => 1 - solve(theirs, &rest),
        Card::Steal => (0..theirs.len())
            .map(|taken| -solve(&without(theirs, taken), &[rest.as_slice(), &[theirs[taken]]].concat()))
            .max()
            .unwrap(),
    }
}

#[test]
fn with_open_hands_strong_wins_positions_that_only_one_card_wins() {
    let mut chance = Chance::new(1);
    let (mut positions, mut won) = (0, 0);
    while positions < 60 {
        let mut hand = || {
            [(); 4].map(|()| {
                if chance.below(10) < 3 { Card::Steal } else { Card::Points(1 + chance.below(10) as i64) }
            })
        };
        let (mine, theirs) = (hand(), hand());
        let mut winning: Vec<Card> = (0..4)
            .filter(|&first| margin_after(&mine, &theirs, first) > 0)
            .map(|first| mine[first])
            .collect();
        winning.dedup();
        if winning.len() != 1 {
            continue;
        }
        let deal = |cards: [Card; 4], seat: usize| {
            cards.map(|card| match card {
                Card::Points(points) => format!(
                    "create(\"power_{}\", #{{ amount: {points} }}, hand(seats()[{seat}]));",
                    ["plus", "minus"][points as usize % 2]
                ),
                Card::Steal => format!("create(\"steal\", #{{ mode: \"chosen\" }}, hand(seats()[{seat}]));"),
            })
        };
        let setup = format!("fn setup() {{ {} {} }}", deal(mine, 0).concat(), deal(theirs, 1).concat());
        let open = pack(&[
            ("content/open/game.toml", "extends = \"card-g\"\nzones.hand.visible = \"all\""),
            ("scripts/open/deal.rhai", &setup),
        ]);
        let mut session = Session::start(load(&[frozen(), open], "open"), positions);
        while let Some(seat) = session.ask().map(|ask| ask.seat) {
            let picks = if seat.index() == 0 {
                internal::choose(&session, Player::Strong).unwrap().to_vec()
            } else {
                vec![perfect_answer(&session)]
            };
            session.answer(&picks).unwrap();
        }
        positions += 1;
        won +=
            u64::from(matches!(&session.status, Status::Over(ending) if ending.outright.contains(0.into())));
    }
    println!("won {won} of {positions}");
    assert!(won * 100 >= positions * 95, "won {won} of {positions}");
}

fn perfect_answer(session: &Session) -> usize {
    let view = session.view(1);
    let [theirs, mine] = ["player", "rival"].map(|seat| {
        let hand = view
            .zones
            .iter()
            .find(|zone| zone.name == "hand" && zone.owner.as_deref() == Some(seat))
            .unwrap();
        let amount = |card: &cardwright_engine::Card| {
            card.params.get("amount").map(|amount| amount.to_string().parse().unwrap())
        };
        hand.cards
            .iter()
            .flatten()
            .map(|card| amount(card).map_or(Card::Steal, Card::Points))
            .collect::<Vec<_>>()
    });
    if view.question.unwrap().prompt.starts_with("Steal") {
        let after = |taken: usize| {
            -solve(
                &[&theirs[..taken], &theirs[taken + 1..]].concat(),
                &[mine.as_slice(), &[theirs[taken]]].concat(),
            )
        };
        return (0..theirs.len()).max_by_key(|&taken| after(taken)).unwrap();
    }
    (0..mine.len()).max_by_key(|&first| margin_after(&mine, &theirs, first)).unwrap()
}
