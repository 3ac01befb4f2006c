//! Sets up what the tests need, and runs them all.

use std::{env, path::Path, process::Command, thread};

use crate::Result;

pub fn run(args: &[String]) -> Result {
    // Tests would install it themselves, but a failure here is reported once.
    wherefore_test_server::install()?;
    // Many tests mostly wait for a server, so they get more threads than there are cores.
    let threads = thread::available_parallelism().map_or(2, |cores| cores.get() * 2).to_string();
    let status = cargo()
        .args(["test", "--workspace", "--locked", "--no-fail-fast"])
        .args(args)
        .env("RUST_TEST_THREADS", env::var("RUST_TEST_THREADS").unwrap_or(threads))
        .status()?;
    // Arguments pick among the Rust tests.
    let page_passed = !args.is_empty() || test_page()?;
    if status.success() && page_passed { Ok(()) } else { Err("the tests failed".into()) }
}

/// Drives the web page in a browser, against the program that `cargo test` has built beside this one.
fn test_page() -> Result<bool> {
    let web = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../web"));
    wherefore_test_server::install_node_modules(web)?;
    let program = env::current_exe()?.with_file_name(format!("wherefore{}", env::consts::EXE_SUFFIX));
    let mut npm = Command::new("npm");
    Ok(npm.args(["test", "--silent"]).current_dir(web).env("WHEREFORE_TEST_BINARY", program).status()?.success())
}

/// Cargo in the workspace's root. Build scripts watch the variables that describe xtask's own package, and would
/// run again if they inherited them.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    for (name, _) in env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|start| name.to_string_lossy().starts_with(start)) {
            cargo.env_remove(name);
        }
    }
    cargo
}
