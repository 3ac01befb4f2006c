//! The program on a cluster, across a failover, and with its writer or server killed in the middle of a sync.

use std::{
    process::{Child, Stdio},
    sync::{Mutex, mpsc},
};

use serde_json::Value;
use wherefore_test_server::{Action, Cluster, Options, Sentinel, Server, relay, shared, unique_workspace};
use wherefore_testkit::Place;

use crate::sealed::{LEDGER, Sealed};

struct Scene {
    sealed: Sealed,
    workspace: String,
}

const HANDOVER: &str = "
=== platform 2026-09-01 Ada Obi <ada@example.com>
--- ledger/catalog-info.yaml
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: ledger}
spec:
  owner: beacon
";

impl Scene {
    /// Synced once, with `borealis` as the owner; a commit that gives it to `beacon` waits for the next sync.
    fn on(store: &str) -> Scene {
        let scene = Scene { sealed: Sealed::new(LEDGER), workspace: unique_workspace() };
        scene.run(store, &["sync", "."]);
        scene.sealed.company.apply(HANDOVER);
        scene
    }

    fn start(&self, store: &str, args: &[&str]) -> Child {
        let mut command =
            self.sealed.command(&[args, &["--store", store, "--workspace", &self.workspace, "--json"]].concat());
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn run(&self, store: &str, args: &[&str]) -> Value {
        let output = self.start(store, args).wait_with_output().unwrap();
        assert!(output.status.success(), "{args:?}: {output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    #[track_caller]
    fn assert_owner(&self, store: &str, team: &str) {
        let answer = self.run(store, &["ask", "who owns ledger?"]);
        assert_eq!(answer["findings"][0]["results"][0]["entity"]["id"], team, "{answer}");
    }

    /// Starts a sync, and returns when it has sent all of its revision but the commit, which never arrives.
    fn sync_until_commit(&self, server: &Server) -> (Child, mpsc::Sender<()>) {
        let ((reached, at_commit), (resume, held)) = (mpsc::channel(), mpsc::channel::<()>());
        let held = Mutex::new(held);
        let url = relay(server, move |command| {
            if !command.concat().contains("w.head = $head") {
                return Action::Pass;
            }
            _ = reached.send(());
            _ = held.lock().unwrap().recv();
            Action::Cut
        });
        let child = self.start(&format!("{url}?timeout=3"), &["sync"]);
        at_commit.recv_timeout(std::time::Duration::from_secs(120)).expect("the sync reaches its commit");
        (child, resume)
    }

    fn assert_recovers(&self, store: &str) {
        self.assert_owner(store, "team:borealis");
        self.run(store, &["sync"]);
        self.assert_owner(store, "team:beacon");
        self.run(store, &["status", "--check"]);
    }
}

#[test]
fn sync_and_ask_work_through_any_node_of_a_cluster() {
    let cluster = Cluster::start();
    let scene = Scene::on(&cluster.url());
    scene.assert_recovers(&cluster.nodes[1].url());
    cluster.nodes.iter().for_each(|node| scene.assert_owner(&node.url(), "team:beacon"));
}

#[test]
fn sync_and_ask_wait_out_a_sentinel_failover() {
    let mut servers = Sentinel::start();
    let url = format!("{}?timeout=60", servers.url());
    let scene = Scene::on(&url);
    servers.kill_primary();
    let sync = scene.start(&url, &["sync"]);
    let answer = scene.run(&url, &["ask", "who owns ledger?", "--known-at", "r1"]);
    assert_eq!(answer["findings"][0]["results"][0]["entity"]["id"], "team:borealis");
    let output = sync.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    scene.assert_owner(&url, "team:beacon");
    assert!(!scene.run(&url, &["status", "--check"]).to_string().contains("hunter2"));
}

#[test]
fn a_sync_that_is_killed_shows_nothing_and_the_next_one_succeeds() {
    let scene = Scene::on(&shared().url());
    let (mut sync, _held) = scene.sync_until_commit(shared());
    scene.assert_owner(&shared().url(), "team:borealis");
    sync.kill().unwrap();
    sync.wait().unwrap();
    scene.assert_recovers(&shared().url());
}

#[test]
fn a_server_that_is_killed_in_mid_sync_comes_back_as_it_was() {
    let mut server = Server::with(&Options { durable: true, ..Options::default() });
    let scene = Scene::on(&server.url());
    let (sync, held) = scene.sync_until_commit(&server);
    server.kill();
    drop(held);
    let output = sync.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).contains("can't reach"));
    server.restart();
    scene.assert_recovers(&server.url());
}

#[test]
fn answers_at_each_revision_survive_a_move_to_falkordb_and_back() {
    let (first, falkor, last) = (Place::embedded(), shared().url(), Place::embedded());
    let scene = Scene::on(&first.spec);
    scene.run(&first.spec, &["sync"]);
    let answers = |store| ["r1", "r2"].map(|at| scene.run(store, &["ask", "who owns ledger?", "--known-at", at]));
    let expected = answers(&first.spec);
    assert_ne!(expected[0]["findings"], expected[1]["findings"]);
    let dump = scene.sealed.home().join("dump.jsonl");
    for (from, to) in [(&first.spec, &falkor), (&falkor, &last.spec)] {
        scene.run(from, &["export", dump.to_str().unwrap()]);
        scene.run(to, &["import", dump.to_str().unwrap()]);
        assert_eq!(answers(to), expected);
    }
}

#[test]
fn an_answer_of_25_000_results_is_whole() {
    let rows: String = (0..25_000).map(|n| format!("s{n},hub\n")).collect();
    let scene = Scene::on(&shared().url());
    std::fs::write(scene.sealed.path("dependencies.csv"), format!("service,depends_on\n{rows}")).unwrap();
    scene.run(&shared().url(), &["sync"]);
    let answer = scene.run(&shared().url(), &["tool", "impact", "subject=hub", "--limit", "0"]);
    assert_eq!(answer["findings"][0]["results"].as_array().unwrap().len(), 25_000);
}
