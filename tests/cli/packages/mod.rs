//! Other judges' problem packages, used as they are.

mod icpc;
mod polygon;
