//! What runs, and what it talks to: Compose files, Kubernetes manifests, Helm values and configuration.

mod compose;
mod configuration;
mod hosts;
mod kubernetes;

use wherefore_schema::{Id, Kind, text};

pub use self::configuration::is_configuration;
use super::{TextFile, backstage};
use crate::{File, Reading};

/// Returns whether the file was one of these.
pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) -> bool {
    compose::read(source, out) || kubernetes::read(source, out) || configuration::read(source, out)
}

/// The service that a deployment file calls `name`. One repository's `db` is not another's.
fn service(file: &File<'_>, name: &str) -> Id {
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
