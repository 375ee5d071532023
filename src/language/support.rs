//! Prepares a language's *support folder*, which its builds and runs see as `{support}`.
//!
//! The folder holds the files that the language's table spells out, and whatever its support
//! command makes: a precompiled `bits/stdc++.h`, class-data archives for the JVM, or Go's common
//! standard packages. It is made once per toolchain and cached. The command only saves time, so
//! if it fails, programs are built and run with only the table's files.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::cached_files::write_files;
use super::compile::{Compilation, build_limits, compile};
use super::sources::SourceFile;
use super::{BuildError, Builder, Toolchain};
use crate::cache::Key;
use crate::locking::lock;
use crate::sandbox::Mount;

pub(super) const COMMAND_TIME_LIMIT: Duration = Duration::from_secs(300);

impl Builder {
    /// Returns the support folder for a build of `sources`, if their language has one. There is
    /// one for each list of `flags`.
    pub(super) fn support(
        &self,
        toolchain: &Toolchain,
        sources: &[SourceFile],
        flags: &[String],
    ) -> Result<Option<Mount>, BuildError> {
        let Some(support) = &toolchain.language.table.support else { return Ok(None) };
        let files: Vec<_> =
            support.files.iter().map(|(name, text)| SourceFile::new(name, text.as_str())).collect();
        let needs_command = (support.when.as_ref())
            .is_none_or(|pattern| sources.iter().any(|file| pattern.is_match(&file.text())));

        let folder = if needs_command
            && let Some(folder) =
                self.run_support_command(toolchain, &support.command, &files, flags)
        {
            folder
        } else {
            let key = Key::of("support files").part(toolchain.fingerprint).finish();
            self.cache.entry(key, |folder| write_files(&files, folder))?
        };
        Ok(Some(self.sandbox.mount(&folder, "support")))
    }

    /// Returns the folder that the command made, now or earlier, or `None` if the command fails.
    fn run_support_command(
        &self,
        toolchain: &Toolchain,
        command: &[String],
        files: &[SourceFile],
        flags: &[String],
    ) -> Option<PathBuf> {
        // Somebody may have deleted the cache under a running server.
        if let Some(earlier_result) = lock(&toolchain.support_folders).get(flags)
            && earlier_result.as_deref().is_none_or(Path::exists)
        {
            return earlier_result.clone();
        }

        let table = &toolchain.language.table;
        let mut limits = build_limits(table);
        limits.time = COMMAND_TIME_LIMIT;
        let placeholders = toolchain.placeholders(limits.memory, None).with_list("flags", flags);
        let invocation = toolchain.invocation(command, &placeholders, None);
        let key = Key::of("support").part(toolchain.fingerprint).part(flags.join("\0")).finish();
        let result = self.cache.entry(key, |folder| {
            match compile(&self.sandbox, invocation, &limits, files, folder)? {
                Compilation::Succeeded { .. } => Ok(()),
                _ => Err(BuildError::Rejected("the support command failed".into())),
            }
        });

        // The command is not to blame for an internal error, so the next build tries it again.
        if !matches!(result, Err(BuildError::Internal(_))) {
            lock(&toolchain.support_folders).insert(flags.to_vec(), result.clone().ok());
        }
        result.ok()
    }
}
