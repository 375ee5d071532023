//! Tests that drive the real binary, grouped by behaviour.
//!
//! Each test lays out its files in a `workspace::Workspace`. `TRIBUNAL_BINARY` may hold the full
//! path of another binary to test.

mod banks;
mod beginners;
mod building;
mod class;
#[cfg(feature = "cluster")]
mod cluster;
mod commands;
#[cfg(feature = "web")]
mod desk;
mod functions;
mod isolation;
mod kinds;
// The manual describes the default features.
#[cfg(all(feature = "cluster", feature = "web"))]
mod manual;
mod packages;
mod pages;
mod proving;
mod running;
#[cfg(feature = "web")]
mod serving;
mod stressing;
mod suites;
mod upgrading;
mod workspace;
