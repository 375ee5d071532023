//! Reads the TOML files that people write by hand, such as `problem.toml` and `tribunal.toml`.
//!
//! An error quotes the line at fault, as a compiler's does. Callers report their own errors in the
//! same form with [`TomlFile::error`]. Whatever is quoted from the file is safe to print.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde::de::DeserializeOwned;

use super::encoding::decode;
use super::toml_hints::{reword_serde_error, syntax_hint};
use super::visible::{clip, visible, visible_line};

/// An error in a file, as plain text that is safe to print and has no leading `error:`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Diagnostic(String);

/// The name and text of a TOML file, kept so that errors can quote it.
#[derive(Clone, Debug)]
pub struct TomlFile {
    name: String,
    text: String,
}

impl TomlFile {
    /// The largest file of settings.
    pub const MAX_BYTES: usize = 256 << 10;

    /// Reads a file in any encoding that [`decode`] knows. It is not parsed yet.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::read_within(path, Self::MAX_BYTES)
    }

    /// Does what [`Self::read`] does, with another limit on the file's size.
    pub fn read_within(path: &Path, max_bytes: usize) -> Result<Self, Diagnostic> {
        let name = visible_line(path.as_os_str().as_encoded_bytes());
        let bytes = read_small_file(path, max_bytes)
            .map_err(|error| Diagnostic(format!("cannot read {name}: {error}")))?;
        Ok(Self::new(&name, &decode(&bytes)))
    }

    /// Takes text that is already in memory. Errors will call it `name`.
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Self { name: visible_line(name.as_bytes()), text }
    }

    /// Returns the text that spans index into. All of its lines end in plain line feeds.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Parses the file. An error comes with a hint at the remedy, where one is known.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        let document = toml::Deserializer::parse(&self.text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let line = self.line_around(span.start);
            self.error(span, error.message(), syntax_hint(&self.text[line], error.message()))
        })?;
        T::deserialize(document).map_err(|error| {
            let (title, label) = reword_serde_error(error.message());
            self.error(error.span().unwrap_or_default(), title, label)
        })
    }

    /// Makes an error that is headed by `title`, quotes the line on which `span` starts, and
    /// underlines the span with `label` beside it. A span comes from a `toml::Spanned` value.
    pub fn error(
        &self,
        span: Range<usize>,
        title: impl AsRef<str>,
        label: impl AsRef<str>,
    ) -> Diagnostic {
        let line = self.line_around(span.start);
        let start = self.text.floor_char_boundary(span.start);
        let end = self.text.ceil_char_boundary(span.end).clamp(start, line.end);

        // Escapes lengthen the line, so the underline is measured on the text as it is shown.
        let shown_up_to = |end| visible(&self.text.as_bytes()[line.start..end]);
        let underline = AnnotationKind::Primary
            .span(shown_up_to(start).len()..shown_up_to(end).len())
            .label(clip_message(label.as_ref()));
        let snippet = Snippet::source(shown_up_to(line.end) + "\n")
            .path(&self.name)
            .line_start(1 + self.text[..line.start].matches('\n').count())
            .annotation(underline);

        let report = Level::ERROR.primary_title(clip_message(title.as_ref())).element(snippet);
        let text = Renderer::plain().render(&[report]);
        Diagnostic(text.strip_prefix("error: ").unwrap_or(&text).trim_end().to_owned())
    }

    /// Returns the span of the line that holds the byte at `offset`, without its line feed.
    fn line_around(&self, offset: usize) -> Range<usize> {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(offset));
        let start = before.rfind('\n').map_or(0, |line_feed| line_feed + 1);
        let end = before.len() + after.find('\n').unwrap_or(after.len());
        start..end
    }
}

/// Shortens a title or a label, which may quote a value of any length from the file.
fn clip_message(message: &str) -> String {
    clip(message.as_bytes(), /* max_lines */ 8, /* max_chars */ 300)
}

fn read_small_file(path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
    // Opening a named pipe would wait for a writer.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > max_bytes {
        return Err(io::Error::other(format!(
            "this TOML file may hold at most {} KiB",
            max_bytes >> 10
        )));
    }
    Ok(bytes)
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

    fn error_for(text: &str) -> String {
        TomlFile::new("problem.toml", text).parse::<Settings>().unwrap_err().to_string()
    }

    #[test]
    fn an_unknown_key_is_quoted_with_a_suggestion() {
        assert_eq!(
            error_for("# robot\r\ntime_limt = \"2s\"\r\n"),
            "unknown key `time_limt`\n --> problem.toml:2:1\n  |\n2 | time_limt = \"2s\"\n  \
             | ^^^^^^^^^ did you mean `time_limit`?"
        );
    }

    #[test]
    fn common_mistakes_get_their_own_hint() {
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
            assert!(error_for(text).contains(hint), "{}", error_for(text));
        }
    }

    #[test]
    fn control_characters_are_shown_not_obeyed() {
        for text in ["mode = \x1b[2J", "\"\\u001b\" = 1"] {
            assert!(error_for(text).contains("\\x1B") && !error_for(text).contains('\x1b'));
        }
    }

    #[test]
    fn a_file_past_the_limit_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(1 << 30).unwrap();
        assert!(TomlFile::read(file.path()).unwrap_err().to_string().contains("at most 256 KiB"));
    }
}
