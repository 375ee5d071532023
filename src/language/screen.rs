//! Builds a language's *screen*, which runs a program on many inputs after starting its runtime once.
//! `runner::screening` uses it.

use super::cached_files::write_files;
use super::compile::{Compilation, build_limits, compile};
use super::program::{Origin, Program};
use super::sources::SourceFile;
use super::{BuildError, Builder, Toolchain};
use crate::cache::Key;
use crate::config::ScreenTable;
use crate::sandbox::Mount;

impl Builder {
    /// Returns `program` as it is run by its language's screen. Returns `None` if there is no screen, or
    /// if that cannot be built, since ordinary runs then do the same work.
    pub fn under_screen<'a>(&self, program: &Program<'a>) -> Option<Program<'a>> {
        let mut screened = program.clone();
        let Origin::Built(built) = &mut screened.origin else { return None };
        let table = built.toolchain.language.table.screen.as_ref()?;
        if built.executable.is_some() || built.suite.is_some() || !built.data_files.is_empty() {
            return None;
        }
        built.screen = Some(self.screen_folder(built.toolchain, table).ok()?);
        Some(screened)
    }

    fn screen_folder(
        &self,
        toolchain: &Toolchain,
        table: &ScreenTable,
    ) -> Result<Mount, BuildError> {
        let files: Vec<_> =
            table.files.iter().map(|(name, text)| SourceFile::new(name, text.as_str())).collect();
        let key = Key::of("screen").part(toolchain.fingerprint).finish();
        let folder = self.cache.entry(key, |folder| {
            if table.prepare.is_empty() {
                return Ok(write_files(&files, folder)?);
            }
            let limits = build_limits(&toolchain.language.table);
            let placeholders = toolchain.placeholders(limits.memory, None);
            let invocation = toolchain.invocation(&table.prepare, &placeholders, None);
            match compile(&self.sandbox, invocation, &limits, &files, folder)? {
                Compilation::Succeeded { .. } => Ok(()),
                _ => Err(BuildError::Internal("the screen cannot be built".into())),
            }
        })?;
        Ok(self.sandbox.mount(&folder, "adapter"))
    }
}
