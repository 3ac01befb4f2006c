//! What runs, and what it talks to: Compose files and Kubernetes manifests.

mod compose;
mod kubernetes;

use wherefore_schema::{Id, Kind, text};

pub use self::kubernetes::config_map;
use super::{TextFile, backstage};
use crate::{File, Reading, yaml::Node};

/// Returns whether the file was one of these.
pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) -> bool {
    compose::read(source, out) || kubernetes::read(source, out)
}

/// The sound documents. A broken one is reported only if the file `is_ours` for sure, and in any case what it said
/// before still stands.
pub fn documents<'a>(source: &TextFile<'a>, is_ours: bool, out: &mut Reading<'_>) -> Vec<Node<'a>> {
    let problems = out.problems.len();
    let documents = source.documents(out);
    if !is_ours {
        out.problems.truncate(problems);
    }
    documents
}

/// The service that a deployment file calls `name`. One repository's `db` is not another's.
pub fn service(file: &File<'_>, name: &str) -> Id {
    let is_catalogued = || {
        let folders = ["".into(), name.into(), format!("services/{name}"), format!("apps/{name}")];
        folders.iter().any(|folder: &String| backstage::component_in(file, folder).as_deref() == Some(name))
    };
    if is_generic(name) && !is_catalogued() {
        Id::new(Kind::Service, &format!("{}/{}", file.source, text::slug(name)))
    } else {
        Id::named(Kind::Service, name)
    }
}

/// Whether a name says only what sort of thing it is.
#[rustfmt::skip]
fn is_generic(name: &str) -> bool {
    text::words(name).iter().all(|word| matches!(word.trim_end_matches(|c: char| c.is_ascii_digit()),
        "" | "app" | "application" | "web" | "api" | "server" | "client" | "backend" | "frontend" | "ui" | "worker"
        | "workers" | "scheduler" | "cron" | "job" | "jobs" | "migrate" | "migrations" | "init" | "setup" | "test"
        | "tests" | "dev" | "local" | "mock" | "docs" | "proxy" | "db" | "database" | "cache" | "queue" | "broker"
        | "main" | "master" | "primary" | "replica" | "controller" | "manager" | "operator" | "service" | "postgres"
        | "postgresql" | "pg" | "mysql" | "mariadb" | "mongo" | "mongodb" | "redis" | "valkey" | "memcached"
        | "rabbitmq" | "kafka" | "zookeeper" | "elasticsearch" | "opensearch" | "nginx" | "traefik" | "minio"
        | "localstack" | "mailhog" | "mailpit" | "celery" | "sidekiq" | "adminer" | "pgadmin"))
}
