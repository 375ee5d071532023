//! `tribunal serve`, through its pages and its API.

mod accounts;
mod api;
mod browser;
mod crashes;
mod description;
mod editing;
mod full_disk;
mod guards;
mod lost_builds;
mod markup;
mod monitoring;
mod queue;
mod readmes;
mod records;
mod routes;
mod runs;
pub mod scene;
mod secrecy;
pub mod server;
