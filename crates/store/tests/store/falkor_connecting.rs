//! Reaching a server: addresses, logins, TLS, Cluster and Sentinel, and servers or graphs that won't do.

use std::{collections::BTreeSet, process::Command, sync::Arc};

use rustls::{
    ServerConfig, ServerConnection, StreamOwned,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tempfile::TempDir;
use wherefore_store::{Error, Result, connect};
use wherefore_test_server::{Action, Cluster, Options, Reply, Sentinel, Server, relay, relay_through, shared};

use crate::support::*;

const PASSWORD: &str = "hunter2";

fn write_to(url: &str) -> Result<u64> {
    commit(&*connect(url)?.open_or_create("default")?, &dependents(0..1), &[])
}

#[track_caller]
fn fails_discreetly(url: &str, words: &[&str]) {
    let error = failure(write_to(url), words);
    assert!(!format!("{error:?}").contains(PASSWORD), "{error:?}");
}

fn works(place: &Place) {
    place.commit(&dependents(0..3), &[]);
    place.commit(&dependents(3..4), &dependents(0..1));
    erase(&*place.workspace, "a secret");
    assert_eq!(standing(&*place.reopened()), ids(&dependents(1..4)));
    assert!(place.store.workspaces().unwrap().contains(&place.name));
    place.assert_sound();
}

#[test]
fn a_mistyped_url_is_explained_and_never_repeated() {
    for (url, cause) in [
        ("falkor:hunter2", "has no //"),
        ("falkor://", "no usable host"),
        ("falkor://ada:hunter2", "port"),
        ("falkor://:hunter2@127.0.0.1:70000", "port"),
        ("falkor://hunter2@127.0.0.1:1", "colon"),
        ("falkor://:hunter2%ff@127.0.0.1:1", "escape"),
        ("falkor://127.0.0.1:1?password=hunter2", "option"),
        ("falkor://:hunter2@127.0.0.1:1?timeout=0", "timeout"),
        ("falkor://:hunter2@127.0.0.1:1?ca=ca.pem", "needs falkors://"),
        ("falkors://:hunter2@127.0.0.1:1?ca=absent.pem", "absent.pem"),
        ("redis://:hunter2@127.0.0.1:1", "redis://"),
    ] {
        let error = failure(connect(url), &[cause]);
        assert!(matches!(&error, Error::Invalid(message) if !message.contains(PASSWORD)), "{error:?}");
    }
}

#[test]
fn an_unreachable_or_silent_server_is_named() {
    let mut server = Server::start();
    server.kill();
    fails_discreetly(&server.url().replace("//", "//ada:hunter2@"), &["can't reach", &server.url()]);

    let silent = relay(shared(), |_| {
        loop {
            std::thread::park();
        }
    });
    fails_discreetly(&format!("{silent}?timeout=1"), &["can't reach", &silent]);
    let broken = relay(shared(), |_| Action::Cut);
    fails_discreetly(&broken, &["can't reach", &broken]);
}

#[test]
fn any_of_several_addresses_will_do() {
    let broken = relay(shared(), |_| Action::Cut);
    let direct = format!("127.0.0.1:{}", shared().port());
    works(&Place::at(&format!("{broken},{direct}")));
    fails_discreetly(&format!("{broken},"), &["no usable host"]);
}

#[test]
fn users_and_passwords_work_and_appear_nowhere() {
    let users =
        ["user ada on >p@ss:/%?hunter2 ~* +@all", "user reader on >hunter2 ~* +info +graph.ro_query +graph.list"];
    let config = users.map(String::from).into();
    let server = Server::with(&Options { password: Some(PASSWORD.into()), config, ..Options::default() });
    let url = |login: &str| server.url().replace("//", &format!("//{login}@"));

    fails_discreetly(&server.url(), &["needs a password", &server.url()]);
    fails_discreetly(&url(":hunter2x"), &["refused the user or password"]);
    fails_discreetly(&url("nobody:hunter2"), &["refused the user or password"]);
    fails_discreetly(&url("reader:hunter2"), &["does not let this user"]);
    assert_eq!(server.command(&["DBSIZE"]), Reply::Number(0));

    for login in [":hunter2", "ada:p%40ss%3A%2F%25%3Fhunter2", "ada:p@ss:/%25?hunter2"] {
        let place = Place::at(&url(login));
        works(&place);
        assert_eq!(place.store.location(), server.url());
        assert!(!place.store.warnings().unwrap().concat().contains(PASSWORD));
        let reader = connect(&url("reader:hunter2")).unwrap().open(&place.name).unwrap();
        assert_eq!(standing(&*reader), place.standing());
    }
}

#[test]
#[expect(deprecated, reason = "the alternative needs a second cryptography library")]
fn tls_works_only_with_a_certificate_that_is_trusted_for_the_host() {
    let folder = TempDir::new().unwrap();
    let openssl = |more: &str| {
        let common = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2";
        let args = common.split(' ').chain(more.split(' '));
        let output = Command::new("openssl").args(args).current_dir(&folder).output().expect("openssl runs");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    openssl("-subj /CN=authority -keyout ca.key -out ca.pem");
    openssl(
        "-subj /CN=server -keyout key.pem -out server.pem -CA ca.pem -CAkey ca.key \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    );
    let chain = vec![CertificateDer::from_pem_file(folder.path().join("server.pem")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(folder.path().join("key.pem")).unwrap();
    let server = Server::with(&Options { password: Some(PASSWORD.into()), ..Options::default() });
    let config = Arc::new(ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key).unwrap());
    let port =
        relay_through(&server, move |client| StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), client));

    let trust = format!("?ca={}", folder.path().join("ca.pem").display());
    works(&Place::at(&format!("falkors://:hunter2@127.0.0.1:{port}{trust}")));
    fails_discreetly(&format!("falkors://:hunter2@127.0.0.1:{port}"), &["not trusted", "?ca="]);
    fails_discreetly(&format!("falkors://:hunter2@localhost:{port}{trust}"), &["not trusted"]);
    fails_discreetly(&format!("falkor://:hunter2@127.0.0.1:{port}?timeout=2"), &["falkors://"]);
    fails_discreetly(&format!("falkors://:hunter2@127.0.0.1:{}?timeout=1", server.port()), &["falkor://"]);
}

#[test]
fn a_redis_without_the_module_is_told_apart() {
    let server = Server::with(&Options { without_module: true, ..Options::default() });
    fails_discreetly(&server.url(), &["without the FalkorDB module"]);
    failure(connect(&server.url()).unwrap().workspaces(), &["without the FalkorDB module"]);
    assert_eq!(server.command(&["DBSIZE"]), Reply::Number(0));
}

#[test]
fn what_is_not_ours_or_is_newer_is_refused_untouched() {
    let [strangers, text, newer] = [(); 3].map(|()| Place::falkor());
    shared().cypher(&graph(&strangers), "CREATE (:Film {title: 'Heat'})");
    shared().command(&["SET", &graph(&text), "a note"]);
    newer.commit(&dependents(0..1), &[]);
    shared().cypher(&graph(&newer), "MATCH (w:Wherefore) SET w.format = 99");

    for (place, cause) in [(&strangers, "not a Wherefore"), (&text, "not a Wherefore"), (&newer, "format 99")] {
        let contents = || {
            let nodes = shared().command(&["GRAPH.RO_QUERY", &graph(place), "MATCH (n) RETURN n"]);
            if let Reply::List(parts) = nodes { parts[1].clone() } else { shared().command(&["GET", &graph(place)]) }
        };
        let before = contents();
        let attempts = [
            place.store.open(&place.name).map(drop),
            place.store.open_or_create(&place.name).map(drop),
            place.workspace.begin(NOW, "sync", None).map(drop),
            place.workspace.restore(&mut std::iter::empty()),
            place.store.delete(&place.name),
        ];
        for attempt in attempts {
            assert!(matches!(failure(attempt, &[cause, &place.name]), Error::Refused(_)));
        }
        assert_eq!(contents(), before);
        assert_eq!(place.store.workspaces().unwrap().contains(&place.name), place.name == newer.name);
    }
}

#[test]
fn a_server_that_may_lose_data_gets_a_warning() {
    let server = Server::start();
    let warnings = || connect(&server.url()).unwrap().warnings().unwrap();
    assert!(matches!(&warnings()[..], [only] if only.contains("--appendonly yes")));
    server.command(&["CONFIG", "SET", "appendonly", "yes"]);
    assert_eq!(warnings(), [""; 0]);
    server.command(&["CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru"]);
    assert!(matches!(&warnings()[..], [only] if only.contains("noeviction")));
}

#[test]
fn a_cluster_spreads_workspaces_over_its_nodes_and_any_node_reaches_them_all() {
    let cluster = Cluster::start();
    let names: BTreeSet<String> = ["a", "b", "c", "d", "e", "f", "g", "h"].map(String::from).into();
    for name in &names {
        let store = connect(&cluster.url()).unwrap();
        works(&Place {
            workspace: store.open_or_create(name).unwrap(),
            name: name.clone(),
            ..Place::at(&cluster.url())
        });
    }
    for node in &cluster.nodes {
        assert_ne!(node.command(&["GRAPH.LIST"]).list(), []);
        let store = connect(&node.url()).unwrap();
        assert_eq!(store.workspaces().unwrap(), Vec::from_iter(names.clone()));
        assert!(names.iter().all(|name| standing(&*store.open(name).unwrap()) == ids(&dependents(1..4))));
        assert_eq!(store.warnings().unwrap().len(), 1);
    }
    let store = connect(&cluster.url()).unwrap();
    names.iter().for_each(|name| store.delete(name).unwrap());
    assert_eq!(store.workspaces().unwrap(), [""; 0]);
}

#[test]
fn a_reader_and_a_half_written_revision_carry_on_across_a_sentinel_failover() {
    let mut servers = Sentinel::start();
    let place = Place::at(&format!("{}?timeout=60", servers.url()));
    works(&place);
    assert_eq!(place.store.warnings().unwrap().len(), 1);
    fails_discreetly(
        &format!("falkor://:hunter2@127.0.0.1:{}?timeout=1", servers.replica.port()),
        &["read-only replica"],
    );
    fails_discreetly(&servers.sentinel.url(), &["needs a password"]);

    let mut writer = place.begin();
    writer.insert(stamped(&dependents(4..6), 3)).unwrap();
    assert_eq!(selected(&*writer, 3, wherefore_store::Select::Source(SOURCE)), ids(&dependents(1..6)));
    servers.kill_primary();
    let newcomer = place.reopened();
    assert_eq!(standing(&*newcomer), ids(&dependents(1..4)));
    assert_eq!(place.standing(), ids(&dependents(1..4)));
    writer.insert(stamped(&dependents(6..8), 3)).unwrap();
    writer.commit().unwrap();
    assert_eq!(standing(&*place.reopened()), ids(&dependents(1..8)));
    place.assert_sound();

    servers.sentinel.command(&["SENTINEL", "REMOVE", "main"]);
    fails_discreetly(&servers.url(), &["exactly one primary"]);
}
