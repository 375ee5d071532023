//! The row of a submission or a run that could not be judged.

use crate::model::{Outcome, Row, Verdict};

pub const PANICKED: &str = "Tribunal itself failed; its log has the details";

pub fn failed(mut blank: Row, message: String) -> Row {
    blank.result.outcome = Outcome::without_cases(Verdict::JudgeError, message);
    blank
}
