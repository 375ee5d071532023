use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, channel};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::super::packed_problem::{BlobIdCache, PackedProblem};
use super::*;
use crate::cache::Cache;
use crate::cluster::protocol::{Greeting, Inventory, WorkerStatus, encode};
use crate::config::Config;
use crate::judge::Job;
use crate::language::{Builder, Catalog};
use crate::model::{Outcome, Problem, Submission};
use crate::runner::PreparedProblem;
use crate::sandbox::{Isolation, Sandbox};

const NO_REQUIREMENTS: CapabilitySet = CapabilitySet::new();

static PACKED_JOB: LazyLock<Arc<PackedJob>> = LazyLock::new(|| {
    let catalog = Catalog::new(&Config::default()).unwrap();
    let builder = Builder::new(catalog, Cache::temporary().unwrap(), Sandbox::without_isolation(1));
    let problem = PreparedProblem::new(Problem::default(), &builder.sandbox);
    let packed_problem = PackedProblem::new(&builder, &problem, &BlobIdCache::default()).unwrap();
    let job = Job::new(&problem, Submission::Builtin("robot".to_owned()));
    Arc::new(PackedJob::new(&builder, &job, packed_problem, |_, _| true).unwrap())
});

/// A job table with its workers and its caller. The worker with the id 1 is named `w1`.
struct Fixture {
    table: JobTable,
    workers: WorkerRegistry,
    updates: Receiver<(usize, JobUpdate)>,
}

impl Fixture {
    /// Numbers both the jobs and the workers from 1.
    fn new(job_count: usize, worker_count: u64) -> Self {
        let (sender, updates) = channel();
        let mut table = JobTable::default();
        for index in 1..=job_count {
            table.add(PACKED_JOB.clone(), Caller { sender: sender.clone(), index });
        }
        let mut workers = WorkerRegistry::default();
        for id in 1..=worker_count {
            let status = WorkerStatus {
                slots: 1,
                is_idle: true,
                is_stopping: false,
                isolation: Isolation::Namespaces,
                inventory: Some(Inventory::new()),
                lease_serials: Vec::new(),
            };
            workers.update(Greeting { id, ..Greeting::new(String::new()).unwrap() }, Some(status));
        }
        Self { table, workers, updates }
    }

    fn claim(&mut self, job: JobId, worker: PeerId) -> Reply {
        self.table.claim(lease(job, worker), format!("w{worker}"), &self.workers)
    }

    fn deliver(&mut self, job: JobId, worker: PeerId, verdict: Verdict) -> Reply {
        let chunk = ResultChunk { offset: 0, bytes: encoded_result(verdict), is_last: true };
        self.table.receive_chunk(lease(job, worker), chunk, &self.workers)
    }

    fn expire_leases(&mut self) {
        for _ in 0..=MAX_MISSED_HEARTBEATS {
            self.table.count_heartbeat();
        }
    }

    /// Returns the id of each job that is to be published, and whether it must run alone.
    fn publish(&mut self) -> Vec<(JobId, bool)> {
        let jobs = self.table.take_unpublished(&NO_REQUIREMENTS, 9);
        jobs.iter().map(|job| (job.id, job.must_run_alone)).collect()
    }

    fn waiting_count(&self) -> usize {
        self.table.waiting_count(&NO_REQUIREMENTS)
    }

    /// Describes how each job has ended since the last call.
    fn endings(&self) -> Vec<(usize, String)> {
        let describe = |(job, update)| match update {
            JobUpdate::Started | JobUpdate::Progress(_) => None,
            JobUpdate::Judged(executed) => {
                let Executed { result, .. } = *executed;
                Some((job, format!("{} by {}", result.verdict()?, result.worker?)))
            }
            JobUpdate::Failed(error) => Some((job, error.to_string())),
            JobUpdate::Unserved(cause) => Some((job, cause.to_string())),
        };
        self.updates.try_iter().filter_map(describe).collect()
    }
}

fn lease(job: JobId, worker: PeerId) -> JobLease {
    JobLease { job, worker, serial: job }
}

fn encoded_result(verdict: Verdict) -> Vec<u8> {
    let outcome = Outcome::without_cases(verdict, String::new());
    let result = JobResult::new(&Problem::default(), String::new(), Isolation::None, outcome);
    encode(&WorkerResult::Ok((&result).into()))
}

#[test]
fn a_second_claim_is_refused_while_the_job_is_leased_and_once_it_is_over() {
    let mut fixture = Fixture::new(1, 2);
    assert_eq!(fixture.claim(1, 1), Reply::Proceed);
    assert_eq!(fixture.claim(1, 2), Reply::Abandon);
    fixture.deliver(1, 1, Verdict::Accepted);
    assert_eq!(fixture.claim(1, 2), Reply::Abandon);
    assert_eq!(fixture.endings(), [(1, "AC by w1".to_owned())]);
}

#[test]
fn the_result_of_a_worker_that_was_frozen_is_dropped_even_if_it_comes_first() {
    let mut fixture = Fixture::new(1, 2);
    fixture.claim(1, 1);
    fixture.expire_leases();
    assert_eq!(fixture.deliver(1, 1, Verdict::TimeLimit), Reply::Abandon);
    fixture.claim(1, 2);
    assert_eq!(fixture.deliver(1, 1, Verdict::TimeLimit), Reply::Abandon);
    fixture.deliver(1, 2, Verdict::Accepted);
    assert_eq!(fixture.endings(), [(1, "AC by w2".to_owned())]);
}

#[test]
fn a_worker_keeps_a_long_job_for_as_long_as_it_lists_it() {
    let mut fixture = Fixture::new(1, 1);
    fixture.claim(1, 1);
    fixture.table.renew_leases(1, &[]);
    for _ in 0..10 * MAX_MISSED_HEARTBEATS {
        fixture.table.count_heartbeat();
        fixture.table.renew_leases(1, &[1]);
    }
    assert_eq!(fixture.waiting_count(), 0);

    fixture.table.renew_leases(1, &[]);
    fixture.table.renew_leases(1, &[]);
    assert_eq!(fixture.publish(), [(1, false)]);
}

#[test]
fn a_job_runs_alone_after_one_death_and_is_a_judge_error_after_three() {
    let mut fixture = Fixture::new(1, 3);
    for worker in 1..=3 {
        assert_eq!(fixture.publish(), [(1, worker > 1)]);
        fixture.claim(1, worker);
        fixture.expire_leases();
    }
    let [(1, cause)] = &fixture.endings()[..] else { panic!() };
    assert!(cause.starts_with("3 workers stopped answering while they judged it (w1, w2, w3)"));
    assert_eq!(fixture.waiting_count(), 0);
}

#[test]
fn a_judge_error_stands_after_three_workers_or_when_no_other_is_left() {
    for (worker_count, attempts) in [(9, 3), (1, 1)] {
        let mut fixture = Fixture::new(1, worker_count);
        for worker in 1..=attempts {
            assert_eq!(fixture.claim(1, worker), Reply::Proceed);
            fixture.deliver(1, worker, Verdict::JudgeError);
        }
        assert_eq!(fixture.endings(), [(1, format!("JE by w{attempts}"))]);
    }
}

#[test]
fn a_worker_that_gave_a_judge_error_leaves_the_job_to_another() {
    let mut fixture = Fixture::new(1, 2);
    fixture.claim(1, 1);
    fixture.deliver(1, 1, Verdict::JudgeError);
    assert_eq!(fixture.claim(1, 1), Reply::NotNow);
    fixture.claim(1, 2);
    fixture.deliver(1, 2, Verdict::WrongAnswer);
    assert_eq!(fixture.endings(), [(1, "WA by w2".to_owned())]);
}

#[test]
fn chunks_of_a_result_may_come_twice() {
    let mut fixture = Fixture::new(1, 1);
    fixture.claim(1, 1);
    let whole = encoded_result(Verdict::Accepted);
    for (offset, &byte) in whole.iter().enumerate() {
        for _ in 0..2 {
            let chunk =
                ResultChunk { offset, bytes: vec![byte], is_last: offset + 1 == whole.len() };
            fixture.table.receive_chunk(lease(1, 1), chunk, &fixture.workers);
        }
    }
    assert_eq!(fixture.endings(), [(1, "AC by w1".to_owned())]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_happens_each_job_is_in_one_place_and_ends_once(
        steps in prop::collection::vec((0..9, 1..=5_u64, 1..=3_u64), 0..80),
    ) {
        let mut fixture = Fixture::new(5, 4);
        let mut ended = Vec::new();
        for (step, job, worker) in steps {
            match step {
                0 => drop(fixture.table.take_unpublished(&NO_REQUIREMENTS, job as usize)),
                1 => fixture.table.mark_unpublished(&NO_REQUIREMENTS),
                2 | 3 => drop(fixture.claim(job, worker)),
                4 => drop(fixture.deliver(job, worker, Verdict::Accepted)),
                5 => drop(fixture.deliver(job, worker, Verdict::JudgeError)),
                6 => fixture.table.renew_leases(worker, &[job]),
                7 => fixture.table.upload_failed(job, String::new()),
                _ => fixture.expire_leases(),
            }
            ended.extend(fixture.endings().into_iter().map(|(job, _)| job));
            prop_assert_eq!(ended.len() + fixture.waiting_count() + fixture.table.attempts.len(), 5);
        }
        let cause = Unserved::NoWorker(String::new());
        fixture.table.give_up_waiting(&NO_REQUIREMENTS, &cause);
        fixture.table.give_up_leased(&cause);
        ended.extend(fixture.endings().into_iter().map(|(job, _)| job));
        ended.sort_unstable();
        prop_assert_eq!(ended, [1, 2, 3, 4, 5]);
    }
}
