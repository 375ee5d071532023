//! Chooses the language that builds a submission, among the toolchains that are to be had.

use std::path::Path;

use super::ready_made::is_elf;
use super::sources::{self, SourceFile};
use super::{BuildError, BuildRequest, Builder, Language, entry};
use crate::model::{BuildSpec, Submission};

/// Says whether a language's toolchain works.
type Works<'a> = &'a dyn Fn(&Language) -> bool;

/// What a machine must have in order to build and run a submission.
#[derive(Clone, Copy, Debug)]
pub enum Requirement<'a> {
    /// Also for one that any machine would refuse before looking for a toolchain.
    Nothing,
    Toolchain(&'a Language),
    /// A processor like this machine's.
    Processor,
}

impl Builder {
    /// What a build would need, where `works` stands for the toolchains of other machines. It
    /// fails only where the files cannot be read.
    pub fn requirement(
        &self,
        request: BuildRequest<'_>,
        works: Works<'_>,
    ) -> Result<Requirement<'_>, BuildError> {
        let Submission::Path(path) = request.submission else { return Ok(Requirement::Nothing) };
        if request.language.is_none() && self.is_ready_made(path) {
            return Ok(if is_elf(path) { Requirement::Processor } else { Requirement::Nothing });
        }
        let chosen = self.choose(path, &sources::read(path)?, request, works).ok();
        let allowed = chosen.filter(|language| language.is_allowed_by(request.spec));
        Ok(allowed.map_or(Requirement::Nothing, Requirement::Toolchain))
    }

    pub(super) fn choose(
        &self,
        path: &Path,
        files: &[SourceFile],
        request: BuildRequest<'_>,
        works: Works<'_>,
    ) -> Result<&Language, BuildError> {
        if let Some(name) = request.language {
            return self.catalog.named(name).map_err(BuildError::Unreadable);
        }
        let found = entry::language_of(files, &self.catalog, request.problem_id)?;
        found.map(|language| self.stand_in(language, request.spec, works)).ok_or_else(|| {
            let originals = self.catalog.all().iter().filter(|known| known.table.like.is_none());
            let known = originals.filter_map(|language| language.extensions().first());
            let known: Vec<_> = known.map(|extension| format!(".{extension}")).collect();
            BuildError::Unreadable(format!(
                "no source found in {}; a source's name ends in one of {}",
                path.display(),
                known.join(" ")
            ))
        })
    }

    /// What is used for sources whose extension says `language`: the problem's preference if that
    /// works, or a language like it where the problem takes only that.
    fn stand_in<'a>(
        &'a self,
        language: &'a Language,
        recipe: &BuildSpec,
        works: Works<'_>,
    ) -> &'a Language {
        let allowed = || self.catalog.all().iter().filter(|known| known.is_allowed_by(recipe));
        let preferred = allowed().find(|known| recipe.prefers.get(&language.id) == Some(&known.id));
        // The catalog lists a language before those that are like it.
        let is_kin = |known: &&Language| {
            known.id == language.id || known.table.like.as_ref() == Some(&language.id)
        };
        preferred
            .filter(|known| works(known))
            .or_else(|| allowed().find(is_kin))
            .unwrap_or(language)
    }
}
