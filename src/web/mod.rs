//! The practice judge.
