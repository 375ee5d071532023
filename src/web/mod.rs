//! The practice judge.

pub mod statement;
