//! Checks that the README and the manual are true: their commands work, and the flags and links
//! that they name exist.
//!
//! Every command in an `sh` block is either run by a tour in `tours.rs`, or listed with a reason in
//! `exemptions.rs`. A block without a language that directly follows an `sh` block is the output of
//! its last command. A synopsis, which cannot be run, goes in a `text` block.

mod exemptions;
mod fixtures;
mod flags;
mod links;
mod page;
mod process;
mod service;
mod shell;
mod tour;
mod tours;
