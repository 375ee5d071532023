//! The lines of the Markdown table, and whether each meets its goal.

pub const HEADER: &str = "| Row | Work | Tribunal | Against | Ratio | Goal | Result |
| --- | --- | --- | --- | --- | --- | --- |";

#[derive(Clone, Copy)]
pub enum Goal {
    /// Tribunal takes at most this many times as long.
    AtMost(f64),
    /// Tribunal is at least this many times as fast.
    Faster(f64),
    /// A comparison with a peer, for the record.
    None,
}

#[derive(Default)]
pub struct Line {
    pub work: String,
    pub ours: String,
    pub against: String,
    pub ratio: String,
    pub goal: String,
    pub met: Option<bool>,
}

impl Line {
    /// Compares two times in seconds.
    pub fn timed(work: &str, ours: f64, other: &str, theirs: f64, goal: Goal) -> Self {
        let (cost, gain) = (ours / theirs, theirs / ours);
        let faster =
            if gain < 1.0 { format!("{cost:.2}× slower") } else { format!("{gain:.2}× faster") };
        let (ratio, goal, met) = match goal {
            Goal::AtMost(most) => (
                format!("{cost:.*}×", if most < 0.1 { 3 } else { 2 }),
                format!("≤ {most}×"),
                Some(cost <= most),
            ),
            Goal::Faster(least) => (faster, format!("≥ {least}× faster"), Some(gain >= least)),
            Goal::None => (faster, String::new(), None),
        };
        let against = format!("{other}: {}", time(theirs));
        Self { work: work.to_owned(), ours: time(ours), against, ratio, goal, met }
    }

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

fn time(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
}
