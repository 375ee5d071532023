//! The site's pages. Each is a handler that fills in a template from `../templates`.
//!
//! Templates escape every value. The only markup that passes as it is comes from another template,
//! or from `statement`, which sanitises it. Every page works without scripts.

pub mod account;
pub mod contests;
mod deadlines;
mod elements;
pub mod history;
mod layout;
pub mod login;
pub mod notices;
mod panel;
pub mod problem;
pub mod problem_list;
pub mod results;
pub mod solving;
mod standings_table;
pub mod teacher;

pub use layout::error_page;
