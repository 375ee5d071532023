//! Chooses the language that a submission is built in.
//!
//! A build chooses among this machine's toolchains. A cluster's coordinator makes the same choice
//! among its workers' toolchains, to learn which worker can take a job.

use std::path::Path;

use super::entry::ambiguous;
use super::prebuilt::is_elf;
use super::sources::{SourceFile, read_files};
use super::start::{Candidate, choose_start};
use super::{BuildError, BuildRequest, Builder, Language};
use crate::model::{COMMAND_FRAMEWORK, Submission};

/// A test of whether a language's toolchain is installed and works.
type IsAvailable<'a> = &'a dyn Fn(&Language) -> bool;

/// What a machine must have in order to build and run a submission.
#[derive(Clone, Copy, Debug)]
pub enum Requirement<'a> {
    /// Any machine will do. That includes a submission that every machine would refuse.
    Nothing,
    Toolchain(&'a Language),
    /// The submission is machine code, which needs a processor like this machine's.
    Processor,
}

impl Builder {
    /// Returns what a build would need, without building. It fails only if the submission's files
    /// cannot be read.
    pub fn requirement(
        &self,
        request: BuildRequest,
        is_available: IsAvailable,
    ) -> Result<Requirement<'_>, BuildError> {
        let Submission::Path(path) = request.submission else { return Ok(Requirement::Nothing) };
        if self.is_prebuilt(path, request) {
            return Ok(if is_elf(path) { Requirement::Processor } else { Requirement::Nothing });
        }
        Ok(match self.choose_language(path, &read_files(path)?, request, is_available) {
            Ok(language)
                if language.is_allowed_by(request.spec) || request.spec.suite.is_some() =>
            {
                Requirement::Toolchain(language)
            }
            _ => Requirement::Nothing,
        })
    }

    /// Chooses the language for `files`, which were read from `path`. The caller must still check
    /// that the problem allows it.
    pub(super) fn choose_language(
        &self,
        path: &Path,
        files: &[SourceFile],
        request: BuildRequest,
        is_available: IsAvailable,
    ) -> Result<&Language, BuildError> {
        if let Some(suite) = &request.spec.suite
            && suite.framework != COMMAND_FRAMEWORK
        {
            let requested = request.language.and_then(|name| self.catalog.named(name).ok());
            let requested = requested.map(|language| language.id.as_str());
            let framework = self.catalog.framework(&suite.framework, request.spec, requested);
            let language = framework.map_err(BuildError::Internal)?.language;
            let is_code = |file: &SourceFile| {
                language.is_code(&file.name) || self.catalog.of_file(&file.name).is_some()
            };
            return if files.iter().any(is_code) {
                Ok(language)
            } else {
                Err(self.no_source_error(path))
            };
        }
        if let Some(name) = request.language {
            return self.catalog.named(name).map_err(BuildError::Unreadable);
        }
        let Some(by_extension) = self.language_of_start(files, request)? else {
            return Err(self.no_source_error(path));
        };

        // A problem may prefer another language for these files, as PyPy to Python.
        let mut allowed =
            self.catalog.all().iter().filter(|known| known.is_allowed_by(request.spec));
        if let Some(preferred_id) = request.spec.prefers.get(&by_extension.id)
            && let Some(preferred) = allowed.clone().find(|known| known.id == *preferred_id)
            && is_available(preferred)
        {
            return Ok(preferred);
        }
        // The problem may also allow only a language that is `like` the files' own, such as PyPy
        // alone. The catalog lists the original first, so the original wins if both are allowed.
        Ok(allowed.find(|known| known.is_or_is_like(&by_extension.id)).unwrap_or(by_extension))
    }

    /// Returns the language of the source that starts the program, or `None` if no file is a source.
    fn language_of_start(
        &self,
        files: &[SourceFile],
        request: BuildRequest,
    ) -> Result<Option<&Language>, BuildError> {
        let language_of = |file: &SourceFile| self.catalog.of_file(&file.name);
        if let Some(start) = files.iter().find(|file| request.roles.is_start(&file.name)) {
            return Ok(language_of(start));
        }
        let candidates: Vec<_> = (files.iter())
            .filter(|file| !request.roles.is_for_other_problem(&file.name))
            .filter_map(|file| Some(Candidate::new(file, language_of(file)?, request.problem_id)))
            .collect();
        let is_mixed = |indices: &[usize]| {
            indices
                .iter()
                .any(|&at| candidates[at].language.id != candidates[indices[0]].language.id)
        };
        let mut likeliest: Vec<_> = (0..candidates.len()).collect();
        if is_mixed(&likeliest) {
            let chosen = choose_start(&candidates, request.spec.function.as_ref());
            likeliest = chosen.map_or_else(|tied| tied, |start| vec![start]);
        }
        if is_mixed(&likeliest) {
            return Err(ambiguous(&candidates, &likeliest));
        }
        Ok(likeliest.first().and_then(|&index| language_of(candidates[index].file)))
    }

    fn no_source_error(&self, path: &Path) -> BuildError {
        let extensions: Vec<_> = (self.catalog.originals())
            .map(|language| format!(".{}", language.extensions()[0]))
            .collect();
        BuildError::Unreadable(format!(
            "no source found in {}; a source's name ends in one of {}",
            path.display(),
            extensions.join(" ")
        ))
    }
}
