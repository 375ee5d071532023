//! The patterns with which an ICPC package's `submissions.yaml` names solutions, groups and cases.
//!
//! `*` matches any text within one part of a path, and `{a,b}` matches either alternative. Spaces
//! around an alternative do not count, as in BAPCtools. Every other character stands for itself. A
//! pattern that matches a folder matches everything under it.

use globset::{GlobBuilder, GlobSet};

pub struct Pattern {
    /// The pattern as it was written, without a slash at its end.
    pub text: String,
    glob: GlobSet,
}

impl Pattern {
    /// Returns `None` for unbalanced braces, and for `**` and `[`, which the format rules out.
    pub fn new(written: &str) -> Option<Self> {
        if written.contains("**") || written.contains('[') {
            return None;
        }
        let text = written.trim_end_matches('/').to_owned();
        // globset would take `?` for any character.
        let glob = GlobBuilder::new(&trim_alternatives(&text).replace('?', "[?]"))
            .literal_separator(true)
            .backslash_escape(false)
            .empty_alternates(true)
            .build()
            .ok()?;
        Some(Self { text, glob: GlobSet::new([glob]).ok()? })
    }

    /// Whether the pattern matches `path` or a folder above it.
    pub fn matches(&self, path: &str) -> bool {
        self.glob.is_match(path) || self.matches_parent(path)
    }

    /// Whether the pattern matches `path` itself, and no folder above it.
    pub fn matches_exactly(&self, path: &str) -> bool {
        self.glob.is_match(path) && !self.matches_parent(path)
    }

    fn matches_parent(&self, path: &str) -> bool {
        path.rsplit_once('/').is_some_and(|(parent, _)| self.matches(parent))
    }
}

/// Removes the spaces around each alternative in braces.
fn trim_alternatives(pattern: &str) -> String {
    let mut trimmed = String::new();
    let mut depth = 0_usize;
    for character in pattern.chars() {
        if depth > 0 && matches!(character, ',' | '}') {
            trimmed.truncate(trimmed.trim_end().len());
        }
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let starts_alternative = depth > 0 && trimmed.ends_with(['{', ',']);
        if !(starts_alternative && character.is_whitespace()) {
            trimmed.push(character);
        }
    }
    trimmed
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn only_stars_and_braces_are_special() {
        for (pattern, matched, unmatched) in [
            ("accepted/", "accepted/a/main.c", "accepted2/a.c"),
            ("*.c", "a.c", "accepted/a.c"),
            ("*/a*", "accepted/a.c", "accepted/b/a.c"),
            ("{a,b{1,2}}/x", "b2/x", "b/x"),
            ("a{,-slow}.c", "a.c", "a-fast.c"),
            ("{,a}", "a/1", "b/1"),
            ("a?", "a?", "ab"),
            ("a,b]", "a,b]", "a"),
            ("a\\*", "a\\b", "a*"),
            ("달*이", "달팽이", "달팽"),
        ] {
            let compiled = Pattern::new(pattern).unwrap();
            assert!(compiled.matches(matched) && !compiled.matches(unmatched), "{pattern}");
        }
    }

    #[test]
    fn only_spaces_around_an_alternative_are_dropped() {
        for (pattern, matched, unmatched) in [
            ("{a, b}.c", "b.c", " b.c"),
            ("{ a ,\tb{1, 2} }/x", "b2/x", "b 2/x"),
            ("{a b, c}", "a b", "ab"),
            ("a, {b, }", "a, ", "a,b"),
        ] {
            let compiled = Pattern::new(pattern).unwrap();
            assert!(compiled.matches(matched) && !compiled.matches(unmatched), "{pattern}");
        }
    }

    #[test]
    fn an_exact_match_leaves_out_what_lies_under_it() {
        let pattern = Pattern::new("secret/*").unwrap();
        assert!(pattern.matches_exactly("secret/a"));
        assert!(!pattern.matches_exactly("secret/a/b") && !pattern.matches_exactly("secret"));
    }

    #[test]
    fn double_stars_classes_and_unbalanced_braces_are_refused() {
        for pattern in ["**/a.c", "a**", "[ab].c", "{a,b", "a}", "a}{b"] {
            assert!(Pattern::new(pattern).is_none(), "{pattern}");
        }
    }
}
