//! Recognises a program that fails because it is written in Python 2.
//!
//! Old problem packages often hold such solutions and validators. Tribunal has no Python 2, so
//! callers skip such a program instead of reporting that it fails.

/// Tells whether the log of a rejected build blames syntax that only Python 2 has.
pub fn looks_like_python_2(log: &str) -> bool {
    // This is the start of Python's hint in languages.toml. A log indents the source that it
    // quotes, so a source cannot fake the line.
    log.lines().any(|line| line.starts_with("This looks like Python 2."))
}

/// Tells whether a run's error output complains of a built-in name that only Python 2 has.
pub fn ran_like_python_2(stderr: &str) -> bool {
    ["raw_input", "xrange", "long", "unicode", "reduce", "cmp"]
        .iter()
        .any(|name| stderr.contains(&format!("NameError: name '{name}' is not defined")))
}
