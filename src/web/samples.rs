//! A problem's samples and starter code, as text to show and copy.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Serialize;

use super::limits::SOURCE_BYTES;
use crate::language::Language;
use crate::model::{Example, Problem};
use crate::text::{decode, open_case, visible};

const MOST_SAMPLES: usize = 50;
const MOST_BYTES: usize = 32 << 10;

#[derive(Debug, Serialize)]
pub struct Sample {
    pub name: String,
    pub input: String,
    /// Absent where a checker needs none.
    pub answer: Option<String>,
    /// Takes the place of the input and the answer.
    pub dialogue: Option<Vec<Turn>>,
    /// Whether any of these is cut short.
    pub truncated: bool,
}

/// Lines that one side writes in a row.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Turn {
    /// Counts the runs of the program from 1.
    pub pass: usize,
    pub speaker: Speaker,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Judge,
    Program,
}

impl Turn {
    pub fn is_judge(&self) -> bool {
        self.speaker == Speaker::Judge
    }
}

pub fn read(problem: &Problem) -> Vec<Sample> {
    let Some(examples) = &problem.info.examples else {
        let cases = problem.spec.cases.iter().filter(|case| case.sample).take(MOST_SAMPLES);
        return cases
            .filter_map(|case| files(case.name.clone(), &case.input, Some(&case.answer)))
            .collect();
    };
    let read = examples.iter().take(MOST_SAMPLES).zip(1..).filter_map(|(example, number)| {
        let name = format!("sample/{number}");
        match example {
            Example::Files { input, answer } => files(name, input, answer.as_deref()),
            Example::Interaction(path) => {
                let mut sample = files(name, path, None)?;
                sample.dialogue = Some(turns(&std::mem::take(&mut sample.input)));
                Some(sample)
            }
        }
    });
    read.collect()
}

fn files(name: String, input: &Path, answer: Option<&Path>) -> Option<Sample> {
    let mut truncated = false;
    let mut start = |path: &Path| {
        let mut bytes = Vec::new();
        open_case(path, false).ok()?.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes).ok()?;
        truncated |= bytes.len() > MOST_BYTES;
        bytes.truncate(MOST_BYTES);
        Some(visible(&bytes))
    };
    let (input, answer) = (start(input)?, answer.and_then(start));
    Some(Sample { name, input, answer, dialogue: None, truncated })
}

/// A line without a mark goes on with the turn before it.
fn turns(dialogue: &str) -> Vec<Turn> {
    let (mut turns, mut pass, mut speaker) = (Vec::<Turn>::new(), 1, Speaker::Judge);
    for line in dialogue.lines() {
        let text;
        (speaker, text) = match line.split_at_checked(1) {
            Some(("<", text)) => (Speaker::Judge, text),
            Some((">", text)) => (Speaker::Program, text),
            _ if line.trim_end() == "---" => {
                pass += 1;
                continue;
            }
            _ => (speaker, line),
        };
        match turns.last_mut().filter(|turn| (turn.pass, turn.speaker) == (pass, speaker)) {
            Some(turn) => turn.text.extend([text, "\n"]),
            None => turns.push(Turn { pass, speaker, text: format!("{text}\n") }),
        }
    }
    turns
}

/// The problem's template, if it has one that could be submitted, or else the language's.
pub fn starter_code(problem: &Problem, language: &Language) -> String {
    let template = problem.info.templates.of(&language.id).as_ref().and_then(|path| {
        let mut bytes = Vec::new();
        File::open(path).ok()?.take(SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes).ok()?;
        (bytes.len() <= SOURCE_BYTES).then(|| decode(&bytes).replace("\r\n", "\n"))
    });
    template.unwrap_or_else(|| language.starter_for(&problem.spec.build))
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
        let shown: Vec<_> = read(&problem).into_iter().map(|sample| sample.dialogue).collect();
        assert_eq!(shown, [Some(expected)]);
    }
}
