//! `serve` on loopback: a class that submits at once, one verdict's delay, and a long scoreboard.

use std::cell::Cell;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use ureq::Agent;

use crate::fixture::{Bench, SUM_C};
use crate::measure::medians;
use crate::table::Line;

const CASES: usize = 20;
const SPREAD: Duration = Duration::from_secs(10);
const PAGES: [&str; 4] = ["/", "/problems/p0", "/submissions", "/scoreboard"];

struct Server {
    child: Child,
    url: String,
    code: String,
}

/// A student with a session and a connection of their own.
struct Learner {
    agent: Agent,
    url: String,
    cookie: String,
}

impl Server {
    fn start(bench: &Bench, problems: usize) -> Result<Self> {
        (0..problems).try_for_each(|number| bench.sum_problem(&format!("p{number}"), CASES))?;
        bench
            .write("problems/p0/statement.md", "Print $a + b$, where $0 \\le a, b \\le 10^9$.\n")?;
        let mut command = bench.tribunal(&["serve", "--accounts", "--listen", "127.0.0.1:0"]);
        let mut server = Self {
            child: command.stdout(Stdio::piped()).spawn()?,
            url: String::new(),
            code: String::new(),
        };
        let mut lines = BufReader::new(server.child.stdout.as_mut().context("no pipe")?)
            .lines()
            .map_while(Result::ok);
        let line =
            lines.find(|line| line.starts_with("Students")).context("the server did not start")?;
        let link = line.rsplit(' ').next().and_then(|link| link.split_once("/join?code="));
        (server.url, server.code) =
            link.map(|(url, code)| (url.into(), code.into())).context("no join code")?;
        Ok(server)
    }

    fn join(&self, number: usize) -> Result<Learner> {
        let agent: Agent = Agent::config_builder().max_redirects(0).proxy(None).build().into();
        let fields = [
            ("code", &*self.code),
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

    /// The server's resident MiB, with its share of the cells that it keeps.
    fn mib(&self) -> Result<f64> {
        let kib = |pid: &str, field: &str| -> Option<f64> {
            let all = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
            all.lines()
                .find_map(|line| line.strip_prefix(field))?
                .trim_end_matches("kB")
                .trim()
                .parse()
                .ok()
        };
        let mut family = vec![self.child.id().to_string()];
        let mut total = kib(&family[0], "Rss:").context("cannot read the server's memory")?;
        while let Some(parent) = family.pop() {
            for thread in fs::read_dir(format!("/proc/{parent}/task"))?.flatten() {
                for child in fs::read_to_string(thread.path().join("children"))
                    .unwrap_or_default()
                    .split_whitespace()
                {
                    total += kib(child, "Pss:").unwrap_or(0.0);
                    family.push(child.to_owned());
                }
            }
        }
        Ok(total / 1024.0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Learner {
    /// The body, and the seconds that it took.
    fn get(&self, path: &str) -> Result<(String, f64)> {
        let start = Instant::now();
        let mut response =
            self.agent.get(format!("{}{path}", self.url)).header("cookie", &self.cookie).call()?;
        ensure!(response.status() == 200, "{path} gave {}", response.status());
        Ok((response.body_mut().read_to_string()?, start.elapsed().as_secs_f64()))
    }

    /// The seconds from submitting to an accepted result.
    fn solve(&self, source: &str) -> Result<f64> {
        let start = Instant::now();
        let request = self
            .agent
            .post(format!("{}/api/v1/submissions", self.url))
            .header("cookie", &self.cookie);
        let body = json!({ "problem": "p0", "language": "c", "source": source }).to_string();
        let made: Value = serde_json::from_str(
            &request.content_type("application/json").send(body)?.body_mut().read_to_string()?,
        )?;
        for _ in 0..20 {
            let reply: Value = serde_json::from_str(
                &self.get(&format!("/api/v1/submissions/{}?wait=30", made["id"]))?.0,
            )?;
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

    /// The seconds that each page took, fetched one after another until `is_over`.
    fn browse(&self, is_over: impl Fn(usize) -> bool) -> Result<Vec<f64>> {
        let mut times = Vec::new();
        while !is_over(times.len()) {
            times.push(self.get(PAGES[times.len() % PAGES.len()])?.1);
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(times)
    }
}

/// No two are the same, so each is compiled.
fn source(number: usize) -> String {
    format!("{SUM_C}int number = {number};\n")
}

fn percentile_99(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() * 99).div_ceil(100) - 1]
}

fn bounded(work: String, (ours, most, unit): (f64, f64, &str), against: String) -> Line {
    Line {
        work,
        ours: format!("{ours:.1} {unit}"),
        against,
        goal: format!("< {most} {unit}"),
        met: Some(ours < most),
        ..Line::default()
    }
}

pub fn class(bench: &Bench) -> Result<Vec<Line>> {
    let (server, size) = (Server::start(bench, 4)?, bench.size(200, 4));
    let at_start = server.mib()?;
    let learners = (0..size).map(|number| server.join(number)).collect::<Result<Vec<_>>>()?;
    let (readers, is_over) = ([server.join(size)?, server.join(size + 1)?], AtomicBool::new(false));
    let quiet = percentile_99(readers[0].browse(|count| count == size)?);
    let start = Instant::now();
    let (waits, pages) = std::thread::scope(|scope| {
        let is_over = &is_over;
        let browsing = readers
            .each_ref()
            .map(|reader| scope.spawn(move || reader.browse(|_| is_over.load(Ordering::Relaxed))));
        let solving: Vec<_> = (learners.iter().enumerate())
            .map(|(number, learner)| {
                scope.spawn(move || {
                    std::thread::sleep(SPREAD * number as u32 / 200);
                    learner.solve(&source(number))
                })
            })
            .collect();
        let waits: Vec<_> =
            solving.into_iter().map(|thread| thread.join().expect("a learner returns")).collect();
        is_over.store(true, Ordering::Relaxed);
        (waits, browsing.map(|thread| thread.join().expect("a reader returns")))
    });
    let whole = start.elapsed().as_secs_f64();
    let longest = waits.into_iter().collect::<Result<Vec<_>>>()?.into_iter().fold(0.0, f64::max);
    let pages = pages.into_iter().collect::<Result<Vec<_>>>()?.concat();
    let (count, busy) = (pages.len(), percentile_99(pages));
    // Threads that served requests end after a few seconds without any.
    std::thread::sleep(Duration::from_secs(7));
    let work = format!("{size} learners submit C within 10 s, {CASES} cases each");
    let all = Line {
        work,
        ours: format!("all accepted in {whole:.1} s; longest wait {longest:.1} s"),
        ..Line::default()
    };
    let pages = bounded(
        format!("{count} pages meanwhile, 99th percentile"),
        (busy * 1e3, 50.0, "ms"),
        format!("with no load: {:.1} ms", quiet * 1e3),
    );
    let memory = bounded(
        "idle afterwards, with its cells".to_owned(),
        (server.mib()?, 50.0, "MiB"),
        format!("at the start: {at_start:.1} MiB"),
    );
    Ok(vec![all, Line { ratio: format!("{:.2}×", busy / quiet), ..pages }, memory])
}

pub fn delay(bench: &Bench) -> Result<Vec<Line>> {
    let server = Server::start(bench, 1)?;
    let (learner, last) = (server.join(0)?, Cell::new(0));
    let fresh = || source(last.replace(last.get() + 1));
    let judge = || {
        bench.write("sum.c", fresh())?;
        bench.accept(&["judge", "p0", "sum.c"], CASES)
    };
    let [served, judged] = medians(bench.rounds, [&|| learner.solve(&fresh()), &judge])?;
    let line = Line::timed(
        &format!("from submitting new C to its verdict, {CASES} cases"),
        served,
        "`judge`",
        judged,
        crate::table::Goal::None,
    );
    Ok(vec![Line {
        goal: "at most 50 ms more".to_owned(),
        met: Some(served <= judged + 0.05),
        ..line
    }])
}

pub fn scoreboard(bench: &Bench) -> Result<Vec<Line>> {
    let (count, students, problems) = (bench.size(100_000, 1000), 1000, 20);
    let ids: Vec<_> = (0..problems).map(|number| format!("p{number}")).collect();
    bench.write("tribunal.toml", format!("[contests.past]\nproblems = {ids:?}\nstart = 1970-01-01T00:00:00Z\nduration = '2 days'\n"))?;
    let server = Server::start(bench, problems)?;
    let learner = server.join(0)?;
    rusqlite::Connection::open(bench.path("tribunal-data/tribunal.db"))?.execute_batch(&format!(
        "CREATE TEMP VIEW numbers AS WITH RECURSIVE all_of(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM all_of LIMIT {count}) SELECT n FROM all_of;
         INSERT INTO accounts SELECT n, 'student-' || n, 'key' || n, '', 'student', '', 0 FROM numbers WHERE n BETWEEN 2 AND {students};
         INSERT INTO submissions (account, problem, language, at, pending, verdict, score, max_score)
         SELECT 1 + n % {students}, 'p' || (n * 7919 / 997 % {problems}), 'c', n * 1000, 0, iif(n % 7 = 0, 'AC', 'WA'), iif(n % 7 = 0, 100, n % 97), 100 FROM numbers;"
    ))?;
    let board = |path: &'static str| {
        let learner = &learner;
        move || {
            let (page, seconds) = learner.get(path)?;
            ensure!(page.matches("student-").count() >= 100, "the scoreboard is short");
            Ok(seconds)
        }
    };
    let times = medians(bench.rounds, [&board("/scoreboard"), &board("/contests/past")])?;
    let line = |(kind, seconds): (&str, f64)| {
        bounded(
            format!("{kind} over {count} submissions of {students} students"),
            (seconds * 1e3, 100.0, "ms"),
            String::new(),
        )
    };
    Ok(["scoreboard", "ICPC standings"].into_iter().zip(times).map(line).collect())
}
