//! The whole product on both stores.

mod alike;
mod deployments;
mod random_company;
