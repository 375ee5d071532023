//! What the viewer may see. Handlers reach problems, submissions and results only through here.

use std::sync::Arc;

use axum::http::StatusCode;
use tokio::sync::watch;

use super::contest::{Contest, Phase};
use super::library::Offered;
use super::progress::{Progress, Stage, Subject};
use super::reply::Refusal;
use super::store::{Filter, Submitted};
use super::visit::Visit;
use crate::model::{Disclosure, Row, StudentView};

/// A submission or a run at one moment, without what the viewer may not see.
pub struct Sighting {
    pub progress: Progress,
    /// Absent once it is done.
    pub changes: Option<watch::Receiver<Progress>>,
}

impl Visit {
    pub fn is_staff(&self) -> bool {
        self.viewer.as_ref().is_some_and(|account| account.role.is_staff())
    }

    pub fn is_in(&self, problem: &str, phase: Phase) -> bool {
        self.shelf.contests_with(problem, phase, self.now).next().is_some()
    }

    /// A contest's problems are secret until it starts.
    pub fn is_secret(&self, problem: &str) -> bool {
        self.is_in(problem, Phase::Upcoming) && !self.is_in(problem, Phase::Running)
    }

    fn may_know(&self, problem: &str) -> bool {
        self.is_staff() || !self.is_secret(problem)
    }

    pub fn problems(&self) -> impl Iterator<Item = &Arc<Offered>> {
        self.shelf.problems.iter().filter(|offered| self.may_know(&offered.problem.info.id))
    }

    pub fn problem(&self, id: &str) -> Result<&Arc<Offered>, Refusal> {
        let unavailable = |message| Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message));
        match self.shelf.find(id) {
            _ if !self.may_know(id) => Err(Refusal::absent("problem")),
            Some(offered) => Ok(offered),
            None => match self.shelf.fault_of(id) {
                Some(error) if self.is_staff() => unavailable(error.message.as_str()),
                Some(_) => unavailable("This problem is being repaired. Try again later."),
                None => Err(Refusal::absent("problem")),
            },
        }
    }

    /// Whether the viewer may have a failing input looked for, which is no part of a contest.
    pub fn may_search(&self, id: &str) -> bool {
        let is_allowed = self.is_staff() || !self.is_in(id, Phase::Running);
        is_allowed && self.problem(id).is_ok_and(|offered| offered.problem.authoring.makes_inputs())
    }

    pub fn contest(&self, id: &str) -> Result<&Contest, Refusal> {
        let found = self.shelf.settings.contests.iter().find(|contest| contest.id == id);
        found.ok_or_else(|| Refusal::absent("contest"))
    }

    /// The problem's title, where the viewer may know it, else its id.
    pub fn title_of<'a>(&'a self, id: &'a str) -> &'a str {
        self.shelf
            .find(id)
            .filter(|_| self.may_know(id))
            .map_or(id, |found| &found.problem.info.title)
    }

    /// How much of a problem's hidden cases the viewer sees.
    pub fn disclosure(&self, id: &str) -> Disclosure {
        let Some(offered) = self.shelf.find(id).filter(|_| !self.is_staff()) else {
            return if self.is_staff() { Disclosure::Full } else { Disclosure::None };
        };
        let phases = [Phase::Upcoming, Phase::Running].into_iter();
        let contests = phases.flat_map(|phase| self.shelf.contests_with(id, phase, self.now));
        let usual =
            Disclosure::stricter(offered.problem.info.feedback, self.shelf.settings.feedback)
                .unwrap_or(Disclosure::Message);
        contests.map(|contest| contest.feedback).fold(usual, Disclosure::min)
    }

    pub fn disclose(&self, row: Row) -> Row {
        if self.is_staff() {
            row
        } else {
            StudentView::new(&row, self.disclosure(&row.problem)).into_row()
        }
    }

    pub fn submission(&self, id: i64) -> Result<Submitted, Refusal> {
        let found = self.submissions(Filter { id: Some(id), ..Filter::default() }, 1)?.pop();
        found.ok_or_else(|| Refusal::absent("submission"))
    }

    /// The newest first. A student gets only their own, whatever the filter says.
    pub fn submissions(
        &self,
        mut filter: Filter<'_>,
        most: u32,
    ) -> Result<Vec<Submitted>, Refusal> {
        if !self.is_staff() {
            filter.account = Some(self.account()?.id);
        }
        let mut found = self.app.store.submissions(filter, most)?;
        for submitted in &mut found {
            submitted.usage.take_if(|_| self.disclosure(&submitted.problem) < Disclosure::Message);
        }
        Ok(found)
    }

    pub fn sight_submission(&self, id: i64) -> Result<(Submitted, Sighting), Refusal> {
        let mut submitted = self.submission(id)?;
        let mut changes = None;
        if submitted.is_pending {
            changes = self.app.board.watch(Subject::Submission(id));
            // It may have ended just before the watch began, and then no change would come.
            submitted = self.submission(id)?;
        }
        let sighting = match changes.filter(|_| submitted.is_pending) {
            Some(changes) => self.sight(changes),
            None => {
                let row = self.app.store.result_before(id, submitted.round + 1)?;
                let row = row.map(|row| self.disclose(row));
                let progress = Progress { stage: Stage::Done, row, ..Progress::default() };
                Sighting { progress, changes: None }
            }
        };
        Ok((submitted, sighting))
    }

    pub fn sight_run(&self, id: i64) -> Result<Sighting, Refusal> {
        let changes = self.app.board.watch(Subject::Run { account: self.account()?.id, id });
        let gone =
            || Refusal::new(StatusCode::NOT_FOUND, "This run is no longer kept. Run it again.");
        Ok(self.sight(changes.ok_or_else(gone)?))
    }

    fn sight(&self, mut changes: watch::Receiver<Progress>) -> Sighting {
        let mut progress = changes.borrow_and_update().clone();
        progress.row = progress.row.map(|row| self.disclose(row));
        Sighting { changes: (progress.stage != Stage::Done).then_some(changes), progress }
    }
}
