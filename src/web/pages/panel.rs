//! The panel that shows a submission or a run, from its wait to its result.
//!
//! It shows all of the progress that it is given, which `access` has already filtered.

use askama::Template;

use crate::model::{CaseResult, Evidence, Row, Verdict};
use crate::report::html::{Badge, Excerpt, WorkPanel, is_measured};
use crate::report::wording::{block, explained, fraction, line, result_words};
use crate::units::{show_duration, show_score};
use crate::web::progress::{Note, Progress, Stage};

/// For the failures of one submission.
const ROOM: usize = 256 << 10;

#[derive(Template)]
#[template(path = "panel.html")]
pub(super) struct Panel {
    title: String,
    address: String,
    version: u64,
    is_done: bool,
    pub offers_search: bool,
    /// The state in one sentence, which a screen reader is told.
    summary: String,
    body: Body,
}

enum Body {
    /// The cases so far, by group.
    Live(Vec<(String, Vec<Chip>)>),
    Judged {
        work: Box<WorkPanel>,
        usage: Vec<Usage>,
        /// Whether cases failed, and nothing of them may be shown.
        is_withheld: bool,
    },
    Tried {
        message: String,
        note: Option<String>,
        cases: Vec<Tried>,
    },
}

/// A case's short name, and its verdict once it has one.
type Chip = (String, Option<Badge>);

struct Usage {
    name: String,
    badge: Badge,
    cpu: String,
    memory: String,
    score: String,
}

/// One case of a run.
struct Tried {
    name: String,
    tone: &'static str,
    words: String,
    usage: String,
    excerpts: Vec<Excerpt>,
    is_open: bool,
}

impl Panel {
    /// `is_held` says that it waits for a problem that is broken or gone.
    pub fn of_submission(id: i64, address: String, progress: &Progress, is_held: bool) -> Self {
        let mut panel = Self::waiting(format!("Submission #{id}"), address, progress);
        match progress.row.as_ref().filter(|_| panel.is_done) {
            Some(row) => {
                panel.summary =
                    format!("{}, {}", result_words(row), fraction(row.score(), row.max_score));
                let measured = row.cases().iter().filter(|case| is_measured(case));
                let work = WorkPanel::new(&panel.title, row, &[], ROOM);
                let failures = || row.cases().iter().filter(|case| case.verdict.is_failure());
                let is_hidden = |case: &CaseResult| !case.sample && case.evidence.is_none();
                panel.body = Body::Judged {
                    work: Box::new(work),
                    usage: measured.map(Usage::new).collect(),
                    is_withheld: row.score().is_some()
                        && failures().next().is_some()
                        && failures().all(is_hidden),
                };
            }
            None if is_held && progress.stage == Stage::Queued => {
                panel.summary = "saved, and waiting until its problem is repaired".to_owned();
            }
            None if progress.note == Note::NoWorker => {
                panel.summary = "saved, and waiting for a worker that can judge it".to_owned();
            }
            None => {}
        }
        panel
    }

    pub fn of_run(address: String, progress: &Progress) -> Self {
        let mut panel = Self::waiting("Run".to_owned(), address, progress);
        let Some(row) = progress.row.as_ref().filter(|_| panel.is_done) else { return panel };
        let is_checked = !matches!(progress.note, Note::Unchecked(_));
        let first_failure = row.cases().iter().position(|case| case.verdict.is_failure());
        let tried =
            |(place, case)| Tried::new(case, is_checked, place == first_failure.unwrap_or(0));
        panel.summary = match row.cases() {
            [] if matches!(progress.note, Note::Searched(_)) => "no failing input found".to_owned(),
            [] if progress.note == Note::NoWorker => "no worker can run it now".to_owned(),
            [] => result_words(row).to_owned(),
            [case] => Tried::new(case, is_checked, true).words,
            all => format!("{} of {} samples passed", row.count(Verdict::Accepted), all.len()),
        };
        panel.body = Body::Tried {
            message: block(row.message()),
            note: match &progress.note {
                Note::Unchecked(why) if !row.cases().is_empty() => Some(block(why)),
                Note::Searched(effort) => Some(block(effort)),
                _ => None,
            },
            cases: row.cases().iter().enumerate().map(tried).collect(),
        };
        panel
    }

    fn waiting(title: String, address: String, progress: &Progress) -> Self {
        let row = progress.row.as_ref();
        let summary =
            if progress.stage == Stage::Queued { "waiting for its turn" } else { "being judged" };
        Self {
            title,
            address,
            offers_search: false,
            version: progress.version,
            is_done: progress.stage == Stage::Done,
            summary: summary.to_owned(),
            body: Body::Live(row.map(chips).unwrap_or_default()),
        }
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }
}

fn chips(row: &Row) -> Vec<(String, Vec<Chip>)> {
    let chip = |case: &CaseResult| {
        let badge = (case.verdict != Verdict::Skipped).then(|| Badge::of_verdict(case.verdict));
        (line(case.name.rsplit('/').next().unwrap_or_default()), badge)
    };
    let groups = row.cases().chunk_by(|a, b| a.group == b.group);
    groups.map(|cases| (line(&cases[0].group), cases.iter().map(chip).collect())).collect()
}

impl Usage {
    fn new(case: &CaseResult) -> Self {
        Self {
            name: line(&case.name),
            badge: Badge::of_verdict(case.verdict),
            cpu: show_duration(case.cpu),
            memory: case.memory.to_string(),
            score: show_score(case.score),
        }
    }
}

impl Tried {
    fn new(case: &CaseResult, is_checked: bool, is_open: bool) -> Self {
        let evidence = case.evidence.as_deref().cloned().unwrap_or_default();
        let Evidence { input, answer, output, diff, stderr, transcript } = &evidence;
        let is_dialogue = !transcript.is_empty();
        let parts = [
            ("input", input, true),
            ("expected", answer, is_checked && !is_dialogue && !answer.is_empty()),
            ("got", output, !is_dialogue),
            ("diff", diff, !diff.is_empty()),
            ("transcript", transcript, is_dialogue),
            ("stderr", stderr, !stderr.is_empty()),
        ];
        let shown = parts.into_iter().filter(|(.., is_shown)| *is_shown && case.evidence.is_some());
        let (tone, words) = match case.verdict {
            Verdict::Accepted if !is_checked => ("absent", "ran, not checked".to_owned()),
            verdict => (Badge::of_verdict(verdict).tone, explained(verdict, &case.message)),
        };
        Self {
            name: line(&case.name),
            tone,
            words,
            usage: format!("{} · {}", show_duration(case.cpu), case.memory),
            excerpts: shown.map(|(title, text, _)| Excerpt::new(title, &block(text))).collect(),
            is_open,
        }
    }
}
