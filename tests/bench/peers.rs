//! What Cardwright is measured against. Each is `None` where it cannot be built or installed.

use std::path::{Path, PathBuf};
use std::process::Command;

const FIRST_RELEASE: &str = "6fe648d";

pub fn scratch() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn source(file: &str) -> PathBuf {
    repository().join("tests/bench").join(file)
}

pub fn output(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    String::from_utf8(output.stdout).ok()
}

/// The games a second that a baseline prints.
pub fn reported_speed(command: &mut Command) -> Option<f64> {
    output(command)?.strip_prefix("games_per_s=")?.split(' ').next()?.parse().ok()
}

pub fn python_with_open_spiel() -> Option<PathBuf> {
    let environment = scratch().join("venv");
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        ["python3", "python"]
            .iter()
            .find_map(|name| output(Command::new(name).args(["-m", "venv"]).arg(&environment)))?;
    }
    output(Command::new(&python).args(["-m", "pip", "install", "--quiet", "open_spiel"])).map(|_| python)
}

pub fn native_card_g() -> Option<PathBuf> {
    let binary = scratch().join(format!("native{}", std::env::consts::EXE_SUFFIX));
    output(Command::new("rustc").arg("-O").arg(source("native_cardg.rs")).arg("-o").arg(&binary))
        .map(|_| binary)
}

/// Built once, from this repository's history.
pub fn first_release() -> Option<PathBuf> {
    let root = scratch().join("first-release");
    let binary = root.join(format!("bin/cardwright{}", std::env::consts::EXE_SUFFIX));
    if !binary.exists() {
        eprintln!("building the first release, {FIRST_RELEASE}");
        let url = format!("file://{}", repository().display());
        let install = ["install", "--locked", "--git", &url, "--rev", FIRST_RELEASE, "--root"];
        output(Command::new(env!("CARGO")).args(install).arg(&root))?;
    }
    Some(binary)
}
