//! `cargo xtask TASK`: the project's chores. Each task is a module with one `run`.

mod bench;
mod dist;
mod falkordb;
mod notices;
mod test;
mod test_model;

use std::{env, process::ExitCode};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A name with its arguments, what it does, and the function.
type Task = (&'static str, &'static str, fn(&[String]) -> Result);

const TASKS: &[Task] = &[
    ("test [ARGS]", "Installs what tests need and runs them all; with ARGS for cargo test, only Rust's", test::run),
    ("test-model GGUF|URL", "Asks a real llama-server in both protocols; see docs/models.md", test_model::run),
    ("falkordb [PORT]", "Starts a FalkorDB to try, until Enter is pressed", falkordb::run),
    ("bench [FOLDER...]", "Measures speed and memory, also on your folders; --only=PART runs less", bench::run),
    ("dist", "Builds the release archive, and tries it out", dist::run),
    ("notices [FILE]", "Writes the licences of the code that is built into the program", notices::run),
];

fn main() -> ExitCode {
    let args: Vec<String> = env::args().skip(1).collect();
    let asked = args.first().map(String::as_str);
    let Some((_, _, run)) = TASKS.iter().find(|(usage, ..)| usage.split(' ').next() == asked) else {
        eprintln!("Usage: cargo xtask TASK\n");
        TASKS.iter().for_each(|(usage, about, _)| eprintln!("  {usage:20} {about}"));
        return ExitCode::from(2);
    };
    match run(&args[1..]) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
