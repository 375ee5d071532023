//! The record of truth: where each open job is.
//!
//! A job is waiting in its lane, or held by one worker, and it ends exactly once. This module
//! knows no clock and no network.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::order::Consignment;
use crate::cluster::protocol::{Grip, Id, Needs, Outcome, Reply, SILENCE, decode};
use crate::judge::Unserved;
use crate::model::{JobResult, Verdict};

/// A job is a judge error once this many workers have died with it, or failed at it.
pub const TRIES: usize = 3;
/// The same for workers that only let go of it, as they do when messages are lost.
const MOST_SLIPS: usize = 20;

/// What the caller of a job hears of it.
#[derive(Debug)]
pub enum News {
    Started,
    Cases(Vec<(usize, Verdict)>),
    Judged(Box<JobResult>, Id),
    Failed(String),
    /// The cluster is at fault, and may be mended.
    Setback(String),
    Unserved(Unserved),
}

/// The caller of a job, and its number for it.
#[derive(Clone, Debug)]
pub struct Caller(pub Sender<(usize, News)>, pub usize);

/// Says whether any worker but these could take a job with these needs.
pub type HasOther<'a> = &'a dyn Fn(&Needs, &[Id]) -> bool;

#[derive(Debug, Default)]
pub struct Ledger {
    last_job: u64,
    records: HashMap<u64, Record>,
    holds: HashMap<u64, Hold>,
    lines: BTreeMap<Needs, Line>,
}

#[derive(Debug)]
struct Record {
    consignment: Arc<Consignment>,
    caller: Caller,
    /// The names of the workers that fell silent with it.
    deaths: Vec<String>,
    /// The workers that gave a judge error or no result.
    failures: Vec<Id>,
    slips: usize,
    failed_uploads: usize,
}

/// The waiting jobs of one lane.
#[derive(Debug, Default)]
struct Line {
    unsent: BTreeSet<u64>,
    /// The server has been given their tickets.
    sent: BTreeSet<u64>,
}

#[derive(Debug)]
struct Hold {
    grip: Grip,
    name: String,
    /// Calls since the worker last answered.
    unheard: u32,
    /// Its last answer did not list the job. An answer can be older than the claim before it.
    is_denied: bool,
    outcome: Vec<u8>,
}

impl Caller {
    pub fn tell(&self, news: News) {
        // A caller that has gone wants no news.
        let _ = self.0.send((self.1, news));
    }
}

impl Ledger {
    pub fn open(&mut self, consignment: Arc<Consignment>, caller: Caller) {
        self.last_job += 1;
        let (deaths, failures) = (Vec::new(), Vec::new());
        let record = Record { consignment, caller, deaths, failures, slips: 0, failed_uploads: 0 };
        self.records.insert(self.last_job, record);
        self.line_up(self.last_job);
    }

    /// The oldest jobs whose tickets are to be sent now, and whether each is a suspect.
    pub fn send(&mut self, needs: &Needs, most: usize) -> Vec<(u64, bool, Arc<Consignment>)> {
        let Some(Line { unsent, sent }) = self.lines.get_mut(needs) else { return Vec::new() };
        let next = |job| {
            sent.insert(job);
            let record = &self.records[&job];
            (job, !record.deaths.is_empty(), Arc::clone(&record.consignment))
        };
        std::iter::from_fn(|| unsent.pop_first()).take(most).map(next).collect()
    }

    /// Takes all tickets of a lane for lost.
    pub fn unsend(&mut self, needs: &Needs) {
        if let Some(Line { unsent, sent }) = self.lines.get_mut(needs) {
            unsent.append(sent);
        }
    }

    /// How many tickets the server must have in a lane.
    pub fn sent(&self, needs: &Needs) -> usize {
        self.lines.get(needs).map_or(0, |line| line.sent.len())
    }

    pub fn waiting(&self, needs: &Needs) -> usize {
        self.lines.get(needs).map_or(0, |line| line.sent.len() + line.unsent.len())
    }

    /// What an open job needs, and which workers have failed at it.
    pub fn terms(&self, job: u64) -> Option<(&Needs, &[Id])> {
        self.records.get(&job).map(|record| (&record.consignment.needs, &record.failures[..]))
    }

    pub fn claim(&mut self, grip: Grip, name: String, has_other: HasOther<'_>) -> Reply {
        let record = self.records.get(&grip.job).filter(|_| !self.holds.contains_key(&grip.job));
        let Some(Record { consignment, failures, caller, .. }) = record else { return Reply::Drop };
        if failures.contains(&grip.worker) && has_other(&consignment.needs, failures) {
            return Reply::Pass;
        }
        caller.tell(News::Started);
        self.leave_line(grip.job);
        let hold = Hold { grip, name, unheard: 0, is_denied: false, outcome: Vec::new() };
        self.holds.insert(grip.job, hold);
        Reply::Go
    }

    /// What a job is made of, if this is the worker that holds it.
    pub fn held(&self, grip: Grip) -> Option<(&Arc<Consignment>, &Caller)> {
        self.holds.get(&grip.job).filter(|hold| hold.grip == grip)?;
        self.records.get(&grip.job).map(|record| (&record.consignment, &record.caller))
    }

    /// Takes a piece of a result. One that comes again changes nothing.
    pub fn receive(
        &mut self,
        grip: Grip,
        (offset, bytes, is_last): (usize, Vec<u8>, bool),
        has_other: HasOther<'_>,
    ) -> Reply {
        let hold = self.holds.get_mut(&grip.job).filter(|hold| hold.grip == grip);
        let Some(Hold { outcome, name, .. }) = hold else { return Reply::Drop };
        if offset == outcome.len() {
            outcome.extend(bytes);
            if is_last {
                let outcome =
                    decode(outcome).unwrap_or(Err("its result cannot be read".to_owned()));
                let name = std::mem::take(name);
                self.conclude(grip, name, outcome, has_other);
            }
        }
        Reply::Go
    }

    /// A judge error may be the fault of one machine, so others get to try.
    fn conclude(&mut self, grip: Grip, name: String, outcome: Outcome, has_other: HasOther<'_>) {
        let Some(Record { failures, consignment, .. }) = self.records.get_mut(&grip.job) else {
            return;
        };
        let outcome = outcome.map(JobResult::from);
        if !outcome.as_ref().is_ok_and(|row| row.verdict() != Some(Verdict::JudgeError)) {
            failures.push(grip.worker);
            if failures.len() < TRIES && has_other(&consignment.needs, failures) {
                return self.line_up(grip.job);
            }
        }
        let news = match outcome {
            Ok(row) => News::Judged(Box::new(JobResult { worker: Some(name), ..row }), grip.worker),
            Err(cause) => News::Setback(format!("the worker {name} failed: {cause}")),
        };
        self.end(grip.job, news);
    }

    /// Only failures in a row count, since a problem may be larger than the whole store.
    pub fn uploaded(&mut self, job: u64) {
        self.records.entry(job).and_modify(|record| record.failed_uploads = 0);
    }

    pub fn upload_failed(&mut self, job: u64, cause: String) {
        let Some(record) = self.records.get_mut(&job) else { return };
        record.failed_uploads += 1;
        if record.failed_uploads >= TRIES {
            self.end(job, News::Setback(cause));
        }
    }

    /// A worker has answered a call with the tokens that it holds.
    pub fn hear(&mut self, worker: Id, tokens: &[u64]) {
        let mut slipped = Vec::new();
        for hold in self.holds.values_mut().filter(|hold| hold.grip.worker == worker) {
            let is_denied = !tokens.contains(&hold.grip.token);
            slipped.extend((is_denied && hold.is_denied).then_some(hold.grip.job));
            (hold.unheard, hold.is_denied) = (0, is_denied);
        }
        for job in slipped {
            let Some(record) = self.records.get_mut(&job) else { continue };
            record.slips += 1;
            if record.slips < MOST_SLIPS {
                self.line_up(job);
            } else {
                let cause = format!(
                    "workers lost it {MOST_SLIPS} times; check their way to the NATS server"
                );
                self.end(job, News::Failed(cause));
            }
        }
    }

    /// A call has gone out. Takes their jobs from workers that have missed too many.
    pub fn count_call(&mut self) {
        let mut lost = Vec::new();
        for hold in self.holds.values_mut() {
            hold.unheard += 1;
            lost.extend((hold.unheard > SILENCE).then(|| (hold.grip.job, hold.name.clone())));
        }
        for (job, name) in lost {
            let Some(Record { deaths, .. }) = self.records.get_mut(&job) else { continue };
            deaths.push(name);
            if deaths.len() < TRIES {
                self.line_up(job);
            } else {
                let cause = format!(
                    "{TRIES} workers stopped answering while they judged it ({}), so it was not sent \
                     again; see their logs, and whether they have the memory that the limits allow",
                    deaths.join(", ")
                );
                self.end(job, News::Failed(cause));
            }
        }
    }

    /// Gives up on the jobs that wait in a lane.
    pub fn withdraw(&mut self, needs: &Needs, why: &Unserved) {
        let Line { unsent, sent } = self.lines.remove(needs).unwrap_or_default();
        unsent.union(&sent).for_each(|&job| self.end(job, News::Unserved(why.clone())));
    }

    /// Gives up on the jobs that workers hold.
    pub fn withdraw_held(&mut self, why: &Unserved) {
        for job in Vec::from_iter(self.holds.keys().copied()) {
            self.end(job, News::Unserved(why.clone()));
        }
    }

    fn line_up(&mut self, job: u64) {
        self.holds.remove(&job);
        let needs = self.records[&job].consignment.needs.clone();
        self.lines.entry(needs).or_default().unsent.insert(job);
    }

    fn leave_line(&mut self, job: u64) {
        let record = self.records.get(&job);
        if let Some(line) = record.and_then(|record| self.lines.get_mut(&record.consignment.needs))
        {
            line.unsent.remove(&job);
            line.sent.remove(&job);
        }
    }

    fn end(&mut self, job: u64, news: News) {
        self.leave_line(job);
        self.holds.remove(&job);
        if let Some(record) = self.records.remove(&job) {
            record.caller.tell(news);
        }
    }
}

#[cfg(test)]
mod tests;
