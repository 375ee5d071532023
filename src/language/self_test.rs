//! Proves that a toolchain works, so that its defects are never blamed on a submission.
//!
//! A language's self-test is a small program that copies one line from its input to its output.
//! A pass is recorded in the cache, and a recorded pass is enough to start building. Before a
//! compile error counts against a submission, the test is run afresh, though only once in a
//! process.

use std::process;
use std::time::{Duration, SystemTime};

use super::compile::LOG_WIDTH;
use super::project::Project;
use super::project_build::ProjectBuild;
use super::sources::SourceFile;
use super::toolchain::unavailable;
use super::{BuildError, BuildRequest, Builder, Checks, Language, Program, Toolchain};
use crate::cache::Key;
use crate::config::SelfTest;
use crate::model::{BuildSpec, Failure, Limits, Submission};
use crate::sandbox::{Retry, sealed_file};
use crate::text::clip;

/// The test's input, which also shows that text beyond ASCII survives.
const INPUT: &[u8] = "Łódź ✓\n".as_bytes();
/// The most lines that are shown of a failed test's output.
const OUTPUT_LINES: usize = 8;

impl Builder {
    /// Checks that a language's toolchain is installed and passes its self-test. An earlier pass
    /// in the same kind of sandbox counts.
    pub fn check_toolchain(&self, language: &Language) -> Result<(), BuildError> {
        let key = Key::of("self-test")
            .part(self.toolchain(language)?.fingerprint)
            .part([self.sandbox.isolation() as u8])
            .finish();
        if self.cache.read_note(key).is_none() {
            self.self_test(language)?;
            self.cache.store_note(key, b"passed");
        }
        Ok(())
    }

    /// Runs a language's self-test, unless this builder already has.
    pub fn self_test(&self, language: &Language) -> Result<(), BuildError> {
        let toolchain = self.toolchain(language)?;
        let run = || self.run_self_test(toolchain);
        let result = match toolchain.self_test_result.get_or_init(run) {
            // An internal error says nothing about the toolchain, so the test is tried again.
            Err(BuildError::Internal(_)) => run(),
            result => result.clone(),
        };
        result.map_err(|error| {
            let cause = format!("{} fails its self-test\n{error}", toolchain.tool.display());
            unavailable(language, cause.trim_end())
        })
    }

    /// Checks that the toolchain can build with sanitizers, whose libraries some systems pack apart.
    pub(super) fn check_sanitizers(&self, toolchain: &Toolchain) -> Result<(), BuildError> {
        let Some(test) = &toolchain.language.table.self_test else { return Ok(()) };
        self.build_self_test(toolchain, test, Checks::Sanitizers).map(drop).map_err(|error| {
            BuildError::NoToolchain(format!(
                "{} cannot build with sanitizers; install their libraries, such as libasan and libubsan\n{error}",
                toolchain.tool.display()
            ))
        })
    }

    fn build_self_test<'a>(
        &'a self,
        toolchain: &'a Toolchain,
        test: &SelfTest,
        checks: Checks,
    ) -> Result<Program<'a>, BuildError> {
        // A file that no earlier build had forces a real build, since none in the cache can match.
        let nonce = format!("{:?} {}", SystemTime::now(), process::id());
        let files = [SourceFile::new(&test.file, &*test.source), SourceFile::new("nonce", nonce)];
        let submission = Submission::Path(test.file.clone().into());
        let spec = BuildSpec::default();
        let mut request = BuildRequest::new(&submission, "", &spec);
        request.is_diagnostic = checks == Checks::Sanitizers;
        let project = Project::assemble(&files, &toolchain.language, request, None)?;
        // A failed build would otherwise check the toolchain by running this very test.
        let check_toolchain = &|| Ok(());
        ProjectBuild { builder: self, toolchain, request, project, check_toolchain }.run()
    }

    /// Builds and runs the test program. A language that has none passes.
    fn run_self_test(&self, toolchain: &Toolchain) -> Result<(), BuildError> {
        let Some(test) = &toolchain.language.table.self_test else { return Ok(()) };
        let program = self.build_self_test(toolchain, test, Checks::None)?;

        let stdin = sealed_file(INPUT)?;
        let limits = Limits { time: Duration::from_secs(10), ..Limits::default() };
        let mut execution = program.execution(&limits);
        execution.stdin = Some(&stdin);
        execution.retry = Retry::Never;
        let finished = self.sandbox.run(&execution)?;

        let stdout = finished.stdout_bytes()?;
        let any_exit_code = false;
        let cause = match Failure::of_run(&finished.facts, &limits, any_exit_code) {
            Some(failure) => failure.message,
            None if stdout.trim_ascii() == INPUT.trim_ascii() => return Ok(()),
            None => "it did not copy its input".into(),
        };
        if finished.facts.disturbance.is_some() {
            return Err(BuildError::Internal(cause));
        }
        let output = clip(&[stdout, finished.stderr].concat(), OUTPUT_LINES, LOG_WIDTH);
        Err(BuildError::Rejected(format!("{cause}\n{output}")))
    }
}
