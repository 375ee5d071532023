//! Loads ICPC problem packages: the legacy format, its successor 2025-09, the drafts between them,
//! and DOMjudge's additions. `load.rs` shows the steps in order. In names, "current" means 2025-09.
//!
//! A package is only read. A feature that would change a verdict and is not supported is refused by
//! name. Anything else that goes unused becomes a remark, which `verify` shows to the setter.

mod case_files;
mod cases;
mod constants;
mod current_scoring;
mod data;
mod expectations;
mod generators;
mod groups;
mod include;
mod labels;
mod leftovers;
mod legacy_scoring;
mod limits;
mod load;
mod metadata;
mod names;
mod package;
mod pattern;
mod programs;
mod solutions;
mod statements;
mod yaml;

pub use labels::Tags;
pub use load::load;

// The files of this module share these names.
use groups::{ScoredGroup, UnscoredGroup};
use metadata::{Metadata, Version};
use names::NameRule;
use package::Package;
use yaml::Settings;
