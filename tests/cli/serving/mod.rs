//! `tribunal serve`, through its pages and its API.

mod accounts;
mod api;
mod browser;
mod contest_faults;
mod crashes;
mod description;
mod editing;
mod full_disk;
mod guards;
mod hidden_inputs;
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
mod unit_tests;
