//! Questions over HTTP: alone, from many clients, and during a sync.

use std::{
    io::{self, BufRead, BufReader},
    process::{Child, Stdio},
    thread,
    time::{Duration, Instant},
};

use super::{
    Bench,
    company::Company,
    http::Client,
    measure::{Table, median_of, percentile, timed},
};
use crate::Result;

const CLIENTS: usize = 64;
const LOAD: Duration = Duration::from_secs(60);

struct Served(Child);

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub fn measure(bench: &Bench, company: &Company, table: &mut Table) -> Result {
    let mut command = bench.command("large", &["serve", "--json", "--listen", "127.0.0.1:0"]);
    let mut server = Served(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
    let said = BufReader::new(server.0.stdout.take().ok_or("the server has no output")?)
        .lines()
        .next()
        .ok_or("the server ended")??;
    let address =
        said.split("http://").nth(1).and_then(|rest| rest.split('"').next()).ok_or("the server gave no address")?;

    // No question is asked twice, so that no cache could stand in for answering.
    let mut client = Client::connect(address)?;
    let asking = (0..company.services()).map(|service| client.ask(&company.question(service)));
    let asking = percentile(asking.collect::<io::Result<_>>()?, 50);
    let health = median_of(company.services(), || Ok(client.health()?))?;
    table.at_most("One question over HTTP, to /healthz", asking, health, 10.0);

    let quiet = load(address, company, |_| Ok(()))?;
    // Each sync reads every file again and compares it with the store, because a setting differs from the last.
    let busy = load(address, company, |until| {
        let settings = bench.scratch.join("wherefore.toml");
        for order in ["day-first", "month-first"].iter().cycle().take_while(|_| Instant::now() < until) {
            std::fs::write(&settings, format!("date_order = \"{order}\""))?;
            company.commit("src/main.py")?;
            timed(bench.command("large", &["sync"]).arg("--config").arg(&settings))?;
        }
        Ok(())
    })?;
    let errors = quiet.iter().chain(&busy).filter_map(|reply| reply.as_ref().err());
    errors.clone().take(1).for_each(|error| eprintln!("{error}"));
    table.none("Errors with 64 clients", errors.count(), quiet.len() + busy.len());
    let p99 = |replies: Vec<io::Result<f64>>| percentile(replies.into_iter().flatten().collect(), 99);
    table.at_most("Their p99 during a sync, to without", p99(busy), p99(quiet), 3.0);
    Ok(())
}

/// Every client asks about one service after another, while `meanwhile` runs.
fn load(address: &str, company: &Company, meanwhile: impl FnOnce(Instant) -> Result) -> Result<Vec<io::Result<f64>>> {
    let until = Instant::now() + LOAD;
    let keep_asking = |first: usize| match Client::connect(address) {
        Ok(mut client) => {
            let services = (first..).step_by(CLIENTS).take_while(|_| Instant::now() < until);
            services.map(|service| client.ask(&company.question(service % company.services()))).collect()
        }
        Err(error) => vec![Err(error)],
    };
    thread::scope(|scope| {
        let clients: Vec<_> = (0..CLIENTS).map(|first| scope.spawn(move || keep_asking(first))).collect();
        meanwhile(until)?;
        Ok(clients.into_iter().flat_map(|client| client.join().expect("a client doesn't panic")).collect())
    })
}
