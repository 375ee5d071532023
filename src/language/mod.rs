//! Describes languages as TOML data, and builds submissions into programs.
//!
//! A [`Catalog`] holds each [`Language`], which is a table of commands and patterns. A
//! [`Toolchain`] is a language together with the tools that are installed for it. A [`Builder`]
//! turns a [`BuildRequest`] into a [`Program`], or into a [`BuildError`], whose variant shows who
//! is to blame.
//!
//! To follow one build, start in `build.rs`. It reads the files (`sources.rs`), chooses their
//! language (`choice.rs`) and the source that starts the program (`start.rs`), arranges them
//! (`project.rs`), and builds them unless the cache already has the result (`project_build.rs`).
//!
//! A problem with unit tests is built in `suite` instead.
//!
//! A submission's files are only ever compiled and run in the sandbox. A failed compilation counts
//! against a submission only if the toolchain passes its self-test.

mod adapter_files;
mod build;
mod build_log;
mod builder;
mod cached_files;
mod catalog;
mod checktestdata;
mod choice;
mod class_file;
mod compile;
mod data_files;
mod definition;
mod diagnosis;
pub mod documents;
mod driver;
mod entry;
mod error;
mod external_files;
mod flags;
pub mod ignored;
mod installation;
mod invocation;
mod linter;
mod outline;
mod placeholders;
mod prebuilt;
mod problem_programs;
mod program;
mod project;
mod project_build;
mod python_2;
mod request;
mod screen;
mod scripts;
mod self_test;
mod source_plan;
mod sources;
mod spelling;
mod staging;
mod start;
mod suite;
mod support;
mod testlib;
mod tokens;
mod toolchain;
mod words;

pub use build::Build;
pub use builder::Builder;
pub use catalog::{Catalog, CatalogError};
pub use checktestdata::Checktestdata;
pub use choice::Requirement;
pub use data_files::keep_data_files;
pub use definition::Language;
pub use diagnosis::Remark;
pub use driver::function_starter;
pub use error::BuildError;
pub use outline::{Outline, named_files};
pub use problem_programs::Checks;
pub use program::{BuiltSuite, Program};
pub use python_2::{looks_like_python_2, ran_like_python_2};
pub use request::BuildRequest;
pub use sources::{SourceFile, read_files};
pub use spelling::other_spellings;
pub use start::{Candidate, choose_start, is_test_or_backup, narrow};
pub use suite::{Framework, TestFiles, public_files_of_commands};
pub use testlib::chooser_version;
pub use tokens::{read_sources, sources_among, tokenize};
pub use toolchain::Toolchain;
