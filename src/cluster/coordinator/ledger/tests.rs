use std::sync::mpsc::{Receiver, channel};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::super::order::Dossier;
use super::*;
use crate::cache::Cache;
use crate::cluster::brief::Stamps;
use crate::cluster::protocol::encode;
use crate::config::Config;
use crate::judge::Job;
use crate::language::{Builder, Catalog};
use crate::model::{Problem, Submission};
use crate::sandbox::{Isolation, Sandbox};

const NOTHING: Needs = Needs::new();
const ALONE: HasOther<'_> = &|_, _| false;
const AMONG_MANY: HasOther<'_> = &|_, _| true;

fn consignment() -> Arc<Consignment> {
    let catalog = Catalog::new(&Config::default()).unwrap();
    let builder = Builder::new(catalog, Cache::temporary().unwrap(), Sandbox::unconfined(1));
    let problem = crate::runner::PreparedProblem::new(Problem::default(), &builder.sandbox);
    let dossier = Arc::new(Dossier::new(&builder, &problem, &Stamps::default()).unwrap());
    let job = Job::new(&problem, Submission::Builtin("robot".to_owned()));
    Arc::new(Consignment::new(&builder, &job, dossier, &|_, _| true).unwrap())
}

/// A ledger with the jobs from 1 to `count`.
fn ledger(count: usize) -> (Ledger, Receiver<(usize, News)>) {
    static CONSIGNMENT: std::sync::LazyLock<Arc<Consignment>> =
        std::sync::LazyLock::new(consignment);
    let (mut ledger, (sender, news)) = (Ledger::default(), channel());
    (1..=count).for_each(|job| ledger.open(Arc::clone(&CONSIGNMENT), Caller(sender.clone(), job)));
    (ledger, news)
}

fn grip(job: u64, worker: u64) -> Grip {
    Grip { job, worker: Id(worker), token: job }
}

fn claim(ledger: &mut Ledger, grip: Grip, has_other: HasOther<'_>) -> Reply {
    ledger.claim(grip, format!("w{}", grip.worker.0), has_other)
}

fn result(verdict: Verdict) -> Vec<u8> {
    let outcome = crate::model::Outcome::without_cases(verdict, String::new());
    let result = JobResult::new(&Problem::default(), String::new(), Isolation::None, outcome);
    encode(&Outcome::Ok((&result).into()))
}

fn deliver(ledger: &mut Ledger, grip: Grip, verdict: Verdict, has_other: HasOther<'_>) -> Reply {
    ledger.receive(grip, (0, result(verdict), true), has_other)
}

fn fall_silent(ledger: &mut Ledger) {
    (0..=SILENCE).for_each(|_| ledger.count_call());
}

/// How each job has ended since the last look.
fn endings(news: &Receiver<(usize, News)>) -> Vec<(usize, String)> {
    let ending = |(job, news)| match news {
        News::Started | News::Cases(_) => None,
        News::Judged(row, _) => Some((job, format!("{} by {}", row.verdict()?, row.worker?))),
        News::Failed(cause) | News::Setback(cause) => Some((job, cause)),
        News::Unserved(why) => Some((job, why.to_string())),
    };
    news.try_iter().filter_map(ending).collect()
}

#[test]
fn a_second_ticket_for_a_job_is_dropped_while_it_is_held_and_once_it_is_over() {
    let (mut ledger, news) = ledger(1);
    assert_eq!(claim(&mut ledger, grip(1, 1), ALONE), Reply::Go);
    assert_eq!(claim(&mut ledger, grip(1, 2), ALONE), Reply::Drop);
    deliver(&mut ledger, grip(1, 1), Verdict::Accepted, ALONE);
    assert_eq!(claim(&mut ledger, grip(1, 2), ALONE), Reply::Drop);
    assert_eq!(endings(&news), [(1, "AC by w1".to_owned())]);
}

#[test]
fn the_result_of_a_worker_that_was_frozen_is_dropped_even_if_it_comes_first() {
    let (mut ledger, news) = ledger(1);
    claim(&mut ledger, grip(1, 1), ALONE);
    fall_silent(&mut ledger);
    assert_eq!(deliver(&mut ledger, grip(1, 1), Verdict::TimeLimit, ALONE), Reply::Drop);
    claim(&mut ledger, grip(1, 2), ALONE);
    assert_eq!(deliver(&mut ledger, grip(1, 1), Verdict::TimeLimit, ALONE), Reply::Drop);
    deliver(&mut ledger, grip(1, 2), Verdict::Accepted, ALONE);
    assert_eq!(endings(&news), [(1, "AC by w2".to_owned())]);
}

#[test]
fn a_worker_keeps_a_long_job_for_as_long_as_it_lists_it() {
    let (mut ledger, _news) = ledger(1);
    claim(&mut ledger, grip(1, 1), ALONE);
    ledger.hear(Id(1), &[]);
    for _ in 0..10 * SILENCE {
        ledger.count_call();
        ledger.hear(Id(1), &[1]);
    }
    assert_eq!(ledger.waiting(&NOTHING), 0);
    (0..2).for_each(|_| ledger.hear(Id(1), &[]));
    assert!(matches!(ledger.send(&NOTHING, 9)[..], [(1, false, _)]));
}

#[test]
fn a_job_is_a_suspect_after_one_death_and_a_judge_error_after_three() {
    let (mut ledger, news) = ledger(1);
    for worker in 1..=3 {
        assert!(
            matches!(ledger.send(&NOTHING, 9)[..], [(1, is_suspect, _)] if is_suspect == (worker > 1))
        );
        claim(&mut ledger, grip(1, worker), ALONE);
        fall_silent(&mut ledger);
    }
    let [(1, cause)] = &endings(&news)[..] else { panic!() };
    assert!(cause.starts_with("3 workers stopped answering while they judged it (w1, w2, w3)"));
    assert_eq!(ledger.waiting(&NOTHING), 0);
}

#[test]
fn a_judge_error_stands_only_when_no_other_worker_is_left_to_try() {
    let (mut ledger, news) = ledger(3);
    for (job, last, has_other) in [(1, 3, AMONG_MANY), (2, 1, ALONE)] {
        for worker in 1..=last {
            assert_eq!(claim(&mut ledger, grip(job, worker), has_other), Reply::Go);
            deliver(&mut ledger, grip(job, worker), Verdict::JudgeError, has_other);
        }
    }
    claim(&mut ledger, grip(3, 1), AMONG_MANY);
    deliver(&mut ledger, grip(3, 1), Verdict::JudgeError, AMONG_MANY);
    assert_eq!(claim(&mut ledger, grip(3, 1), AMONG_MANY), Reply::Pass);
    claim(&mut ledger, grip(3, 2), AMONG_MANY);
    deliver(&mut ledger, grip(3, 2), Verdict::WrongAnswer, AMONG_MANY);
    let expected = [(1, "JE by w3"), (2, "JE by w1"), (3, "WA by w2")];
    assert_eq!(endings(&news), expected.map(|(job, ending)| (job, ending.to_owned())));
}

#[test]
fn parts_of_a_result_may_come_twice() {
    let (mut ledger, news) = ledger(1);
    claim(&mut ledger, grip(1, 1), ALONE);
    let whole = result(Verdict::Accepted);
    for (offset, &byte) in whole.iter().enumerate().flat_map(|part| [part, part]) {
        ledger.receive(grip(1, 1), (offset, vec![byte], offset + 1 == whole.len()), ALONE);
    }
    assert_eq!(endings(&news), [(1, "AC by w1".to_owned())]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_happens_each_job_is_in_one_place_and_ends_once(
        steps in prop::collection::vec((0..9, 1..=5_u64, 1..=3_u64), 0..80),
    ) {
        let (mut ledger, news) = ledger(5);
        let mut ended = Vec::new();
        for (step, job, worker) in steps {
            match step {
                0 => drop(ledger.send(&NOTHING, job as usize)),
                1 => ledger.unsend(&NOTHING),
                2 | 3 => drop(claim(&mut ledger, grip(job, worker), AMONG_MANY)),
                4 => drop(deliver(&mut ledger, grip(job, worker), Verdict::Accepted, AMONG_MANY)),
                5 => drop(deliver(&mut ledger, grip(job, worker), Verdict::JudgeError, AMONG_MANY)),
                6 => ledger.hear(Id(worker), &[job]),
                7 => ledger.upload_failed(job, String::new()),
                _ => fall_silent(&mut ledger),
            }
            ended.extend(endings(&news).into_iter().map(|(job, _)| job));
            prop_assert_eq!(ended.len() + ledger.waiting(&NOTHING) + ledger.holds.len(), 5);
        }
        let why = Unserved::NoWorker(String::new());
        ledger.withdraw(&NOTHING, &why);
        ledger.withdraw_held(&why);
        ended.extend(endings(&news).into_iter().map(|(job, _)| job));
        ended.sort_unstable();
        prop_assert_eq!(ended, [1, 2, 3, 4, 5]);
    }
}
