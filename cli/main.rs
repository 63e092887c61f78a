//! The `cardwright` command. Games live in content and rules in the engine; this is presentation only.

mod args;
mod art;
mod commands;
mod examples;
mod failure;
mod gallery;
mod git;
mod output;
mod players;
mod print;
mod progress;
mod report;
mod serve;
mod storage;
mod terminal;
mod text;
mod watch;
mod workspace;

use std::process::ExitCode;

use cardwright_engine::internal::with_room;
use clap::Parser;
use failure::Failure;

fn main() -> ExitCode {
    let command = args::Cli::parse().command;
    let Err(failure) = with_room(|| commands::run(command)) else { return ExitCode::SUCCESS };
    match &failure {
        Failure::Content(faults) => output::faults(faults),
        Failure::Refused(fault) => output::faults(std::slice::from_ref(fault)),
        Failure::Usage(_) | Failure::Unsaved(_) | Failure::Agent(_) | Failure::InputEnded => {
            output::error(&failure.to_string())
        }
        Failure::Reported => {}
    }
    ExitCode::from(failure.exit_status())
}
