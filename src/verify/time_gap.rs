//! Measures the gap between a problem's right solutions and its too slow ones, and suggests a time limit.

use std::time::Duration;

use super::solutions::JudgedProblem;
use crate::model::{Row, SlowSolution, TimeGap, Verdict};

/// Unless a package says otherwise, the limit should be this many times the slowest right run.
const USUAL_FACTOR: f64 = 2.0;
/// Limits that people write, in tenths of a second. Longer ones are whole tens of seconds.
const ROUND_LIMITS: [u64; 12] = [1, 2, 3, 5, 10, 15, 20, 30, 40, 50, 60, 80];

pub fn measure(judged: &JudgedProblem) -> Option<TimeGap> {
    let authoring = &judged.problem.authoring;
    let limit = judged.problem.spec.run.limits.time;
    let margin = authoring.time_margin();
    let time_of =
        |row: &Row| Some(limit.mul_f64(row.slowest_case()?.cpu.div_duration_f64(row.limits.time)));

    let right = judged.as_expected().filter(|(solution, _)| solution.label.is_accepted());
    let slowest_right = right.filter_map(|(_, row)| time_of(row)).max()?;
    let slow = judged
        .as_expected()
        .filter(|(solution, row)| solution.must_exceed_time && row.count(Verdict::TimeLimit) > 0);
    let fastest_slow = slow
        .filter_map(|(_, row)| {
            // A solution that sleeps is too slow under any limit, and has no time to compare.
            let time = time_of(row).filter(|&time| time > limit)?;
            Some(SlowSolution {
                name: row.submission.clone(),
                time,
                was_stopped: time >= limit.mul_f64(margin),
            })
        })
        .min_by_key(|slow| slow.time);

    let lowest = slowest_right
        .mul_f64(authoring.time_limit_rules.map_or(USUAL_FACTOR, |rules| rules.factor));
    let highest = fastest_slow
        .as_ref()
        .filter(|slow| !slow.was_stopped)
        .map(|slow| slow.time.div_f64(margin));
    Some(TimeGap {
        limit,
        slowest_right,
        fastest_slow,
        suggested_limit: suggest(limit, lowest, highest),
    })
}

/// Keeps the present limit if it lies within the bounds, and otherwise returns the nearest round one that does.
fn suggest(limit: Duration, lowest: Duration, highest: Option<Duration>) -> Option<Duration> {
    let fits = |time: &Duration| lowest <= *time && highest.is_none_or(|highest| *time <= highest);
    let long = Duration::from_secs((lowest.as_secs() + 1).next_multiple_of(10));
    let round = ROUND_LIMITS.map(|tenths| Duration::from_millis(100 * tenths));
    [limit, Duration::from_secs(10), long]
        .into_iter()
        .chain(round)
        .filter(fits)
        .min_by_key(|time| time.abs_diff(limit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_changes_only_as_far_as_the_margins_need() {
        let ms = Duration::from_millis;
        assert_eq!(suggest(ms(2000), ms(100), None), Some(ms(2000)));
        assert_eq!(suggest(ms(2000), ms(3400), None), Some(ms(4000)));
        assert_eq!(suggest(ms(9000), ms(12_000), None), Some(ms(20_000)));
        assert_eq!(suggest(ms(200), ms(2), Some(ms(136))), Some(ms(100)));
        assert_eq!(suggest(ms(1000), ms(900), Some(ms(800))), None);
    }
}
