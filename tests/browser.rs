//! Runs browser/play.test.js in headless Chromium, where the machine has it.

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use crate::support::repository;

fn on_path(names: &[&str]) -> Option<PathBuf> {
    let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    let file = |folder: &PathBuf, name: &str| folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    names.iter().flat_map(|name| folders.iter().map(|folder| file(folder, name))).find(|path| path.is_file())
}

#[test]
fn whole_games_are_played_by_clicking() {
    let folder = repository().join("tests/browser");
    let chromium = std::env::var_os("CHROMIUM")
        .map(PathBuf::from)
        .or_else(|| on_path(&["chromium", "chromium-browser", "google-chrome"]));
    let (Some(chromium), Some(node), true) =
        (chromium, on_path(&["node"]), folder.join("node_modules").is_dir())
    else {
        assert!(std::env::var_os("CARDWRIGHT_REQUIRE_BROWSER").is_none(), "the browser tests cannot run");
        // Written past the harness, which hides what a passing test prints.
        let notice =
            "\nThe browser tests did NOT run: they need Chromium, Node.js and `npm ci` in tests/browser.\n";
        return std::io::stderr().write_all(notice.as_bytes()).unwrap();
    };
    let mut command = Command::new(node);
    command
        .args(["--test", "play.test.js"])
        .current_dir(folder)
        .env("CHROMIUM", chromium)
        .env("CARDWRIGHT", env!("CARGO_BIN_EXE_cardwright"));
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
}
