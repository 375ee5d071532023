//! The view of `strengthen`: each proposed case with what it catches, and whose score would move.

use super::layout::{BOLD, DIM, GOOD, UNSURE, indent, page, paint, section, table, verdict_style};
use crate::model::{Catch, DoubtfulInput, MovedScore, ProposedCase, Strengthening, SuspectCounts};
use crate::report::wording::{counted, escape_line, join_nonempty, score_or_unknown};
use crate::text::clip;

const EXCERPT_LINES: usize = 8;
const EXCERPT_WIDTH: usize = 66;
/// A case lists at most this many submissions, and this many mutants.
const MAX_LISTED_CATCHES: usize = 5;

pub fn strengthening(problem_id: &str, found: &Strengthening) -> String {
    let mut heading = paint(BOLD, escape_line(problem_id));
    if !found.reference.is_empty() {
        heading += &format!(" · answers from {}", escape_line(&found.reference));
    }
    let mut paragraphs = vec![heading];
    paragraphs.extend((1..).zip(&found.cases).map(|(number, case)| proposed_case(number, case)));
    paragraphs.extend(found.doubts.iter().map(doubt));
    paragraphs.push(moves(&found.moves));
    let leads = Vec::from_iter(found.leads.iter().map(|lead| escape_line(lead)));
    paragraphs.push(section("these changes pass every test; some may be harmless", &leads));
    paragraphs.push(summary(found));
    page(paragraphs)
}

fn proposed_case(number: usize, case: &ProposedCase) -> String {
    let mut lines =
        vec![labelled("input", &excerpt(&case.input)), labelled("answer", &excerpt(&case.answer))];
    let (submissions, mutants) = case.catches.iter().partition(|catch| catch.is_submission);
    lines.push(labelled(
        "catches",
        &join_nonempty(
            "\n",
            [catch_lines(submissions, "submission"), catch_lines(mutants, "mutant")],
        ),
    ));
    lines.push(labelled(
        "has",
        &Vec::from_iter(case.features.iter().map(|text| escape_line(text))).join("\n"),
    ));
    lines.retain(|line| !line.is_empty());
    section(&format!("case {number}, for group {}", escape_line(&case.group)), &lines)
}

fn catch_lines(catches: Vec<&Catch>, noun: &str) -> String {
    let line = |catch: &&Catch| {
        format!(
            "{} {}",
            paint(verdict_style(catch.verdict), catch.verdict),
            escape_line(&catch.name)
        )
    };
    let mut lines = Vec::from_iter(catches.iter().take(MAX_LISTED_CATCHES).map(line));
    if catches.len() > MAX_LISTED_CATCHES {
        lines.push(format!(
            "and {}",
            counted(catches.len() - MAX_LISTED_CATCHES, &format!("more {noun}"))
        ));
    }
    lines.join("\n")
}

fn doubt(DoubtfulInput { input, answer, output, reason }: &DoubtfulInput) -> String {
    let mut lines = vec![escape_line(reason)];
    lines.extend(
        [("input", input), ("answer", answer), ("output", output)]
            .map(|(label, bytes)| labelled(label, &excerpt(bytes))),
    );
    lines.retain(|line| !line.is_empty());
    section("not proposed, since the reference may be wrong here", &lines)
}

fn moves(moves: &[MovedScore]) -> String {
    let row = |MovedScore { name, before, after }: &MovedScore| {
        vec![escape_line(name), score_or_unknown(*before), "→".to_owned(), score_or_unknown(*after)]
    };
    let lines = table(&Vec::from_iter(moves.iter().map(row)), &[1, 3]);
    let heading = format!("with these cases, {} would move", counted(moves.len(), "score"));
    section(&heading, &Vec::from_iter(lines.lines().map(str::to_owned)))
}

fn summary(found: &Strengthening) -> String {
    let caught = |is_submission| {
        found
            .cases
            .iter()
            .flat_map(|case| &case.catches)
            .filter(|it| it.is_submission == is_submission)
            .count()
    };
    let mut lines = Vec::new();
    for (noun, counts, caught) in
        [("submission", found.submissions, caught(true)), ("mutant", found.mutants, caught(false))]
    {
        if counts.tried > 0 {
            let caught =
                if caught > 0 { format!(" · {caught} now caught") } else { String::new() };
            lines.push(format!(
                "{} tried · {} pass every case{caught}",
                counted(counts.tried, noun),
                counts.passing
            ));
        }
    }
    if found.mutants == SuspectCounts::default() {
        lines.push("no mutant can be made of the right solutions".to_owned());
    }
    let shortfalls = [
        (found.has_few_inputs, "few inputs were made".to_owned()),
        (
            found.mutants.unfinished > 0,
            format!("{} not tried", counted(found.mutants.unfinished, "mutant")),
        ),
        (
            found.submissions.unfinished > 0,
            format!(
                "{} not tried on every input",
                counted(found.submissions.unfinished, "submission")
            ),
        ),
    ];
    let shortfalls = Vec::from_iter(
        shortfalls.into_iter().filter_map(|(applies, text)| applies.then_some(text)),
    );
    if !shortfalls.is_empty() {
        lines
            .push(paint(UNSURE, format!("time ran short: {}; raise --for", shortfalls.join(", "))));
    }
    if found.left_over > 0 {
        lines.push(format!("left for want of room: {} mutants or gaps; raise --max-cases, or run this again after saving", found.left_over));
    }
    let result = match (found.cases.len(), found.leads.len()) {
        (0, 0) if found.doubts.is_empty() => paint(GOOD.bold(), "nothing to propose"),
        (0, 0) => paint(UNSURE.bold(), "nothing to propose until the doubts are settled"),
        (0, leads) => paint(UNSURE.bold(), counted(leads, "lead")),
        (cases, _) => paint(UNSURE.bold(), format!("{} proposed", counted(cases, "case"))),
    };
    let inputs = if found.input_count > 0 {
        format!(" · from {}", counted(found.input_count, "input"))
    } else {
        String::new()
    };
    lines.push(format!("{result}{inputs} · seed {}", found.seed));
    lines.join("\n")
}

fn excerpt(bytes: &[u8]) -> String {
    clip(bytes, EXCERPT_LINES, EXCERPT_WIDTH)
}

/// Puts a label before a text, whose lines all start in one column. An empty text gives nothing.
fn labelled(label: &str, text: &str) -> String {
    const LABEL_WIDTH: usize = 9;
    let text = indent(text.trim_start_matches('\n'), LABEL_WIDTH);
    match text.get(LABEL_WIDTH..) {
        Some(rest) => format!("{}{rest}", paint(DIM, format!("{label:LABEL_WIDTH$}"))),
        None => String::new(),
    }
}
