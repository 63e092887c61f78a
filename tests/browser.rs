//! Runs the tests in browser/ in headless Chromium and Firefox, where the machine has them.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{repository, skip, tool};

/// The bots that one test has trained, which the others use. Those of an earlier build may differ.
static LEARNED: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("learned");
    let _may_have_none = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
});

/// `variable` names the browser's program, where that is none of `programs`.
fn run_in(variable: &str, programs: &[&str]) {
    let folder = repository().join("tests/browser");
    let (Some(browser), Some(node)) = (tool(variable, programs), tool("NODE", &["node"])) else { return };
    if !folder.join("node_modules").is_dir() {
        return skip("`npm ci` in tests/browser");
    }
    let mut command = Command::new(node);
    command
        .args(["--test", "--test-concurrency=1"])
        .current_dir(folder)
        .env_remove("FIREFOX")
        .env(variable, browser)
        .env("LEARNED", &*LEARNED)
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
#[ignore = "slow"]
fn whole_games_are_played_in_chromium() {
    run_in("CHROMIUM", &["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]);
}

#[test]
#[ignore = "slow"]
fn whole_games_are_played_in_firefox() {
    run_in("FIREFOX", &["firefox-esr", "firefox"]);
}
