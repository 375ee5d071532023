//! Warns if a program that always prints the same would earn most of a problem's points.

use std::collections::HashMap;

use crate::language::Builder;
use crate::model::{Case, CaseOutcome, JudgeSpec, Verdict};
use crate::runner::{PreparedProblem, ProblemTools, start_of_answer};
use crate::text::clip;
use crate::units::show_score;

/// Nobody would guess a longer output.
const MAX_BYTES: usize = 1000;
const MAX_SHOWN_CHARS: usize = 40;

pub fn warning(builder: &Builder, problem: &PreparedProblem) -> Option<String> {
    let spec = &problem.spec;
    if spec.is_interactive() || problem.authoring.minimises {
        return None;
    }
    let mut cases_by_answer: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, case) in spec.cases.iter().enumerate() {
        if let Some(answer) = short_answer(spec, case) {
            cases_by_answer.entry(answer).or_default().push(index);
        }
    }
    // One hidden case always has a constant answer, which says nothing about the problem.
    let hidden_count =
        |indices: &[usize]| indices.iter().filter(|&&index| !spec.cases[index].sample).count();
    let mut repeated = Vec::from_iter(
        cases_by_answer.into_iter().filter(|(_, indices)| hidden_count(indices) > 1),
    );
    if repeated.is_empty() {
        return None;
    }
    repeated.sort();

    let tools = ProblemTools::build(builder, problem).ok()?;
    let is_most = |score: &f64| *score > spec.max_score() / 2.0;
    let (answer, score) = repeated.iter().find_map(|(answer, indices)| {
        let full_marks = CaseOutcome { verdict: Verdict::Accepted, fraction: 1.0, points: None };
        score_of(&tools, indices, |_| Some(full_marks)).filter(is_most)?;
        // A checker may take no notice of the answer's file, so it has the last word.
        let checked = |case: &Case| {
            let result =
                tools.check_bytes(case, answer, None).ok().filter(|result| result.accepted)?;
            Some(CaseOutcome { fraction: result.fraction, points: result.points, ..full_marks })
        };
        Some((answer, score_of(&tools, indices, checked).filter(is_most)?))
    })?;
    let shown = clip(answer.trim_ascii(), 1, MAX_SHOWN_CHARS).replace('\n', " ");
    let shown = if shown.is_empty() { "nothing".to_owned() } else { format!("`{shown}`") };
    Some(format!(
        "printing {shown} earns {} of {} points on {}; add cases with other answers, as `tribunal strengthen` \
         proposes, or score a group with `scoring = \"all\"`",
        show_score(score),
        show_score(spec.max_score()),
        problem.info.path.display()
    ))
}

/// Returns a case's answer with one line feed at its end, unless it is long.
fn short_answer(spec: &JudgeSpec, case: &Case) -> Option<Vec<u8>> {
    let answer = start_of_answer(spec, case, MAX_BYTES).ok()?;
    if !case.kind.is_input() || answer.len() > MAX_BYTES {
        return None;
    }
    Some([answer.trim_ascii_end(), b"\n"].concat())
}

/// Scores a program that fails all but the cases at `indices`, and on those gets what `outcome` gives.
fn score_of(
    tools: &ProblemTools,
    indices: &[usize],
    outcome: impl Fn(&Case) -> Option<CaseOutcome>,
) -> Option<f64> {
    let wrong = CaseOutcome { verdict: Verdict::WrongAnswer, fraction: 0.0, points: None };
    let mut outcomes = vec![wrong; tools.spec.cases.len()];
    for &index in indices {
        outcomes[index] = outcome(&tools.spec.cases[index]).unwrap_or(wrong);
    }
    let tally = tools
        .spec
        .scoring
        .root
        .tally(&outcomes, &|arguments, results| tools.grade(arguments, results));
    tally.error.is_none().then_some(tally.score)
}
