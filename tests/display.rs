//! `[display]` in game.toml: the game's own words and layout, and the mistakes that `check` finds in them.

use cardwright_engine::{Error, Game, Rules};

use crate::stories::{started, story, told_of};
use crate::support::{Project, lab_with};

const PHRASES: &str = r#"
display.zones.board.label = "front line"
display.story = [
    { on = "create", say = "" },
    { on = "move", from = "deck", to = "hand", say = ["{seat} draws {cards}", "{seat} draws {count}: {cards}"] },
    { on = "move", to = "board", by = "card", say = "{seat} steals {cards} from {from}" },
    { on = "rise", value = "bonus", say = "{holder}'s luck grows by {amount}" },
    { on = "change", value = "word", becomes = "fog", say = "fog rolls in {{}}" },
    { on = "change", value = "prize", say = "the prize is {new}" },
]"#;

#[test]
fn a_game_words_its_events_and_names_no_hidden_card() {
    let setup = "for n in 1..=4 { num(n, deck()); } deal(deck(), hand(north()), 1); note(\"then\"); deal(deck(), hand(south()), 2);
        let g = game(); g.word = \"fog\"; g.word = \"sun\"; g.prize = first(hand(south()));
        let me = north(); me.bonus += 3; me.bonus -= 1; move(first(deck()), board(south())); play(put(\"imp\", hand(north())), table());";
    let imp = ("imp", "", "fn on_play(card) { move(board(south()), board(north())); }");
    let expected = [
        "  north draws N1",
        "  then",
        "  south draws 2: 2 cards",
        "  fog rolls in {}",
        "  word is now sun",
        "  the prize is a card",
        "  north's luck grows by 3",
        "  north: bonus 3 → 2",
        "  N4 goes from deck to south's front line",
        "  north plays imp",
        "    north steals N4 from south's front line",
    ];
    assert_eq!(told_of(PHRASES, setup, &[imp]), expected);
}

#[test]
fn a_seat_that_passed_unsaid_is_not_said_to_have_had_nothing() {
    let rules = "fn turn(seat) { if game().turn == 1 { play(num(1, hand(seat)), table()); } else if game().turn == 3 { choose(seat, [1, 2], \"Go?\"); } }
        fn is_over() { game().turn == 5 }";
    let mut game = started(&lab_with("display.story = [{ on = \"answer\", say = \"\" }]", rules, &[]), "lab");
    game.answer(&[0]).unwrap();
    let own = Vec::from_iter(
        story(&game, Some(0)).into_iter().filter(|line| line.contains("  north") && line.contains("nothing")),
    );
    assert_eq!(own, ["  north plays nothing", "  north has nothing to play"]);
}

#[test]
fn a_game_heads_its_turns_and_a_deal_or_the_end_of_a_buff_is_routine() {
    let rules = "fn setup() { num(1, deck()); num(2, deck()); deal(deck(), hand(north()), 2); }
        fn turn(seat) { let card = num(3, board(seat)); grant(card, \"swift\", \"turn\"); buff(card, \"power\", 2, \"turn\"); }
        fn is_over() { game().turn == 2 }";
    let toml = "display.story = [{ on = \"turn\", say = \"Round {turn}, led by {seat}\" }]";
    let game = started(&lab_with(toml, rules, &[]), "lab");
    let log = game.scene(Some(0), game.present()).log;
    let routine = Vec::from_iter(log.iter().filter(|line| line.is_routine).map(|line| line.text.as_str()));
    assert_eq!(
        routine[..3],
        ["N1, N2 go from deck to north's hand", "N3: no longer swift", "N3: power +2 ends"]
    );
    assert!(log.iter().any(|line| line.text == "Round 2, led by south"), "{log:?}");
}

#[test]
fn a_zone_is_sorted_by_a_text_in_the_order_that_its_param_lists() {
    let project = Project::new();
    let game = "seats = [\"a\"]\nzones.row = {}\ndisplay.zones.row.sort = [\"rank\"]";
    let rules =
        "fn setup() { fill(row()); shuffle(row()); }\nfn turn(seat) { choose(seat, [1, 2], \"Go?\"); }
        fn is_over() { false }\nfn score(seat) { 0 }";
    project
        .write("content/ranks/game.toml", game)
        .write(
            "content/ranks/cards/pip.toml",
            "label = \"R{rank}\"\nparams.rank = [\"9\", \"10\", \"Q\", \"K\", \"A\"]",
        )
        .write("scripts/ranks/rules.rhai", rules);
    project.type_in("play ranks --seed 1", "quit\n").exits(0).says("R9, R10, RQ, RK, RA");
}

#[test]
fn rewording_a_game_changes_no_snapshot() {
    let rules = "fn setup() { num(1, deck()); deal(deck(), hand(north()), 1); }";
    let pinned = |toml| started(&lab_with(toml, rules, &[]), "lab").to_session().written_story();
    assert_eq!(pinned(PHRASES), pinned(""));
    assert!(pinned("").contains("deck → north's hand: N1"));
}

#[test]
fn a_seat_named_you_is_you_only_to_itself() {
    let project = Project::new();
    let played = project.run("play hedgerow --players human,random --seed 1 --plain").out;
    assert!(played.contains("you are dealt 10 cards"), "{played}");
    let game =
        Rules::load(&[crate::support::shipped()], "hedgerow", &Default::default()).unwrap().start(1).unwrap();
    assert!(story(&game, Some(1)).iter().any(|line| line.contains("seat 1 is dealt")));
}

#[test]
fn values_have_labels_and_can_stay_at_zero() {
    let toml = r#"
        values.seat.plan = { start = 4, secret = true }
        display.values.bonus = { label = "luck {bonus} of {size}, plan {plan}", always = true }
        display.values.round = { label = "lap" }
        display.values.power = { label = "might", better = "lower" }
        display.story = [{ on = "question", prompt = "Go?", say = "Go on to lap {round}?" }]
        defaults.look.top_left = "{power}""#;
    let rules = "fn setup() { let g = game(); g.round = 2; let c = num(1, table()); c.power = 3; buff(c, \"power\", -1); choose(north(), [1, 2], \"Go?\"); }";
    let game = started(&lab_with(toml, rules, &[]), "lab");
    let (view, rules) = (game.view(0).unwrap(), game.rules());
    assert_eq!(rules.stats(&view, Some(0)), ["luck 0 of 3, plan 4", "plan 4"]);
    assert_eq!(rules.stats(&view, Some(1)), ["luck 0 of 3, plan ?"]);
    assert_eq!(
        (rules.stats(&view, None), rules.prompt(&view).unwrap()),
        (vec!["lap 2".to_owned()], "Go on to lap 2?".to_owned())
    );
    let look = rules.appearance(view.zones[1].cards[0].as_ref().unwrap());
    assert_eq!((&*look.figures[0], look.corners[0].as_ref().unwrap().is_better), ("might 2", Some(true)));
}

#[test]
fn a_scene_says_who_played_what_and_what_lies_under_what() {
    let toml = "zones.trick = {}\nzones.shop.piles = true\ndisplay.zones.trick.trick = true\ndisplay.values.friend.attaches = true";
    let rules = "fn setup() { fill(shop(), \"imp\", 1); num(2, shop()); }
        fn turn(seat) {
            choose(north(), [1, 2], \"Ready?\");
            move(first(shop()), hand(north())); play(num(1, hand(south())), trick()); move(num(3, hand(north())), trick());
            let aura = num(4, board(north())); let secret = num(5, board(north()));
            aura.friend = secret; secret.friend = num(5, hand(south()));
            choose(north(), [1, 2], \"Wait\");
        }
        fn is_over() { false }";
    let mut game: Game = started(&lab_with(toml, rules, &[("imp", "", "")]), "lab");
    game.answer(&[0]).unwrap();
    let scene = game.scene(Some(0), game.present());
    let label = |id| {
        scene
            .view
            .zones
            .iter()
            .flat_map(|zone| zone.cards.iter().flatten())
            .find(|card| card.id == id)
            .unwrap()
            .label
            .as_str()
    };
    let own = &scene.highlights;
    assert_eq!(Vec::from_iter(own.played_by.values().flatten().flatten()), ["south", "north"]);
    assert_eq!(Vec::from_iter(own.first_piles.values().flatten()), ["imp", "N2"]);
    assert_eq!(
        Vec::from_iter(own.attached_to.iter().map(|(&card, &host)| [label(card), label(host)])),
        [["N4", "N5"]]
    );
    assert_eq!(label(own.received[0]), "imp");
}

#[test]
fn each_mistake_is_named_with_its_line() {
    for (toml, message) in [
        ("display.zones.hnad.row = 1", "there is no zone `hnad`"),
        ("display.zones.hand.rows = 1", "unknown key `rows`"),
        ("display.zones.table.row = 1", "only a seat's zone has a `row`"),
        ("display.zones.board.trick = true", "a trick is a shared zone"),
        ("display.zones.hand.sort = [\"m\"]", "there is no card's param or value `m`"),
        ("display.zones.table.sort = [\"n\"]", "cannot be sorted"),
        ("display.zones.deck.total = \"n\"", "has no `total`"),
        ("display.values.bonsu.always = true", "there is no param or value `bonsu`"),
        ("display.values.n.always = true", "this is a param"),
        ("display.values.power.turns = true", "true or false"),
        ("display.values.power.attaches = true", "holds a card"),
        ("display.values.power.better = \"more\"", "unknown direction `more`"),
        ("display.values.bonus.label = \"{bonus} of {max}\"", "cannot have `{max}`"),
        ("display.story = [{ on = \"turn\", say = \"\" }]", "is its heading"),
        ("display.story = [{ on = \"move\" }]", "needs `on` and `say`"),
        ("display.story = [{ on = \"draw\", say = \"\" }]", "unknown kind of event `draw`"),
        ("display.story = [{ on = \"move\", value = \"n\", say = \"\" }]", "unknown key `value`"),
        ("display.story = [{ on = \"move\", to = \"grave\", say = \"\" }]", "there is no zone `grave`"),
        ("display.story = [{ on = \"move\", say = \"{card}\" }]", "cannot have `{card}`"),
        ("display.story = [{ on = \"move\", say = \"{seat\" }]", "no partner"),
        ("display.story = [{ on = \"fall\", value = \"life\", say = \"\" }]", "there is no value `life`"),
        ("display.story = [{ on = \"answer\", prompt = \"Go?\", say = \"\" }]", "no question has the prompt"),
        ("display.story = [{ on = \"change\", say = \"\" }, { on = \"rise\", say = \"up\" }]", "never used"),
    ] {
        let found = match Rules::load(&lab_with(toml, "", &[]), "lab", &Default::default()) {
            Ok(rules) => rules.warnings().to_vec(),
            Err(Error::Content(faults)) => faults,
            Err(other) => panic!("{other}"),
        };
        assert!(
            found.iter().any(|own| own.message().contains(message) && own.line() == Some(15)),
            "{toml}: {found:?}"
        );
    }
}

#[test]
fn the_terminal_has_the_games_words_and_shows_what_a_person_holds() {
    let project = Project::new();
    let hearts = project
        .type_in("play hearts --players human,random,random,random --seed 5", "1 2 3\n1\nquit\n")
        .exits(0);
    hearts.says("Pass three cards to west").says(" of clubs from ").says("takes the trick");
    let duel = project.type_in("play wildmarch --players human,rush --seed 3", "none\nquit\n").exits(0);
    let hand =
        duel.out.rsplit("Your hand: ").next().unwrap().split("player (you)").next().unwrap().to_owned();
    assert!(hand.lines().skip(1).any(|line| line.contains(": ")), "{hand}");
    duel.says("life 25, mana 1 of 1");
}
