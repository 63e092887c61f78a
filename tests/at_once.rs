//! Questions that several seats answer at once, questions of pairs, and zones as options.

use std::io;
use std::sync::{Arc, Mutex};

use cardwright_bots::Player;
use cardwright_core::play::session::Session;
use cardwright_engine::{Error, Match, Options, Record, Rules, Store};

use crate::support::{Project, expect_notes, lab, load, notes, played, player, repository, shipped};

#[derive(Clone, Default)]
struct Saved(Arc<Mutex<(String, String)>>);

impl Store for Saved {
    fn append(&mut self, record: &str, log: &str) -> io::Result<()> {
        let mut saved = self.0.lock().unwrap();
        *saved = (saved.0.clone() + record, saved.1.clone() + log);
        Ok(())
    }

    fn replace(&mut self, record: &mut dyn Iterator<Item = String>, log: &str) -> io::Result<()> {
        *self.0.lock().unwrap() = (record.collect(), log.to_owned());
        Ok(())
    }
}

fn people(rules: &Rules) -> Vec<Box<dyn cardwright_engine::Agent>> {
    rules.seats().iter().map(|_| rules.agent("human").unwrap()).collect()
}

fn draft() -> (Match, Saved) {
    let rules = Rules::load(&[shipped()], "hedgerow", &Options::default().seats(3)).unwrap();
    let (mut table, saved) = (Match::start(&rules, 1, people(&rules)).unwrap(), Saved::default());
    table.set_store(saved.clone());
    table.save().unwrap();
    (table, saved)
}

#[test]
fn the_record_and_the_log_do_not_depend_on_who_answers_first() {
    let files = [[0, 1, 2], [2, 0, 1], [1, 2, 0]].map(|order| {
        let (mut table, saved) = draft();
        order.into_iter().chain(order).for_each(|seat| table.answer(seat, &[seat]).unwrap());
        assert_eq!(table.game().turn(), 3);
        saved.0.lock().unwrap().clone()
    });
    assert!(files[0] == files[1] && files[0] == files[2]);
}

#[test]
fn a_pick_shows_to_nobody_until_all_are_in() {
    let (mut table, _) = draft();
    let seen = |table: &mut Match| (table.game().view(0), table.log(None).to_vec(), table.game().present());
    let before = seen(&mut table);
    table.answer(2, &[3]).unwrap();
    assert_eq!(seen(&mut table), before);
    assert_eq!(table.game().seats_to_answer(), [0, 1]);
    assert!(matches!(table.answer(2, &[0]), Err(Error::Answer(_))));
}

#[test]
fn a_kill_between_two_answers_loses_neither() {
    let ((mut whole, expected), (mut killed, saved)) = (draft(), draft());
    (0..3).for_each(|seat| whole.answer(seat, &[seat + 1]).unwrap());
    [2, 0].into_iter().for_each(|seat| killed.answer(seat, &[seat + 1]).unwrap());
    let text = saved.0.lock().unwrap().0.clone();
    let record = Record::read("killed", text.as_bytes()).unwrap();
    let rules = record.rules().unwrap();
    let mut resumed = Match::resume(record.replay(&rules).unwrap(), people(&rules)).unwrap();
    assert_eq!(resumed.game().seats_to_answer(), [1]);
    resumed.set_store(saved.clone());
    resumed.answer(1, &[2]).unwrap();
    assert!(*saved.0.lock().unwrap() == *expected.0.lock().unwrap());
}

#[test]
fn an_undo_takes_back_a_held_answer_alone_and_a_finished_round_whole() {
    let (mut table, _) = draft();
    [0, 1].into_iter().for_each(|seat| table.answer(seat, &[0]).unwrap());
    assert!(table.undo(&[1]).unwrap());
    assert_eq!(table.game().seats_to_answer(), [1, 2]);
    [1, 2].into_iter().for_each(|seat| table.answer(seat, &[0]).unwrap());
    assert!(table.undo(&[1]).unwrap());
    assert_eq!((table.game().turn(), table.game().seats_to_answer()), (1, vec![0, 1, 2]));
}

const PENNIES: &str = r#"
    fn turn(seat) {
        let picks = choose_each(seats(), |seat| ["heads", "tails"], "Call");
        let winner = if picks[0] == picks[1] { south() } else { north() };
        winner.bonus += 1;
    }
    fn is_over() { game().turn == 1 }"#;

#[test]
fn no_bot_learns_a_held_answer() {
    let rules = load(&lab(PENNIES, &[]), "lab");
    for name in ["search:50", "learned:200", "strong:200"] {
        let bot = player(&rules, name);
        for seed in 0..10 {
            let replies = [0, 1].map(|call| {
                let mut session = Session::start(rules.clone(), seed);
                session.answer(&[call]).unwrap();
                bot.choose(&session, seed).unwrap().unwrap()
            });
            assert_eq!(replies[0], replies[1], "{name}");
        }
    }
}

#[test]
fn each_seat_may_have_its_own_size_and_prompt_or_nothing_to_choose() {
    let rules = r#"fn setup() {
        say(choose_each([south(), north()], |seat| if seat == south() { #{ options: 1..4, n: 2, prompt: "Two" } } else { [7, 8] }, "One"));
        say(choose_each(seats(), |seat| if seat == south() { [table(), board(seat)] } else { hand(seat) }, "Where?"));
    }"#;
    expect_notes(rules, &[], &[&[2, 0], &[1], &[1]], "[[3, 1], 8]; [(), board]");
}

#[test]
fn a_misused_question_of_all_says_why() {
    for (arguments, message) in [
        (
            "seats(), [1, 2]",
            "`choose_each` needs a closure that gives a zone or an array, such as `|seat| hand(seat)`, for `options`, but got something else",
        ),
        (
            "[north(), north()], |seat| [1]",
            "`choose_each` needs different seats for `seats`, but got one of them twice",
        ),
        ("seats(), |seat| #{ option: [1] }", "a seat's question has no `option`"),
    ] {
        expect_notes(
            &format!("fn setup() {{ choose_each({arguments}, \"?\"); }}"),
            &[],
            &[],
            &format!("error: {message}"),
        );
    }
}

#[test]
fn two_people_and_an_outside_bot_pick_at_one_terminal() {
    let project = Project::new();
    project.copy(&repository().join("tests/cases/both-pick-at-once"));
    project
        .type_in("play bout --players human,human", "Pip 3\nPip 1\nPip 2\nPip 2\n")
        .exits(0)
        .says("north 5, south 3");
    if cfg!(unix) {
        project.write("first.sh", "while read line; do echo 0; done");
        let mut command = project.command("simulate bout --games 2 --players first,random --bot");
        crate::support::feed(command.arg("first=sh first.sh").spawn().unwrap(), Vec::new()).exits(0);
    }
}

const PAIRS: &str = r#"fn setup() {
    let pairs = choose_pairs(north(), ["a", "b", "c"], |item| if item == "c" { [2] } else { [1, 2] }, 2, "Pair them");
    say(pairs);
    let me = north(); me.bonus = pairs.len;
}"#;

#[test]
fn an_item_is_in_one_pair_and_a_partner_in_at_most_n() {
    expect_notes(PAIRS, &[], &[&[0, 3, 4]], r#"[["a", 1], ["b", 2], ["c", 2]]"#);
    let mut session = Session::start(load(&lab(PAIRS, &[]), "lab"), 0);
    assert!(session.answer(&[0, 1]).unwrap_err().to_string().contains("each can be in only one pair"));
    assert!(session.answer(&[1, 3, 4]).unwrap_err().to_string().contains("one too many for its partner"));
}

#[test]
fn every_bot_gives_pairs_that_go_together() {
    let rules = load(&lab(PAIRS, &[]), "lab");
    for name in ["random", "search:50", "learned:200", "strong:200"] {
        let players = [player(&rules, name), Player::Random];
        assert!((0..20).all(|seed| notes(&played(&rules, &players, seed)).starts_with('[')), "{name}");
    }
}

#[test]
fn a_scenarios_answer_that_fits_two_unlike_options_says_how_to_tell_them_apart() {
    let project = Project::new();
    project.copy(&repository().join("tests/cases/exact-copy"));
    let test = |answer: &str, might: u8| {
        let given = format!(
            "north.hand = [{{ type = \"mimic\" }}]\nnorth.field = [{{ type = \"ox\" }}, {{ type = \"ox\", might = {might} }}]"
        );
        let text = format!("answers = [\"Mimic\", {answer}]\nexpect.north.field = 3\n[given]\n{given}");
        project.write("content/bout/tests/two.toml", text).run("test bout two")
    };
    test("\"Ox\"", 3).exits(0);
    test("\"Ox\"", 1)
        .exits(1)
        .says("fits 2 options")
        .says("`{ label = \"Ox\", nth = 1 }` or `{ label = \"Ox\", nth = 2 }`");
    test("{ label = \"Ox\" }", 1).exits(1).says("fits 2 options");
    test("{ label = \"Ox\", nth = 1 }", 1).exits(0);
}
