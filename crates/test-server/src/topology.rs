//! Several servers together.

use crate::{Options, Reply, Server, server::Role, wait_until};

const PASSWORD: &str = "hunter2";

/// Three primaries that share the slots.
pub struct Cluster {
    pub nodes: Vec<Server>,
}

impl Cluster {
    pub fn start() -> Cluster {
        let nodes: Vec<Server> = (0..3).map(|_| Server::in_role(&Options::default(), Role::ClusterNode)).collect();
        let ok = Reply::Text("OK".into());
        for (node, (first, last)) in nodes.iter().zip([("0", "5460"), ("5461", "10922"), ("10923", "16383")]) {
            assert_eq!(node.command(&["CLUSTER", "ADDSLOTSRANGE", first, last]), ok);
            for other in nodes.iter().filter(|other| other.port() > node.port()) {
                let (port, bus_port) = (other.port().to_string(), other.bus_port.to_string());
                assert_eq!(node.command(&["CLUSTER", "MEET", "127.0.0.1", &port, &bus_port]), ok);
            }
        }
        let is_up = |node: &Server| node.command(&["CLUSTER", "INFO"]).text().contains("cluster_state:ok");
        wait_until("the cluster forms", || nodes.iter().all(is_up));
        Cluster { nodes }
    }

    pub fn url(&self) -> String {
        self.nodes[0].url()
    }
}

/// A primary, its replica, and a sentinel that watches them, all with one password.
pub struct Sentinel {
    pub primary: Server,
    pub replica: Server,
    pub sentinel: Server,
}

impl Sentinel {
    pub fn start() -> Sentinel {
        let with = |config: Vec<String>| Options { config, password: Some(PASSWORD.into()), ..Options::default() };
        let primary = Server::with(&with(Vec::new()));
        let follow = vec![format!("replicaof 127.0.0.1 {}", primary.port()), format!("masterauth {PASSWORD}")];
        let replica = Server::with(&with(follow));
        wait_until("the replica follows", || primary.command(&["INFO", "replication"]).text().contains("state=online"));
        let watch = vec![
            format!("sentinel monitor main 127.0.0.1 {} 1", primary.port()),
            format!("sentinel auth-pass main {PASSWORD}"),
            "sentinel down-after-milliseconds main 2000".into(),
            "sentinel failover-timeout main 5000".into(),
        ];
        let sentinel = Server::in_role(&with(watch), Role::Sentinel);
        wait_until("the sentinel knows the replica", || {
            sentinel.command(&["SENTINEL", "REPLICAS", "main"]).text().contains("master-link-status ok")
        });
        Sentinel { primary, replica, sentinel }
    }

    pub fn url(&self) -> String {
        self.sentinel.url().replace("//", &format!("//:{PASSWORD}@"))
    }

    /// Lets the replica catch up, and kills the primary. The sentinel notices in its own time.
    pub fn kill_primary(&mut self) {
        self.replica.catch_up_with(&self.primary);
        self.primary.kill();
    }
}
