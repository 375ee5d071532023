//! The panel that shows a submission or a run, from its wait in the queue to its result. A *run*
//! tries a program without submitting it.
//!
//! The panel shows all of the [`Progress`] that it is given. The [`Viewer`] has already removed
//! whatever must stay hidden.

use askama::Template;

use crate::model::{CaseResult, Row, Verdict};
use crate::report::html::{Badge, Excerpt, WorkPanel, is_measured};
use crate::report::wording::{escape_block, escape_line, explained, fraction, result_words};
use crate::units::{show_duration, show_score};
use crate::web::http::repeats::once;
use crate::web::links;
use crate::web::service::limits::MAX_INPUT_BYTES;
use crate::web::service::{
    Progress, ProgressRemark, Stage, SubmissionRecord, Viewer, failing_input,
};

/// The most markup that the failed cases of one submission may take.
const MAX_FAILURE_BYTES: usize = 256 << 10;

#[derive(Template)]
#[template(path = "panel.html")]
pub struct Panel<'a> {
    title: String,
    /// The path of the submission's or the run's page.
    path: String,
    version: u64,
    pub is_done: bool,
    /// The state in a few words, which are also read out by a screen reader.
    summary: String,
    /// The CSS class that gives the summary its colour.
    tone: &'static str,
    body: Body<'a>,
    failing_input: Option<InputOffer>,
    /// The id of the submission for which a button starts a search for a failing input.
    search_for: Option<i64>,
    pub is_search: bool,
}

/// A failing input, which is at the panel's path with `/input` added.
struct InputOffer {
    name: String,
    /// Whether it is small enough to be the user's own input.
    can_be_run: bool,
}

enum Body<'a> {
    /// The work is not done. Each slice holds the cases of one group.
    InProgress(Vec<&'a [CaseResult]>),
    Submission {
        work: Box<WorkPanel>,
        /// The cases whose time and memory the viewer may see.
        measured_cases: Vec<&'a CaseResult>,
        /// Whether cases have failed, and the viewer may see nothing of any of them.
        are_failures_hidden: bool,
        /// Sentences that say where the cases come from, if they are not the original judge's.
        case_origin: Option<String>,
    },
    Run {
        row: &'a Row,
        note: Option<&'a str>,
        /// This is false if the output was not compared with an answer.
        is_checked: bool,
        /// The index of the case whose details are unfolded at first.
        open_index: usize,
    },
}

impl<'a> Panel<'a> {
    pub fn of_submission(
        viewer: &Viewer,
        submission: &SubmissionRecord,
        progress: &'a Progress,
    ) -> Self {
        let id = submission.id;
        let mut panel =
            Self::in_progress(format!("Submission #{id}"), links::submission(id), progress);
        let Some(row) = progress.result() else {
            if progress.stage == Stage::Queued
                && viewer.problem_set.find(&submission.problem).is_none()
            {
                panel.summary = "saved, and waiting until its problem is repaired".to_owned();
            } else if let ProgressRemark::Preparing(step) = progress.note {
                panel.summary = format!("saved, while its problem is prepared: {step}");
            } else if progress.note == ProgressRemark::NoWorker {
                panel.summary = "saved, and waiting for a worker that can judge it".to_owned();
            }
            return panel;
        };

        let has_score = row.score().is_some();
        // A program that did not compile has no groups.
        let ran_and_failed =
            has_score && row.verdict() != Some(Verdict::Accepted) && !row.groups().is_empty();
        let failures: Vec<_> =
            row.cases().iter().filter(|case| case.verdict.is_failure()).collect();
        panel.summary = verdict_and_score(row);
        panel.tone = Badge::of_row(row).tone;
        // Generated cases may be weak, so a program that passes them may still be wrong.
        let origin =
            viewer.problem(&submission.problem).ok().and_then(|it| it.info.case_origin.as_ref());
        let may_fail =
            ran_and_failed || (origin.is_some() && row.verdict() == Some(Verdict::Accepted));
        panel.search_for = (may_fail && viewer.may_search(&submission.problem)).then_some(id);
        panel.failing_input = failing_input::find(viewer, row).map(|found| InputOffer {
            name: format!("The input of {}", escape_line(&found.case.name)),
            can_be_run: found.size <= MAX_INPUT_BYTES as u64,
        });
        panel.body = Body::Submission {
            work: WorkPanel::new(&panel.title, row, &[], MAX_FAILURE_BYTES).into(),
            measured_cases: row.cases().iter().filter(|case| is_measured(case)).collect(),
            case_origin: origin.map(ToString::to_string),
            are_failures_hidden: has_score
                && !failures.is_empty()
                && failures.iter().all(|case| !case.sample && case.evidence.is_none()),
        };
        panel
    }

    pub fn of_run(id: i64, progress: &'a Progress) -> Self {
        let title = if progress.is_search { "Search" } else { "Run" };
        let mut panel = Self::in_progress(title.to_owned(), links::run(id), progress);
        let Some(row) = progress.result() else { return panel };

        let is_checked = !matches!(progress.note, ProgressRemark::Unchecked(_));
        panel.summary = match (row.cases(), &progress.note) {
            ([], ProgressRemark::Searched { .. }) => "no failing input found".to_owned(),
            ([], ProgressRemark::NoWorker) => "no worker can run it now".to_owned(),
            ([], _) => result_words(row).to_owned(),
            ([case], _) => {
                let (_tone, status) = run_status(case, &is_checked);
                status
            }
            (cases, _) => {
                format!("{} of {} samples passed", row.count(Verdict::Accepted), cases.len())
            }
        };
        let note = match &progress.note {
            ProgressRemark::Unchecked(reason) if !row.cases().is_empty() => Some(reason.as_str()),
            ProgressRemark::Searched { summary, .. } => Some(summary.as_str()),
            _ => None,
        };
        let failure = row.cases().iter().find(|case| case.verdict.is_failure());
        if let Some(case) = failure.or(row.cases().first()) {
            (panel.tone, _) = run_status(case, &is_checked);
        } else if note.is_none() {
            panel.tone = Badge::of_row(row).tone;
        }
        if let ProgressRemark::Searched { submission, input, .. } = &progress.note {
            panel.search_for = Some(*submission);
            let offer = InputOffer { name: "The failing input".to_owned(), can_be_run: true };
            panel.failing_input = input.is_some().then_some(offer);
        }
        let open_index = row.cases().iter().position(|case| case.verdict.is_failure()).unwrap_or(0);
        panel.body = Body::Run { row, note, is_checked, open_index };
        panel
    }

    fn in_progress(title: String, path: String, progress: &'a Progress) -> Self {
        let summary =
            if progress.stage == Stage::Queued { "waiting for its turn" } else { "being judged" };
        let cases = progress.row.as_ref().map(|row| row.cases()).unwrap_or_default();
        Self {
            title,
            path,
            version: progress.version,
            is_done: progress.stage == Stage::Done,
            summary: summary.to_owned(),
            tone: "absent",
            failing_input: None,
            search_for: None,
            is_search: progress.is_search,
            body: Body::InProgress(cases.chunk_by(|a, b| a.group == b.group).collect()),
        }
    }
}

/// Returns a text such as "wrong answer, 40/100".
pub fn verdict_and_score(row: &Row) -> String {
    format!("{}, {}", result_words(row), fraction(row.score(), row.max_score))
}

/// Returns a case's name without its group.
fn short_name(case: &CaseResult) -> String {
    escape_line(case.name.rsplit('/').next().unwrap_or_default())
}

/// Returns the CSS class and the text that say how one case of a run went.
fn run_status(case: &CaseResult, is_checked: &bool) -> (&'static str, String) {
    match case.verdict {
        Verdict::Accepted if !is_checked => ("absent", "ran, not checked".to_owned()),
        verdict => (Badge::of_verdict(verdict).tone, explained(verdict, &case.message)),
    }
}

/// Returns what a run shows of one case's input and output.
fn run_excerpts(case: &CaseResult, is_checked: &bool) -> Vec<Excerpt> {
    let Some(evidence) = &case.evidence else { return Vec::new() };
    let is_dialogue = !evidence.transcript.is_empty();
    // A unit test has no input, and shows values only if it has compared two.
    let is_test = evidence.input.is_empty() && case.verdict.is_failure();
    // Each part has its title, its text, and whether it is shown.
    let parts = [
        ("input", &evidence.input, !is_test),
        ("expected", &evidence.answer, *is_checked && !is_dialogue && !evidence.answer.is_empty()),
        ("got", &evidence.output, !is_dialogue && (!is_test || !evidence.output.is_empty())),
        ("diff", &evidence.diff, !evidence.diff.is_empty()),
        ("transcript", &evidence.transcript, is_dialogue),
        ("stderr", &evidence.stderr, !evidence.stderr.is_empty()),
        ("details", &evidence.details, !evidence.details.is_empty()),
    ];
    let shown = parts.into_iter().filter(|(_, _, is_shown)| *is_shown);
    shown.map(|(title, text, _)| Excerpt::new(title, &escape_block(text))).collect()
}
