//! `tribunal serve`, through its pages and its API.

mod api;
mod description;
pub mod server;
