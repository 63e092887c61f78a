//! No player of any kind knows more than its seat, and those that search use all that it does know.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use cardwright_bots::{Player, play_on};
use cardwright_core::play::session::Session;
use cardwright_core::rules::Ruleset;
use cardwright_engine::{Agent, Error, Observation};

use crate::support::{answer_of, frozen, lab, load, load_over, notes, pack, played, player};

/// A setup, the start of north's turn, and the number from 1 to 5 that north must then guess.
type Riddle = (&'static str, &'static str, &'static str);

const SHUFFLED: &str = "fill(deck()); shuffle(deck());";
/// In these north sees the same, whatever the secret.
const SECRETS: [Riddle; 14] = [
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
    ("fill(deck());", "let secret = first(deck()); shuffle(deck());", "cards(deck()).index_of(secret) + 1"),
    (
        "fill(deck()); shuffle(deck()); let c = first(deck()); transform(c, \"num\", #{ n: 1 }); move(c, table());",
        "",
        "15 - sum(deck(), \"n\")",
    ),
];
/// In these it is told something that depends on the secret, and yet says nothing of it.
const TOLD_JOINTLY: [Riddle; 3] = [
    ("", "let secret = random(0, 999999); say(secret + random(0, 999999));", "secret % 5 + 1"),
    ("", "let secret = random(1, 5); for i in 0..3 { say(secret + random(0, 999)); }", "secret"),
    (SHUFFLED, "say(first(deck()).n + random(0, 999999));", "first(deck()).n"),
];

/// Its scripted player `peek` gives the truth, if a script can name that.
fn guessing_game((setup, turn, truth): Riddle) -> Rc<Ruleset> {
    let rules = format!(
        "fn setup() {{ {setup} }} fn is_over() {{ game().turn == 1 }}
         fn turn(seat) {{ {turn} let guess = choose(seat, [1, 2, 3, 4, 5], \"Guess\"); seat.bonus = if guess == {truth} {{ 1 }} else {{ -1 }}; }}"
    );
    let best = if truth.contains("secret") { "random(1, 5)" } else { truth };
    let script =
        format!("fn answer(seat, prompt, options) {{ let best = {best}; if best in options {{ best }} }}");
    load_over(lab(&rules, &[]), pack(&[("scripts/lab/players/peek.rhai", &script)]), "lab")
}

/// An outside program whose answer depends on every letter that it is sent.
struct Sponge;

impl Agent for Sponge {
    fn player_name(&self) -> String {
        "sponge".to_owned()
    }

    fn decide(&mut self, observation: &Observation) -> Result<Option<Vec<usize>>, Error> {
        let mut hasher = DefaultHasher::new();
        serde_json::to_string(observation.view()).unwrap().hash(&mut hasher);
        observation.log().iter().for_each(|line| line.text.hash(&mut hasher));
        Ok(Some(vec![hasher.finish() as usize % 5]))
    }
}

fn every_kind(rules: &Ruleset) -> impl Iterator<Item = (&'static str, Player)> {
    let own = ["search:60", "learned:2000", "strong:2000", "peek"].map(|name| (name, player(rules, name)));
    own.into_iter().chain([("outside", Player::Outside(Arc::new(|| Box::new(Sponge))))])
}

fn wins(rules: &Rc<Ruleset>, north: &Player, games: u64) -> u64 {
    let players = [north.clone(), Player::Random];
    (0..games).map(|seed| u64::from(played(rules, &players, seed).view(0).seats[0].score > 0)).sum()
}

#[test]
#[ignore = "slow"]
fn nobody_does_better_than_chance_at_a_secret() {
    for riddle in SECRETS.into_iter().chain(TOLD_JOINTLY) {
        let rules = guessing_game(riddle);
        for (name, north) in every_kind(&rules) {
            // Chance is 12 of 60, with a standard deviation of 3.
            let wins = wins(&rules, &north, 60);
            assert!((2..=24).contains(&wins), "{name} has {wins} wins at {riddle:?}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn games_that_a_seat_cannot_tell_apart_give_the_same_move() {
    for riddle in SECRETS {
        let rules = guessing_game(riddle);
        for (name, north) in every_kind(&rules) {
            let answer = |seed, bot_seed| {
                let mut session = played(&rules, &[Player::Human, Player::Random], seed);
                session.seed = bot_seed;
                play_on(&mut session, &[north.clone(), Player::Random]);
                session.events().iter().rev().find_map(|event| event.answer()).unwrap()
            };
            for bot_seed in 0..2 {
                let first = answer(0, bot_seed);
                assert!((1..8).all(|seed| answer(seed, bot_seed) == first), "{name} at {riddle:?}");
            }
        }
    }
}

#[test]
fn the_rivals_draft_does_not_depend_on_the_cards_that_the_player_took() {
    let rules = load(&[frozen()], "card-g");
    let bots = ["search:60", "learned:400", "strong:400"].map(|name| player(&rules, name));
    for seed in 0..4 {
        // The same five cards, taken in two orders.
        let rival_picks = [[0, 0, 0, 0, 0], [4, 3, 2, 1, 0]].map(|picks| {
            let mut session = Session::start(rules.clone(), seed);
            picks.iter().for_each(|&pick| session.answer(&[pick]).unwrap());
            (session.view(1), bots.each_ref().map(|bot| answer_of(bot, &session)))
        });
        assert_eq!(rival_picks[0], rival_picks[1]);
    }
}

#[test]
fn a_search_always_uses_what_it_was_shown() {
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
        ("", "let secret = random(0, 9999); say(`${random(0, 9999)} and ${secret}`);", "secret % 5 + 1"),
        (
            "",
            "let secret = random(0, 9999); let key = random(0, 9999); say(secret + key); say(key);",
            "secret % 5 + 1",
        ),
    ];
    for riddle in told {
        let rules = guessing_game(riddle);
        let scripted = (!riddle.2.contains("secret")).then_some("peek");
        for name in ["search:60", "strong:200"].into_iter().chain(scripted) {
            assert_eq!(wins(&rules, &player(&rules, name), 10), 10, "{name} at {riddle:?}");
        }
    }
}

/// South's first turn gives its card away, and nothing of that is left in view when north guesses, five turns on.
fn wins_by_reading(name: &str, first_turn: &str) -> usize {
    let rules = format!(
        r#"fn setup() {{ {SHUFFLED} deal(deck(), hand(south()), 1); set_next_seat(south()); }}
        fn is_over() {{ game().turn == 6 }}
        fn turn(seat) {{
            let secret = first(hand(south())).n;
            if game().turn == 1 {{ {first_turn} }}
            else if game().turn < 6 {{ say(game().turn); }}
            else if choose(seat, 1..=5, "Guess") == secret {{ seat.bonus = 1; }}
        }}"#
    );
    let variant = pack(&[("content/solo/game.toml", "extends = \"lab\"\ngoal = \"score\"")]);
    let rules = load_over(lab(&rules, &[]), variant, "solo");
    let players = [player(&rules, name), player(&rules, "learned")];
    (0..40).filter(|&seed| played(&rules, &players, seed).view(0).seats[0].score == 1).count()
}

#[test]
#[ignore = "slow"]
fn strong_reads_an_earlier_choice() {
    let boast = r#"let said = choose(seat, 1..=5, "Boast"); say(`I hold ${said}`); if said == secret { seat.bonus = 1; }"#;
    let forced = r#"let said = choose(seat, [secret], "Name it"); say(`It is ${said}`);"#;
    for first_turn in [boast, forced] {
        let [strong, search] = ["strong", "search:60"].map(|name| wins_by_reading(name, first_turn));
        assert!(
            strong >= 36 && search <= 16,
            "strong {strong} and search {search} of 40 after: {first_turn}"
        );
    }
}

#[test]
fn strong_remembers_who_could_not_follow_suit() {
    let card = "label = \"{rank} {suit}\"\nparams.suit = [\"red\", \"green\", \"blue\"]\nparams.rank = { min = 1, max = 4 }";
    let rules = r#"fn setup() { fill(deck(), "pip", 1); shuffle(deck()); deal(deck(), hand(south()), 3); }
        fn is_over() { game().turn == 2 }
        fn turn(seat) {
            let s = south(); let n = north();
            if seat == n {
                create("pip", #{ suit: "red", rank: 4 }, table());
                let following = cards(hand(s)).filter(|c| c.suit == "red");
                move(choose(s, if following.is_empty { hand(s) } else { following }, "Play"), table());
                destroy(table());
            } else {
                let suit = choose(n, ["red", "green", "blue"], "Name a suit that south lacks");
                n.bonus = if cards(hand(s)).some(|c| c.suit == suit) { 0 } else { 1 };
                if cards(deck()).filter(|c| c.suit == "red").len == 4 { note("void"); }
            }
        }"#;
    let more = pack(&[
        ("content/lab/cards/pip.toml", card),
        ("content/solo/game.toml", "extends = \"lab\"\ngoal = \"score\""),
    ]);
    let rules = load_over(lab(rules, &[]), more, "solo");
    let players = [player(&rules, "strong"), Player::Random];
    let games = (0..80).map(|seed| played(&rules, &players, seed));
    let when_void: Vec<i64> =
        games.filter(|game| notes(game) == "void").map(|game| game.view(0).seats[0].score).collect();
    assert!(when_void.len() > 10 && when_void.iter().all(|&score| score == 1), "{when_void:?}");
}
