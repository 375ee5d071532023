//! How time and memory grow with ten times the work.

use anyhow::Result;

use crate::fixture::{Bench, SUM_C};
use crate::measure::{Contender, has_gnu_time, medians, peak_mib};
use crate::table::{Goal, Line};

/// What peak memory may gain from buffers that small files leave unfilled.
const IN_FLIGHT_MIB: f64 = 4.0;

const COPY_C: &str = "#include <stdio.h>
int main(void) { char block[65536]; size_t n; while ((n = fread(block, 1, sizeof block, stdin))) fwrite(block, 1, n, stdout); }
";

fn tenfold(bench: &Bench, few: usize, unit: &str, both: [Contender<'_>; 2]) -> Result<Vec<Line>> {
    medians(1, both)?;
    let [small, large] = medians(bench.rounds, both)?;
    let (work, other) = (format!("{} {unit}", 10 * few), format!("{few} {unit}"));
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
    let (few, cases) = (bench.size(20, 1), 10);
    bench.sum_problem("sum", cases)?;
    for (class, students) in [("few", few), ("many", 10 * few)] {
        for student in 0..students {
            let source = format!("{SUM_C}int student = {student};\n");
            bench.write(format!("{class}/student-{student}/sum.c"), source)?;
        }
    }
    // A time limit that no earlier run had keeps results from being reused.
    let limit = std::cell::Cell::new(2000);
    let grade = |class, students: usize| {
        let limit = format!("{}ms", limit.replace(limit.get() + 1));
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
        goal: format!("≤ {IN_FLIGHT_MIB} MiB more"),
        met: Some(large <= small + IN_FLIGHT_MIB),
    }])
}
