//! The server reports through `tracing`. This turns its events into the flat JSON objects of its log.

use std::fmt::Debug;

use serde_json::{Value, json};
use tracing::{
    Event, Level, Subscriber,
    field::{Field, Visit},
};
use tracing_subscriber::{Layer, filter::Targets, layer::Context, registry::LookupSpan};

/// A layer that hands each of the server's events to `write`: its time and level, then its fields.
pub fn json_log<S: Subscriber + for<'a> LookupSpan<'a>>(
    write: impl Fn(Value) + Send + Sync + 'static,
) -> impl Layer<S> {
    JsonLog(write).with_filter(Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::INFO))
}

struct JsonLog<W>(W);

impl<S: Subscriber, W: Fn(Value) + 'static> Layer<S> for JsonLog<W> {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let level = event.metadata().level().as_str().to_lowercase();
        let mut line = Fields(json!({"time": crate::settings::clock(), "level": level}));
        event.record(&mut line);
        (self.0)(line.0);
    }
}

struct Fields(Value);

impl Visit for Fields {
    /// `tracing` has no lists, so a field written as `failing.json = %json!(names)` is taken as JSON.
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        let text = format!("{value:?}");
        match field.name().strip_suffix(".json") {
            Some(name) => self.0[name] = text.parse().unwrap_or_default(),
            None => self.record_str(field, &text),
        }
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.0[field.name()] = value.into();
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.0[field.name()] = value.into();
    }

    fn record_f64(&mut self, field: &Field, value: f64) {
        self.0[field.name()] = value.into();
    }
}

/// An event that is at level `$bad` if something went wrong, and otherwise at `INFO`.
macro_rules! outcome {
    ($bad:ident if $is_bad:expr, $($fields:tt)*) => {
        if $is_bad { tracing::event!(tracing::Level::$bad, $($fields)*) } else { tracing::info!($($fields)*) }
    };
}
pub(crate) use outcome;
