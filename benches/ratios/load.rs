//! Checks that verdicts near the time limit stay true while other work keeps every core busy.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::fixture::{Bench, count_cases};
use crate::measure::run;
use crate::table::Line;

const LIMIT_MS: usize = 100;
/// The busy threads end after this long, even if Tribunal has hung.
const MAX_LOAD_TIME: Duration = Duration::from_secs(600);

/// This program uses as many milliseconds of CPU time as its input says.
const BURN_C: &str = r#"#include <stdio.h>
#include <time.h>
int main(void) {
    long ms;
    scanf("%ld", &ms);
    while (clock() < ms * (CLOCKS_PER_SEC / 1000)) for (volatile int i = 0; i < 20000; i++);
    puts("done");
}
"#;

/// Calls `work` while one thread spins on each core.
pub fn under_load<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let cores = thread::available_parallelism()?.get();
    let done = AtomicBool::new(false);
    let start = Instant::now();
    thread::scope(|scope| {
        for _ in 0..cores {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) && start.elapsed() < MAX_LOAD_TIME {
                    std::hint::spin_loop();
                }
            });
        }
        let result = work();
        done.store(true, Ordering::Relaxed);
        anyhow::ensure!(start.elapsed() < MAX_LOAD_TIME, "the load ended before the runs did");
        result
    })
}

pub fn verdicts(bench: &Bench) -> Result<Vec<Line>> {
    bench.executable(BURN_C)?;
    Ok(vec![
        count_verdicts(bench, "AC", 80, bench.size(200, 3))?,
        count_verdicts(bench, "TLE", 120, bench.size(50, 2))?,
    ])
}

/// Judges cases that each use `percent` of the time limit, and counts those that get `verdict`.
fn count_verdicts(bench: &Bench, verdict: &str, percent: usize, cases: usize) -> Result<Line> {
    let id = format!("burn-{percent}");
    bench.write(format!("problems/{id}/problem.toml"), format!("time_limit = '{LIMIT_MS}ms'"))?;
    for case in 0..cases {
        let input = format!("{}\n", LIMIT_MS * percent / 100);
        bench.write(format!("problems/{id}/cases/{case}.in"), input)?;
        bench.write(format!("problems/{id}/cases/{case}.out"), "done\n")?;
    }

    let mut judge = bench.tribunal(&["judge", "--format", "json", &id, "./program"]);
    let mut count = 0;
    for _ in 0..bench.rounds {
        let finished = under_load(|| run(&mut judge))?;
        count += count_cases(&finished.stdout, verdict)?;
    }

    let runs = cases * bench.rounds;
    let work = format!("{runs} runs that burn {percent}% of {LIMIT_MS} ms, all cores busy");
    Ok(Line::with_goal(
        &work,
        &format!("{count} {verdict}"),
        &format!("all {verdict}"),
        count == runs,
    ))
}
