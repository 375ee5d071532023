//! Measures `serve` on a made-up bank that is as large as testcase-ac.

use std::time::Instant;

use anyhow::{Result, ensure};

use crate::fixture::{Bench, SUM_C};
use crate::serving::{Server, line_below};
use crate::table::Line;

/// The files of a typical problem, besides its settings. None but the solution is ever read here.
const FILES: [&str; 7] = [
    "correct_main.c",
    "generator_small.cpp",
    "validator.cpp",
    "sample_1.in",
    "sample_1.out",
    "additional_1.in",
    "additional_2.in",
];

pub fn serving(bench: &Bench) -> Result<Vec<Line>> {
    let count = bench.size(8276, 30);
    bench.write("problems/third_party/testlib/testlib.h", "")?;
    for number in 1000..1000 + count {
        let folder = format!("problems/testcase/boj/{number}");
        let metadata = format!(
            "title: \"지어낸 문제 {}\"\nexternalLink: \"https://judge.example/problem/{number}\"\n\
             timeLimitMs: 2000\nmemoryLimitMb: 128\nisSpecialJudge: false\n",
            number * 7
        );
        bench.write(format!("{folder}/metadata.yaml"), metadata)?;
        for name in FILES {
            bench.write(format!("{folder}/{name}"), SUM_C)?;
        }
    }

    let start = Instant::now();
    let server = Server::of_problems(bench)?;
    let learner = server.join(0)?;
    let (page, _) = learner.get("/")?;
    let start_seconds = start.elapsed().as_secs_f64();
    ensure!(page.contains(&format!("0 of {count} solved")), "not every problem is listed");

    let mut slowest_search = 0.0_f64;
    for round in 0..bench.rounds {
        let number = 1000 + round * 397 % count;
        let (page, seconds) = learner.get(&format!("/?q={number}&status=unsolved"))?;
        ensure!(page.contains(&format!("/problems/boj-{number}\"")), "{number} was not found");
        slowest_search = slowest_search.max(seconds);
    }
    Ok(vec![
        line_below(
            &format!("{count} problems, from starting to the first list"),
            start_seconds,
            2.0,
            "s",
        ),
        line_below(
            &format!("the slowest of {} searches", bench.rounds),
            slowest_search * 1e3,
            50.0,
            "ms",
        ),
        line_below("memory afterwards", server.memory_mib()?, 150.0, "MiB"),
    ])
}
