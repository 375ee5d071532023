//! [`Builder::build`] turns a submission of any kind into a program.
//!
//! Sources go through these steps, and the first that fails gives the error: read the files, choose
//! their language, check the problem's rules, check the toolchain, and build.

use std::path::Path;

use super::definition::is_match;
use super::driver::{Driver, missing_main_advice};
use super::prebuilt::invoke_user_command;
use super::program::{Origin, Program};
use super::project::Project;
use super::project_build::ProjectBuild;
use super::sources::{SourceFile, read_files, read_start};
use super::{BuildError, BuildRequest, Builder, Language, Toolchain};
use crate::model::{BuildSpec, Submission};
use crate::text::{decode, legacy_encoding, visible_line};

/// How much of each case's files is read to learn their encoding.
const CASE_SAMPLE_BYTES: u64 = 64 << 10;

/// The outcome of a build. The language and the toolchain are set if the build got far enough to
/// know them, even if it then failed.
#[derive(Debug)]
pub struct Build<'a> {
    pub language: Option<&'a Language>,
    pub toolchain: Option<&'a Toolchain>,
    pub program: Result<Program<'a>, BuildError>,
}

impl Build<'_> {
    /// Makes the outcome of a build that failed before its language was known.
    pub fn failed(error: BuildError) -> Self {
        Self { language: None, toolchain: None, program: Err(error) }
    }
}

impl Builder {
    /// Builds a submission, or finds its build in the cache.
    pub fn build(&self, request: BuildRequest) -> Build<'_> {
        if let Some(suite) = &request.spec.suite {
            return self.build_with_suite(request, suite).unwrap_or_else(Build::failed);
        }
        let invocation = match request.submission {
            Submission::Builtin(name) => self.invoke_solver(name),
            Submission::Command(words) => invoke_user_command(words),
            Submission::Path(path) if self.is_prebuilt(path, request) => {
                self.invoke_executable(path)
            }
            Submission::Path(path) => {
                return self.build_path(path, request).unwrap_or_else(Build::failed);
            }
        };
        let program = invocation.map(|invocation| self.program(Origin::Prebuilt(invocation)));
        Build { language: None, toolchain: None, program }
    }

    /// Builds a source or a folder. An error is returned only while the language is still unknown.
    /// A later one is part of the [`Build`].
    fn build_path(&self, path: &Path, request: BuildRequest) -> Result<Build<'_>, BuildError> {
        let files = read_files(path)?;
        let is_available = |language: &Language| self.check_toolchain(language).is_ok();
        let language = self.choose_language(path, &files, request, &is_available)?;

        let toolchain = self
            .check_rules(&files, language, request.spec)
            .and_then(|()| self.toolchain(language));
        let program = toolchain.clone().and_then(|toolchain| {
            self.check_toolchain(language)?;
            self.build_in_fitting_encoding(&files, toolchain, request)
                .map_err(|error| error.with_advice(zero_byte_advice(&files, language)))
        });
        Ok(Build { language: Some(language), toolchain: toolchain.ok(), program })
    }

    /// Builds `files`, which are normally converted to UTF-8. If their language takes any bytes, then
    /// sources in a legacy encoding stay as they are where the cases are not UTF-8 either, or where
    /// they build only so.
    fn build_in_fitting_encoding<'a>(
        &'a self,
        files: &[SourceFile],
        toolchain: &'a Toolchain,
        request: BuildRequest,
    ) -> Result<Program<'a>, BuildError> {
        let language = &toolchain.language;
        let is_legacy_code = |file: &SourceFile| {
            language.is_code(&file.name) && legacy_encoding(&file.contents).is_some()
        };
        if language.table.takes_any_bytes != Some(true) || !files.iter().any(is_legacy_code) {
            return self.build_files(files, toolchain, request);
        }
        let build = |keeps_legacy_bytes| {
            self.build_files(files, toolchain, BuildRequest { keeps_legacy_bytes, ..request })
        };
        let mut case_files = request.cases.iter().flat_map(|case| [&case.input, &case.answer]);
        let has_legacy_cases = case_files.any(|path| {
            read_start(path, CASE_SAMPLE_BYTES).is_ok_and(|start| legacy_encoding(&start).is_some())
        });
        match build(has_legacy_cases) {
            Err(error @ BuildError::Rejected(_)) => build(!has_legacy_cases).or(Err(error)),
            result => result,
        }
    }

    /// Builds `files` as a whole program. If the problem asks for a function, they are built with a
    /// driver that calls it (see `driver.rs`).
    fn build_files<'a>(
        &'a self,
        files: &[SourceFile],
        toolchain: &'a Toolchain,
        request: BuildRequest,
    ) -> Result<Program<'a>, BuildError> {
        let language = &toolchain.language;
        let spec = request.spec;
        let check_toolchain = &|| {
            self.self_test(language)?;
            if request.is_diagnostic { self.check_sanitizers(toolchain) } else { Ok(()) }
        };
        let build = |project| {
            ProjectBuild { builder: self, toolchain, request, project, check_toolchain }.run()
        };

        let driver = spec.function.as_ref().and_then(|signature| Driver::new(language, signature));
        let project = Project::assemble(files, language, request, driver)?;
        let Some(driver) = driver else {
            let advice = missing_main_advice(&project.files, language, spec, &self.catalog);
            return build(project).map_err(|error| error.with_advice(advice));
        };

        // `cause` is the reason why the driver cannot call the function. All other paths return.
        let cause = if !project.has_driver {
            format!("there is no function named `{}`", driver.signature.name)
        } else if !spec.command.is_empty() {
            return Err(BuildError::Internal(
                "a problem's own build command cannot build the driver of its [function]; remove `command` from [build]".into(),
            ));
        } else {
            match build(project) {
                Err(BuildError::Rejected(log)) if is_match(&driver.table.mismatch, &log) => log,
                result => return result,
            }
        };

        // No function fits the signature, but a program that reads the JSON itself is accepted too.
        if !driver.may_read_input(files) {
            return Err(driver.rejection(&cause));
        }
        build(Project::assemble(files, language, request, None)?)
    }

    /// Checks that a problem takes this language, and a submission of this size.
    pub(super) fn check_rules(
        &self,
        files: &[SourceFile],
        language: &Language,
        spec: &BuildSpec,
    ) -> Result<(), BuildError> {
        self.check_language_ids(spec).map_err(|cause| {
            BuildError::Internal(format!("the problem's settings name an {cause}"))
        })?;

        if !language.is_allowed_by(spec) {
            let allowed: Vec<_> = (self.catalog.all().iter())
                .filter(|known| spec.languages.contains(&known.id))
                .map(|known| known.name.as_str())
                .collect();
            return Err(BuildError::Rejected(format!(
                "this problem does not take {}; write it in {}",
                language.name,
                allowed.join(" or ")
            )));
        }

        let size: usize = files.iter().map(|file| file.contents.len()).sum();
        if let Some(max_size) = spec.max_source_size
            && size as u64 > max_size.0
        {
            return Err(BuildError::Rejected(format!(
                "the source is larger than this problem's limit of {max_size}; shorten it"
            )));
        }
        Ok(())
    }

    /// Checks that a problem's settings name each language by its exact id.
    fn check_language_ids(&self, spec: &BuildSpec) -> Result<(), String> {
        let ids = (spec.flags.by_id.keys())
            .chain(spec.entry.by_id.keys())
            .chain(spec.files.by_id.keys())
            .chain(&spec.languages);
        for id in ids {
            let exact_id = &self.catalog.named(id)?.id;
            if id != exact_id {
                return Err(format!("unknown language `{id}`; did you mean `{exact_id}`?"));
            }
        }
        Ok(())
    }
}

/// Returns advice if code still has zero bytes once it is decoded. That is how UTF-16 without a
/// byte-order mark looks, and a compiler's own messages about it are baffling.
fn zero_byte_advice(files: &[SourceFile], language: &Language) -> Option<String> {
    let file = files.iter().find(|file| {
        // A lone file is built as a source whatever its extension.
        let is_code = files.len() == 1 || language.is_code(&file.name);
        is_code && decode(&file.contents).contains('\0')
    })?;
    let name = visible_line(file.name.as_os_str().as_encoded_bytes());
    Some(format!("the source {name} contains zero bytes, as UTF-16 does; save the file as UTF-8"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cache::Cache;
    use crate::language::Catalog;
    use crate::sandbox::Sandbox;
    use crate::units::ByteSize;

    /// These languages have no build command and no self-test, so building them runs nothing.
    const LANGUAGES: &str = "languages.shell = { extensions = ['sh'], tool = ['sh'], run = ['sh'] }
        languages.twin.like = 'shell'
        languages.absent = { like = 'shell', tool = ['no-such-tool'] }";

    fn builder() -> Builder {
        let catalog = Catalog::new(&toml::from_str(LANGUAGES).unwrap()).unwrap();
        Builder::new(catalog, Cache::temporary().unwrap(), Sandbox::without_isolation(1))
    }

    /// Builds a source of 4 bytes, and returns the id of the language that was chosen.
    fn built_by(spec: &BuildSpec, language: Option<&str>) -> Result<String, BuildError> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.sh"), "true").unwrap();
        let submission = Submission::Path(folder.path().join("a.sh"));
        let request = BuildRequest { language, ..BuildRequest::new(&submission, "", spec) };
        let builder = builder();
        let build = builder.build(request);
        build.program.map(|_| build.language.unwrap().id.clone())
    }

    #[test]
    fn the_preferred_language_is_used_where_it_works_and_none_is_named() {
        let preferring = |id: &str| BuildSpec {
            prefers: [("shell".to_owned(), id.to_owned())].into(),
            ..BuildSpec::default()
        };
        assert_eq!(built_by(&preferring("twin"), None).unwrap(), "twin");
        assert_eq!(built_by(&preferring("twin"), Some("shell")).unwrap(), "shell");
        assert_eq!(built_by(&preferring("absent"), None).unwrap(), "shell");
    }

    #[test]
    fn a_source_over_the_limit_is_rejected_naming_it() {
        let limited_to =
            |bytes| BuildSpec { max_source_size: Some(ByteSize(bytes)), ..BuildSpec::default() };
        assert!(built_by(&limited_to(4), None).is_ok());
        let Err(BuildError::Rejected(log)) = built_by(&limited_to(3), None) else { panic!() };
        assert!(log.contains(&format!("limit of {}", ByteSize(3))), "{log}");
    }

    #[test]
    fn the_requests_entry_point_overrides_the_problems() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a.sh", "b.sh"] {
            std::fs::write(folder.path().join(name), "true").unwrap();
        }
        let submission = Submission::Path(folder.path().into());
        let mut spec = BuildSpec::default();
        spec.entry.by_id.insert("shell".into(), "a.sh".into());

        let builder = builder();
        for (entry, expected) in [(None, "a.sh"), (Some("b.sh"), "b.sh")] {
            let request = BuildRequest { entry, ..BuildRequest::new(&submission, "", &spec) };
            assert_eq!(builder.build(request).program.unwrap().entry().unwrap(), expected);
        }
    }
}
