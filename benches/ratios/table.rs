//! The lines of the Markdown table, and whether each meets its goal.

pub const HEADER: &str = "| Row | Work | Tribunal | Against | Ratio | Goal | Result |
| --- | --- | --- | --- | --- | --- | --- |";

/// What Tribunal's time should be, next to another contender's.
#[derive(Clone, Copy)]
pub enum Goal {
    /// Tribunal takes at most this many times as long.
    AtMost(f64),
    /// Tribunal is at least this many times as fast.
    Faster(f64),
    /// The comparison is only for the record.
    None,
}

/// One line of the table, with a field for each column after the row's name.
#[derive(Default)]
pub struct Line {
    /// What was measured.
    pub work: String,
    /// Tribunal's figure.
    pub ours: String,
    /// The name and figure of the baseline or peer.
    pub against: String,
    pub ratio: String,
    pub goal: String,
    /// Whether the goal was met, if there is one.
    pub met: Option<bool>,
}

impl Line {
    /// Compares Tribunal's time with that of the contender named `other`. Times are in seconds.
    pub fn timed(work: &str, ours: f64, other: &str, theirs: f64, goal: Goal) -> Self {
        let slowdown = ours / theirs;
        let speedup = theirs / ours;
        let line = Self {
            work: work.to_owned(),
            ours: show_seconds(ours),
            against: format!("{other}: {}", show_seconds(theirs)),
            ratio: if speedup < 1.0 {
                format!("{slowdown:.2}× slower")
            } else {
                format!("{speedup:.2}× faster")
            },
            ..Self::default()
        };
        match goal {
            Goal::AtMost(max) => {
                let decimals = if max < 0.1 { 3 } else { 2 };
                let ratio = format!("{slowdown:.decimals$}×");
                Self { ratio, goal: format!("≤ {max}×"), met: Some(slowdown <= max), ..line }
            }
            Goal::Faster(min) => {
                Self { goal: format!("≥ {min}× faster"), met: Some(speedup >= min), ..line }
            }
            Goal::None => line,
        }
    }

    /// Shows a figure that has a goal of its own, and no contender.
    pub fn with_goal(work: &str, ours: &str, goal: &str, met: bool) -> Self {
        Self {
            work: work.to_owned(),
            ours: ours.to_owned(),
            goal: goal.to_owned(),
            met: Some(met),
            ..Self::default()
        }
    }

    /// Says that the work was not measured, because the program `absent` is not installed.
    pub fn skipped(work: &str, absent: &str) -> Self {
        let against = format!("skipped: {absent} is not installed");
        Self { work: work.to_owned(), against, ..Self::default() }
    }

    pub fn render(&self, row: &str, smoke: bool) -> String {
        let Self { work, ours, against, ratio, goal, met } = self;
        let result = match met {
            None => "",
            Some(_) if smoke => "too small to tell",
            Some(true) => "met",
            Some(false) => "**missed**",
        };
        format!("| {row} | {work} | {ours} | {against} | {ratio} | {goal} | {result} |")
    }
}

fn show_seconds(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
}
