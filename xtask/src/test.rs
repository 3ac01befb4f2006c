//! Sets up what the tests need, and runs them all.

use std::{env, process::Command};

use crate::Result;

pub fn run(args: &[String]) -> Result {
    // Tests would install it themselves, but a failure here is reported once.
    wherefore_test_server::install()?;
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
        .args(["test", "--workspace", "--locked"])
        .args(args)
        .status()?;
    if status.success() { Ok(()) } else { Err("the tests failed".into()) }
}
