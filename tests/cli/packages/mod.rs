//! Other judges' problem packages, used as they are.

mod icpc;
mod polygon;
mod scoring;
#[cfg(feature = "web")]
mod serving;
mod timing;
