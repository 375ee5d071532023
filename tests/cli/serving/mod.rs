//! `tribunal serve`, through its pages and its API.

mod api;
pub mod server;
