//! Rewords the errors of the TOML parser and of serde for someone who has never used either.
//!
//! `toml_file` calls this only once a file has been refused, so a wrong hint here can never change
//! what is accepted.

use super::names::suggest;

/// Returns advice for a `line` that the parser refused with `message`, or an empty string. Most
/// such lines come from the habits of another format or of a word processor.
pub fn syntax_hint(line: &str, message: &str) -> String {
    let line = line.trim_matches([' ', '\t']);
    let hint = if message.contains("duplicate") {
        "this is already set above; keep one of the two"
    } else if line.contains('\0') {
        "this line has zero bytes, as UTF-16 without a byte-order mark does; save the file as UTF-8"
    } else if line.starts_with("```") {
        "this is Markdown's mark for code; remove the lines that start with ```"
    } else if line.starts_with("{\\rtf") {
        "this is rich text; save the file as plain text"
    } else if line.contains(['“', '”', '‘', '’', '„']) {
        "use straight quotes (\") in place of curly ones"
    } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "replace the special space with an ordinary one"
    } else if line.starts_with("//") || line.starts_with(';') {
        "a comment starts with #"
    } else if message.contains("escape") || message.contains("unicode") {
        "text with a backslash goes in single quotes, as in '\\d+'"
    } else {
        return assignment_hint(line);
    };
    hint.to_owned()
}

/// Returns advice for a line that was meant as `key = value`, or an empty string.
fn assignment_hint(line: &str) -> String {
    let (key, value_and_comment) = line.split_once('=').unwrap_or((line, ""));
    let key = key.trim();
    let value = value_and_comment.split(" #").next().unwrap_or_default().trim();

    if let Some((key, _)) = key.split_once(':') {
        format!("write `{} = ...`, with `=` in place of `:`", key.trim())
    } else if key.contains(' ') && !value.is_empty() {
        format!("a key has no spaces: `{}`", key.replace(' ', "_"))
    } else if value.is_empty() || value.starts_with(['"', '\'', '[', '{']) {
        String::new()
    } else if ["true", "false", "yes", "no"].contains(&value.to_lowercase().as_str()) {
        "write `true` or `false`, in lower case".to_owned()
    } else if value.ends_with([',', ';']) {
        "nothing follows the value on a line".to_owned()
    } else if value.replace(',', ".").parse::<f64>().is_ok() {
        "write a number as in 0.5 or 1500".to_owned()
    } else {
        format!("put the value in quotes: {key} = \"{value}\"")
    }
}

/// Turns one of serde's messages, which speak of Rust's types, into an error's title and label.
pub fn reword_serde_error(message: &str) -> (String, String) {
    if let Some(rest) = message.strip_prefix("unknown field `") {
        return reword_unknown_name("key", rest);
    }
    if let Some(rest) = message.strip_prefix("unknown variant `") {
        return reword_unknown_name("value", rest);
    }
    let Some((found, expected)) = message.rsplit_once(", expected ") else {
        return (message.replace("missing field", "missing key"), String::new());
    };
    let expected = match expected {
        "f64" => "a number, without quotes",
        "u32" | "u64" | "usize" => "a whole number, without quotes",
        "a boolean" => "`true` or `false`, without quotes",
        "a string" => "text in quotes",
        "a sequence" => "a list in square brackets",
        _ if expected == "a map" || expected.starts_with("struct ") => "a [table] of keys",
        _ => expected,
    };
    (found.replace("invalid type: ", "unexpected "), format!("expected {expected}"))
}

/// Returns the title and label for an unknown key or value. `rest` is serde's message from the
/// unknown name on, such as ``nmae`, expected `name` or `id` ``.
fn reword_unknown_name(kind: &str, rest: &str) -> (String, String) {
    let Some((name, expected)) = rest.rsplit_once("`, expected ") else {
        let name = rest.split('`').next().unwrap_or_default();
        return (format!("unknown {kind} `{name}`"), "remove it".to_owned());
    };
    // Every second piece lies between two backticks.
    let known_names = expected.split('`').skip(1).step_by(2);
    let label = match suggest(name, known_names) {
        Some(known) => format!("did you mean `{known}`?"),
        None => format!("expected {expected}"),
    };
    (format!("unknown {kind} `{name}`"), label)
}
