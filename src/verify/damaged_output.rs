//! Tries a problem's checker on outputs that no right program prints.
//!
//! A checker that crashes on one leaves that student without a score, and one that accepts an empty or
//! a meaningless output gives points to anybody.

use regex::bytes::regex;

use super::messages::indented_list;
use crate::language::Builder;
use crate::runner::{PreparedProblem, ProblemTools, start_of_answer};

/// The checker is tried on this many cases, those with the smallest inputs.
const CASE_COUNT: usize = 2;
const MAX_ANSWER_BYTES: usize = 64 << 10;

/// One way to damage an output.
struct Damage {
    /// Words that follow "accepts" or "fails on".
    description: &'static str,
    apply: fn(&[u8]) -> Vec<u8>,
    /// Whether no problem can accept it. The others may be right, as where any number will do.
    is_never_right: bool,
}

const DAMAGES: [Damage; 5] = [
    Damage { description: "an empty output", apply: |_| Vec::new(), is_never_right: true },
    Damage {
        description: "meaningless words",
        apply: |_| b"qz?! wxv #\xC3\xA9\n@@ kk\n".to_vec(),
        is_never_right: true,
    },
    Damage {
        description: "half of the answer",
        apply: |answer| answer[..answer.len() / 2].to_vec(),
        is_never_right: false,
    },
    Damage {
        description: "the answer with huge numbers",
        apply: |answer| with_numbers(answer, b"2000000000"),
        is_never_right: false,
    },
    Damage {
        description: "the answer with negative numbers",
        apply: |answer| with_numbers(answer, b"-2000000000"),
        is_never_right: false,
    },
];

fn with_numbers(answer: &[u8], number: &[u8]) -> Vec<u8> {
    regex!(r"(?-u)-?\d+").replace_all(answer, number).into_owned()
}

pub fn warning(builder: &Builder, problem: &PreparedProblem) -> Option<String> {
    let spec = &problem.spec;
    // An interactor, or a checker of several passes, does not judge an output alone.
    let checker = spec.check.checker.as_ref().filter(|it| !it.interactive && it.passes <= 1)?;
    let tools = ProblemTools::build(builder, problem).ok()?;
    let model = if checker.sees_submission() { problem.authoring.model_solution() } else { None };
    let author = model.and_then(|solution| builder.build_solution(problem, &solution).program.ok());

    let mut cases = Vec::from_iter(spec.input_cases());
    cases.sort_by_cached_key(|case| case.input.metadata().map_or(0, |file| file.len()));
    let with_answer = |case| Some((case, start_of_answer(spec, case, MAX_ANSWER_BYTES).ok()?));
    let mut answered =
        Vec::from_iter(cases.into_iter().filter_map(with_answer).take(10 * CASE_COUNT));
    // Where the answer is blank, an empty output may be right.
    answered.sort_by_key(|(_, answer)| answer.trim_ascii().is_empty());
    answered.truncate(CASE_COUNT);

    let mut lines = Vec::new();
    for Damage { description, apply, is_never_right } in DAMAGES {
        let mut accepted_count = 0;
        for (case, answer) in &answered {
            let damaged = apply(answer);
            if damaged.trim_ascii() == answer.trim_ascii() && case.answer.exists() {
                continue;
            }
            match tools.check_bytes(case, &damaged, author.as_ref()) {
                Ok(result) if result.accepted && result.points.unwrap_or(result.fraction) > 0.0 => {
                    accepted_count += 1
                }
                Ok(_) => {}
                Err(error) => {
                    lines
                        .push(format!("it fails on {description}, in case {}: {error}", case.name));
                    break;
                }
            }
        }
        if is_never_right && accepted_count > 0 && accepted_count == answered.len() {
            lines.push(format!("it accepts {description}"));
        }
    }
    (!lines.is_empty()).then(|| {
        format!(
            "the checker of {} must reject damaged output, but:{}",
            problem.info.path.display(),
            indented_list(&lines)
        )
    })
}
