//! Measures what a second worker gains, and how many submissions one coordinator can pass on.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use rustix::param::clock_ticks_per_second;
use rustix::thread::{CpuSet, sched_getaffinity};
use serde_json::Value;
use tribunal::cache::Cache;
use tribunal::cluster::{ConnectionSettings, worker};
use tribunal::config::Config;
use tribunal::judge::{Batch, Engine, Executed, Executor, Job};
use tribunal::language::{Builder, Catalog};
use tribunal::model::{CaseResult, JobResult, Judgement, Outcome, Verdict};
use tribunal::sandbox::{Isolation, Sandbox};

use crate::fixture::{Bench, SUM_C};
use crate::measure::{medians, run, succeed};
use crate::table::{Goal, Line};

/// The flag that makes the benchmark's own binary run the simulated workers.
pub const SIMULATE: &str = "--simulate-workers";
const CASES: usize = 20;
/// The goal for one coordinator, in submissions a second.
const MIN_RATE: f64 = 1000.0;

/// A process that is killed when dropped.
struct Daemon(Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Daemon {
    /// Starts a worker, and waits for its first line.
    fn worker(command: &mut Command) -> Result<Self> {
        let mut daemon = Self(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
        let mut line = String::new();
        BufReader::new(daemon.0.stdout.as_mut().context("no pipe")?).read_line(&mut line)?;
        ensure!(!line.is_empty(), "a worker did not start");
        Ok(daemon)
    }

    /// Starts a NATS server, and returns it with its URL.
    fn server(bench: &Bench) -> Result<(Self, String)> {
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let port = address.port().to_string();
        let mut command = bench.command("nats-server");
        command.args(["-js", "-a", "127.0.0.1", "-p", &port, "-sd", "nats"]);
        let mut daemon = Self(command.stderr(Stdio::piped()).spawn()?);
        let log = BufReader::new(daemon.0.stderr.as_mut().context("no pipe")?);
        let mut lines = log.lines().map_while(Result::ok);
        ensure!(lines.any(|line| line.contains("Server is ready")), "nats-server did not start");
        Ok((daemon, format!("nats://{address}")))
    }
}

/// Returns the CPU seconds of a process, or of the children that it has waited for.
fn cpu_seconds(process: impl std::fmt::Display, of_children: bool) -> Result<f64> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat"))?;
    let fields = stat.rsplit_once(") ").context("no name in stat")?.1.split(' ');
    // After the name, fields 11 and 12 are the user and system time, and 13 and 14 the children's.
    let ticks = fields.skip(if of_children { 13 } else { 11 }).take(2).map(str::parse::<f64>);
    Ok(ticks.sum::<Result<f64, _>>()? / clock_ticks_per_second() as f64)
}

fn has_server() -> bool {
    run(Command::new("nats-server").arg("--version")).is_ok()
}

/// Writes a class whose sources no earlier round had, so that nothing is reused.
fn new_class(bench: &Bench, students: usize, round: &Cell<usize>) -> Result<()> {
    let round = round.replace(round.get() + 1);
    for student in 0..students {
        let source = format!("{SUM_C}int student = {student}, version = {round};\n");
        bench.write(format!("submissions/student-{student}/sum.c"), source)?;
    }
    Ok(())
}

/// Returns the seconds that `grade` takes to accept everyone, on exactly this many workers.
fn grade(bench: &Bench, url: &str, students: usize, workers: usize) -> Result<f64> {
    let finished = succeed(&mut bench.tribunal(&["grade", "--nats", url, "--format", "json"]))?;
    let report: Value = serde_json::from_str(&finished.stdout)?;
    let rows = report["results"].as_array().context("the report has no results")?;
    let cases = rows.iter().filter_map(|row| row["cases"].as_array()).flatten();
    let accepted = cases.filter(|case| case["verdict"] == "AC" && case["reused"] != true).count();
    ensure!(accepted == students * CASES, "{accepted} of {} runs were accepted", students * CASES);
    let names: BTreeSet<_> = rows.iter().filter_map(|row| row["worker"].as_str()).collect();
    ensure!(names.len() == workers, "{} of {workers} workers judged", names.len());
    Ok(finished.seconds)
}

/// Compares two workers with one worker, and with two threads that need no NATS.
pub fn two_workers(bench: &Bench) -> Result<Vec<Line>> {
    let students = bench.size(300, 20);
    let round = Cell::new(0);
    let work = format!("{students} students in C, {CASES} cases, two one-core workers");
    if !has_server() {
        return Ok(vec![Line::skipped(&work, "nats-server")]);
    }
    let allowed = sched_getaffinity(None)?;
    let cores: Vec<_> = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect();
    ensure!(cores.len() >= 2, "this row needs two cores");
    bench.sum_problem("sum", CASES)?;
    let (_server, url) = Daemon::server(bench)?;
    let start = |core: &usize| {
        let worker = bench.tribunal(&["worker", "--languages", "c", "--nats", &url]);
        let mut pinned = bench.command("taskset");
        pinned.args(["-c", &core.to_string()]).arg(worker.get_program()).args(worker.get_args());
        Daemon::worker(pinned.env("TRIBUNAL_CACHE", bench.path(format!("cache-{core}"))))
    };
    let on_workers = |count: usize| {
        let _workers: Vec<_> = cores[..count].iter().map(start).collect::<Result<_>>()?;
        new_class(bench, students, &round)?;
        grade(bench, &url, students, count)
    };
    let locally = || {
        new_class(bench, students, &round)?;
        bench.accept(&["grade", "-j", "2"], students * CASES)
    };
    let [two, one, local] =
        medians(bench.rounds, [&|| on_workers(2), &|| on_workers(1), &locally])?;
    Ok(vec![
        Line::timed(&work, two, "one worker", one, Goal::Faster(1.7)),
        Line::timed(&work, two, "`-j 2` without NATS", local, Goal::None),
    ])
}

/// Measures the coordinator and the server, with workers that spend no time on judging.
pub fn rate(bench: &Bench) -> Result<Vec<Line>> {
    let students = bench.size(10_000, 200);
    let workers = bench.size(100, 2);
    let round = Cell::new(0);
    let work = format!("{students} submissions, {CASES} cases, {workers} simulated workers");
    if !has_server() {
        return Ok(vec![Line::skipped(&work, "nats-server")]);
    }
    bench.sum_problem("sum", CASES)?;
    let (server, url) = Daemon::server(bench)?;
    let mut simulation = bench.command(std::env::current_exe()?);
    let _workers = Daemon::worker(simulation.args([SIMULATE, &url, &workers.to_string()]))?;

    // The coordinators are the only children that this process waits for meanwhile.
    let coordinator_cpu = || cpu_seconds("self", true);
    let server_cpu = || cpu_seconds(server.0.id(), false);
    let coordinator_before = coordinator_cpu()?;
    let server_before = server_cpu()?;
    let whole_class = || {
        new_class(bench, students, &round)?;
        grade(bench, &url, students, workers)
    };
    let [seconds] = medians(bench.rounds, [&whole_class])?;

    let rate = students as f64 / seconds;
    let submissions = (students * bench.rounds) as f64;
    let coordinator_ms = (coordinator_cpu()? - coordinator_before) * 1e3 / submissions;
    let server_ms = (server_cpu()? - server_before) * 1e3 / submissions;
    Ok(vec![
        Line {
            work,
            ours: format!("{rate:.0} a second"),
            goal: format!("≥ {MIN_RATE} a second"),
            met: Some(rate >= MIN_RATE),
            ..Line::default()
        },
        Line {
            work: "CPU time for each of those".to_owned(),
            ours: format!("coordinator: {coordinator_ms:.2} ms"),
            against: format!("nats-server: {server_ms:.2} ms"),
            ..Line::default()
        },
    ])
}

/// An executor that accepts every case without building or running anything.
#[derive(Debug)]
struct AcceptAll;

impl Executor for AcceptAll {
    fn run(&self, batch: &Batch<'_>) {
        for (index, job) in batch.jobs.iter().enumerate() {
            (batch.finish)(index, Ok(Executed { result: accepted(job), fingerprint: None }));
        }
    }
}

fn accepted(job: &Job<'_>) -> JobResult {
    let spec = &job.problem.spec;
    let accept = |case| CaseResult {
        verdict: Verdict::Accepted,
        fraction: 1.0,
        ..CaseResult::skipped(case)
    };
    let judgement = Judgement {
        verdict: Verdict::Accepted,
        earned: spec.max_score(),
        message: String::new(),
        warnings: String::new(),
        advice: Vec::new(),
        groups: Vec::new(),
        cases: spec.cases.iter().map(accept).collect(),
    };
    JobResult::new(job.problem, job.name.clone(), Isolation::None, Outcome::Judged(judgement))
}

/// Runs real workers, each with its own connection and cache, of which only the judging is
/// simulated. It prints a line once all are ready.
pub fn simulate(url: &str, count: usize) -> Result<()> {
    let settings = &ConnectionSettings { address: url.parse()?, ..Default::default() };
    let (ready, all_ready) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        for number in 0..count {
            let name = format!("simulated-{number}");
            let engine = simulated_engine(&name)?;
            let ready = ready.clone();
            scope.spawn(move || {
                worker::run(engine, settings, name, vec!["c".to_owned()], move |_| {
                    let _ = ready.send(());
                })
            });
        }
        drop(ready);
        ensure!(all_ready.iter().count() == count, "a simulated worker did not start");
        println!("ready");
        Ok(())
    })
}

/// Makes an engine whose self-test for C is already cached, so that it is not part of the timing.
fn simulated_engine(cache_folder: &str) -> Result<Engine> {
    let catalog = Catalog::new(&Config::default())?;
    let builder = Builder::new(catalog, Cache::open(cache_folder.as_ref())?, Sandbox::isolated(1)?);
    builder.check_toolchain(builder.catalog.named("c").map_err(anyhow::Error::msg)?)?;
    let mut engine = Engine::new(builder, 1)?;
    engine.set_executor(AcceptAll);
    Ok(engine)
}
