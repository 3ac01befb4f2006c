//! One store served as REST, MCP and a web page, and a client of such a server.

mod access;
mod api;
mod app;
mod error;
mod http;
pub mod keys;
mod metrics;
mod openapi;
mod page;
mod route;
mod settings;
mod writes;

pub use error::{Code, Error, Result};
pub use http::listen::{Running, Server};
pub use settings::{DEFAULT_ADDRESS, Settings};
