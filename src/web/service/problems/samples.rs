//! Reads a problem's samples and starter code, as text to show and to copy.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Serialize;

use crate::language::Language;
use crate::model::{Example, Problem};
use crate::text::{decode, open_case, visible};
use crate::web::service::limits::MAX_SOURCE_BYTES;

const MAX_SAMPLES: usize = 50;
/// Only this much of a sample's file is shown.
const MAX_SHOWN_BYTES: usize = 32 << 10;

/// A sample as the problem's page shows it. Its fields are also those of the API.
#[derive(Serialize)]
pub struct Sample {
    pub name: String,
    pub input: String,
    /// This is absent if the problem's checker needs no answer.
    pub answer: Option<String>,
    /// An interactive problem may show a dialogue in place of the input and the answer.
    pub dialogue: Option<Vec<Turn>>,
    /// Whether any of the texts has been cut short.
    pub truncated: bool,
}

/// The lines that one side of a dialogue writes before the other side answers.
#[derive(Debug, PartialEq, Serialize)]
pub struct Turn {
    /// Which run of the program this turn belongs to, counted from 1.
    pub pass: usize,
    pub speaker: Speaker,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Judge,
    Program,
}

/// Returns the problem's examples if it has any, and otherwise its sample cases. A sample whose
/// input cannot be read is left out.
pub fn read_samples(problem: &Problem) -> Vec<Sample> {
    if let Some(examples) = &problem.info.examples {
        return (1..=MAX_SAMPLES).zip(examples).filter_map(read_example).collect();
    }
    let cases = problem.spec.input_cases().filter(|case| case.sample).take(MAX_SAMPLES);
    cases
        .filter_map(|case| read_files(case.name.clone(), &case.input, Some(&case.answer)))
        .collect()
}

fn read_example((number, example): (usize, &Example)) -> Option<Sample> {
    let name = format!("sample/{number}");
    match example {
        Example::Files { input, answer } => read_files(name, input, answer.as_deref()),
        Example::Interaction(path) => {
            let sample = read_files(name, path, None)?;
            let dialogue = Some(parse_dialogue(&sample.input));
            Some(Sample { input: String::new(), dialogue, ..sample })
        }
    }
}

fn read_files(name: String, input: &Path, answer: Option<&Path>) -> Option<Sample> {
    let mut truncated = false;
    let mut read_text = |path| {
        let is_raw = false;
        let mut bytes = read_just_past(open_case(path, is_raw).ok()?, MAX_SHOWN_BYTES)?;
        truncated |= bytes.len() > MAX_SHOWN_BYTES;
        bytes.truncate(MAX_SHOWN_BYTES);
        Some(visible(&bytes))
    };
    let input = read_text(input)?;
    let answer = answer.and_then(read_text);
    Some(Sample { name, input, answer, dialogue: None, truncated })
}

/// Reads at most one byte more than `max_bytes`, which is enough to tell that a file is larger.
fn read_just_past(file: impl Read, max_bytes: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(max_bytes as u64 + 1).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// Parses an ICPC `.interaction` file. The judge writes the lines that start with `<`, the program
/// writes those with `>`, and `---` starts the next pass. Any other line continues the last turn.
fn parse_dialogue(dialogue: &str) -> Vec<Turn> {
    let mut turns: Vec<Turn> = Vec::new();
    let mut pass = 1;
    let mut speaker = Speaker::Judge;
    for mut line in dialogue.lines() {
        if let Some(rest) = line.strip_prefix('<') {
            speaker = Speaker::Judge;
            line = rest;
        } else if let Some(rest) = line.strip_prefix('>') {
            speaker = Speaker::Program;
            line = rest;
        } else if line.trim_end() == "---" {
            pass += 1;
            continue;
        }
        let text = format!("{line}\n");
        match turns.last_mut() {
            Some(turn) if turn.pass == pass && turn.speaker == speaker => turn.text += &text,
            _ => turns.push(Turn { pass, speaker, text }),
        }
    }
    turns
}

/// Returns the problem's template for the language, if it has one that is small enough to submit.
/// Otherwise returns the language's own starter.
pub fn starter_code(problem: &Problem, language: &Language) -> String {
    if let Some(path) = problem.info.templates.of(&language.id)
        && let Ok(file) = File::open(path)
        && let Some(bytes) = read_just_past(file, MAX_SOURCE_BYTES)
        && bytes.len() <= MAX_SOURCE_BYTES
    {
        return decode(&bytes).replace("\r\n", "\n");
    }
    // The language's starter reads an input, which would mislead where tests call the code.
    if problem.spec.build.suite.is_some() {
        return String::new();
    }
    language.starter_for(&problem.spec.build)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Case;

    #[test]
    fn examples_take_the_place_of_sample_cases() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("1.interaction");
        std::fs::write(&path, "<3\r\n<4\r\n>? 1\r\n---\r\n>! 2\r\n").unwrap();
        let mut problem = Problem::default();
        problem.spec.cases = vec![Case { input: path.clone(), sample: true, ..Case::default() }];
        problem.info.examples = Some(vec![Example::Interaction(path)]);
        let turn = |pass, speaker, text: &str| Turn { pass, speaker, text: text.into() };
        let expected = vec![
            turn(1, Speaker::Judge, "3\n4\n"),
            turn(1, Speaker::Program, "? 1\n"),
            turn(2, Speaker::Program, "! 2\n"),
        ];
        let shown: Vec<_> =
            read_samples(&problem).into_iter().map(|sample| sample.dialogue).collect();
        assert_eq!(shown, [Some(expected)]);
    }
}
