//! Parses and checks the JSON that the browser extension sends, and makes a problem's files of it.

use serde::Deserialize;
use toml::Value;
use unicode_normalization::UnicodeNormalization;

use super::error::{CompanionError, MAX_SAMPLES};
use crate::report::wording::escape_line;
use crate::text::clip;
use crate::units::{MAX_DURATION, MAX_SIZE};

pub const SAMPLE_FOLDER: &str = "cases/sample";
const MAX_TITLE_CHARACTERS: usize = 200;
const MAX_REASON_LINES: usize = 1;
const MAX_REASON_CHARACTERS: usize = 200;
const MAX_URL_BYTES: usize = 4096;
/// At four bytes each, these characters leave room for a suffix in a file name of 255 bytes.
const MAX_SLUG_CHARACTERS: usize = 60;

/// A problem as the extension describes it. A message that [`Self::parse`] returns has samples, a
/// web address, texts of one line, and file names without a path.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    /// The problem's title.
    pub name: String,
    pub url: String,
    /// The name of the original judge, perhaps followed by ` - ` and the name of a contest.
    #[serde(default)]
    group: String,
    #[serde(default)]
    interactive: bool,
    /// The limit in milliseconds. A limit that the extension fails to read arrives as `null`.
    time_limit: Option<f64>,
    /// The limit in megabytes.
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

/// Where a program reads its input or writes its output.
#[derive(Deserialize, PartialEq)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Stream {
    #[serde(alias = "stdin", alias = "stdout")]
    Standard,
    File {
        file_name: String,
    },
    /// A file that the contestant downloads, and whose name matches a pattern.
    Regex,
}

impl Message {
    pub fn parse(json: &[u8]) -> Result<Self, CompanionError> {
        let malformed = |reason: &str| {
            CompanionError::Malformed(clip(
                reason.as_bytes(),
                MAX_REASON_LINES,
                MAX_REASON_CHARACTERS,
            ))
        };
        let mut message: Self =
            serde_json::from_slice(json).map_err(|error| malformed(&error.to_string()))?;
        message.name = one_line(&message.name);
        message.group = one_line(&message.group);
        if message.name.is_empty() {
            message.name = "Problem".to_owned();
        }

        if message.interactive {
            return Err(CompanionError::Interactive(escape_line(&message.name)));
        }
        if message.tests.is_empty() {
            return Err(CompanionError::NoSamples(escape_line(&message.name)));
        }
        if message.tests.len() > MAX_SAMPLES {
            return Err(CompanionError::TooLarge);
        }
        if !is_web_address(&message.url) {
            return Err(malformed("`url` is not a web address"));
        }
        let files = message.named_files();
        if let Some((_, name)) = files.iter().find(|(_, name)| !is_plain_file_name(name)) {
            return Err(malformed(&format!("`{name}` is not a plain file name")));
        }
        if matches!(files[..], [(_, input), (_, output)] if input == output) {
            return Err(malformed("the input and the output are the same file"));
        }
        Ok(message)
    }

    /// Returns the title's letters and digits, of any script, in lower case and with `-` between words.
    pub fn slug(&self) -> String {
        let title: String = self.name.nfkc().flat_map(char::to_lowercase).collect();
        let joined = join_words(&title, |c| !c.is_alphanumeric(), "-");
        let slug: String = joined.chars().take(MAX_SLUG_CHARACTERS).collect();
        if slug.is_empty() { "problem" } else { slug.trim_end_matches('-') }.to_owned()
    }

    /// Returns the path of each sample's file within the problem's folder, with the file's text.
    pub fn sample_files(&self) -> Vec<(String, &str)> {
        let mut files = Vec::new();
        for (number, sample) in (1..).zip(&self.tests) {
            files.push((format!("{SAMPLE_FOLDER}/{number}.in"), &*sample.input));
            files.push((format!("{SAMPLE_FOLDER}/{number}.out"), &sample.output));
        }
        files
    }

    /// Returns the text of `problem.toml`.
    pub fn manifest(&self) -> String {
        let entry = |key, value: Value| format!("{key} = {value}\n");
        let tags: Vec<_> = self.group.splitn(2, " - ").filter(|tag| !tag.is_empty()).collect();
        let mut text = entry("title", self.name.as_str().into());
        text += &entry("source", self.url.as_str().into());
        text += &entry("tags", tags.into());
        for (key, limit) in self.limits() {
            if let Some(limit) = limit {
                text += &entry(key, limit.into());
            }
        }

        let files = self.named_files();
        if !files.is_empty() {
            text += "\n[run]\n";
        }
        for (key, name) in files {
            text += &entry(key, name.into());
        }
        text
    }

    /// Returns the text of `statement.md`. The extension sends no statement, so this links to it.
    pub fn statement(&self) -> String {
        let mut text = format!(
            "# {}\n\nRead the statement at <{}>.\n\nOnly the samples are judged here, by comparing \
             your output with theirs. The original judge may have more cases, and may accept \
             other answers.\n",
            escape_markdown(&self.name),
            self.url
        );
        for (key, name) in self.named_files() {
            text += &format!("\nThe {key} file is {}.\n", escape_markdown(name));
        }
        if self.is_output_only() {
            text += "\nThe original has you download the input and upload the output. Here, use \
                     standard input and standard output.\n";
        }
        for (key, limit) in self.limits() {
            if limit.is_none() {
                let name = key.replace('_', " ");
                text += &format!("\nThe original {name} is not known, so the default applies.\n");
            }
        }
        text
    }

    /// Whether the original judge has contestants download the input and upload the output.
    fn is_output_only(&self) -> bool {
        self.input == Some(Stream::Regex) || self.output == Some(Stream::Regex)
    }

    /// Returns the files that replace standard input and output, each with its key in `[run]`.
    fn named_files(&self) -> Vec<(&str, &str)> {
        let mut files = Vec::new();
        for (key, stream) in [("input", &self.input), ("output", &self.output)] {
            if let Some(Stream::File { file_name }) = stream
                && !self.is_output_only()
            {
                files.push((key, file_name.trim()));
            }
        }
        files
    }

    /// Returns each limit's key in `problem.toml`, with its value unless that is missing or out of range.
    fn limits(&self) -> [(&str, Option<String>); 2] {
        let with_unit = |limit: Option<f64>, max, unit| {
            limit
                .filter(|limit| (1.0..=max).contains(limit))
                .map(|limit| format!("{limit:.0}{unit}"))
        };
        [
            ("time_limit", with_unit(self.time_limit, MAX_DURATION.as_millis() as f64, "ms")),
            ("memory_limit", with_unit(self.memory_limit, MAX_SIZE.as_mib() as f64, "MiB")),
        ]
    }
}

fn one_line(text: &str) -> String {
    let joined = join_words(text, |c| c.is_whitespace() || c.is_control(), " ");
    joined.nfc().take(MAX_TITLE_CHARACTERS).collect::<String>().trim_end().to_owned()
}

/// Splits `text` into words at each character that `is_gap`, and joins the words with `separator`.
fn join_words(text: &str, is_gap: fn(char) -> bool, separator: &str) -> String {
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(separator)
}

/// Whether `url` leads to a web page, and can stand between `<` and `>` in Markdown.
fn is_web_address(url: &str) -> bool {
    (url.starts_with("http://") || url.starts_with("https://"))
        && url.len() <= MAX_URL_BYTES
        && !url.contains(|c: char| c.is_whitespace() || c.is_control() || "<>".contains(c))
}

fn is_plain_file_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..")
        && name.len() <= 255
        && !name.contains(|c: char| c.is_control() || "/\\".contains(c))
}

/// Returns Markdown that shows exactly `text`.
fn escape_markdown(text: &str) -> String {
    let mut markdown = String::new();
    for c in text.chars() {
        if "\\`*_[]<>&$#~|{}^".contains(c) {
            markdown.push('\\');
        }
        markdown.push(c);
    }
    markdown
}
