//! [`Viewer`] is one user at one moment, and decides what that user may see.
//!
//! Pages and the API get problems, submissions and results from here. Staff see everything. A
//! student sees only their own submissions, and no problem of a contest that has not begun. Every
//! result, whether it is stored or still in progress, passes through [`Viewer::disclose`].
//!
//! A *run* tries a program without submitting it. A *round* is one judging of a submission, and
//! each rejudge starts a new round.

use std::collections::HashSet;
use std::net::IpAddr;
use std::sync::Arc;

use jiff::Timestamp;
use tokio::sync::watch::Receiver;

use super::problems::ProblemSet;
use super::{
    Account, Contest, Filter, Phase, Progress, ServedProblem, Service, ServiceError, ServiceResult,
    Stage, SubmissionRecord,
};
use crate::model::{Disclosure, Row, StudentView};

#[derive(Clone)]
pub struct Viewer {
    pub service: Arc<Service>,
    /// The problems and contests as they were at `now`.
    pub problem_set: Arc<ProblemSet>,
    pub now: Timestamp,
    /// This is `None` for somebody who is not logged in.
    pub account: Option<Account>,
    pub address: IpAddr,
    /// The value of the cookie that the browser got when it last logged in (see
    /// `accounts::browser_proof`).
    pub browser_proof: Option<blake3::Hash>,
}

/// A submission's or a run's progress at one moment, without what the viewer may not see.
pub struct VisibleProgress {
    pub progress: Progress,
    /// This is `None` if the work is done.
    pub changes: Option<ProgressChanges>,
}

/// Signals each change of progress, without giving access to the unfiltered progress.
pub struct ProgressChanges(Receiver<Progress>);

impl ProgressChanges {
    /// Waits for the next change. Returns false if there will be no more, as the result is stored.
    pub async fn next(&mut self) -> bool {
        self.0.changed().await.is_ok()
    }
}

impl Viewer {
    /// Moves the viewer on to the present, after a wait.
    pub fn refresh(&mut self) {
        self.now = Timestamp::now();
        self.problem_set = self.service.library.current();
    }

    /// Returns the viewer's account, or fails if they are not logged in.
    pub fn account(&self) -> ServiceResult<&Account> {
        self.account.as_ref().ok_or(ServiceError::NotLoggedIn)
    }

    pub fn is_staff(&self) -> bool {
        self.account.as_ref().is_some_and(|account| account.role.is_staff())
    }

    /// Whether the problem belongs to any contest that is in this phase.
    pub fn is_in_contest(&self, problem: &str, phase: Phase) -> bool {
        self.problem_set.contests_with(problem).any(|contest| contest.phase(self.now) == phase)
    }

    /// Whether a fault in the settings hides all problems but those of running contests.
    pub fn are_contests_unclear(&self) -> bool {
        self.problem_set.are_contests_unclear(self.now)
    }

    pub fn contests(&self) -> &[Contest] {
        &self.problem_set.settings.contests
    }

    pub fn contest(&self, id: &str) -> ServiceResult<&Contest> {
        self.contests()
            .iter()
            .find(|contest| contest.id == id)
            .ok_or(ServiceError::NotFound("contest"))
    }

    /// Whether the problem is hidden from students, because it waits for a contest to begin, or
    /// because it may be meant for a contest that cannot be read.
    pub fn is_secret(&self, problem: &str) -> bool {
        let may_be_waiting =
            self.is_in_contest(problem, Phase::Upcoming) || self.are_contests_unclear();
        may_be_waiting && !self.is_in_contest(problem, Phase::Running)
    }

    pub fn may_know_of(&self, problem: &str) -> bool {
        self.is_staff() || !self.is_secret(problem)
    }

    /// Returns the problems that are being served, and that the viewer may know of.
    pub fn problems(&self) -> impl Iterator<Item = &Arc<ServedProblem>> {
        self.problem_set.problems.iter().filter(|problem| self.may_know_of(&problem.info.id))
    }

    /// Returns the ids of the problems that tables of scores have a column for. Of the thousands that a
    /// bank or a repository may have, those are only the ones that somebody has tried.
    pub fn scored_problem_ids(&self) -> ServiceResult<Vec<String>> {
        let tried = HashSet::<String>::from_iter(self.service.store.problems_with_submissions()?);
        let infos = self.problems().map(|problem| &problem.info);
        let scored = infos.filter(|info| info.case_origin.is_none() || tried.contains(&info.id));
        Ok(scored.map(|info| info.id.clone()).collect())
    }

    pub fn problem(&self, id: &str) -> ServiceResult<&Arc<ServedProblem>> {
        if self.may_know_of(id) {
            if let Some(problem) = self.problem_set.find(id) {
                return Ok(problem);
            }
            if let Some(error) = self.problem_set.error_of(id) {
                if let Some(reason) = error.why_not_offered {
                    return Err(ServiceError::NotOffered(reason));
                }
                let for_students = "This problem is being repaired. Try again later.";
                let message = if self.is_staff() { &error.message } else { for_students };
                return Err(ServiceError::ProblemBroken(message.to_owned()));
            }
        }
        Err(ServiceError::NotFound("problem"))
    }

    /// Returns the problem's title, or its id if the viewer cannot open the problem.
    pub fn title_of<'a>(&'a self, id: &'a str) -> &'a str {
        self.problem(id).map_or(id, |problem| &problem.info.title)
    }

    /// Whether the reference solution may help the viewer. It helps no student during a contest.
    pub fn may_use_reference(&self, problem: &str) -> bool {
        self.is_staff() || !self.is_in_contest(problem, Phase::Running)
    }

    /// Whether the viewer may have a failing input searched for.
    pub fn may_search(&self, id: &str) -> bool {
        self.may_use_reference(id)
            && self.problem(id).is_ok_and(|problem| problem.authoring.makes_inputs())
    }

    /// Returns up to `max_count` submissions, the newest first. A student gets only their own,
    /// whatever the filter says.
    pub fn submissions(
        &self,
        mut filter: Filter,
        max_count: u32,
    ) -> ServiceResult<Vec<SubmissionRecord>> {
        if self.is_staff() {
            return Ok(self.service.store.submissions(filter, max_count)?);
        }
        filter.account = Some(self.account()?.id);
        let mut submissions = self.service.store.submissions(filter, max_count)?;
        for submission in &mut submissions {
            // A program can spell out a hidden input in its use of time and memory.
            if self.student_disclosure(&submission.problem) < Disclosure::Message {
                submission.usage = None;
            }
        }
        Ok(submissions)
    }

    pub fn submission(&self, id: i64) -> ServiceResult<SubmissionRecord> {
        let filter = Filter { id: Some(id), ..Filter::default() };
        self.submissions(filter, 1)?.pop().ok_or(ServiceError::NotFound("submission"))
    }

    /// Returns a submission, with its progress if it is pending and with its result if it is not.
    pub fn watch_submission(&self, id: i64) -> ServiceResult<(SubmissionRecord, VisibleProgress)> {
        let mut submission = self.submission(id)?;
        if submission.is_pending {
            let receiver = self.service.progress.watch_submission(id);
            // Judging may have ended just before the watch began, and then no change would ever
            // come.
            submission = self.submission(id)?;
            if submission.is_pending {
                return Ok((submission, self.visible_progress(receiver)));
            }
        }
        let row = self.result_before(&submission, submission.round + 1)?;
        let progress = Progress { stage: Stage::Done, row, ..Progress::default() };
        Ok((submission, VisibleProgress { progress, changes: None }))
    }

    /// Returns the progress of one of the viewer's own runs.
    pub fn watch_run(&self, id: i64) -> ServiceResult<VisibleProgress> {
        let receiver = self.service.progress.watch_run(id, self.account()?.id);
        Ok(self.visible_progress(receiver.ok_or(ServiceError::RunForgotten)?))
    }

    /// Returns the last result that the submission got before `round`.
    pub fn result_before(
        &self,
        submission: &SubmissionRecord,
        round: i64,
    ) -> ServiceResult<Option<Row>> {
        let row = self.service.store.result_before(submission.id, round)?;
        Ok(row.map(|row| self.disclose(row)))
    }

    fn visible_progress(&self, mut receiver: Receiver<Progress>) -> VisibleProgress {
        let mut progress = receiver.borrow_and_update().clone();
        progress.row = progress.row.map(|row| self.disclose(row));
        let changes = (progress.stage != Stage::Done).then_some(ProgressChanges(receiver));
        VisibleProgress { progress, changes }
    }

    /// Removes from a result all that the viewer may not see.
    fn disclose(&self, row: Row) -> Row {
        if self.is_staff() {
            return row;
        }
        StudentView::new(&row, self.student_disclosure(&row.problem)).into_row()
    }

    fn student_disclosure(&self, problem: &str) -> Disclosure {
        self.problem_set.student_disclosure(problem, self.now)
    }
}
