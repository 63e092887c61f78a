//! No file is lost to a write, and no link takes a read or a write out of its pack.

use crate::support::{Project, entries};

#[test]
fn no_flag_writes_over_what_the_command_reads() {
    let project = Project::frozen();
    project.write(
        "shard.json",
        project.run("simulate card-g --games 2 --seed 1 --shard 1/1 --json").exits(0).out,
    );
    project
        .write("bot.py", "# A bot.")
        .run("play card-g --players human,random --record game.jsonl")
        .exits(3);
    for (command, path) in [
        ("simulate card-g --csv", "content/card-g/cards/steal.toml"),
        ("play card-g --log", "scripts/card-g/rules.rhai"),
        ("play card-g --record", "./content/card-g/tests/../game.toml"),
        ("balance card-g --html", "content/card-g/tests/snake_draft.snap"),
        ("merge shard.json --html", "shard.json"),
        ("resume game.jsonl --log", "game.jsonl"),
        ("play card-g --bot mine=./bot.py --log", "bot.py"),
    ] {
        let before = project.read(path);
        project.run(&format!("{command} {path}")).exits(2).says("nothing was written");
        assert_eq!(project.read(path), before);
    }
    project
        .run("simulate card-g --csv content/card-g/cards/results.csv")
        .exits(2)
        .says("a game keeps its own files");
    project.run("simulate card-g --csv out --html out").exits(2).says("two files");
    project.run("export card-g --tts content/card-g").exits(2);
}

#[test]
fn print_takes_only_the_endings_that_it_writes() {
    let project = Project::new();
    for name in ["x.jpg", "x.svg", "x.docx", "x"] {
        project.run(&format!("print set --out {name}")).exits(2).says(".pdf, .png or .html");
    }
    assert!(entries(&project.path("")).is_empty());
}

#[test]
fn an_exported_seed_is_no_number_to_a_spreadsheet_and_plays_its_game() {
    let project = Project::frozen();
    project.run("simulate card-g --games 20 --seed 1 --csv games.csv").exits(0);
    let sheet = project.read("games.csv");
    let rows: Vec<Vec<&str>> = sheet.lines().skip(1).map(|line| line.split(',').collect()).collect();
    assert!(rows.len() == 20 && rows.iter().all(|row| row[0].parse::<f64>().is_err()));
    let scores = format!("(player {}, rival {})", rows[0][6], rows[0][9]);
    project.run(&format!("play card-g --players random,random --seed {}", rows[0][0])).exits(0).says(&scores);
}

#[cfg(unix)]
mod on_unix {
    use super::*;
    use crate::support::feed;

    /// A pack in the folder `pack`, beside a file that is not its own.
    fn pack_with_link(link: &str, target: &str) -> Project {
        let project = Project::new();
        project.write("private.rhai", "// a secret").write("private/notes.rhai", "// a secret");
        project.write("pack/.env", "a secret").write("pack/shared/rule.rhai", "fn shared_rule() {}");
        project.write("pack/content/card-g/tests/a.toml", "players = [\"random\", \"random\"]");
        std::fs::create_dir_all(project.path(&format!("pack/{link}")).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(project.path(target), project.path(&format!("pack/{link}"))).unwrap();
        project
    }

    fn in_pack(project: &Project, args: &str) -> crate::support::Ran {
        feed(project.command(args).current_dir(project.path("pack")).spawn().unwrap(), Vec::new())
    }

    #[test]
    fn a_link_brings_no_file_from_outside_into_a_record() {
        for (link, target) in [
            ("scripts/card-g/players/x.rhai", "private.rhai"),
            ("scripts/card-g/players", "private"),
            ("scripts/card-g", "private"),
            ("scripts/card-g/players/x.rhai", "pack/.env"),
        ] {
            let project = pack_with_link(link, target);
            let play = "play card-g --players random,random --record r.jsonl";
            let ran = in_pack(&project, play).exits(1).says("link that leaves the pack");
            assert!(!ran.err.contains("secret") && !project.path("pack/r.jsonl").exists());
            project.commit("pack");
            in_pack(&project, &format!("{play} --rev HEAD")).exits(2).says("link that leaves the pack");
        }
        let project = pack_with_link("scripts/card-g/more.rhai", "pack/shared/rule.rhai");
        in_pack(&project, "play card-g --players random,random").exits(0);
        in_pack(&project, "play card-g --log shared/rule.rhai").exits(2).says("nothing was written");
    }

    #[test]
    fn a_write_into_a_pack_changes_nothing_outside_it() {
        for (link, target, command, status) in [
            (".cardwright/game.schema.json", "private.rhai", "new card card-g otter", 0),
            (".rhai/definitions/card-g.d.rhai", "private.rhai", "new card card-g otter", 0),
            (".cardwright", "private", "new card card-g otter", 2),
            ("scripts", "private", "new game mine", 2),
            ("content/card-g/tests/a.snap", "private.rhai", "test card-g a --update", 1),
            ("cards.html", "private.rhai", "print card-g --out cards.html", 0),
        ] {
            let project = pack_with_link(link, target);
            in_pack(&project, command).exits(status);
            assert_eq!(project.read("private.rhai"), "// a secret", "{link}");
            assert_eq!(entries(&project.path("private")).len(), 1, "{link}");
        }
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_whole() {
        let project = Project::frozen();
        project.write("content/card-g/tests/a.toml", "players = [\"random\", \"random\"]");
        for (command, path) in [
            ("test card-g a --update", "content/card-g/tests/a.snap"),
            ("print card-g --out", "cards.pdf"),
            ("simulate card-g --games 100 --csv", "games.csv"),
            ("simulate card-g --games 100 --html", "report.html"),
            ("play set --players random --record /dev/null --log", "game.log"),
        ] {
            project.write(path, "as it was");
            let named = if command.starts_with("test") { "" } else { path };
            let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {command} {named}");
            let mut shell = project.program("sh");
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_cardwright")]);
            feed(shell.spawn().unwrap(), Vec::new()).exits(2).says("File too large");
            assert_eq!(project.read(path), "as it was");
            let beside = entries(project.path(path).parent().unwrap());
            assert!(
                !beside.iter().any(|file| file.file_name().unwrap().to_str().unwrap().starts_with(".tmp"))
            );
        }
    }

    #[test]
    fn a_move_is_on_the_disk_before_the_screen_shows_it() {
        let Some(strace) = crate::support::tool("STRACE", &["strace"]) else { return };
        let (project, play) =
            (Project::frozen(), "play card-g --players human,random --seed 1 --record r.jsonl");
        let mut traced = project.program(strace.to_str().unwrap());
        traced.args(["-fyo", "trace", "-e", "write,fsync,fdatasync", env!("CARGO_BIN_EXE_cardwright")]);
        feed(traced.args(play.split(' ')).spawn().unwrap(), b"1\n1\n1\n".to_vec()).exits(3);
        let (mut is_pending, mut syncs) = (false, 0);
        for call in project.read("trace").lines() {
            if call.contains("r.jsonl>") {
                is_pending = call.contains("write(");
                syncs += usize::from(!is_pending);
            }
            assert!(!(is_pending && call.contains("write(1<")), "{call}");
        }
        assert!(syncs > 3 && !is_pending);
    }
}
