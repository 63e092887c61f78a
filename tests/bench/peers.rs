//! What Cardwright is measured against. Each is `None` where it cannot be built or installed.

use std::path::{Path, PathBuf};
use std::process::Command;

pub fn scratch() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn source(file: &str) -> PathBuf {
    repository().join("tests/bench").join(file)
}

fn output(command: &mut Command) -> Option<String> {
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
