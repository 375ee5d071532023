//! The inside of the `tribunal` binary, exposed for its own tests and benchmarks only.
//!
//! The stable interfaces are the command line and the file formats. docs/architecture.md
//! describes the layers.
#![doc(hidden)]

pub mod archive;
pub mod cache;
pub mod check;
pub mod class;
pub mod cli;
#[cfg(feature = "cluster")]
pub mod cluster;
pub mod config;
pub mod digest;
pub mod judge;
pub mod language;
pub mod locking;
pub mod model;
pub mod prepare;
pub mod problem;
pub mod record;
pub mod report;
pub mod runner;
pub mod sandbox;
pub mod shape;
pub mod solvers;
pub mod strengthen;
pub mod stress;
pub mod text;
pub mod units;
pub mod verify;
#[cfg(feature = "web")]
pub mod web;
