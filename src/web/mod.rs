//! The practice judge.

pub mod companion;
pub mod contest;
pub mod standings;
pub mod statement;
