//! Turns a submission of any kind into a program.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::cached::Order;
use super::function::Driver;
use super::program::{Built, Kind};
use super::project::Project;
use super::ready_made::own_command;
use super::scripted::Shell;
use super::sources::{self, SourceFile};
use super::{BuildError, Catalog, Language, Program, Toolchain};
use crate::cache::Cache;
use crate::model::{BuildSpec, PerLanguage, Problem, Submission};
use crate::sandbox::Sandbox;

/// What to build.
#[derive(Clone, Copy, Debug)]
pub struct BuildRequest<'a> {
    pub submission: &'a Submission,
    /// The problem's id, which helps to find the entry point.
    pub problem_id: &'a str,
    /// Overrides what the file's extension says.
    pub language: Option<&'a str>,
    /// The file or class where the program starts, which overrides the problem's setting.
    pub entry: Option<&'a str>,
    pub spec: &'a BuildSpec,
}

impl<'a> BuildRequest<'a> {
    pub fn new(submission: &'a Submission, problem: &'a str, recipe: &'a BuildSpec) -> Self {
        Self { submission, problem_id: problem, language: None, entry: None, spec: recipe }
    }

    pub fn for_problem(submission: &'a Submission, problem: &'a Problem) -> Self {
        Self::new(submission, &problem.info.id, &problem.spec.build)
    }
}

/// The outcome of a build, with what became known on the way to it.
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

/// Owns everything that builds share.
#[derive(Debug)]
pub struct Builder {
    pub catalog: Catalog,
    pub cache: Arc<Cache>,
    pub sandbox: Arc<Sandbox>,
    /// One for each language of the catalog.
    slots: Vec<Slot>,
    pub(super) shell: OnceLock<Result<Shell, BuildError>>,
}

/// What is found out about a toolchain at most once in a process.
#[derive(Debug, Default)]
pub(super) struct Slot {
    toolchain: OnceLock<Result<Toolchain, BuildError>>,
    pub self_test: OnceLock<Result<(), BuildError>>,
    /// What the support command made, unless it failed.
    pub support: OnceLock<Option<PathBuf>>,
}

impl Builder {
    pub fn new(catalog: Catalog, cache: Cache, mut sandbox: Sandbox) -> Self {
        sandbox.set_builds_folder(cache.root());
        Self::sharing(catalog, Arc::new(cache), Arc::new(sandbox))
    }

    /// A builder for other languages, with this one's cache and sandbox.
    pub fn with_catalog(&self, catalog: Catalog) -> Self {
        Self::sharing(catalog, Arc::clone(&self.cache), Arc::clone(&self.sandbox))
    }

    fn sharing(catalog: Catalog, cache: Arc<Cache>, sandbox: Arc<Sandbox>) -> Self {
        let slots = catalog.all().iter().map(|_| Slot::default()).collect();
        Self { catalog, cache, sandbox, slots, shell: OnceLock::new() }
    }

    pub fn build(&self, request: BuildRequest<'_>) -> Build<'_> {
        if let Some(entry) = request.entry {
            let entry = PerLanguage::same(entry.to_owned());
            let recipe = &BuildSpec { entry, ..request.spec.clone() };
            return self.build(BuildRequest { entry: None, spec: recipe, ..request });
        }
        let (mut language, mut toolchain) = (None, None);
        let kind = match request.submission {
            Submission::Builtin(name) => self.built_in_solver(name),
            Submission::Command(words) => own_command(words),
            Submission::Path(path) if request.language.is_none() && self.is_ready_made(path) => {
                self.executable(path)
            }
            Submission::Path(path) => sources::read(path).and_then(|files| {
                let works = |known: &Language| self.check(known).is_ok();
                let language = *language.insert(self.choose(path, &files, request, &works)?);
                self.check_allowed(language, request.spec)?;
                check_size(&files, request.spec)?;
                let toolchain = *toolchain.insert(self.toolchain(language)?);
                self.vouch_for(language, toolchain)?;
                self.build_sources(files, language, toolchain, request).map(Kind::Built)
            }),
        };
        Build { language, toolchain, program: kind.map(|kind| self.program(kind)) }
    }

    /// Where the problem asks for a function, sources without one that fits are refused, unless
    /// they read their input themselves.
    fn build_sources<'a>(
        &'a self,
        files: Vec<SourceFile>,
        language: &'a Language,
        toolchain: &'a Toolchain,
        BuildRequest { problem_id: problem, spec: recipe, .. }: BuildRequest<'_>,
    ) -> Result<Built<'a>, BuildError> {
        let build = |project| {
            let order = Order { language, toolchain, project, problem, recipe };
            self.build_project(order, &|| self.self_test(language))
        };
        let assemble = |files, driver| Project::assemble(files, language, problem, recipe, driver);
        let driver = recipe.function.as_ref().and_then(|wanted| Driver::new(language, wanted));
        let Some(driver) = driver else { return build(assemble(files, None)?) };

        let cause = match assemble(files.clone(), Some(driver))? {
            project if !project.is_driven => driver.absence(),
            _ if !recipe.command.is_empty() => {
                return Err(BuildError::Internal(
                    "a problem's own build command cannot build the driver of its [function]; remove `command` from [build]".to_owned(),
                ));
            }
            project => match build(project) {
                Err(BuildError::Rejected(log)) if driver.is_mismatch(&log) => log,
                built => return built,
            },
        };
        if driver.reads_input(&files) {
            build(assemble(files, None)?)
        } else {
            Err(driver.refusal(&cause))
        }
    }

    pub fn toolchain(&self, language: &Language) -> Result<&Toolchain, BuildError> {
        let found =
            self.slot(language).toolchain.get_or_init(|| Toolchain::find(language, &self.cache));
        found.as_ref().map_err(Clone::clone)
    }

    /// Whether the toolchain is installed and has passed its self-test.
    pub fn check(&self, language: &Language) -> Result<(), BuildError> {
        self.vouch_for(language, self.toolchain(language)?)
    }

    pub(super) fn slot(&self, language: &Language) -> &Slot {
        let position = self.catalog.all().iter().position(|known| known.id == language.id);
        &self.slots[position.expect("every language comes from the catalog")]
    }

    pub(super) fn program<'a>(&'a self, kind: Kind<'a>) -> Program<'a> {
        Program { sandbox: &self.sandbox, catalog: &self.catalog, kind }
    }

    fn check_allowed(&self, language: &Language, recipe: &BuildSpec) -> Result<(), BuildError> {
        let in_problem =
            |cause| BuildError::Internal(format!("the problem's settings name an {cause}"));
        let keyed = recipe
            .flags
            .by_id
            .keys()
            .chain(recipe.entry.by_id.keys())
            .chain(recipe.files.by_id.keys());
        for id in keyed.chain(&recipe.languages) {
            let known = self.catalog.named(id).map_err(in_problem)?;
            if known.id != *id {
                return Err(in_problem(format!(
                    "unknown language `{id}`; did you mean `{}`?",
                    known.id
                )));
            }
        }
        if language.is_allowed_by(recipe) {
            return Ok(());
        }
        let allowed =
            self.catalog.all().iter().filter(|known| recipe.languages.contains(&known.id));
        let names: Vec<_> = allowed.map(|known| known.name.as_str()).collect();
        Err(BuildError::Rejected(format!(
            "this problem does not take {}; write it in {}",
            language.name,
            names.join(" or ")
        )))
    }
}

fn check_size(files: &[SourceFile], recipe: &BuildSpec) -> Result<(), BuildError> {
    let size: u64 = files.iter().map(|file| file.contents.len() as u64).sum();
    match recipe.max_source_size {
        Some(most) if size > most.0 => Err(BuildError::Rejected(format!(
            "the source is larger than this problem's limit of {most}; shorten it"
        ))),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::ByteSize;

    /// With no build command and no self-test, these need no cell.
    const LANGUAGES: &str = "languages.shell = { extensions = ['sh'], tool = ['sh'], run = ['sh'] }
        languages.twin.like = 'shell'
        languages.absent = { like = 'shell', tool = ['no-such-tool'] }";

    /// The id of the language that builds a source of 4 bytes.
    fn built_by(recipe: &BuildSpec, language: Option<&str>) -> Result<String, BuildError> {
        let catalog = Catalog::new(&toml::from_str(LANGUAGES).unwrap()).unwrap();
        let builder = Builder::new(catalog, Cache::temporary().unwrap(), Sandbox::unconfined(1));
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.sh"), "true").unwrap();
        let submission = Submission::Path(folder.path().join("a.sh"));
        let request = BuildRequest { language, ..BuildRequest::new(&submission, "", recipe) };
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
        let within =
            |most| BuildSpec { max_source_size: Some(ByteSize(most)), ..BuildSpec::default() };
        assert!(built_by(&within(4), None).is_ok());
        let Err(BuildError::Rejected(log)) = built_by(&within(3), None) else { panic!() };
        assert!(log.contains(&format!("limit of {}", ByteSize(3))), "{log}");
    }
}
