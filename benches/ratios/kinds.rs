//! What a checker program adds to each case, and what Tribunal adds to a long interaction.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::cases::bare_loop;
use crate::fixture::{Bench, SUM_C, count_cases};
use crate::measure::{medians, run};
use crate::table::{Goal, Line};

const CHECKER_C: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    long output, answer;
    if (fscanf(fopen(argv[3], "r"), "%ld", &answer) != 1) return 3;
    return fscanf(fopen(argv[2], "r"), "%ld", &output) != 1 || output != answer;
}
"#;

/// Asks for the successors of as many numbers as its input says.
const INTERACTOR_C: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    long trips, reply;
    if (fscanf(fopen(argv[1], "r"), "%ld", &trips) != 1) return 3;
    for (long n = trips; n > 0; n--) {
        printf("%ld\n", n), fflush(stdout);
        if (scanf("%ld", &reply) != 1 || reply != n + 1) return 1;
    }
    puts("0");
}
"#;

const SUCCESSOR_C: &str = r#"#include <stdio.h>
int main(void) { for (long n; scanf("%ld", &n) == 1 && n; fflush(stdout)) printf("%ld\n", n + 1); }
"#;

/// Checks that a wrong program is rejected. A checker that accepted anything could pass as speed.
fn ensure_rejects(bench: &Bench, problem: &str, cases: usize) -> Result<()> {
    bench.compile("wrong", "#include <stdio.h>\nint main(void) { puts(\"-1\"); }")?;
    let report = run(&mut bench.tribunal(&["judge", "--format", "json", problem, "./wrong"]))?;
    ensure!(count_cases(&report.stdout, "WA")? == cases, "a wrong program was not rejected");
    Ok(())
}

pub fn checker(bench: &Bench) -> Result<Vec<Line>> {
    let cases = bench.size(2000, 10);
    bench.sum_problem("sum", cases)?;
    bench.sum_problem("checked", cases)?;
    bench.write("problems/checked/check.c", CHECKER_C)?;
    let manifest = "[checker]\nprogram = 'check.c'\nprotocol = 'testlib'";
    bench.write("problems/checked/problem.toml", manifest)?;
    ensure_rejects(bench, "checked", cases)?;

    let program = bench.executable(SUM_C)?;
    let judge = |problem| bench.accept(&["judge", "-j", "1", problem, "./program"], cases);
    let bare = || bare_loop(bench, cases, 1, &|| Command::new(&program));
    let [checked, compared, bare] =
        medians(bench.rounds, [&|| judge("checked"), &|| judge("sum"), &bare])?;
    let work = format!("what a checker adds to {cases} tiny cases, -j 1");
    Ok(vec![Line::timed(&work, checked - compared, "bare loop", bare, Goal::AtMost(1.5))])
}

pub fn interactive(bench: &Bench) -> Result<Vec<Line>> {
    let trips = bench.size(100_000, 2000);
    let manifest = "time_limit = 30
[checker]\nprogram = 'interactor.c'\nprotocol = 'testlib'\ninteractive = true\ntime_limit = 30";
    bench.write("problems/talk/problem.toml", manifest)?;
    bench.write("problems/talk/interactor.c", INTERACTOR_C)?;
    bench.write("problems/talk/cases/1.in", format!("{trips}\n"))?;
    ensure_rejects(bench, "talk", 1)?;

    let program = bench.executable(SUCCESSOR_C)?;
    let interactor = bench.compile("interactor", INTERACTOR_C)?;
    let bare = || over_bare_pipes(bench, &program, &interactor);
    let judge = || bench.accept(&["judge", "talk", "./program"], 1);
    let [ours, bare] = medians(bench.rounds, [&judge, &bare])?;
    let work = format!("{trips} round trips");
    Ok(vec![Line::timed(&work, ours, "bare pipes", bare, Goal::AtMost(1.3))])
}

/// Joins the two programs with pipes and nothing else, and returns the seconds that they take.
fn over_bare_pipes(bench: &Bench, program: &Path, interactor: &Path) -> Result<f64> {
    let start = Instant::now();
    let mut program =
        bench.command(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let status = bench
        .command(interactor)
        .arg("problems/talk/cases/1.in")
        .stdin(program.stdout.take().context("stdout is piped")?)
        .stdout(program.stdin.take().context("stdin is piped")?)
        .status()?;
    ensure!(program.wait()?.success() && status.success(), "the bare interaction failed");
    Ok(start.elapsed().as_secs_f64())
}
