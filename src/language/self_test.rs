//! Proves that a toolchain works, so that its faults are never taken for a submission's.

use std::time::Duration;

use super::cached::Order;
use super::compile::LOG_WIDTH;
use super::program::Kind;
use super::project::Project;
use super::sources::SourceFile;
use super::toolchain::no_toolchain;
use super::{BuildError, Builder, Language, Toolchain};
use crate::cache::Key;
use crate::model::{BuildSpec, Failure, Limits};
use crate::sandbox::{Retry, sealed_file};
use crate::text::clip;

const SELF_TEST_LINE: &str = "Łódź ✓\n";

impl Builder {
    /// Runs the self-test unless this toolchain has passed it before, in this kind of sandbox.
    pub(super) fn vouch_for(
        &self,
        language: &Language,
        toolchain: &Toolchain,
    ) -> Result<(), BuildError> {
        let isolation = [self.sandbox.isolation() as u8];
        let key = Key::of("self-test").part(toolchain.fingerprint).part(isolation).finish();
        if self.cache.read_note(key).is_none() {
            self.self_test(language)?;
            self.cache.store_note(key, b"passed");
        }
        Ok(())
    }

    /// Builds and runs the language's own small program, afresh but once in a process.
    pub fn self_test(&self, language: &Language) -> Result<(), BuildError> {
        let toolchain = self.toolchain(language)?;
        let Some(test) = &language.table.self_test else { return Ok(()) };
        let attempt = || {
            // A file that no earlier build had keeps the cache from answering.
            let nonce = format!("{:?} {}", std::time::SystemTime::now(), std::process::id());
            let files = vec![
                SourceFile { name: (&test.file).into(), contents: test.source.clone().into() },
                SourceFile { name: "nonce".into(), contents: nonce.into() },
            ];
            let recipe = BuildSpec::default();
            let project = Project::assemble(files, language, "", &recipe, None)?;
            let order = Order { language, toolchain, project, problem: "", recipe: &recipe };
            let program = self.program(Kind::Built(self.build_project(order, &|| Ok(()))?));
            let stdin = sealed_file(SELF_TEST_LINE.as_bytes())?;
            let limits = Limits { time: Duration::from_secs(10), ..Limits::default() };
            let mut execution = program.execution(&limits);
            execution.stdin = Some(&stdin);
            execution.retry = Retry::Never;
            let finished = self.sandbox.run(&execution)?;
            let facts = finished.facts;
            let stdout = finished.stdout_bytes()?;
            let failure = Failure::of_run(&facts, &limits, false);
            if failure.is_none() && stdout.trim_ascii() == SELF_TEST_LINE.trim().as_bytes() {
                return Ok(());
            }
            let cause =
                failure.map_or("it did not copy its input".to_owned(), |failure| failure.message);
            if facts.disturbance.is_some() {
                return Err(BuildError::Internal(cause));
            }
            let printed = clip(&[stdout, finished.stderr].concat(), 8, LOG_WIDTH);
            Err(BuildError::Rejected(format!("{cause}\n{printed}")))
        };
        let explain = |error: BuildError| {
            let cause = format!("{} fails its self-test\n{error}", toolchain.tool.display());
            no_toolchain(language, cause.trim_end())
        };
        match self.slot(language).self_test.get_or_init(attempt) {
            // That says nothing of the toolchain.
            Err(BuildError::Internal(_)) => attempt().map_err(explain),
            known => known.clone().map_err(explain),
        }
    }
}
