//! Draws a progress bar on stderr while jobs are judged. If stderr is not a terminal, it does
//! nothing at all.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::wording::escape_line;
use crate::locking::lock;
use crate::model::Event;

/// Follows the events of one batch at a time, from any thread.
pub struct Progress {
    /// The look of the bar, or `None` if no bar is to be drawn.
    style: Option<ProgressStyle>,
    batch: Mutex<Option<BatchBar>>,
}

/// The bar for one batch of jobs.
struct BatchBar {
    bar: ProgressBar,
    /// The jobs that have started and not finished, by their index in the batch.
    running: BTreeMap<usize, RunningJob>,
}

struct RunningJob {
    name: String,
    cases_left: usize,
}

impl Progress {
    /// The caller decides on `colour`, from `NO_COLOR` and `--color`.
    pub fn new(colour: bool) -> Self {
        let bar_colour = if colour { AnsiColor::Cyan.on_default() } else { Style::new() };
        let template = format!(
            "{bar_colour}{{spinner}} {{bar:20}}{bar_colour:#} {{pos}}/{{len}} cases  {{wide_msg}}"
        );
        let style = io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template(&template).expect("the template is valid");
            style.progress_chars("━╸ ")
        });
        Self { style, batch: Mutex::default() }
    }

    /// Updates the bar for an event. The first event of a batch replaces any earlier bar.
    pub fn handle(&self, event: Event) {
        let Some(style) = &self.style else { return };
        let mut batch = lock(&self.batch);
        if let Event::Preparing { problem, step } = event {
            let spinner = || BatchBar::of(ProgressBar::new_spinner());
            let message = escape_line(&format!("preparing {problem}: {step}"));
            batch.get_or_insert_with(spinner).bar.set_message(message);
        } else if let Event::Planned { cases } = event {
            // The earlier bar must clear its line before the new one is drawn.
            *batch = None;
            *batch = Some(BatchBar::of(ProgressBar::new(cases as u64).with_style(style.clone())));
        } else if let Some(batch) = &mut *batch {
            batch.advance(event);
        }
    }

    /// Clears the bar's line. A later batch draws a new bar.
    pub fn finish(&self) {
        if let Some(batch) = lock(&self.batch).take() {
            batch.bar.finish_and_clear();
        }
    }
}

impl BatchBar {
    fn of(bar: ProgressBar) -> Self {
        let bar = bar.with_finish(ProgressFinish::AndClear);
        // A build announces nothing for seconds, and the spinner should still turn.
        bar.enable_steady_tick(Duration::from_millis(100));
        Self { bar, running: BTreeMap::new() }
    }

    fn advance(&mut self, event: Event) {
        match event {
            Event::Preparing { .. } | Event::Planned { .. } => return,
            Event::Started { job, problem, submission, cases } => {
                let name = escape_line(&format!("{problem} · {submission}"));
                self.running.insert(job, RunningJob { name, cases_left: cases });
            }
            Event::CaseJudged { job, .. } => {
                if let Some(job) = self.running.get_mut(&job)
                    && job.cases_left > 0
                {
                    job.cases_left -= 1;
                    self.bar.inc(1);
                }
                return;
            }
            Event::Finished { job } => {
                // The cases that the job skipped count as done.
                if let Some(job) = self.running.remove(&job) {
                    self.bar.inc(job.cases_left as u64);
                }
            }
        }
        let oldest = self.running.values().next();
        self.bar.set_message(oldest.map_or(String::new(), |job| job.name.clone()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::tests::fixture;

    #[test]
    fn a_job_that_stops_early_still_fills_its_share() {
        let row = &fixture::wrong_answer();
        let mut batch = BatchBar { bar: ProgressBar::hidden(), running: BTreeMap::new() };
        batch.advance(Event::Started { job: 3, problem: "sum", submission: "\x1b.c", cases: 5 });
        batch.advance(Event::CaseJudged { job: 3, case: &row.cases()[0] });
        assert_eq!((batch.bar.position(), batch.bar.message()), (1, "sum · \\x1B.c".to_owned()));
        batch.advance(Event::Finished { job: 3 });
        assert_eq!((batch.bar.position(), batch.bar.message()), (5, String::new()));
    }
}
