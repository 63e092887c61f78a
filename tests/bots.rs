//! The bots that search play well.

use cardwright_bots::Player;
use cardwright_core::observe::event::Event;
use cardwright_core::play::session::{Session, Status};
use cardwright_engine::Pack;

use crate::support::{Project, answer_of, frozen, lab, load, load_over, pack, played, player, repository};

const BOT: Player = Player::Search(60);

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
        played(&load_over(lab(rules, &[]), variant, "variant"), &[BOT, BOT], 0).view(0).seats[0].score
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
#[ignore = "slow"]
fn a_free_combo_ends_soon_after_the_win_is_certain() {
    let rules = r#"fn setup() {
        let n = north(); let s = south(); s.bonus = 3;
        while choose(n, ["Again", "Stop"], "Combo") == "Again" { n.bonus += 1; }
    }"#;
    let rules = load(&lab(rules, &[]), "lab");
    for name in ["search:200", "search:3000", "learned", "strong"] {
        let bots = [player(&rules, name), BOT];
        for seed in 0..3 {
            let repeats = played(&rules, &bots, seed).view(0).seats[0].score;
            assert!((4..=40).contains(&repeats), "{name} made {repeats}");
        }
    }
}

#[test]
fn a_move_that_changes_nothing_is_not_made() {
    let rules = r#"fn is_over() { game().turn == 12 } fn turn(seat) {
        while choose(seat, ["Fidget", "Roll"], "Your move") == "Fidget" { note("fidgets"); }
        seat.bonus += random(1, 6);
    }"#;
    let rules = load(&lab(rules, &[]), "lab");
    for name in ["easy", "search:300", "strong:400"] {
        let session = played(&rules, &[player(&rules, name), Player::Easy], 1);
        assert!(matches!(session.status, Status::Over(_)));
        assert!(!session.events().iter().any(|event| matches!(event, Event::Note { .. })), "{name}");
    }
}

#[test]
fn a_question_that_comes_again_unchanged_is_still_worth_a_real_gain() {
    let rules = r#"fn setup() {
        let pot = 0; let n = north(); let s = south(); s.bonus = 1;
        while pot < 2 && choose(n, ["Stop", "More"], "Pot") == "More" { pot += 1; }
        n.bonus = pot;
    }"#;
    let rules = load(&lab(rules, &[]), "lab");
    for name in ["search:200", "strong:400"] {
        assert_eq!(played(&rules, &[player(&rules, name), BOT], 1).view(0).seats[0].score, 2, "{name}");
    }
}

#[test]
#[ignore = "slow"]
fn a_fixed_result_does_not_end_the_search_of_a_risky_move() {
    let rules = load(&[Pack::folder(repository().join("tests/games/leduc"))], "leduc");
    let mut session = Session::start(rules.clone(), 3);
    // Both raise, and the first seat, with the best card, may call or fold.
    session.answer(&[1]).unwrap();
    session.answer(&[2]).unwrap();
    let options = session.view(0).question.unwrap().options;
    for name in ["search:1000", "search:15000", "strong"] {
        let bot = player(&rules, name);
        for seed in 0..20 {
            let picks = bot.choose(&session, seed).unwrap().unwrap();
            assert_eq!(options[picks[0]].to_string(), "call", "{name} with seed {seed}");
        }
    }
}

#[test]
fn it_takes_the_card_that_it_means_from_a_hand_that_it_partly_knew() {
    let rules = r#"fn setup() { let h = hand(south()); fill(h); shuffle(h); reveal(last(h), north()); }
        fn is_over() { game().turn == 1 }
        fn turn(seat) {
            let s = south(); s.bonus = 8;
            for i in 0..2 { let card = choose(seat, hand(s), "Take"); seat.bonus += card.n; move(card, table()); }
        }"#;
    let rules = load(&lab(rules, &[]), "lab");
    for name in ["search:300", "strong:16"] {
        let bots = [player(&rules, name), BOT];
        assert!((0..8).all(|seed| played(&rules, &bots, seed).view(0).seats[0].score == 9), "{name}");
    }
}

#[test]
fn a_game_that_the_bots_stall_is_cut_off_and_counted() {
    let project = Project::case("bots-stall-for-ever");
    project.write("scripts/wait/players/idle.rhai", "fn answer(seat, prompt, options) { \"Wait\" }");
    let run = |players: &str| format!("simulate wait --players {players} --games 4 --seed 1");
    for players in ["easy,easy", "idle,idle"] {
        let result = project.run(&format!("{} --json", run(players))).json();
        assert_eq!([&result["games"], &result["unfinished"], &result["draws"]], [4, 4, 0], "{players}");
    }
    assert_eq!(project.run(&format!("{} --json", run("idle,random"))).json()["unfinished"], 0);
    project.run(&run("idle,idle")).exits(0).says("Unfinished: 4 of 4 games").says("cap `game().turn`");
    project.run("balance wait --players idle,idle --games 4").exits(0).says("Unfinished: 4 of 4 games");
    project
        .run("check wait --players idle,idle --games 4")
        .exits(0)
        .says("put off the end for good in 4 of 4 games");
}

#[test]
#[ignore = "slow"]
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
#[ignore = "slow"]
fn with_open_hands_strong_wins_positions_that_only_one_card_wins() {
    let deal = r#"fn setup() {
        for seat in seats() { for i in 0..4 {
            if random(1, 10) <= 3 { create("steal", #{ mode: "chosen" }, hand(seat)); }
            else { create(["power_plus", "power_minus"][i % 2], #{ amount: random(1, 10) }, hand(seat)); }
        } }
    }"#;
    let open = pack(&[
        ("content/open/game.toml", "extends = \"card-g\"\nzones.hand.visible = \"all\""),
        ("scripts/open/deal.rhai", deal),
    ]);
    let rules = load(&[frozen(), open], "open");
    let (strong, mut positions, mut won) = (player(&rules, "strong"), 0, 0);
    for seed in 0.. {
        if positions == 60 {
            break;
        }
        let mut session = Session::start(rules.clone(), seed);
        let [mine, theirs] = hands(&session);
        let mut winning: Vec<Card> = (0..4)
            .filter(|&first| margin_after(&mine, &theirs, first) > 0)
            .map(|first| mine[first])
            .collect();
        winning.dedup();
        if winning.len() != 1 {
            continue;
        }
        while let Some(seat) = session.ask().map(|ask| ask.seat) {
            let picks =
                if seat.index() == 0 { answer_of(&strong, &session) } else { vec![perfect_answer(&session)] };
            session.answer(&picks).unwrap();
        }
        positions += 1;
        won +=
            u64::from(matches!(&session.status, Status::Over(ending) if ending.outright.contains(0.into())));
    }
    println!("won {won} of {positions}");
    assert!(won * 100 >= positions * 95, "won {won} of {positions}");
}

fn hands(session: &Session) -> [Vec<Card>; 2] {
    let view = session.view(1);
    ["player", "rival"].map(|seat| {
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
    })
}

fn perfect_answer(session: &Session) -> usize {
    let [theirs, mine] = hands(session);
    if session.view(1).question.unwrap().prompt.starts_with("Steal") {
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
