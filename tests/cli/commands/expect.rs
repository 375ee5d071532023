//! Assertions on a finished command, which show all of it when they fail.

use serde_json::Value;

use crate::workspace::Ran;

pub trait Expect {
    /// Asserts the exit code.
    fn exits(&self, code: i32) -> &Self;
    /// Asserts that standard output holds this text.
    fn prints(&self, text: &str) -> &Self;
    /// Asserts that standard error holds this text.
    fn prints_stderr(&self, text: &str) -> &Self;
}

impl Expect for Ran {
    #[track_caller]
    fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn prints(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text), "no {text:?} in\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn prints_stderr(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "no {text:?} in\n{}", self.stderr);
        self
    }
}

/// Returns one field of every object in an array, separated by spaces.
pub fn column(objects: &Value, key: &str) -> String {
    let show = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let fields = objects.as_array().unwrap().iter().map(|object| show(&object[key]));
    fields.collect::<Vec<_>>().join(" ")
}
