//! The subcommands, their flags and their exit codes.

mod authoring;
mod cache;
mod case_files;
mod cases;
mod comparing;
mod declared;
mod doctor;
pub mod expect;
mod export;
mod fixtures;
mod generate;
mod grade;
mod judge;
mod man;
mod new_kinds;
mod reports;
mod run;
mod terminal;
mod usage_mistakes;
mod verify;
mod weak_cases;
