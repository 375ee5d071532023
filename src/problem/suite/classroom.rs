//! Reads a repository for GitHub Classroom, whose `autograding.json` lists commands as its tests.
//!
//! Students have the whole repository, so all tests are public. A source that is not named like a test
//! is theirs to write. It never reaches a build, since here it may be the teacher's solution.

use std::time::Duration;

use regex::regex;
use serde::Deserialize;

use crate::model::{CommandTest, Limits, ListedTest, OutputMatch, Suite};
use crate::problem::files::files_under_named;
use crate::problem::points::MAX_POINTS;
use crate::problem::suite_source::{SuiteSource, is_named_like_test};
use crate::problem::{Folder, LoadError, Notes, Result, is_header, is_source, layout, read_text};
use crate::units::{ByteSize, MAX_DURATION};

const DEFAULT_MINUTES: f64 = 1.0;
/// A command may run a compiler.
const MEMORY_LIMIT: ByteSize = ByteSize::mib(2048);

#[derive(Deserialize)]
struct Config {
    tests: Vec<Test>,
}

/// Classroom writes an empty text or null for what is not set.
#[derive(Deserialize)]
struct Test {
    name: String,
    setup: Option<String>,
    run: String,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<OutputMatch>,
    timeout: Option<f64>,
    points: Option<f64>,
}

pub fn read(folder: &Folder, notes: &mut Notes) -> Result<SuiteSource> {
    let path = folder.path.join(layout::CLASSROOM_CONFIG);
    let config: Config = serde_json::from_str(&read_text(&path)?)
        .map_err(|error| LoadError::invalid(&path, format!("{error}; mend that place")))?;
    if config.tests.is_empty() {
        return Err(LoadError::invalid(&path, "it lists no tests; add one"));
    }
    // Once any test has points, Classroom gives none for the others.
    let has_points = config.tests.iter().any(|test| test.points.is_some());
    let mut tests = Vec::new();
    for mut test in config.tests {
        test.points = test.points.or(has_points.then_some(0.0));
        if test.points.is_some_and(|points| !(0.0..=MAX_POINTS).contains(&points)) {
            let cause = format!("the points of `{}` are out of range; write 0 or more", test.name);
            return Err(LoadError::invalid(&path, cause));
        }
        let setup = test.setup.take().unwrap_or_default();
        let (installs, others) = split_installs(&setup);
        for install in installs {
            let text = format!("has `{install}`, which is not run; install that on this machine");
            notes.remark(&path, text);
        }
        tests.push(test.into_listed(others));
    }

    let is_wanted = |name: &[u8]| {
        ![layout::MANIFEST, layout::SOLUTIONS, "node_modules"]
            .iter()
            .any(|own| own.as_bytes() == name)
    };
    let (own, files): (Vec<_>, _) =
        files_under_named(&folder.path, is_wanted)?.into_iter().partition(|file| {
            (is_source(&file.name) || is_header(&file.name)) && !is_named_like_test(&file.name)
        });
    let solution = own.iter().map(|file| file.name.display().to_string()).collect();
    Ok(SuiteSource {
        suite: Suite { files, solution, ..Suite::default() },
        tests,
        is_public_by_default: true,
        limits: Some(Limits { memory: MEMORY_LIMIT, ..Limits::default() }),
        ..SuiteSource::default()
    })
}

/// Splits a set-up command into the steps that install packages, and the command without them. A test
/// has no network, and their failure would be no student's fault.
fn split_installs(setup: &str) -> (Vec<&str>, String) {
    let is_install = |step: &&str| {
        regex!(r"^\s*sudo\b|\b(pip3?|apt|apt-get|npm|gem) +(-\S+ +)*(install|update|ci)\b")
            .is_match(step)
    };
    let (installs, others): (Vec<_>, Vec<_>) =
        regex!("&&|;").split(setup).map(str::trim).partition(is_install);
    let rest = if installs.is_empty() { setup.trim().to_owned() } else { others.join(" && ") };
    (installs, rest)
}

impl Test {
    fn into_listed(self, setup: String) -> ListedTest {
        let minutes = self.timeout.filter(|&minutes| minutes > 0.0).unwrap_or(DEFAULT_MINUTES);
        let time_limit = Duration::try_from_secs_f64(minutes * 60.0).unwrap_or(MAX_DURATION);
        let command = CommandTest {
            earlier_setups: Vec::new(),
            setup,
            run: self.run,
            input: self.input.unwrap_or_default(),
            output: self.output.unwrap_or_default(),
            comparison: self.comparison.unwrap_or(OutputMatch::Included),
            time_limit: Some(time_limit.min(MAX_DURATION)),
        };
        ListedTest {
            id: self.name,
            points: self.points,
            command: Some(command),
            ..ListedTest::default()
        }
    }
}
