//! One live line on stderr while judging. Away from a terminal it does nothing at all.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::wording::line;
use crate::locking::lock;
use crate::model::Event;

/// Follows the events of one batch at a time, from any thread.
pub struct Progress {
    style: Option<ProgressStyle>,
    batch: Mutex<Option<Batch>>,
}

struct Batch {
    bar: ProgressBar,
    /// The name of each job under way, and how many of its cases are still to come.
    running: BTreeMap<usize, (String, usize)>,
}

impl Progress {
    /// `colour` is the caller's whole decision, in which `NO_COLOR` and `--color` are weighed.
    pub fn new(colour: bool) -> Self {
        let style = io::stderr().is_terminal().then(|| {
            let tint = if colour { AnsiColor::Cyan.on_default() } else { Style::new() };
            let template =
                format!("{tint}{{spinner}} {{bar:20}}{tint:#} {{pos}}/{{len}} cases  {{wide_msg}}");
            let style = ProgressStyle::with_template(&template);
            style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("━╸ ")
        });
        Self { style, batch: Mutex::new(None) }
    }

    pub fn on(&self, event: Event) {
        let Some(style) = &self.style else { return };
        let mut batch = lock(&self.batch);
        if let Event::Planned { cases } = event {
            *batch = None;
            let target = ProgressDrawTarget::stderr();
            let bar = ProgressBar::with_draw_target(Some(cases as u64), target)
                .with_style(style.clone())
                .with_finish(ProgressFinish::AndClear);
            // Builds announce nothing for seconds, and the line should still look alive.
            bar.enable_steady_tick(Duration::from_millis(100));
            *batch = Some(Batch { bar, running: BTreeMap::new() });
        } else if let Some(batch) = batch.as_mut() {
            batch.advance(event);
        }
    }

    /// Clears the line. A later batch draws a new one.
    pub fn finish(&self) {
        if let Some(batch) = lock(&self.batch).take() {
            batch.bar.finish_and_clear();
        }
    }
}

impl Batch {
    fn advance(&mut self, event: Event) {
        match event {
            Event::Planned { .. } => return,
            Event::Started { job, problem, submission, cases } => {
                self.running.insert(job, (line(&format!("{problem} · {submission}")), cases));
            }
            Event::CaseJudged { job, .. } => {
                if let Some((_, left @ 1..)) = self.running.get_mut(&job) {
                    *left -= 1;
                    self.bar.inc(1);
                }
                return;
            }
            Event::Finished { job } => {
                self.bar.inc(self.running.remove(&job).map_or(0, |(_, left)| left as u64));
            }
        }
        let oldest = self.running.values().next();
        self.bar.set_message(oldest.map(|(name, _)| name.clone()).unwrap_or_default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::tests::fixture;

    #[test]
    fn a_job_that_stops_early_still_fills_its_share() {
        let judgement = &fixture::wrong_answer();
        let mut batch = Batch { bar: ProgressBar::hidden(), running: BTreeMap::new() };
        batch.advance(Event::Started { job: 3, problem: "sum", submission: "\x1b.c", cases: 5 });
        batch.advance(Event::CaseJudged { job: 3, case: &judgement.cases()[0] });
        assert_eq!((batch.bar.position(), batch.bar.message()), (1, "sum · \\x1B.c".to_owned()));
        batch.advance(Event::Finished { job: 3 });
        assert_eq!((batch.bar.position(), batch.bar.message()), (5, String::new()));
    }
}
