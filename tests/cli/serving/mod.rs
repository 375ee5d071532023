//! `tribunal serve`, through its pages and its API.

mod api;
mod browser;
mod description;
pub mod server;
