//! Whether `verify --baseline` tells a slower reference from noise, while other work keeps every core busy.

use anyhow::Result;
use serde_json::Value;

use crate::fixture::Bench;
use crate::load;
use crate::measure::{run, succeed};
use crate::table::Line;

const TARGET_MS: f64 = 100.0;

/// Returns a program that does real work, so that a busy machine slows it, in proportion to `rounds`.
fn reference(rounds: u64) -> String {
    format!(
        "#include <stdio.h>
         static volatile unsigned table[1 << 16];
         int main(void) {{
             long a, b;
             scanf(\"%ld %ld\", &a, &b);
             for (unsigned long i = 0; i < {rounds}; i++) table[i * 40503 % 65536] += i;
             printf(\"%ld\\n\", a + b);
         }}"
    )
}

pub fn under_load(bench: &Bench) -> Result<Vec<Line>> {
    bench.sum_problem("sum", 1)?;
    bench.write("problems/sum/problem.toml", "reference = 'ref.c'")?;
    let record = |rounds| {
        bench.write("problems/sum/ref.c", reference(rounds))?;
        let report = succeed(&mut bench.tribunal(&["verify", "--format", "json"]))?.stdout;
        bench.write("old.json", &report)?;
        anyhow::Ok(
            serde_json::from_str::<Value>(&report)?["results"][0]["cases"][0]["cpu_ms"]
                .as_f64()
                .unwrap_or(TARGET_MS),
        )
    };
    let trial_rounds = 100_000_000;
    let rounds = (trial_rounds as f64 * TARGET_MS / record(trial_rounds)?) as u64;

    let unchanged = reference(rounds);
    let kinds = [
        ("unchanged", unchanged.clone(), false),
        ("with a new comment", format!("// Adds.\n{unchanged}"), false),
        ("twice as slow", reference(2 * rounds), true),
    ];
    let mut alarm_counts = [0; 3];
    for _ in 0..bench.rounds {
        record(rounds)?;
        for ((_, source, _), count) in kinds.iter().zip(&mut alarm_counts) {
            bench.write("problems/sum/ref.c", source)?;
            let finished = load::under_load(|| {
                run(&mut bench.tribunal(&["verify", "--baseline", "old.json"]))
            })?;
            let is_alarm = finished.stdout.contains("has become slower");
            finished.with_code(is_alarm.into())?;
            *count += usize::from(is_alarm);
        }
    }
    let lines = kinds.iter().zip(alarm_counts).map(|((name, _, is_slower), count)| {
        let (goal, expected) = if *is_slower { ("all", bench.rounds) } else { ("none", 0) };
        let work = format!("a reference of {TARGET_MS} ms, {name}, all cores busy");
        Line::with_goal(
            &work,
            &format!("{count} alarms in {}", bench.rounds),
            goal,
            count == expected,
        )
    });
    Ok(lines.collect())
}
