//! The `cardwright` command. Games live in content and rules in the engine; this is presentation only.

mod args;
mod art;
mod commands;
mod failure;
mod git;
mod output;
mod report;
mod saved;
mod serve;
mod terminal;
mod workspace;

use std::process::ExitCode;

use cardwright_engine::internal::with_deep_stack;
use clap::Parser;

fn main() -> ExitCode {
    let command = args::Cli::parse().command;
    match with_deep_stack(|| commands::run(command)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
