//! The views for a terminal, as styled text that the caller prints through `anstream`.
//!
//! Every view ends in a line feed, aims to fit in 80 columns, and reads the same without colour.
//! Broken problems and warnings are only counted here, since the caller prints them to stderr.

mod class;
mod class_notes;
mod doctor;
mod download;
mod failure;
mod judgement;
mod layout;
mod notice;
mod problems;
mod search;
mod similarity;
mod strengthening;
mod verification;

pub use class::class;
pub use doctor::doctor;
pub use download::download;
pub use failure::{changed_answer, difference};
pub use judgement::judgement;
pub use notice::{error, warning};
pub use problems::problems;
pub use search::search;
pub use similarity::similarity;
pub use strengthening::strengthening;
pub use verification::verification;
