//! Takes in a program to be judged or tried, from a page or the API alike.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use jiff::SignedDuration;

use super::contest::Phase;
use super::judging::Task;
use super::library::Offered;
use super::limits;
use super::own_input::check_arguments;
use super::progress::Subject;
use super::queue::Lane;
use super::reply::Refusal;
use super::store::Filter;
use super::tryout::{Input, Tryout};
use super::visit::Visit;
use crate::language::Language;
use crate::units::ByteSize;

#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    pub problem: &'a str,
    pub language: &'a str,
    pub source: &'a str,
}

impl Visit {
    /// The new submission's id. It is on disk by then.
    pub fn submit(&self, program: Program<'_>) -> Result<i64, Refusal> {
        let account = self.account()?.id;
        let (offered, language) = self.check(program)?;
        let lane = Lane::Submissions(account);
        if !self.is_staff() {
            self.check_pace(lane, limits::WAITING_SUBMISSIONS, "submissions")?;
            let since = Some(self.now - SignedDuration::from_hours(24));
            let (today, most) = (
                Filter { account: Some(account), since, ..Filter::default() },
                limits::SUBMISSIONS_A_DAY,
            );
            if self.app.store.count(today)? >= most {
                let reason = format!("The limit is {most} submissions in 24 hours.");
                return Err(Refusal::too_often(&reason, Duration::from_secs(3599)));
            }
        }
        let subject = (offered.problem.info.id.as_str(), language.id.as_str());
        let id = self.app.store.submit(account, subject, program.source, self.now)?;
        self.app.enqueue(lane, [Task::Submission(id)]);
        Ok(id)
    }

    /// The id of a new run.
    pub fn try_out(&self, program: Program<'_>, input: Input) -> Result<i64, Refusal> {
        let account = self.account()?.id;
        let (offered, language) = self.check(program)?;
        match &input {
            Input::Search if self.may_search(program.problem) => {}
            Input::Search => {
                return Err(Refusal::forbidden(
                    "This problem offers no search for a failing input now.",
                ));
            }
            Input::Own(input) => {
                check_size("input", input, limits::INPUT_BYTES)?;
                check_arguments(&offered.problem, input)?;
            }
            Input::Samples if offered.problem.spec.cases.iter().any(|case| case.sample) => {}
            Input::Samples => {
                return Err(Refusal::invalid(
                    "This problem has no samples. Give an input of your own.",
                ));
            }
        }
        self.check_pace(Lane::Runs(account), limits::WAITING_RUNS, "runs")?;
        let id = self.app.last_run.fetch_add(1, Ordering::Relaxed) + 1;
        let tryout = Tryout {
            subject: Subject::Run { account, id },
            offered: Arc::clone(offered),
            language: language.id.clone(),
            source: program.source.to_owned(),
            input,
            may_ask_reference: self.is_staff() || !self.is_in(program.problem, Phase::Running),
            is_staff: self.is_staff(),
        };
        self.app.board.forget_old_runs(account);
        self.app.board.post(tryout.subject, |_| ());
        self.app.enqueue(Lane::Runs(account), [Task::Run(Box::new(tryout))]);
        Ok(id)
    }

    fn check(&self, program: Program<'_>) -> Result<(&Arc<Offered>, &Language), Refusal> {
        let offered = self.problem(program.problem)?;
        let usable = self.app.languages_for(&offered.problem);
        let named = self.app.engine.builder.catalog.named(program.language).ok();
        let language = named.filter(|named| usable.iter().any(|usable| usable.id == named.id));
        let language = language.ok_or_else(|| {
            let ids: Vec<_> = usable.iter().map(|language| language.id.as_str()).collect();
            Refusal::invalid(format!(
                "That language cannot be used here. Choose from: {}.",
                ids.join(", ")
            ))
        })?;
        check_size("source", program.source, limits::SOURCE_BYTES)?;
        if program.source.trim().is_empty() {
            return Err(Refusal::invalid("The source is empty."));
        }
        Ok((offered, language))
    }

    fn check_pace(&self, lane: Lane, most: usize, what: &str) -> Result<(), Refusal> {
        if self.app.queue.length(lane) >= most {
            let reason = format!("You have {most} {what} waiting, which is the limit.");
            return Err(Refusal::too_often(&reason, Duration::from_secs(4)));
        }
        if self.is_staff() {
            return Ok(());
        }
        self.app.programs.take(self.account()?.id, Instant::now()).map_err(|wait| {
            let most = limits::PROGRAMS_A_MINUTE;
            Refusal::too_often(&format!("The limit is {most} submissions and runs a minute."), wait)
        })
    }
}

fn check_size(what: &str, text: &str, most: usize) -> Result<(), Refusal> {
    if text.len() > most {
        let most = ByteSize(most as u64);
        return Err(Refusal::too_large(format!("The {what} is larger than the limit of {most}.")));
    }
    Ok(())
}
