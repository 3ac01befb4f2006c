//! Sets up what the tests need, and runs them all.

use std::{env, process::Command, thread};

use crate::Result;

pub fn run(args: &[String]) -> Result {
    // Tests would install it themselves, but a failure here is reported once.
    wherefore_test_server::install()?;
    // Many tests mostly wait for a server, so they get more threads than there are cores.
    let threads = thread::available_parallelism().map_or(2, |cores| cores.get() * 2).to_string();
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
        .args(["test", "--workspace", "--locked", "--no-fail-fast"])
        .args(args)
        .env("RUST_TEST_THREADS", env::var("RUST_TEST_THREADS").unwrap_or(threads))
        .status()?;
    if status.success() { Ok(()) } else { Err("the tests failed".into()) }
}
