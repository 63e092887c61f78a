//! The command line itself, and `print`.

use crate::support::Project;

#[test]
fn every_command_has_an_example() {
    let project = Project::new();
    let help = project.run("--help").exits(0).out;
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert_eq!(commands.len(), 19);
    for command in commands.into_iter().chain(["new card", "new game", "new test"]) {
        project.run(&format!("{command} --help")).exits(0).says(&format!("  cardwright {command}"));
    }
}

#[test]
fn a_wrong_name_gets_a_suggestion() {
    let project = Project::new();
    for (args, suggestion) in [
        ("play cardg", "`card-g`"),
        ("check crazy_eights", "`crazy-eights`"),
        ("play card-g --set decksize=12", "`deck_size`"),
        ("play card-g --set draft=snek", "`snake`"),
        ("simulate card-g --without steel", "`steal`"),
        ("play card-g --players human,stong", "`strong`"),
        ("simulat card-g", "simulate"),
        ("games --pack nowhere", "no pack at nowhere"),
        ("simulate card-g --players human,random", "between bots"),
        ("play set --seed 9007199254740992", "2^53"),
    ] {
        project.run(args).exits(2).says(suggestion);
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    for args in [
        "games",
        "play card-g --players random,random",
        "completions zsh",
        "simulate card-g --json --games 10",
        "test card-g",
    ] {
        let project = Project::new();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project.command(args).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(0), "{args}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn completions_and_listings() {
    let project = Project::frozen();
    project.run("completions bash").exits(0).says("--change-pack");
    project.run("games").exits(0).says("--set draft=sequential").says("2 to 4 seats");
    assert_eq!(project.run("games --json").json()["games"][0]["options"][0]["max"], 1000);
}

#[test]
fn print_writes_the_whole_deck_at_poker_size() {
    let project = Project::frozen();
    project.run("print set --out set.html").exits(0).says("81 cards on 9 sheets");
    let page = project.read("set.html");
    // Less its label, which alone would tell any two apart.
    let faces = page.split("class=\"face").skip(1).map(|face| {
        let (ink, rest) = face.split_once("aria-label").unwrap();
        (ink, rest.split_once("<rect").unwrap().1.split("</div>").next().unwrap())
    });
    assert_eq!(faces.collect::<std::collections::BTreeSet<_>>().len(), 81);
    assert_eq!(page.matches("class=\"face").count(), 81);
    assert!(
        page.contains("width: 63mm; height: 88mm") && page.contains("size: A4") && !page.contains("src=")
    );
}

#[test]
fn print_gives_the_deck_of_a_seed_and_keeps_markup_as_text() {
    let project = Project::frozen();
    project.card("sly", "label = \"<script>alert(1)</script>\"\nabout = \"\\\"><img src=x>\"", "");
    project.write("content/card-g/cards/sly.svg", "<svg viewBox='0 0 1 1'><script>alert(2)</script></svg>");
    project.run("print card-g --seed 4 --paper letter --out deck.html").exits(0).says("seed 4: 20 cards");
    let page = project.read("deck.html");
    assert!(
        page.contains("&lt;script&gt;")
            && page.contains("data:image/svg+xml")
            && !page.contains("<script")
            && !page.contains("<img")
    );
    let log = project.run("play card-g --seed 4 --players random,random").out;
    let dealt = log
        .lines()
        .find_map(|line| line.strip_prefix("  deck gets "))
        .unwrap()
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    assert_eq!(
        page.split("aria-label=\"")
            .skip(1)
            .map(|rest| rest.split('"').next().unwrap())
            .collect::<Vec<_>>()
            .join(", "),
        dealt
    );
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let project = Project::frozen();
    project.run("play card-g --seed 1 --players random,random --record game.jsonl").exits(0);
    let status = |args: &str| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        project.command(args).stdout(writer).output().unwrap().status.code().unwrap()
    };
    let commands = [
        "test card-g",
        "test card-g --json",
        "check card-g",
        "check --games 1",
        "replay game.jsonl --current",
    ];
    assert_eq!(commands.map(status), [0; 5]);
    project.write("scripts/card-g/cards/power_plus.rhai", "fn on_play(card) { card.power = 1 / 0; }");
    assert_eq!(commands.map(status), [1; 5]);
    assert_eq!(status("play card-g --seed 1 --players easy,easy"), 1);
    assert_eq!(status("play set"), 0, "a game stops asking, and is saved");
}
