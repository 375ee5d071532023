//! The inside of the `tribunal` binary, exposed for its own tests and benchmarks only.
//!
//! The stable interfaces are the command line and the file formats. docs/architecture.md
//! describes the layers.
#![doc(hidden)]

pub mod solvers;
