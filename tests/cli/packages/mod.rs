//! Other judges' problem packages, used as they are.

mod icpc;
mod output_limit;
mod polygon;
mod polygon_checkers;
mod scoring;
#[cfg(feature = "web")]
mod serving;
mod timing;
mod validators;
