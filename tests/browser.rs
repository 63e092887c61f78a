//! Runs the tests in browser/ in headless Chromium and Firefox, where the machine has them.

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use crate::support::repository;

fn on_path(names: &[&str]) -> Option<PathBuf> {
    let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    let file = |folder: &PathBuf, name: &str| folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    names.iter().flat_map(|name| folders.iter().map(|folder| file(folder, name))).find(|path| path.is_file())
}

/// `variable` names the browser's program, where that is none of `programs`.
fn run_in(variable: &str, programs: &[&str]) {
    let folder = repository().join("tests/browser");
    let browser = std::env::var_os(variable).map(PathBuf::from).or_else(|| on_path(programs));
    let (Some(browser), Some(node), true) =
        (browser, on_path(&["node"]), folder.join("node_modules").is_dir())
    else {
        assert!(std::env::var_os("CARDWRIGHT_REQUIRE_BROWSER").is_none(), "the browser tests cannot run");
        // Written past the harness, which hides what a passing test prints.
        let notice = format!(
            "\nThe tests in {} did NOT run: they need it, Node.js and `npm ci` in tests/browser.\n",
            programs[0]
        );
        return std::io::stderr().write_all(notice.as_bytes()).unwrap();
    };
    let mut command = Command::new(node);
    command
        .args(["--test", "--test-concurrency=1"])
        .current_dir(folder)
        .env_remove("FIREFOX")
        .env(variable, browser)
        .env("CARDWRIGHT", env!("CARGO_BIN_EXE_cardwright"));
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn whole_games_are_played_in_chromium() {
    run_in("CHROMIUM", &["chromium", "chromium-browser", "google-chrome"]);
}

#[test]
fn whole_games_are_played_in_firefox() {
    run_in("FIREFOX", &["firefox-esr", "firefox"]);
}
