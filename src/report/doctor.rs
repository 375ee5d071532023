//! What `doctor` found out about this machine. `terminal::doctor` shows it to people.
//!
//! These types are also the shape of `doctor --format json`, so their fields must not be renamed.

use serde::Serialize;

use super::json_text::{SCHEMA, json_document};
use crate::sandbox::Isolation;

/// The state of the machine.
#[derive(Serialize)]
pub struct Diagnosis {
    /// The isolation that programs get, or `None` if none works.
    pub sandbox: Option<Isolation>,
    /// The ways in which the isolation is weaker than it could be, each with its remedy.
    pub caveats: Vec<String>,
    pub cores: usize,
    /// The largest stack that a program can get.
    pub stack_kib: u64,
    /// Whether the user's hard limit keeps `stack_kib` lower than Tribunal would set it.
    pub stack_limited: bool,
    pub cache: CacheState,
    pub languages: Vec<LanguageState>,
    pub frameworks: Vec<FrameworkState>,
}

/// Whether unit tests for one framework can be run here.
#[derive(Serialize)]
pub struct FrameworkState {
    pub id: String,
    pub language: String,
    /// It is never `broken`, since few courses need every framework.
    pub status: Health,
    pub version: Option<String>,
    /// Why the framework cannot be used, and the remedy. It is empty if all is well.
    pub message: String,
}

/// Where the cache is, how large it is, and how large it may grow.
#[derive(Serialize)]
pub struct CacheState {
    pub path: String,
    pub size_kib: u64,
    pub cap_kib: u64,
}

/// Whether programs in one language can be judged here.
#[derive(Serialize)]
pub struct LanguageState {
    pub id: String,
    pub status: Health,
    /// The path of the compiler or interpreter.
    pub path: Option<String>,
    /// The name and version of the compiler or interpreter, as in a report's row.
    pub toolchain: Option<String>,
    /// Why the language cannot be used, and the remedy. It is empty if all is well.
    pub message: String,
}

/// The state of a language's toolchain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// The toolchain has just passed its self-test.
    Ok,
    /// The toolchain is installed, but has no self-test or no sandbox to run one in.
    Untested,
    Absent,
    Broken,
}

impl Diagnosis {
    /// Counts the languages in this state.
    pub fn count(&self, health: Health) -> usize {
        self.languages.iter().filter(|language| language.status == health).count()
    }

    /// Returns whether judging will work. A language may be absent, since few courses need them all.
    pub fn is_ready(&self) -> bool {
        self.sandbox.is_some() && self.count(Health::Broken) == 0
    }

    /// Returns the document of `doctor --format json`, ending in a line feed.
    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Document<'a> {
            schema: u32,
            ready: bool,
            #[serde(flatten)]
            diagnosis: &'a Diagnosis,
        }
        json_document(&Document { schema: SCHEMA, ready: self.is_ready(), diagnosis: self })
    }
}
