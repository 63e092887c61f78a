//! The library's public interface, which is all that `cardwright-engine` exports.

use std::io;
use std::sync::{Arc, Mutex};

use cardwright_engine::{
    Agent, Bot, Error, Game, Item, LineKind, Match, Observation, Options, Pack, Question, Record, Rules,
    Store, View, Visibility,
};

use crate::support::{frozen, lab};

fn rules(game: &str) -> Rules {
    Rules::load(&[frozen()], game, &Options::default()).unwrap()
}

fn lab_rules(script: &str) -> Rules {
    Rules::load(&lab(script, &[]), "lab", &Options::default()).unwrap()
}

fn agents(rules: &Rules, names: &str) -> Vec<Box<dyn Agent>> {
    names.split(',').map(|name| rules.agent(name).unwrap()).collect()
}

fn started(rules: &Rules, names: &str) -> Match {
    Match::start(rules, 1, agents(rules, names)).unwrap()
}

fn record_of(played: &Match) -> String {
    let mut bytes = Vec::new();
    played.write_record(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[track_caller]
fn error<T>(result: Result<T, Error>) -> Error {
    result.err().expect("it should have failed")
}

/// Keeps both texts in memory, and fails while it is told to.
#[derive(Clone, Default)]
struct Memory(Arc<Mutex<(String, String, bool)>>);

impl Store for Memory {
    fn append(&mut self, record: &str, log: &str) -> io::Result<()> {
        let (old_record, old_log, _) = self.0.lock().unwrap().clone();
        self.replace(&mut [old_record, record.to_owned()].into_iter(), &(old_log + log))
    }

    fn replace(&mut self, record: &mut dyn Iterator<Item = String>, log: &str) -> io::Result<()> {
        let mut kept = self.0.lock().unwrap();
        if kept.2 {
            return Err(io::Error::other("it is full"));
        }
        *kept = (record.collect(), log.to_owned(), false);
        Ok(())
    }
}

#[test]
fn people_built_in_bots_and_bots_of_ones_own_share_a_table() {
    struct First;
    impl Bot for First {
        fn answer(&mut self, _: &View, question: &Question) -> Vec<usize> {
            (0..question.min).collect()
        }
    }
    let rules = Rules::load(&[frozen()], "crazy-eights", &Options::default().seats(3)).unwrap();
    let mut seated = agents(&rules, "human,easy");
    seated.push(Box::new(First));
    let mut played = Match::start(&rules, 1, seated).unwrap();
    assert_eq!((played.people(), played.players().join(",")), (vec![0], "human,easy,bot".to_owned()));
    played.run().unwrap();
    while let Some(seat) = played.game().seat_to_answer() {
        assert!(seat == 0 && !played.step().unwrap());
        played.answer(0, &[0]).and_then(|()| played.run()).unwrap();
    }
    assert_eq!(played.log(Some(2)).last().unwrap().kind, LineKind::Result);
}

#[test]
fn an_agent_sees_its_seats_view_and_log_and_its_error_leaves_the_question_open() {
    struct Spy;
    impl Agent for Spy {
        fn player_name(&self) -> String {
            "spy".to_owned()
        }

        fn decide(&mut self, seen: &Observation) -> Result<Option<Vec<usize>>, Error> {
            let log: Vec<String> = seen.log().into_iter().map(|line| line.text).collect();
            Err(Error::Request(format!(
                "{} {} {}: {}",
                seen.seat(),
                seen.view().seat,
                seen.question().prompt,
                log[1]
            )))
        }
    }
    let rules = lab_rules("fn setup() { num(3, hand(north())); choose(south(), [1, 2], \"Well?\"); }");
    let mut played = Match::start(&rules, 1, vec![Box::new(Spy), Box::new(Spy)]).unwrap();
    assert_eq!(error(played.step()).to_string(), "1 south Well?: north's hand gets 1 hidden card");
    assert_eq!(played.game().seat_to_answer(), Some(1));
    assert_eq!(played.log(None)[1].text, "north's hand gets N3");
}

#[test]
fn a_wrong_call_is_an_error_that_changes_nothing() {
    let rules = rules("card-g");
    assert!(
        matches!(error(rules.agent("strnog")), Error::Request(reason) if reason.contains("did you mean `strong`"))
    );
    assert!(matches!(error(Match::start(&rules, 1, agents(&rules, "human"))), Error::Request(_)));
    let mut played = started(&rules, "human,human");
    let before = record_of(&played);
    for (seat, positions) in [(1, &[0][..]), (99, &[0]), (0, &[]), (0, &[0, 1]), (0, &[usize::MAX])] {
        assert!(matches!(error(played.answer(seat, positions)), Error::Answer(_)));
    }
    assert!(matches!(error(played.hint(1)), Error::Answer(_)));
    assert!(!played.can_undo(&[0, 1, 99]) && !played.undo(&[0, 99]).unwrap());
    assert!(played.log(Some(99)).is_empty() && played.game().view(99).is_none());
    assert_eq!(record_of(&played), before);

    let mut over = started(&rules, "random,random");
    over.run().unwrap();
    assert_eq!(error(over.answer(0, &[0])).to_string(), "no question is open");
}

#[test]
fn a_scripts_error_stops_the_match_and_can_be_undone_or_mended() {
    let script = "fn setup() { let n = choose(north(), [0, 1], \"?\"); say(6 / n); }";
    let (rules, store) = (lab_rules(script), Memory::default());
    let mut played = started(&rules, "human,human");
    played.set_store(store.clone());
    assert!(
        matches!(error(played.answer(0, &[0])), Error::Content(diagnostics) if diagnostics[0].line() == Some(1))
    );
    assert!(played.run().is_err() && played.game().fault().is_some());
    assert!(store.0.lock().unwrap().0.contains("\"choice\""));
    let carried = |old, new| played.game().carry_over(&lab_rules(&script.replace(old, new)));
    assert!(carried("6 / n", "6 * n").is_some_and(|game| game.fault().is_none()));
    assert!(carried("[0, 1]", "[1, 0]").is_none());
    assert!(played.undo(&[0]).unwrap());
    played.answer(0, &[1]).unwrap();
}

#[test]
fn a_step_that_fails_leaves_the_position_as_it_was() {
    let rules = lab_rules(
        "fn is_over() { false } fn turn(seat) { seat.bonus += 1; num(1, table()); 6 / choose(seat, [1, 0], \"?\"); }",
    );
    let mut game = rules.start(0).unwrap();
    game.answer(&[0]).unwrap();
    assert!(game.answer(&[1]).is_err());
    let view = game.view(0).unwrap();
    assert_eq!(
        (view.turn, view.seats[0].score, view.seats[1].score, view.zones[1].cards.len()),
        (1, 1, 0, 1)
    );
}

#[test]
fn undo_takes_back_the_bots_moves_too_and_rerolls_nothing() {
    let mut played = started(&rules("crazy-eights"), "human,random");
    played.run().unwrap();
    let before = (record_of(&played), played.log(Some(0)).to_vec());
    let play = |played: &mut Match| {
        played.answer(0, &[0]).and_then(|()| played.run()).map(|()| record_of(played)).unwrap()
    };
    let after = play(&mut played);
    assert!(played.log(Some(0)).len() > before.1.len() && played.undo(&[0]).unwrap());
    let events = |record: &str| record.split_once('\n').unwrap().1.to_owned();
    assert_eq!(events(&record_of(&played)), events(&before.0));
    let (mark, log) = played.log(Some(0)).split_last().unwrap();
    assert_eq!((log, mark.kind), (&before.1[..], LineKind::Undo));
    assert_eq!(events(&play(&mut played)), events(&after));
}

#[test]
#[ignore = "slow"]
fn hints_give_a_group_away_one_card_at_a_time() {
    let mut played = started(&rules("set"), "human");
    let hints = [(); 4].map(|()| played.hint(0).unwrap());
    assert_eq!(hints.each_ref().map(Vec::len), [1, 2, 3, 3]);
    played.answer(0, &hints[3]).unwrap();
    assert_eq!(played.hint(0).unwrap().len(), 1);
}

#[test]
fn a_move_that_cannot_be_saved_is_not_made() {
    let (mut played, store) = (started(&rules("card-g"), "human,random"), Memory::default());
    played.set_store(store.clone());
    assert_eq!(store.0.lock().unwrap().0, "");
    type Move = fn(&mut Match) -> Result<(), Error>;
    let moves: [Move; 3] = [
        |played| played.answer(0, &[0]),
        |played| played.answer(0, &[1]),
        |played| played.undo(&[0]).map(drop),
    ];
    for make in moves {
        let before = (record_of(&played), played.game().view(0), played.log(Some(0)).to_vec());
        store.0.lock().unwrap().2 = true;
        assert!(matches!(error(make(&mut played)), Error::Save(reason) if reason == "it is full"));
        assert_eq!((record_of(&played), played.game().view(0), played.log(Some(0)).to_vec()), before);
        store.0.lock().unwrap().2 = false;
        make(&mut played).unwrap();
        let (record, log, _) = store.0.lock().unwrap().clone();
        assert!(record == record_of(&played) && record != before.0 && log.ends_with(&played.game().log()));
    }
}

#[test]
fn a_game_goes_the_same_way_with_every_move_on_another_thread() {
    // Each answer is kept in a text that the script builds, which each thread numbers in its own way.
    let script = r#"fn is_over() { game().turn == 6 }
        fn turn(seat) { let g = game(); g.word += choose(seat, [`a${g.turn}`, `b${g.word}`], `After ${g.word}?`); say(g.word); }"#;
    for rules in [lab_rules(script), rules("card-g-mana")] {
        let (mut staying, mut moving) = (started(&rules, "easy,random"), started(&rules, "easy,random"));
        staying.run().unwrap();
        while moving.step().unwrap() {
            moving = std::thread::spawn(move || moving.step().map(|_| moving)).join().unwrap().unwrap();
        }
        assert_eq!(record_of(&moving), record_of(&staying));
    }
}

#[test]
fn threads_share_one_rules() {
    let rules = rules("card-g");
    let games: [Game; 2] = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| rules.start(3).unwrap())).map(|game| game.join().unwrap())
    });
    assert_eq!(games.map(|game| game.view(0)), [(); 2].map(|()| rules.start(3).unwrap().view(0)));
}

#[test]
fn a_record_says_what_is_wrong_with_it() {
    let rules = rules("card-g");
    let mut played = started(&rules, "random,random");
    played.run().unwrap();
    let good = record_of(&played);
    let replay = |text: &str| Record::read("saved", text.as_bytes()).and_then(|record| record.replay(&rules));
    for (text, line, message) in [
        (String::new(), 1, "this record is empty"),
        ("Card-G, seed 1".to_owned(), 1, "not the start of a record"),
        (good.replacen("\"format\":1", "\"format\":2", 1), 1, "format 2"),
        (good.replacen("[\"random\",", "[", 1), 1, "one player for each seat"),
        (good.replacen("}\n{", "}\n{{", 1), 2, "damaged"),
        (good.replacen("\n", &"\n".repeat(2000), 1), 1001, "blank lines"),
    ] {
        let Error::Content(diagnostics) = error(replay(&text)) else { panic!("{message}") };
        assert!(diagnostics[0].message().contains(message), "{}", diagnostics[0]);
        assert_eq!((diagnostics[0].file(), diagnostics[0].line()), (Some("saved"), Some(line)));
    }
    assert!(error(Record::read("endless", io::repeat(b'x'))).to_string().contains("64 MiB in one line"));

    let cut = replay(&good[..good.len() - 9]).unwrap();
    assert!(cut.was_cut && !cut.is_finished && cut.events == good.lines().count() - 2);
    let changed = replay(&good.replacen("\"turn\":3,", "\"turn\":33,", 1)).unwrap();
    let difference = changed.difference.clone().unwrap();
    assert!(good.lines().nth(difference.line - 1).unwrap().contains("\"turn\":3,"));
    assert_eq!(difference.stored_log, played.game().log().replace("Turn 3:", "Turn 33:"));
    assert!(matches!(error(Match::resume(changed, agents(&rules, "random,random"))), Error::Request(_)));
}

#[test]
fn rules_describe_their_game_and_its_cards() {
    let rules = rules("set");
    assert!(Rules::games(&[frozen()]).contains(&rules.info().id));
    assert!(
        rules.info().zone("table").is_some_and(|zone| zone.keep_places && zone.visible == Visibility::All)
    );
    let card = &rules.samples(5)[0];
    assert_eq!(card.params.get("number"), Some(&Item::Int(rules.appearance(card).count as i64)));
    assert_eq!(self::rules("card-g").appearance(card).title, card.label, "another game's card is only named");
}

#[test]
fn a_fingerprint_changes_with_the_order_of_packs_only_where_that_matters() {
    let file = |path: &str, text: &str| Pack::from_files("one", [(path, text)]);
    let [one, other] =
        ["one", "other"].map(|name| file(&format!("scripts/set/{name}.rhai"), "fn score(seat) { 1 }"));
    let unrelated = file("scripts/card-g/more.rhai", "");
    let fingerprint = |packs: [&Pack; 3]| {
        let packs: Vec<Pack> = [frozen()].into_iter().chain(packs.map(Pack::clone)).collect();
        Rules::load(&packs, "set", &Options::default()).unwrap().fingerprint().to_owned()
    };
    assert_eq!(fingerprint([&one, &other, &unrelated]), fingerprint([&unrelated, &one, &other]));
    assert_ne!(fingerprint([&one, &other, &unrelated]), fingerprint([&other, &one, &unrelated]));
}
