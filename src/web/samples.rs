//! A problem's samples as text to show and copy.

use std::io::Read;
use std::path::Path;

use serde::Serialize;

use crate::model::Problem;
use crate::text::{open_case, visible};

const MOST_SAMPLES: usize = 50;
const MOST_BYTES: usize = 32 << 10;

#[derive(Debug, Serialize)]
pub struct Sample {
    pub name: String,
    pub input: String,
    /// Absent where a checker needs none.
    pub answer: Option<String>,
    /// Whether the input or the answer is cut short.
    pub truncated: bool,
}

pub fn read(problem: &Problem) -> Vec<Sample> {
    let samples = problem.cases.iter().filter(|case| case.sample).take(MOST_SAMPLES);
    let read = samples.filter_map(|case| {
        let mut truncated = false;
        let mut start = |path: &Path| {
            let mut bytes = Vec::new();
            open_case(path, false)
                .ok()?
                .take(MOST_BYTES as u64 + 1)
                .read_to_end(&mut bytes)
                .ok()?;
            truncated |= bytes.len() > MOST_BYTES;
            bytes.truncate(MOST_BYTES);
            Some(visible(&bytes))
        };
        let (input, answer) = (start(&case.input)?, start(&case.answer));
        Some(Sample { name: case.name.clone(), input, answer, truncated })
    });
    read.collect()
}
