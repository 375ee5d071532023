//! Reads TOML that people write by hand, and points at what is wrong with it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde::de::DeserializeOwned;

use super::{clip, decode, nearest, visible, visible_line};

/// The size of the largest TOML file that is read.
const MAX_KIB: usize = 256;

/// A fault in a file: plain text, safe to print, without a leading `error:`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Diagnostic(String);

/// The text of a TOML file, kept so that errors can quote it.
#[derive(Clone, Debug)]
pub struct TomlFile {
    name: String,
    text: String,
}

impl TomlFile {
    /// Reads a file in any encoding that [`decode`] knows.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let name = visible_line(path.as_os_str().as_encoded_bytes());
        let bytes = read_bounded(path)
            .map_err(|error| Diagnostic(format!("cannot read {name}: {error}")))?;
        Ok(Self::new(&name, &decode(&bytes)))
    }

    pub fn new(name: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
        Self { name: visible_line(name.as_bytes()), text }
    }

    /// What spans are places in: decoded, and with line feeds only.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        if let Err(error) = toml::de::DeTable::parse(&self.text) {
            let span = error.span().unwrap_or_default();
            let hint = syntax_hint(&self.text[self.line_at(&span)], error.message());
            return Err(self.error(span, error.message(), hint));
        }
        toml::from_str(&self.text).map_err(|error| {
            let (title, label) = explain(error.message());
            self.error(error.span().unwrap_or_default(), title, label)
        })
    }

    /// Quotes the line at `span`, which comes from a `toml::Spanned`, with `label` beneath it.
    pub fn error(
        &self,
        span: Range<usize>,
        title: impl AsRef<str>,
        label: impl AsRef<str>,
    ) -> Diagnostic {
        let line = self.line_at(&span);
        let start = self.text.floor_char_boundary(span.start);
        let end = self.text.ceil_char_boundary(span.end).clamp(start, line.end);
        let [before, marked, after] = [line.start..start, start..end, end..line.end]
            .map(|part| visible(self.text[part].as_bytes()));
        let mark = AnnotationKind::Primary
            .span(before.len()..before.len() + marked.len())
            .label(clip(label.as_ref().as_bytes(), 8, 300));
        let snippet = Snippet::source(format!("{before}{marked}{after}\n"))
            .path(&self.name)
            .line_start(1 + self.text[..line.start].matches('\n').count())
            .annotation(mark);
        let title = clip(title.as_ref().as_bytes(), 8, 300);
        let text = Renderer::plain().render(&[Level::ERROR.primary_title(title).element(snippet)]);
        Diagnostic(text.strip_prefix("error: ").unwrap_or(&text).trim_end().to_owned())
    }

    /// The line on which `span` starts, without its line feed.
    fn line_at(&self, span: &Range<usize>) -> Range<usize> {
        let at = self.text.floor_char_boundary(span.start);
        let start = self.text[..at].rfind('\n').map_or(0, |feed| feed + 1);
        start..self.text[at..].find('\n').map_or(self.text.len(), |feed| at + feed)
    }
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a named pipe would wait for a writer.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take((MAX_KIB << 10) as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_KIB << 10 {
        return Err(io::Error::other(format!("a TOML file may hold at most {MAX_KIB} KiB")));
    }
    Ok(bytes)
}

/// Names the habit from another format or editor that most likely broke a line.
fn syntax_hint(line: &str, message: &str) -> String {
    let line = line.trim_matches([' ', '\t']);
    let (key, value) = line.split_once('=').unwrap_or((line, ""));
    let (key, value) = (key.trim(), value.split(" #").next().unwrap_or_default().trim());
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
    } else if let Some((key, _)) = key.split_once(':') {
        return format!("write `{} = ...`, with `=` in place of `:`", key.trim());
    } else if key.contains(' ') && !value.is_empty() {
        return format!("a key has no spaces: `{}`", key.replace(' ', "_"));
    } else if value.is_empty() || value.starts_with(['"', '\'', '[', '{']) {
        ""
    } else if ["true", "false", "yes", "no"].contains(&value.to_lowercase().as_str()) {
        "write `true` or `false`, in lower case"
    } else if value.ends_with([',', ';']) {
        "nothing follows the value on a line"
    } else if value.replace(',', ".").parse::<f64>().is_ok() {
        "write a number as in 0.5 or 1500"
    } else {
        return format!("put the value in quotes: {key} = \"{value}\"");
    };
    hint.to_owned()
}

/// Turns serde's wording into a title and a label.
fn explain(message: &str) -> (String, String) {
    for (prefix, kind) in [("unknown field `", "key"), ("unknown variant `", "value")] {
        let Some(rest) = message.strip_prefix(prefix) else { continue };
        let (word, expected) =
            rest.rsplit_once("`, expected ").unwrap_or((rest.split('`').next().unwrap_or(""), ""));
        let label = match nearest(word, expected.split('`').skip(1).step_by(2)) {
            Some(known) => format!("did you mean `{known}`?"),
            None if expected.is_empty() => "remove it".to_owned(),
            None => format!("expected {expected}"),
        };
        return (format!("unknown {kind} `{word}`"), label);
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

#[cfg(test)]
mod tests {
    use super::*;
    use serde::Deserialize;

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(rename_all = "lowercase")]
    enum Mode {
        Lines,
        Tokens,
    }

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(deny_unknown_fields)]
    struct Settings {
        time_limit: Option<String>,
        mode: Option<Mode>,
    }

    fn fault(text: &str) -> String {
        TomlFile::new("problem.toml", text).parse::<Settings>().unwrap_err().to_string()
    }

    #[test]
    fn an_unknown_key_is_quoted_with_a_suggestion() {
        assert_eq!(
            fault("# robot\r\ntime_limt = \"2s\"\r\n"),
            "unknown key `time_limt`\n --> problem.toml:2:1\n  |\n2 | time_limt = \"2s\"\n  \
             | ^^^^^^^^^ did you mean `time_limit`?"
        );
    }

    #[test]
    fn common_slips_get_their_own_hint() {
        for (text, hint) in [
            ("mode = \"token\"", "did you mean `tokens`?"),
            ("mode = “lines”", "straight quotes"),
            ("time_limit = 2s", "time_limit = \"2s\""),
            ("time_limit: 2s", "`=` in place of `:`"),
            ("time limit = 2", "`time_limit`"),
            ("time_limit = 1,5", "as in 0.5"),
            ("time_limit = \"\\d\"", "single quotes"),
            ("time_limit = True", "lower case"),
            ("time_limit = true", "text in quotes"),
            ("m\0o\0d\0e\0=\x001\0\n\0", "save the file as UTF-8"),
            ("\0m\0o\0d\0e\0=\x001\0\n", "save the file as UTF-8"),
            ("// note", "starts with #"),
            ("mode = 'lines'\nmode = 'lines'", "already set"),
        ] {
            assert!(fault(text).contains(hint), "{}", fault(text));
        }
    }

    #[test]
    fn control_characters_are_shown_not_obeyed() {
        for text in ["mode = \x1b[2J", "\"\\u001b\" = 1"] {
            assert!(fault(text).contains("\\x1B") && !fault(text).contains('\x1b'));
        }
    }

    #[test]
    fn a_file_past_the_limit_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(1 << 30).unwrap();
        assert!(TomlFile::read(file.path()).unwrap_err().to_string().contains("at most 256 KiB"));
    }
}
