//! Tests that drive the real binary, grouped by behaviour.

mod building;
mod commands;
mod functions;
mod isolation;
mod running;
mod workspace;
