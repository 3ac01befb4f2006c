//! FalkorDB against the embedded store, and a traversal by frontiers against one in Cypher.

use std::time::Instant;

use wherefore_test_server::Server;

use super::{
    Bench,
    company::Company,
    measure::{Table, best_of, timed},
};
use crate::Result;

pub fn measure(bench: &Bench, company: &Company, embedded: f64, table: &mut Table) -> Result {
    let server = Server::start();
    let sync = timed(bench.command(&server.url(), &["sync"]).arg(&company.folder))?;
    table.at_most("First sync, large, FalkorDB to embedded", sync, embedded, 3.0);

    let hub = format!("service:{}", company.service(0));
    let impact = || {
        timed(
            &mut bench.command(&server.url(), &["tool", "impact", &format!("subject={hub}"), "--json", "--limit", "0"]),
        )
    };
    let query = format!("MATCH (:Entity {{id: '{hub}'}})<-[:DEPENDS_ON*1..5]-(s) RETURN count(DISTINCT s)");
    let in_cypher = || {
        let started = Instant::now();
        let reply = server.command(&["GRAPH.RO_QUERY", "wherefore:default", &query, "TIMEOUT", "0"]);
        let count = reply.list().get(1).and_then(|rows| rows.text().parse::<usize>().ok()).filter(|count| *count > 0);
        count.map(|_| started.elapsed().as_secs_f64()).ok_or_else(|| format!("{query} gave {}", reply.text()).into())
    };
    table.at_most(
        "Full impact of the biggest hub, to [:DEPENDS_ON*1..5]",
        best_of(3, impact)?,
        best_of(3, in_cypher)?,
        0.2,
    );
    Ok(())
}
