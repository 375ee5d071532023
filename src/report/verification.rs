//! The words and the JSON for what `verify` learns beyond the results of solutions.

use std::path::Path;
use std::time::Duration;

use serde_json::{Map, Value, json};

use super::wording::escape_line;
use crate::model::{CaseHashes, Fault, Report, TimeGap, VerifiedProblem};
use crate::units::show_duration;

/// Returns a line about the fastest of the too slow solutions, if there is one, and a line that suggests
/// a limit. They hold a file's name, which is not escaped.
pub fn time_gap_lines(gap: &TimeGap) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(slow) = &gap.fastest_slow {
        let over = if slow.was_stopped { "over " } else { "" };
        let ratio = slow.time.div_duration_f64(gap.slowest_right.max(Duration::from_micros(100)));
        let ratio = if ratio < 10.0 { format!("{ratio:.1}") } else { format!("{ratio:.0}") };
        let name = Path::new(&slow.name).file_name().unwrap_or_default().display();
        lines.push(format!(
            "fastest too slow: {over}{} · {name} · {over}{ratio} times the slowest accepted",
            show_duration(slow.time)
        ));
    }
    lines.push(match gap.suggested_limit {
        Some(limit) if limit == gap.limit => {
            format!("suggested time limit: {}, as it is", show_duration(limit))
        }
        Some(limit) => format!("suggested time limit: {}", show_duration(limit)),
        None => "no time limit leaves a margin on both sides; add larger cases".to_owned(),
    });
    lines
}

/// Returns the fields that the JSON report has under `verify`.
pub fn verification_fields(report: &Report) -> Option<Value> {
    let fault = |Fault { problem, kind, text }: &Fault| json!({ "problem": problem, "kind": kind.id(), "text": escape_line(text) });
    (!report.verified.is_empty() || !report.faults.is_empty()).then(|| {
        json!({
            "faults": Vec::from_iter(report.faults.iter().map(fault)),
            "problems": Vec::from_iter(report.verified.iter().map(problem)),
        })
    })
}

fn problem(problem: &VerifiedProblem) -> Value {
    let case = |CaseHashes { name, input, answer }: &CaseHashes| json!({ "name": name, "input": input, "answer": answer });
    let solutions = problem.solution_hashes.iter().map(|(name, hash)| (name.clone(), json!(hash)));
    let millis = |time: Duration| time.as_micros() as f64 / 1000.0;
    let gap = problem.time_gap.as_ref();
    json!({
        "id": problem.id,
        "path": problem.path.display().to_string(),
        "slowest_right_ms": gap.map(|gap| millis(gap.slowest_right)),
        "fastest_slow_ms": gap.and_then(|gap| gap.fastest_slow.as_ref()).map(|slow| millis(slow.time)),
        "suggested_time_limit_ms": gap.and_then(|gap| gap.suggested_limit).map(millis),
        "cases": Vec::from_iter(problem.cases.iter().map(case)),
        "solutions": Map::from_iter(solutions),
    })
}
