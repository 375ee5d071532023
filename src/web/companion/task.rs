//! The extension's message, and the files that it becomes.

use std::borrow::Cow;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::{CompanionError, MAX_BYTES, MAX_SAMPLES};
use crate::text::{clip, visible_line};
use crate::units::{MAX_DURATION, MAX_SIZE};

pub const SAMPLES: &str = "cases/sample";
const MAX_TITLE: usize = 200;
const MAX_URL: usize = 4096;
/// At four bytes each, these leave room for a suffix in a file name of 255.
const MAX_SLUG: usize = 60;

/// Once parsed, it has samples, a web address, one-line texts and plain file names.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    pub url: String,
    /// The judge's name, and perhaps ` - ` and the contest's.
    #[serde(default)]
    group: String,
    #[serde(default)]
    interactive: bool,
    /// In milliseconds. A limit that the extension fails to read arrives as `null`.
    time_limit: Option<f64>,
    /// In megabytes.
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

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Stream {
    #[serde(alias = "stdin", alias = "stdout")]
    Standard,
    File {
        file_name: String,
    },
    /// A downloaded file, whose name matches a pattern.
    Regex,
}

impl Task {
    pub fn parse(json: &[u8]) -> Result<Self, CompanionError> {
        let malformed = |why: &str| CompanionError::Malformed(clip(why.as_bytes(), 1, 200));
        if json.len() > MAX_BYTES {
            return Err(CompanionError::TooLarge);
        }
        let mut task: Self =
            serde_json::from_slice(json).map_err(|error| malformed(&error.to_string()))?;
        (task.name, task.group) = (one_line(&task.name), one_line(&task.group));
        if task.name.is_empty() {
            task.name = "Problem".to_owned();
        }
        if task.interactive {
            return Err(CompanionError::Interactive(visible_line(task.name.as_bytes())));
        } else if task.tests.is_empty() {
            return Err(CompanionError::NoSamples(visible_line(task.name.as_bytes())));
        } else if task.tests.len() > MAX_SAMPLES {
            return Err(CompanionError::TooLarge);
        }
        let is_odd = |c: char| c.is_whitespace() || c.is_control() || "<>".contains(c);
        let is_web = ["http://", "https://"].iter().any(|scheme| task.url.starts_with(scheme));
        if !is_web || task.url.len() > MAX_URL || task.url.contains(is_odd) {
            return Err(malformed("`url` is not a web address"));
        }
        let names: Vec<_> = task.named_files().map(|(_, name)| name).collect();
        if let Some(name) = names.iter().find(|name| !is_plain_name(name)) {
            return Err(malformed(&format!("`{name}` is not a plain file name")));
        }
        if matches!(names[..], [input, output] if input == output) {
            return Err(malformed("the input and the output are the same file"));
        }
        Ok(task)
    }

    /// The name's letters and digits, of any script, in lower case and with `-` between words.
    pub fn slug(&self) -> String {
        let name: String = self.name.nfkc().flat_map(char::to_lowercase).collect();
        let words: Vec<_> =
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let slug: String = words.join("-").chars().take(MAX_SLUG).collect();
        if slug.is_empty() { "problem".to_owned() } else { slug.trim_end_matches('-').to_owned() }
    }

    /// Each file's path in the problem's folder, and its text.
    pub fn files(&self) -> impl Iterator<Item = (String, Cow<'_, str>)> {
        let own = [("problem.toml", self.manifest()), ("statement.md", self.statement())];
        let own = own.into_iter().map(|(name, text)| (name.to_owned(), text.into()));
        own.chain(self.samples().map(|(name, text)| (name, text.into())))
    }

    pub fn samples(&self) -> impl Iterator<Item = (String, &str)> {
        self.tests.iter().zip(1..).flat_map(|(sample, number)| {
            [("in", &sample.input), ("out", &sample.output)]
                .map(|(ending, text)| (format!("{SAMPLES}/{number}.{ending}"), text.as_str()))
        })
    }

    fn is_download(&self) -> bool {
        [&self.input, &self.output].iter().any(|stream| matches!(stream, Some(Stream::Regex)))
    }

    /// The keys of `[run]`, with their file names.
    fn named_files(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let streams = [("input", &self.input), ("output", &self.output)];
        streams.into_iter().filter_map(|(key, stream)| match stream {
            Some(Stream::File { file_name }) if !self.is_download() => {
                Some((key, file_name.trim()))
            }
            _ => None,
        })
    }

    /// The key and value of each limit, unless it is missing or out of range.
    fn limits(&self) -> [(&'static str, Option<String>); 2] {
        let written = |limit: Option<f64>, most: f64, unit: &str| {
            limit.filter(|limit| (1.0..=most).contains(limit)).map(|n| format!("{n:.0}{unit}"))
        };
        [
            ("time_limit", written(self.time_limit, MAX_DURATION.as_millis() as f64, "ms")),
            ("memory_limit", written(self.memory_limit, MAX_SIZE.as_mib() as f64, "MiB")),
        ]
    }

    fn manifest(&self) -> String {
        let line = |key: &str, value: toml::Value| format!("{key} = {value}\n");
        let mut text = line("title", self.name.as_str().into());
        text += &line("source", self.url.as_str().into());
        let tags: Vec<_> = self.group.splitn(2, " - ").filter(|tag| !tag.is_empty()).collect();
        text += &line("tags", tags.into());
        text.extend(self.limits().into_iter().filter_map(|(key, v)| Some(line(key, v?.into()))));
        let run: String = self.named_files().map(|(key, name)| line(key, name.into())).collect();
        if run.is_empty() { text } else { format!("{text}\n[run]\n{run}") }
    }

    fn statement(&self) -> String {
        let mut text = format!(
            "# {}\n\nRead the statement at <{}>.\n\nOnly the samples are judged here, by comparing \
             your output with theirs. The original judge may have more cases, and may accept \
             other answers.\n",
            escaped(&self.name),
            self.url
        );
        for (key, name) in self.named_files() {
            text += &format!("\nThe {key} file is {}.\n", escaped(name));
        }
        if self.is_download() {
            text += "\nThe original has you download the input and upload the output. Here, use \
                     standard input and standard output.\n";
        }
        for (key, _) in self.limits().iter().filter(|(_, value)| value.is_none()) {
            let limit = key.replace('_', " ");
            text += &format!("\nThe original {limit} is not known, so the default applies.\n");
        }
        text
    }
}

fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    line.nfc().take(MAX_TITLE).collect::<String>().trim_end().to_owned()
}

fn is_plain_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..")
        && name.len() <= 255
        && !name.contains(|c: char| c.is_control() || "/\\".contains(c))
}

/// Markdown that shows as this very text.
fn escaped(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>&$#~|{}^".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escape).collect()
}
