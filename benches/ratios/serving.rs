//! Measures `serve` on loopback: a class that submits at once, the delay of one verdict, and a
//! scoreboard over many submissions.

use std::cell::Cell;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use ureq::Agent;

use crate::fixture::{Bench, SUM_C};
use crate::measure::medians;
use crate::table::{Goal, Line};

const CASES: usize = 20;
/// A class of 200 submits at an even pace within this time.
const SUBMITTING_TIME: Duration = Duration::from_secs(10);
const PAGES: [&str; 4] = ["/", "/problems/p0", "/submissions", "/scoreboard"];

/// A server with accounts, which is killed when this is dropped.
pub struct Server {
    child: Child,
    url: String,
    join_code: String,
}

/// A student with a session and a connection of their own.
pub struct Learner {
    agent: Agent,
    url: String,
    cookie: String,
}

impl Server {
    /// Starts a server with the problems `p0`, `p1` and so on.
    fn start(bench: &Bench, problem_count: usize) -> Result<Self> {
        for number in 0..problem_count {
            bench.sum_problem(&format!("p{number}"), CASES)?;
        }
        bench
            .write("problems/p0/statement.md", "Print $a + b$, where $0 \\le a, b \\le 10^9$.\n")?;
        Self::of_problems(bench)
    }

    /// Starts a server with whatever is in `problems/`.
    pub fn of_problems(bench: &Bench) -> Result<Self> {
        let mut command = bench.tribunal(&["serve", "--accounts", "--listen", "127.0.0.1:0"]);
        let child = command.stdout(Stdio::piped()).spawn()?;
        // The server is made first, so that an error below still kills the child.
        let mut server = Self { child, url: String::new(), join_code: String::new() };
        let stdout = server.child.stdout.as_mut().context("no pipe")?;
        let mut lines = BufReader::new(stdout).lines().map_while(Result::ok);
        let line =
            lines.find(|line| line.starts_with("Students")).context("the server did not start")?;
        let link = line.rsplit(' ').next().unwrap_or_default();
        let (url, join_code) = link.split_once("/join?code=").context("no join code")?;
        server.url = url.to_owned();
        server.join_code = join_code.to_owned();
        Ok(server)
    }

    pub fn join(&self, number: usize) -> Result<Learner> {
        let agent: Agent = Agent::config_builder().max_redirects(0).proxy(None).build().into();
        let fields = [
            ("code", &*self.join_code),
            ("name", &format!("student-{number}")),
            ("password", "made-up password"),
        ];
        let joined = agent.post(format!("{}/join", self.url)).send_form(fields)?;
        let cookie = joined.headers().get("set-cookie").context("no session")?.to_str()?;
        Ok(Learner {
            cookie: cookie.split(';').next().unwrap_or_default().to_owned(),
            url: self.url.clone(),
            agent,
        })
    }

    /// Returns the server's resident memory, with its share of that of the sandboxes that it keeps.
    pub fn memory_mib(&self) -> Result<f64> {
        let server_pid = self.child.id().to_string();
        let mut total_kib =
            memory_kib(&server_pid, "Rss:").context("cannot read the server's memory")?;
        let mut parents = vec![server_pid];
        while let Some(parent) = parents.pop() {
            for thread in fs::read_dir(format!("/proc/{parent}/task"))?.flatten() {
                let children =
                    fs::read_to_string(thread.path().join("children")).unwrap_or_default();
                for child in children.split_whitespace() {
                    total_kib += memory_kib(child, "Pss:").unwrap_or(0.0);
                    parents.push(child.to_owned());
                }
            }
        }
        Ok(total_kib / 1024.0)
    }
}

/// Reads one field of the kernel's summary of a process's memory.
fn memory_kib(pid: &str, field: &str) -> Option<f64> {
    let summary = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let value = summary.lines().find_map(|line| line.strip_prefix(field))?;
    value.trim_end_matches("kB").trim().parse().ok()
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Learner {
    /// Returns the body at `path`, and the seconds that it took to get.
    pub fn get(&self, path: &str) -> Result<(String, f64)> {
        let start = Instant::now();
        let mut response =
            self.agent.get(format!("{}{path}", self.url)).header("cookie", &self.cookie).call()?;
        ensure!(response.status() == 200, "{path} gave {}", response.status());
        Ok((response.body_mut().read_to_string()?, start.elapsed().as_secs_f64()))
    }

    /// Submits `source`, and returns the seconds until it is accepted.
    fn solve(&self, source: &str) -> Result<f64> {
        let start = Instant::now();
        let body = json!({ "problem": "p0", "language": "c", "source": source }).to_string();
        let mut response = self
            .agent
            .post(format!("{}/api/v1/submissions", self.url))
            .header("cookie", &self.cookie)
            .content_type("application/json")
            .send(body)?;
        let created: Value = serde_json::from_str(&response.body_mut().read_to_string()?)?;

        for _ in 0..20 {
            let (body, _) = self.get(&format!("/api/v1/submissions/{}?wait=30", created["id"]))?;
            let reply: Value = serde_json::from_str(&body)?;
            if reply["status"] == "done" {
                ensure!(
                    reply["result"]["verdict"] == "AC" && reply["result"]["sandbox"] != "none",
                    "{reply}"
                );
                return Ok(start.elapsed().as_secs_f64());
            }
        }
        anyhow::bail!("no verdict came")
    }

    /// Gets one page after another, and returns the seconds that each took. `is_over` is given the
    /// number of pages so far.
    fn browse(&self, is_over: impl Fn(usize) -> bool) -> Result<Vec<f64>> {
        let mut times = Vec::new();
        while !is_over(times.len()) {
            times.push(self.get(PAGES[times.len() % PAGES.len()])?.1);
            thread::sleep(Duration::from_millis(10));
        }
        Ok(times)
    }
}

/// Returns a right solution that differs for each number, so that each must be compiled.
fn source(number: usize) -> String {
    format!("{SUM_C}int number = {number};\n")
}

fn percentile_99(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() * 99).div_ceil(100) - 1]
}

/// Makes the line of a measurement whose goal is to stay below `max`.
pub fn line_below(work: &str, value: f64, max: f64, unit: &str) -> Line {
    Line::with_goal(work, &format!("{value:.1} {unit}"), &format!("< {max} {unit}"), value < max)
}

pub fn class(bench: &Bench) -> Result<Vec<Line>> {
    let server = Server::start(bench, 4)?;
    let size = bench.size(200, 4);
    let mib_at_start = server.memory_mib()?;
    let learners = (0..size).map(|number| server.join(number)).collect::<Result<Vec<_>>>()?;
    let readers = [server.join(size)?, server.join(size + 1)?];
    let quiet_page = percentile_99(readers[0].browse(|count| count == size)?);

    let start = Instant::now();
    let (longest_wait, page_times) = submit_while_browsing(&learners, &readers)?;
    let total_seconds = start.elapsed().as_secs_f64();
    let submissions = Line {
        work: format!("{size} learners submit C within 10 s, {CASES} cases each"),
        ours: format!("all accepted in {total_seconds:.1} s; longest wait {longest_wait:.1} s"),
        ..Line::default()
    };

    let work = format!("{} pages meanwhile, 99th percentile", page_times.len());
    let busy_page = percentile_99(page_times);
    let mut pages = line_below(&work, busy_page * 1e3, 50.0, "ms");
    pages.against = format!("with no load: {:.1} ms", quiet_page * 1e3);
    pages.ratio = format!("{:.2}×", busy_page / quiet_page);

    // The threads that served requests end after a few seconds without any.
    thread::sleep(Duration::from_secs(7));
    let mut memory =
        line_below("idle afterwards, with its cells", server.memory_mib()?, 50.0, "MiB");
    memory.against = format!("at the start: {mib_at_start:.1} MiB");
    Ok(vec![submissions, pages, memory])
}

/// Has each learner solve the problem while the readers browse. Returns the longest wait for a
/// verdict and the time of each page, in seconds.
fn submit_while_browsing(learners: &[Learner], readers: &[Learner]) -> Result<(f64, Vec<f64>)> {
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        let mut browsing = Vec::new();
        for reader in readers {
            browsing.push(scope.spawn(|| reader.browse(|_| is_over.load(Ordering::Relaxed))));
        }
        let mut solving = Vec::new();
        for (number, learner) in learners.iter().enumerate() {
            solving.push(scope.spawn(move || {
                thread::sleep(SUBMITTING_TIME * number as u32 / 200);
                learner.solve(&source(number))
            }));
        }

        // The readers must be stopped before any error is returned, or the scope would never end.
        let waits: Vec<_> =
            solving.into_iter().map(|thread| thread.join().expect("a learner returns")).collect();
        is_over.store(true, Ordering::Relaxed);

        let mut longest_wait = 0.0;
        for wait in waits {
            longest_wait = wait?.max(longest_wait);
        }
        let mut page_times = Vec::new();
        for thread in browsing {
            page_times.extend(thread.join().expect("a reader returns")?);
        }
        Ok((longest_wait, page_times))
    })
}

pub fn delay(bench: &Bench) -> Result<Vec<Line>> {
    let server = Server::start(bench, 1)?;
    let learner = server.join(0)?;
    let next_number = Cell::new(0);
    let new_source = || source(next_number.replace(next_number.get() + 1));
    let serve = || learner.solve(&new_source());
    let judge = || {
        bench.write("sum.c", new_source())?;
        bench.accept(&["judge", "p0", "sum.c"], CASES)
    };
    let [served, judged] = medians(bench.rounds, [&serve, &judge])?;

    let work = format!("from submitting new C to its verdict, {CASES} cases");
    let mut line = Line::timed(&work, served, "`judge`", judged, Goal::None);
    line.goal = "at most 50 ms more".to_owned();
    line.met = Some(served <= judged + 0.05);
    Ok(vec![line])
}

pub fn scoreboard(bench: &Bench) -> Result<Vec<Line>> {
    const STUDENTS: usize = 1000;
    const PROBLEMS: usize = 20;
    let count = bench.size(100_000, 1000);
    let ids: Vec<_> = (0..PROBLEMS).map(|number| format!("p{number}")).collect();
    let times = "start = 1970-01-01T00:00:00Z\nduration = '2 days'";
    bench.write("tribunal.toml", format!("[contests.past]\nproblems = {ids:?}\n{times}\n"))?;
    let server = Server::start(bench, PROBLEMS)?;
    let learner = server.join(0)?;

    // The submissions are written straight to the database, since judging them would take hours.
    let database = rusqlite::Connection::open(bench.path("tribunal-data/tribunal.db"))?;
    database.execute_batch(&format!(
        "CREATE TEMP VIEW numbers AS
         WITH RECURSIVE all_of(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM all_of LIMIT {count})
         SELECT n FROM all_of;

         INSERT INTO accounts SELECT n, 'student-' || n, 'key' || n, '', 'student', '', 0
         FROM numbers WHERE n BETWEEN 2 AND {STUDENTS};

         INSERT INTO submissions (account, problem, language, at, pending, verdict, score, max_score)
         SELECT 1 + n % {STUDENTS}, 'p' || (n * 7919 / 997 % {PROBLEMS}), 'c', n * 1000, 0,
             iif(n % 7 = 0, 'AC', 'WA'), iif(n % 7 = 0, 100, n % 97), 100
         FROM numbers;"
    ))?;
    drop(database);

    let time_page = |path| {
        let (page, seconds) = learner.get(path)?;
        ensure!(page.matches("student-").count() >= 100, "the scoreboard is short");
        Ok(seconds)
    };
    let [practice, contest] =
        medians(bench.rounds, [&|| time_page("/scoreboard"), &|| time_page("/contests/past")])?;
    let line = |kind: &str, seconds: f64| {
        let work = format!("{kind} over {count} submissions of {STUDENTS} students");
        line_below(&work, seconds * 1e3, 100.0, "ms")
    };
    Ok(vec![line("scoreboard", practice), line("ICPC standings", contest)])
}
