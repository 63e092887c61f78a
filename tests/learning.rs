//! `learned` and `strong` learn any game, the same on any machine, and only once.

use std::fs;
use std::path::PathBuf;

use cardwright_bots::Player;
use cardwright_core::play::session::{Session, Status};
use cardwright_engine::Pack;

use crate::support::{
    Project, entries, lab, load, load_over, pack, played, player, repository, shipped, shipped_games,
};

const LEARNING: &str = "The bot is learning this game";

fn models(project: &Project) -> Vec<PathBuf> {
    entries(&project.path(".data/learned"))
}

#[test]
fn any_number_of_threads_learn_the_same_player() {
    let learnt = |jobs: usize, players: &str| {
        let project = Project::frozen();
        project.run(&format!("simulate card-g --players {players},random --games 1 --jobs {jobs}")).exits(0);
        fs::read(&models(&project)[0]).unwrap()
    };
    let alone = learnt(1, "learned:900");
    assert!(alone == learnt(2, "learned:900") && alone == learnt(7, "strong:900"));
    assert!(alone != learnt(1, "learned:900@1"));
}

#[test]
fn it_is_trained_again_only_when_the_game_has_changed_or_its_file_is_damaged() {
    let project = Project::frozen();
    let trains = |more: &str| {
        let ran = project
            .run(&format!("simulate card-g --players learned:900,random --games 20 --seed 1 --json {more}"));
        (ran.err.contains(LEARNING), ran.json()["seats"].clone())
    };
    let (is_new, seats) = trains("");
    assert!(is_new);
    project.write("scripts/card-g/players/first.rhai", "fn answer(seat, prompt, options) { options[0] }");
    assert_eq!(trains(""), (false, seats.clone()));
    let (model, whole) = (&models(&project)[0], fs::read(&models(&project)[0]).unwrap());
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&whole[..whole.len() / 2], &flipped, &[]] {
        fs::write(model, damaged).unwrap();
        assert_eq!(trains(""), (true, seats.clone()));
    }
    assert!(trains("--set hand_size=4").0 && trains("--without steal").0);
    project.card("dud", "label = \"Dud\"", "fn on_play(card) {}");
    assert!(trains("").0);
}

#[test]
fn a_data_folder_that_cannot_be_written_costs_only_the_training() {
    let project = Project::frozen();
    project.write(".data/learned", "not a folder");
    project
        .run("simulate card-g --players learned:100,random --games 2")
        .exits(0)
        .says("trained again next time");
}

#[test]
fn the_table_appears_before_the_training_is_done() {
    // This one would train for hours.
    let ran = Project::frozen().type_in("play card-g --players human,strong:100000000 --seed 1", "quit\n");
    assert!(!ran.exits(0).says("Pick a card").err.contains(LEARNING));
}

#[test]
#[ignore = "slow"]
fn they_play_every_shipped_game_to_its_end() {
    for game in shipped_games() {
        let rules = load(&[shipped()], &game);
        let session = played(&rules, &vec![player(&rules, "learned:200"); rules.seats], 1);
        assert!(matches!(session.status, Status::Over(_)), "{game}: {:?}", session.status);
        // A whole game of `strong` takes too long here, so it makes the first few moves.
        let (strong, mut session) = (player(&rules, "strong:200"), Session::start(rules.clone(), 1));
        for _ in 0..4 {
            session.answer(&strong.choose(&session, 1).unwrap().unwrap()).unwrap();
        }
    }
}

#[test]
#[ignore = "slow"]
fn it_learns_at_any_table_and_with_any_kind_of_question() {
    let one = "seat.bonus += choose(seat, [3, 9, 1, 6], \"Take\");";
    let several = "for n in choose_many(seat, [4, -6, 2, -9, 3], 1..=5, \"Take\") { seat.bonus += n; }";
    let group = "fill(hand(seat)); seat.bonus += sum(choose_group(seat, hand(seat), 2, \"is_run\", \"Take\"), \"n\");";
    for (seats, turn) in [(1, one), (16, one), (3, several), (2, group)] {
        let rules = format!(
            "fn turn(seat) {{ {turn} }} fn is_over() {{ game().turn == seats().len }}
             fn is_run(cards) {{ abs(cards[0].n - cards[1].n) == 1 }}"
        );
        let names: Vec<String> = (0..seats).map(|seat| format!("s{seat}")).collect();
        let table = pack(&[(
            "content/table/game.toml",
            &format!("extends = \"lab\"\nseats = {names:?}\ngoal = \"score\""),
        )]);
        let rules = load_over(lab(&rules, &[]), table, "table");
        for name in ["learned", "strong"] {
            let view = played(&rules, &vec![player(&rules, name); seats], 0).view(0);
            assert!(view.seats.iter().all(|seat| seat.score == 9), "{name} at {turn}: {:?}", view.seats);
        }
    }
}

#[test]
fn it_helps_its_team() {
    let rules = r#"fn is_over() { game().turn == 4 }
        fn turn(seat) { let lucky = choose(seat, seat.others, "Give"); lucky.bonus += 1; }"#;
    let game =
        "extends = \"lab\"\nseats = [\"a\", \"b\", \"c\", \"d\"]\nteams = [[\"a\", \"c\"], [\"b\", \"d\"]]";
    let scoring = "fn score(seat) { seat.bonus + teammates(seat)[0].bonus }";
    let table = pack(&[("content/table/game.toml", game), ("scripts/table/score.rhai", scoring)]);
    let rules = load_over(lab(rules, &[]), table, "table");
    let bot = player(&rules, "learned");
    for seed in 0..10 {
        let view = played(&rules, &[bot.clone(), Player::Random, bot.clone(), Player::Random], seed).view(0);
        assert!(view.seats[0].score >= 2, "{:?}", view.seats);
    }
}

/// Its wins of 100 games in the second seat.
fn wins_against(game: &str, learner: &str, rule: &str) -> usize {
    let rules = load(&[Pack::folder(repository().join("tests/games").join(game))], game);
    let players = [rule, learner].map(|name| player(&rules, name));
    let has_won = |&seed: &u64| matches!(played(&rules, &players, seed).status, Status::Over(ending) if ending.outright.contains(1.into()));
    (0..100).filter(has_won).count()
}

#[test]
#[ignore = "slow"]
fn a_short_training_beats_a_simple_rule_in_games_of_real_size() {
    let wins =
        [wins_against("builder", "learned:5000", "money"), wins_against("duel", "learned:10000", "rush")];
    assert!(wins[0] >= 75 && wins[1] >= 50, "{wins:?}");
}
