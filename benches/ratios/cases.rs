//! What Tribunal adds to each case and to each call, on a program that does almost nothing.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::fixture::{Bench, SUM_C};
use crate::measure::{medians, succeed};
use crate::peers;
use crate::table::{Goal, Line};

/// Does the least that any judge does on the problem `sum`: spawn, read, wait and compare. Returns
/// the seconds that it took.
pub fn bare_loop(
    bench: &Bench,
    cases: usize,
    threads: usize,
    command: &(dyn Fn() -> Command + Sync),
) -> Result<f64> {
    let next = AtomicUsize::new(0);
    let work = || loop {
        let case = next.fetch_add(1, Ordering::Relaxed);
        if case >= cases {
            return Ok(());
        }
        let file = |extension| bench.path(format!("problems/sum/cases/{case}.{extension}"));
        let mut child = command()
            .env_clear()
            .envs([("PATH", "/usr/local/bin:/usr/bin:/bin"), ("LC_ALL", "C.UTF-8")])
            .stdin(File::open(file("in"))?)
            .stdout(Stdio::piped())
            .spawn()?;
        let mut output = Vec::new();
        child.stdout.take().expect("stdout is piped").read_to_end(&mut output)?;
        ensure!(child.wait()?.success() && output == fs::read(file("out"))?, "case {case} failed");
    };

    let start = Instant::now();
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker does not panic"))
    })?;
    Ok(start.elapsed().as_secs_f64())
}

pub fn against_bare_loop(bench: &Bench, jobs: usize) -> Result<Vec<Line>> {
    let cases = bench.size(2000, 10);
    bench.sum_problem("sum", cases)?;
    let program = bench.executable(SUM_C)?;
    let judge = || bench.accept(&["judge", "-j", &jobs.to_string(), "sum", "./program"], cases);
    // This first run fills the cache, and is not counted.
    judge()?;

    let bare = || bare_loop(bench, cases, jobs, &|| Command::new(&program));
    let [ours, bare] = medians(bench.rounds, [&judge, &bare])?;
    let work = format!("{cases} tiny cases, -j {jobs}");
    Ok(vec![Line::timed(&work, ours, "bare loop", bare, Goal::AtMost(1.5))])
}

pub fn against_peers(bench: &Bench) -> Result<Vec<Line>> {
    let cases = bench.size(300, 5);
    bench.sum_problem("sum", cases)?;
    let program = bench.executable(SUM_C)?;
    let judge = || bench.accept(&["judge", "-j", "1", "sum", "./program"], cases);
    // This first run fills the cache, and is not counted.
    judge()?;

    let work = format!("{cases} tiny cases, -j 1");
    let against = |name, peer: &dyn Fn() -> Result<f64>| -> Result<Line> {
        let [ours, theirs] = medians(bench.rounds, [&judge, peer])?;
        Ok(Line::timed(&work, ours, name, theirs, Goal::None))
    };

    let oj = match peers::program("oj") {
        None => Line::skipped(&work, "oj"),
        Some(oj) => {
            skip_ojs_update_check(bench)?;
            against("oj", &|| time_oj(bench, &oj, cases))?
        }
    };
    let bubblewrap = match peers::on_path("bwrap") {
        None => Line::skipped(&work, "bubblewrap"),
        Some(bwrap) => {
            let bare = || bare_loop(bench, cases, 1, &|| under_bubblewrap(&bwrap, &program));
            against("bare loop under bubblewrap", &bare)?
        }
    };
    Ok(vec![oj, bubblewrap])
}

/// Writes a fresh record of oj's check for updates, which keeps the network out of its time.
fn skip_ojs_update_check(bench: &Bench) -> Result<()> {
    let now = std::time::UNIX_EPOCH.elapsed()?.as_secs();
    let checked = serde_json::json!({ "time": now, "version": "0" });
    let record = serde_json::json!({
        "online-judge-tools": checked,
        "online-judge-api-client": checked,
    });
    bench.write("xdg/online-judge-tools/pypi.json", record.to_string())
}

fn time_oj(bench: &Bench, oj: &Path, cases: usize) -> Result<f64> {
    let mut command = bench.command(oj);
    command.args(["test", "-c", "./program", "-d", "problems/sum/cases"]);
    command.env("XDG_CACHE_HOME", bench.path("xdg"));
    let finished = succeed(&mut command)?;
    let passed = finished.stdout.contains(&format!("success: {cases} cases"));
    ensure!(passed, "oj did not accept {cases} cases");
    Ok(finished.seconds)
}

fn under_bubblewrap(bwrap: &Path, program: &Path) -> Command {
    let mut command = Command::new(bwrap);
    command.args(["--unshare-all", "--die-with-parent", "--tmpfs", "/tmp"]);
    for folder in ["/usr", "/lib", "/lib64"] {
        command.args(["--ro-bind-try", folder, folder]);
    }
    command.arg("--ro-bind").arg(program).args(["/program", "/program"]);
    command
}

/// Measures one whole `judge` of a source whose build is already in the cache.
pub fn latency(bench: &Bench) -> Result<Vec<Line>> {
    bench.sum_problem("sum", 1)?;
    let program = bench.executable(SUM_C)?;
    let judge = || bench.accept(&["judge", "sum", "./program.c"], 1);
    // This first run fills the cache, and is not counted.
    judge()?;

    let bare = || bare_loop(bench, 1, 1, &|| Command::new(&program));
    let [ours, bare] = medians(bench.rounds, [&judge, &bare])?;
    let allowed = 10.0 * bare + 0.015;
    Ok(vec![Line {
        goal: format!("< 10× + 15 ms = {:.1} ms", allowed * 1e3),
        met: Some(ours < allowed),
        ..Line::timed("a built C solution, 1 case", ours, "bare spawn", bare, Goal::AtMost(10.0))
    }])
}
