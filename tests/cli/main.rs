//! Tests that drive the real binary, grouped by behaviour.

mod building;
mod commands;
mod running;
mod workspace;
