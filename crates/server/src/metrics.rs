//! Counts of requests, in Prometheus's text format.

use std::{collections::BTreeMap, fmt::Write, sync::Mutex, time::Duration};

use crate::app::lock;

const BUCKETS: [f64; 10] = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, 30.0];

/// By route. Routes are the table's own names, so that callers can't add series.
#[derive(Default)]
pub struct Metrics(Mutex<BTreeMap<&'static str, Counts>>);

#[derive(Default)]
struct Counts {
    statuses: BTreeMap<u16, u64>,
    within: [u64; BUCKETS.len()],
    seconds: f64,
}

impl Metrics {
    pub fn count(&self, route: &'static str, status: u16, took: Duration) {
        let mut routes = lock(&self.0);
        let counts = routes.entry(route).or_default();
        *counts.statuses.entry(status).or_default() += 1;
        counts.seconds += took.as_secs_f64();
        for (count, bound) in counts.within.iter_mut().zip(BUCKETS) {
            *count += u64::from(took.as_secs_f64() <= bound);
        }
    }

    pub fn text(&self) -> String {
        let routes = lock(&self.0);
        let mut text = family("requests_total", "counter", "Requests that were answered.");
        for (route, counts) in routes.iter() {
            for (status, count) in &counts.statuses {
                _ = writeln!(text, "wherefore_requests_total{{route=\"{route}\",status=\"{status}\"}} {count}");
            }
        }
        text += &family("request_seconds", "histogram", "Time until a response began.");
        for (route, counts) in routes.iter() {
            let all: u64 = counts.statuses.values().sum();
            let bounds = BUCKETS.iter().map(f64::to_string).zip(counts.within).chain([("+Inf".into(), all)]);
            for (bound, count) in bounds {
                _ = writeln!(text, "wherefore_request_seconds_bucket{{route=\"{route}\",le=\"{bound}\"}} {count}");
            }
            _ = writeln!(text, "wherefore_request_seconds_sum{{route=\"{route}\"}} {}", counts.seconds);
            _ = writeln!(text, "wherefore_request_seconds_count{{route=\"{route}\"}} {all}");
        }
        text
    }
}

pub fn family(name: &str, kind: &str, help: &str) -> String {
    format!("# HELP wherefore_{name} {help}\n# TYPE wherefore_{name} {kind}\n")
}

pub fn label(value: &str) -> String {
    value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
}
