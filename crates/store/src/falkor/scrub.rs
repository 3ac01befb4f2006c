//! Makes the server forget erased text that it keeps outside the graph: in its logs of queries, and on disk.
//!
//! The `falkordb` crate sends only graph commands, so this speaks to the graph's primary through `redis`.

use std::{collections::HashMap, thread, time::Duration};

use redis::{Connection, ConnectionAddr, InfoDict, RedisResult, cmd};

use super::{client::plain_connection, graph::Graph};
use crate::{Error, Result};

pub fn forget(graph: &Graph) -> Result<()> {
    let address = &graph.client.address;
    let failed = |cause: &str| {
        Error::Unavailable(format!(
            "erased from {}, but the server's query log or files may still hold the text ({}); erase again as a user \
             who may run GRAPH.SLOWLOG, DEL, BGREWRITEAOF and BGSAVE",
            graph.place(),
            address.without_password(cause)
        ))
    };
    match primary(graph).and_then(|mut server| scrub(&mut server, &graph.key)) {
        Ok(true) => Ok(()),
        Ok(false) => Err(failed("it could not write its files anew")),
        Err(error) => Err(failed(&error.to_string())),
    }
}

/// Whether the files were written.
fn scrub(server: &mut Connection, key: &str) -> RedisResult<bool> {
    cmd("GRAPH.SLOWLOG").arg(key).arg("RESET").exec(server)?;
    cmd("DEL").arg(format!("telemetry{{{key}}}")).exec(server)?;
    let info = when_idle(server)?;
    let has = |field| info.get::<u64>(field).is_some_and(|count| count > 0);
    let has_snapshot = has("rdb_saves") || (has("rdb_last_load_keys_loaded") && !has("aof_enabled"));
    for (is_kept, command, status) in [
        (has("aof_enabled"), "BGREWRITEAOF", "aof_last_bgrewrite_status"),
        (has_snapshot, "BGSAVE", "rdb_last_bgsave_status"),
    ] {
        if is_kept {
            cmd(command).exec(server)?;
            if when_idle(server)?.get::<String>(status).as_deref() != Some("ok") {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// The state of its files, once it is writing none.
fn when_idle(server: &mut Connection) -> RedisResult<InfoDict> {
    loop {
        let info: InfoDict = cmd("INFO").arg("persistence").query(server)?;
        let busy = ["aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress"];
        if !busy.iter().any(|field| info.get::<u64>(field) == Some(1)) {
            return Ok(info);
        }
        thread::sleep(Duration::from_millis(50));
    }
}

fn primary(graph: &Graph) -> RedisResult<Connection> {
    let (address, seed) = (&graph.client.address, graph.client.seed());
    let mut server = plain_connection(seed, address.timeout)?;
    let info: InfoDict = cmd("INFO").arg("server").query(&mut server)?;
    let elsewhere = if info.get::<String>("redis_mode").as_deref() == Some("sentinel") {
        let primaries: Vec<HashMap<String, String>> = cmd("SENTINEL").arg("MASTERS").query(&mut server)?;
        primaries.first().and_then(|primary| Some(format!("{}:{}", primary.get("ip")?, primary.get("port")?)))
    } else {
        let moved = cmd("EXISTS").arg(&graph.key).exec(&mut server).err();
        moved.and_then(|error| Some(error.redirect_node()?.0.to_owned()))
    };
    let place = elsewhere.as_deref().and_then(|place| place.rsplit_once(':'));
    let Some((new_host, Ok(new_port))) = place.map(|(host, port)| (host, port.parse())) else { return Ok(server) };
    let mut moved = seed.addr().clone();
    if let ConnectionAddr::Tcp(host, port) | ConnectionAddr::TcpTls { host, port, .. } = &mut moved {
        (*host, *port) = (new_host.into(), new_port);
    }
    plain_connection(&seed.clone().set_addr(moved), address.timeout)
}
