//! The command line: flags, configuration and terminal output.

mod cli;
mod commands;
mod config;
mod context;
mod example;
mod failure;
mod remote;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let cli = cli::Cli::parse();
    let is_json = cli.global.json;
    match commands::run(cli) {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(failure) => failure.report(is_json),
    }
}
