//! A move of several questions: its acting card, and when it can be cancelled.

use cardwright_engine::{Match, Rules};

use crate::support::{Project, lab_with};

/// North is asked to play one of two imps, and then whatever `between` and the imp's `hook` lead to.
fn after_a_pick(between: &str, hook: &str, seed: u64) -> Match {
    let rules = format!(
        "fn setup() {{ fill(deck()); shuffle(deck()); put(\"imp\", hand(north())); put(\"imp\", hand(north())); deal(deck(), hand(south()), 1); }}
         fn turn(seat) {{ loop {{ let pick = choose(seat, hand(seat), \"Play which?\"); {between} }} }}
         fn aim() {{ choose(north(), seats(), \"On whom?\") }}
         fn is_over() {{ false }}"
    );
    let rules =
        Rules::load(&lab_with("", &rules, &[("imp", "copies = 0", hook)]), "lab", &Default::default())
            .unwrap();
    let mut played =
        Match::start(&rules, seed, ["human", "random"].map(|name| rules.agent(name).unwrap()).into())
            .unwrap();
    played.answer(0, &[1]).unwrap();
    played.run().unwrap();
    played
}

fn can_cancel(played: &Match) -> bool {
    played.game().scene(Some(0), played.game().present()).highlights.can_cancel
}

#[test]
fn a_move_can_be_cancelled_until_it_is_complete_or_has_shown_something() {
    for (between, hook, expected) in [
        ("aim();", "", true),
        ("seat.bonus -= 2; aim();", "", true),
        ("play(pick, board(seat));", "fn on_play(card) { aim(); }", true),
        ("", "", false),
        ("play(pick, board(seat)); aim();", "", false),
        ("play(pick, board(seat));", "fn on_play(card) { deal(deck(), hand(north()), 1); aim(); }", false),
        ("if random(0, 1) < 2 { aim(); }", "", false),
        ("choose(seat, deck(), \"Take which?\");", "", false),
        ("reveal(hand(south()), seat); aim();", "", false),
        ("let foe = south(); foe.bonus -= 1; aim();", "", false),
    ] {
        let mut played = after_a_pick(between, hook, 1);
        assert_eq!([can_cancel(&played), played.cancel(0).unwrap()], [expected; 2], "{between} {hook}");
    }
}

#[test]
fn a_public_question_ends_a_move_that_has_changed_its_cards_without_playing_them() {
    for (between, expected) in
        [("pick.attacks = true;", false), ("", true), ("pick.attacks = true; defer(pick, \"play\");", true)]
    {
        let project = Project::new();
        let game = "seats = [\"a\", \"b\"]\npublic_prompts = [\"Respond?\"]\nzones.field = {}\nvalues.card.attacks = false";
        let rules = format!(
            "fn setup() {{ fill(field(), \"imp\", 2); }}\nfn is_over() {{ false }}\nfn score(seat) {{ 0 }}
             fn turn(seat) {{ let pick = choose(seat, field(), \"Which?\"); {between} choose(seat, [1, 2], \"Respond?\"); }}"
        );
        project
            .write("content/war/game.toml", game)
            .write("content/war/cards/imp.toml", "label = \"Imp\"")
            .write("scripts/war/rules.rhai", &rules);
        let run = project.type_in("play war --players human,random --seed 1", "1\ncancel\nquit\n").exits(0);
        run.says(if expected { "or cancel]" } else { "there is no move to cancel" });
    }
}

#[test]
fn cancelling_takes_back_every_answer_of_the_move_and_no_other() {
    let mut played = after_a_pick("seat.bonus -= 2; aim(); aim();", "", 1);
    let scene = played.game().scene(Some(0), played.game().present());
    assert_eq!(scene.highlights.acting, Some(scene.view.zones[2].cards[1].as_ref().unwrap().id));
    (0..2).for_each(|_| played.answer(0, &[0]).unwrap());
    let before = played.game().view(0);
    assert!(!played.cancel(0).unwrap() && !played.cancel(9).unwrap());
    (0..2).for_each(|_| played.answer(0, &[0]).unwrap());
    assert!(played.cancel(0).unwrap());
    assert_eq!(played.game().view(0), before);
}

#[test]
fn whether_it_can_does_not_show_that_another_seat_was_asked() {
    let between = "if first(hand(south())).n > 2 { choose(south(), [\"Pass\"], \"Respond?\"); } aim();";
    let games = Vec::from_iter((0..8).map(|seed| after_a_pick(between, "", seed)));
    let asked = games.iter().filter(|played| played.game().log().contains("Respond?")).count();
    assert!((1..8).contains(&asked) && games.iter().all(can_cancel), "{asked}");
}

#[test]
fn a_person_cancels_at_the_prompt() {
    let project = Project::new();
    project.write("scripts/card-g/draft.rhai", "fn draft() { let c = choose(seats()[0], deck(), \"Take\"); choose(seats()[0], seats(), \"For whom?\"); }");
    let ran =
        project.type_in("play card-g --players human,random --seed 1", "cancel\n1\ncancel\nquit\n").exits(0);
    let ran = ran
        .says("there is no move to cancel")
        .says(": For whom? [1-2, or cancel]")
        .says("1. player (yourself)");
    assert_eq!(ran.says("The move is cancelled").out.matches("Take [").count(), 3);
}
