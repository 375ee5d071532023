//! Verdicts near the time limit while other work keeps every core busy.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::fixture::{Bench, count_cases};
use crate::measure::run;
use crate::table::Line;

const LIMIT_MS: usize = 100;
/// The busy threads end by themselves, even if Tribunal does not.
const LONGEST_LOAD: Duration = Duration::from_secs(600);

/// Uses as many milliseconds of CPU time as its input says.
const BURN_C: &str = r#"#include <stdio.h>
#include <time.h>
int main(void) {
    long ms;
    scanf("%ld", &ms);
    while (clock() < ms * (CLOCKS_PER_SEC / 1000)) for (volatile int i = 0; i < 20000; i++);
    puts("done");
}
"#;

fn under_load<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let cores = thread::available_parallelism()?.get();
    let (done, start) = (AtomicBool::new(false), Instant::now());
    thread::scope(|scope| {
        for _ in 0..cores {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) && start.elapsed() < LONGEST_LOAD {
                    std::hint::spin_loop();
                }
            });
        }
        let result = work();
        done.store(true, Ordering::Relaxed);
        anyhow::ensure!(start.elapsed() < LONGEST_LOAD, "the load ended before the runs did");
        result
    })
}

pub fn verdicts(bench: &Bench) -> Result<Vec<Line>> {
    bench.executable(BURN_C)?;
    let line = |(verdict, percent, cases): (&str, usize, usize)| {
        let id = format!("burn-{percent}");
        bench
            .write(format!("problems/{id}/problem.toml"), format!("time_limit = '{LIMIT_MS}ms'"))?;
        for case in 0..cases {
            let input = format!("{}\n", LIMIT_MS * percent / 100);
            bench.write(format!("problems/{id}/cases/{case}.in"), input)?;
            bench.write(format!("problems/{id}/cases/{case}.out"), "done\n")?;
        }
        let mut judge = bench.tribunal(&["judge", "--format", "json", &id, "./program"]);
        let right = (0..bench.rounds)
            .map(|_| count_cases(&under_load(|| run(&mut judge))?.stdout, verdict))
            .sum::<Result<usize>>()?;
        let runs = cases * bench.rounds;
        Ok(Line {
            work: format!("{runs} runs that burn {percent}% of {LIMIT_MS} ms, all cores busy"),
            ours: format!("{right} {verdict}"),
            goal: format!("all {verdict}"),
            met: Some(right == runs),
            ..Line::default()
        })
    };
    [("AC", 80, bench.size(200, 3)), ("TLE", 120, bench.size(50, 2))]
        .into_iter()
        .map(line)
        .collect()
}
