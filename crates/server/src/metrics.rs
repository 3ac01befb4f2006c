//! Counts of requests, for Prometheus.

use std::time::Duration;

use prometheus::{HistogramOpts, HistogramVec, IntCounterVec, Opts, Registry};

const BUCKETS: [f64; 10] = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, 30.0];

pub struct Metrics {
    requests: IntCounterVec,
    seconds: HistogramVec,
}

impl Default for Metrics {
    fn default() -> Metrics {
        let requests = Opts::new("requests_total", "Requests that were answered.");
        let seconds = HistogramOpts::new("request_seconds", "Time until a response began.").buckets(BUCKETS.into());
        Metrics {
            requests: IntCounterVec::new(requests, &["route", "status"]).expect("valid names"),
            seconds: HistogramVec::new(seconds, &["route"]).expect("valid names"),
        }
    }
}

impl Metrics {
    /// Routes are the table's own names, so that callers can't add series.
    pub fn count(&self, route: &'static str, status: u16, took: Duration) {
        self.requests.with_label_values(&[route, &status.to_string()]).inc();
        self.seconds.with_label_values(&[route]).observe(took.as_secs_f64());
    }

    /// A registry for one scrape, to which the gauges that its caller may see can be added.
    pub fn registry(&self) -> prometheus::Result<Registry> {
        let registry = Registry::new_custom(Some("wherefore".into()), None)?;
        registry.register(Box::new(self.requests.clone()))?;
        registry.register(Box::new(self.seconds.clone()))?;
        Ok(registry)
    }
}
