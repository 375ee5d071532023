//! `tribunal serve`, through its pages and its API.

mod accounts;
mod api;
mod browser;
mod contest_faults;
mod crashes;
mod description;
mod editing;
mod failing_inputs;
mod full_disk;
mod guards;
mod hidden_inputs;
mod homework;
mod lost_builds;
mod markup;
mod monitoring;
mod queue;
mod readmes;
mod records;
mod repeats;
mod routes;
mod runs;
pub mod scene;
mod secrecy;
pub mod server;
mod statements;
mod unit_tests;
mod uploads;
