//! The `cardwright` command. Games live in content and rules in the engine; this is presentation only.

mod args;
mod art;
mod commands;
mod editor;
mod examples;
mod failure;
mod gallery;
mod git;
mod output;
mod players;
mod print;
mod progress;
mod report;
mod scaffold;
mod scenarios;
mod serve;
mod storage;
mod terminal;
mod text;
mod watch;
mod workspace;

use std::process::ExitCode;

use cardwright_engine::internal::with_room;
use clap::Parser;

fn main() -> ExitCode {
    let command = args::Cli::parse().command;
    let Err(failure) = with_room(|| commands::run(command)) else { return ExitCode::SUCCESS };
    failure.report();
    ExitCode::from(failure.exit_status())
}
