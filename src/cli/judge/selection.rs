//! Finds the cases that the patterns of `judge --case` select.
//!
//! A pattern selects the cases whose name it matches, whose group it names, or whose input's path
//! ends with it. If there are no such cases, it selects those whose name it matches after the last
//! `/`. Only `*` is special in a pattern, and it matches any text, including `/`.

use anyhow::{Result, bail, ensure};
use globset::{GlobBuilder, GlobMatcher};

use crate::model::{Case, Problem};
use crate::text::suggest;

/// Returns for each case whether any pattern selects it. A pattern that selects none is an error.
pub fn select_cases(problem: &Problem, patterns: &[String]) -> Result<Vec<bool>> {
    let cases = &problem.spec.cases;
    let mut selection = vec![false; cases.len()];
    for pattern in patterns {
        let pattern = pattern.trim().trim_end_matches('/');
        ensure!(!pattern.is_empty(), "--case has an empty name; look for a stray comma");
        let glob = compile(pattern)?;
        let matches_in_full = |case: &Case| {
            glob.is_match(&case.name) || case.group == pattern || case.input.ends_with(pattern)
        };
        let matches_last_part =
            |case: &Case| case.name.rsplit('/').next().is_some_and(|last| glob.is_match(last));

        let matches: &dyn Fn(&Case) -> bool =
            if cases.iter().any(matches_in_full) { &matches_in_full } else { &matches_last_part };
        if !cases.iter().any(matches) {
            bail!("{} has no case or group `{pattern}`; {}", problem.info.id, hint(pattern, cases));
        }
        for (is_selected, case) in selection.iter_mut().zip(cases) {
            *is_selected |= matches(case);
        }
    }
    Ok(selection)
}

fn compile(pattern: &str) -> Result<GlobMatcher> {
    let literals: Vec<_> = pattern.split('*').map(globset::escape).collect();
    // A bare slash beside two stars would mean "any number of folders".
    let glob = literals.join("*").replace('/', "[/]");
    Ok(GlobBuilder::new(&glob).backslash_escape(false).build()?.compile_matcher())
}

fn hint(pattern: &str, cases: &[Case]) -> String {
    let mut names = cases.iter().flat_map(|case| [case.name.as_str(), &case.group]);
    match suggest(pattern, names.clone()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("its cases have names like `{}`", names.next().unwrap_or_default()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, name: &str) -> bool {
        compile(pattern).unwrap().is_match(name)
    }

    #[test]
    fn a_star_matches_any_text_including_slashes() {
        assert!(matches("large*5", "large/x/5"));
        assert!(matches("łó*", "łódź/1"));
        assert!(matches("a/**/1", "a/b/c/1"));
        assert!(!matches("a/**/1", "a/1"));
        assert!(!matches("large/1*", "large/21"));
    }

    #[test]
    fn no_other_character_is_special() {
        for name in ["a?", "[ab]", "[!a", "{a,b}", r"a\b", "a.c"] {
            assert!(matches(name, name), "{name}");
            assert!(!["a", "ab", "abc"].iter().any(|other| matches(name, other)), "{name}");
        }
    }
}
