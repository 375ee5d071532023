//! How time and memory grow with ten times the work.

use std::cell::Cell;

use anyhow::Result;

use crate::fixture::{Bench, SUM_C};
use crate::measure::{Contender, has_gnu_time, medians, peak_mib};
use crate::table::{Goal, Line};

/// How much peak memory may grow, since small files leave some buffers unfilled.
const MAX_GROWTH_MIB: f64 = 4.0;

const COPY_C: &str = "#include <stdio.h>
int main(void) { char block[65536]; size_t n; while ((n = fread(block, 1, sizeof block, stdin))) fwrite(block, 1, n, stdout); }
";

/// Compares two contenders, of which the first does `few` units of work and the second ten times
/// as many.
fn tenfold(bench: &Bench, few: usize, unit: &str, both: [Contender<'_>; 2]) -> Result<Vec<Line>> {
    // This round fills the cache, and is not counted.
    medians(1, both)?;
    let [small, large] = medians(bench.rounds, both)?;
    let work = format!("{} {unit}", 10 * few);
    let other = format!("{few} {unit}");
    Ok(vec![Line::timed(&work, large, &other, small, Goal::AtMost(11.0))])
}

pub fn cases(bench: &Bench) -> Result<Vec<Line>> {
    let few = bench.size(500, 2);
    bench.sum_problem("few", few)?;
    bench.sum_problem("many", 10 * few)?;
    bench.executable(SUM_C)?;
    let judge = |problem, cases| bench.accept(&["judge", problem, "./program"], cases);
    tenfold(bench, few, "cases", [&|| judge("few", few), &|| judge("many", 10 * few)])
}

/// The sources are distinct and already built, so that the compiler does not hide Tribunal's share.
pub fn submissions(bench: &Bench) -> Result<Vec<Line>> {
    let few = bench.size(20, 1);
    let cases = 10;
    bench.sum_problem("sum", cases)?;
    for (class, students) in [("few", few), ("many", 10 * few)] {
        for student in 0..students {
            let source = format!("{SUM_C}int student = {student};\n");
            bench.write(format!("{class}/student-{student}/sum.c"), source)?;
        }
    }
    // A time limit that no earlier run had keeps results from being reused.
    let next_limit_ms = Cell::new(2000);
    let grade = |class, students: usize| {
        let limit = format!("{}ms", next_limit_ms.get());
        next_limit_ms.set(next_limit_ms.get() + 1);
        bench.accept(&["grade", class, "--time-limit", &limit], students * cases)
    };
    tenfold(bench, few, "submissions", [&|| grade("few", few), &|| grade("many", 10 * few)])
}

pub fn memory(bench: &Bench) -> Result<Vec<Line>> {
    let megabytes = bench.size(10, 1);
    let work = format!("peak memory, {} MB in and out", 10 * megabytes);
    if !has_gnu_time() {
        return Ok(vec![Line::skipped(&work, "GNU time")]);
    }
    bench.executable(COPY_C)?;
    for (id, megabytes) in [("small", megabytes), ("large", 10 * megabytes)] {
        let text = "123456789\n".repeat(megabytes * 100_000);
        bench.write(format!("problems/{id}/problem.toml"), "output_limit = '256MiB'")?;
        bench.write(format!("problems/{id}/cases/1.in"), &text)?;
        bench.write(format!("problems/{id}/cases/1.out"), &text)?;
    }
    // `judge` succeeds only when it accepts.
    let peak = |problem| peak_mib(&bench.tribunal(&["judge", problem, "./program"]));
    let [small, large] = medians(bench.rounds, [&|| peak("small"), &|| peak("large")])?;
    Ok(vec![Line {
        work,
        ours: format!("{large:.1} MiB"),
        against: format!("{megabytes} MB: {small:.1} MiB"),
        ratio: format!("{:.2}×", large / small),
        goal: format!("≤ {MAX_GROWTH_MIB} MiB more"),
        met: Some(large <= small + MAX_GROWTH_MIB),
    }])
}
