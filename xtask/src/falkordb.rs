//! A FalkorDB for a person to try.

use std::{io, thread};

use wherefore_test_server::{Options, Server};

use crate::Result;

pub fn run(args: &[String]) -> Result {
    let port = args.first().map(|port| port.parse().map_err(|_| format!("{port:?} is not a port"))).transpose()?;
    wherefore_test_server::install()?;
    let server = Server::with(&Options { port, ..Options::default() });
    println!("export WHEREFORE_STORE={}", server.url());
    eprintln!("FalkorDB is running, with its Docker image's limits. Press Enter to stop it and discard its data.");
    if io::stdin().read_line(&mut String::new())? == 0 {
        // With no input to wait for, it runs until it is killed.
        loop {
            thread::park();
        }
    }
    Ok(())
}
