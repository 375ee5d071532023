//! Describes a run of a linter, or of any other command of a problem's, on a program's own sources.

use std::path::Path;

use super::installation::file_stamp;
use super::{Program, SourceFile};
use crate::model::Limits;
use crate::sandbox::{Contents, Execution};

impl Program<'_> {
    /// Returns a text that changes whenever the program of this name does, if it is installed.
    pub fn identity_of_command(&self, name: &str) -> Option<String> {
        Some(file_stamp(&self.built()?.toolchain.find_program(name)?.0))
    }

    /// Describes a run of `command` among `sources`, for which `{sources}` stands. The error says that
    /// the linter is missing.
    pub fn linter_execution<'e>(
        &self,
        command: &[String],
        sources: &'e [SourceFile],
        limits: &Limits,
    ) -> Result<Execution<'e>, String> {
        let toolchain = self.built().ok_or("the submission has no sources")?.toolchain;
        let names = sources.iter().map(|source| Path::new(".").join(&source.name));
        let placeholders = toolchain.placeholders(limits.memory, None).with_list("sources", names);
        let mut invocation = toolchain.invocation(command, &placeholders, None);
        // A word with a slash or a placeholder is a path already.
        if !command[0].contains(['/', '{']) {
            let missing = || format!("`{}` is not on the PATH; install it", command[0]);
            let (program, mounts) = toolchain.find_program(&command[0]).ok_or_else(missing)?;
            invocation.command[0] = program.into();
            invocation.show(mounts);
        }
        let mut execution = invocation.into_execution(limits);
        for SourceFile { name, contents } in sources {
            // Linters object to a mode that does not fit the first line, and no student chooses the mode.
            let is_script = contents.starts_with(b"#!");
            let file = if is_script { Contents::Bytes(contents) } else { Contents::Text(contents) };
            execution.add_file(name, file);
        }
        Ok(execution)
    }
}
