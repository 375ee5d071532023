//! Works out the `{flags}` of a build, from the language's flags and the problem's.
//!
//! The problem's flags always hold. The language's are only Tribunal's preference, so they give way
//! to the problem's, and to a program that does not build with them.

use super::{BuildRequest, Language};
use crate::model::{CaseKind, Check};

/// Returns the language's flags and then the problem's.
pub fn flags_for(
    language: &Language,
    request: BuildRequest,
    dropped_prefix: Option<&str>,
) -> Vec<String> {
    let table = &language.table;
    let problem_flags = language.setting(&request.spec.flags);
    let mut flags = table.flags.clone().unwrap_or_default();
    flags.retain(|flag| !problem_flags.iter().any(|other| overrules(other, flag)));
    flags.retain(|flag| dropped_prefix.is_none_or(|prefix| !flag.starts_with(prefix)));
    // Where warnings cost points, the mild ones count too. One that only `-O2` brings out does not.
    if request.cases.iter().any(|case| case.kind == CaseKind::Check(Check::Warnings)) {
        flags.retain(|flag| !flag.starts_with("-Wno-") || flag == "-Wno-unused-result");
    }
    for (prefix, implied) in table.implied_flags.iter().flatten() {
        if problem_flags.iter().any(|flag| flag.starts_with(prefix)) {
            flags.extend_from_slice(implied);
        }
    }
    flags.extend_from_slice(problem_flags);
    if request.is_diagnostic
        && let Some(diagnostic) = &table.diagnostic
    {
        flags.extend_from_slice(&diagnostic.flags);
    }
    flags
}

/// Returns the flags with which a build's support folder is made. A precompiled header serves only the
/// standard and the sanitizers that it was made with.
pub fn support_flags(language: &Language, request: BuildRequest) -> Vec<String> {
    let table = &language.table;
    let mut flags = table.flags.clone().unwrap_or_default();
    let problem_flags = language.setting(&request.spec.flags);
    for flag in flags.iter_mut().filter(|flag| flag.contains('=')) {
        if let Some(other) = problem_flags.iter().rfind(|other| overrules(other, flag)) {
            flag.clone_from(other);
        }
    }
    if request.is_diagnostic
        && let Some(diagnostic) = &table.diagnostic
    {
        flags.extend_from_slice(&diagnostic.flags);
    }
    flags
}

/// Whether a problem's flag replaces a language's. `-std=c99` replaces any `-std=`, and a problem
/// that chooses any of its warnings chooses them all.
fn overrules(problem_flag: &str, language_flag: &str) -> bool {
    // A flag with a comma, such as `-Wl,-s`, passes options on to another tool.
    let is_about_warnings =
        |flag: &str| flag == "-w" || (flag.starts_with("-W") && !flag.contains(','));
    let name = |flag| str::split_once(flag, '=').map(|(name, _)| name);
    (is_about_warnings(problem_flag) && is_about_warnings(language_flag))
        || (name(language_flag).is_some() && name(language_flag) == name(problem_flag))
}
