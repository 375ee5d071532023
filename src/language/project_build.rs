//! Builds an assembled [`Project`], or finds its build in the cache.
//!
//! A build may take several attempts, with other sources (see `source_plan.rs`) or with fewer of the
//! language's flags. Each attempt has a cache entry, which holds the folder `files` and a
//! [`CachedBuild`] in `outcome.json`. A compile error is cached too, but only once the toolchain has
//! been shown to work. A build that exceeds a limit is never cached.
//!
//! On its own, `entry` in this file is the entry point: the source or class where a program starts.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::class_file::launchable_class;
use super::compile::{Compilation, build_limits, compile};
use super::definition::is_match;
use super::flags::{flags_for, support_flags};
use super::installation::which;
use super::prebuilt::is_elf;
use super::program::{BuiltProgram, Origin, Program};
use super::project::Project;
use super::{BuildError, BuildRequest, Builder, Toolchain, build_log, entry};
use crate::cache::Key;
use crate::config::EntryKind;
use crate::model::SuppliedFile;
use crate::sandbox::Mount;
use crate::text::fold_name;

/// The most sets of sources that are tried.
const MAX_SOURCE_SETS: usize = 6;

/// One project to build. The program borrows for `'a`, and may outlive the request.
pub struct ProjectBuild<'a, 'r> {
    pub builder: &'a Builder,
    pub toolchain: &'a Toolchain,
    pub request: BuildRequest<'r>,
    pub project: Project,
    /// Checks that the toolchain works. It is called before the sources are blamed for a failure,
    /// and its error is returned instead.
    pub check_toolchain: &'r dyn Fn() -> Result<(), BuildError>,
}

/// The `{sources}` and `{flags}` of one run of the build command.
struct BuildArguments {
    sources: Vec<PathBuf>,
    flags: Vec<String>,
}

enum AttemptResult<'a> {
    Built(Box<BuiltProgram<'a>>),
    Failed { log: String },
}

/// The result of an attempt, as its cache entry stores it.
#[derive(Serialize, Deserialize)]
enum CachedBuild {
    /// `entry` and `executable` are those of [`BuiltProgram`].
    Built {
        entry: String,
        executable: Option<PathBuf>,
        log: String,
    },
    Failed {
        log: String,
    },
}

impl<'a> ProjectBuild<'a, '_> {
    pub fn run(mut self) -> Result<Program<'a>, BuildError> {
        let result = self.try_source_sets();
        if let Err(BuildError::Rejected(log)) = &result {
            let misspelt = self.project.correct_imports(&self.toolchain.language);
            let mut errors = log.lines().filter(|line| line.contains("error"));
            if errors.any(|error| misspelt.iter().any(|import| error.contains(import))) {
                return self.try_source_sets();
            }
        }
        result
    }

    fn try_source_sets(&self) -> Result<Program<'a>, BuildError> {
        let language = &self.toolchain.language;
        let support = match self.request.precompiled {
            Some(precompiled) => Some(precompiled.folder.clone()),
            None => {
                let flags = support_flags(language, self.request);
                self.builder.support(self.toolchain, &self.project.files, &flags)?
            }
        };
        let mut plan = self.project.sources.clone();
        let mut failures = Vec::new();
        loop {
            let sources = plan.sources();
            let log = match self.build_sources(&sources, support.as_ref())? {
                AttemptResult::Built(built) => return self.accept(built, &sources),
                AttemptResult::Failed { log } => log,
            };
            if is_match(&language.table.too_large, &log) {
                let message = "its global variables are too large to fit in memory";
                return Err(BuildError::TooLarge(message.into()));
            }
            // A problem's own command decides for itself what is compiled.
            let tries_again = self.request.spec.command.is_empty() && plan.revise(&log, language);
            failures.push((sources, log));
            if !tries_again || failures.len() == MAX_SOURCE_SETS {
                return Err(BuildError::Rejected(self.explain(&failures)));
            }
        }
    }

    /// Returns the program that was built from `sources`, with a warning if some were left out. If the
    /// only one that has the problem's name was left out, it may have been the real program.
    fn accept(
        &self,
        mut built: Box<BuiltProgram<'a>>,
        sources: &[PathBuf],
    ) -> Result<Program<'a>, BuildError> {
        let has_problems_name = |name: &PathBuf| {
            let stem = name.file_stem().unwrap_or_default().to_string_lossy();
            fold_name(&stem) == fold_name(self.request.problem_id)
        };
        let mut left_out = self.project.sources.sources();
        left_out.retain(|name| !sources.contains(name));
        if let Some(rival) = left_out.iter().find(|name| has_problems_name(name))
            && !sources.iter().any(has_problems_name)
        {
            return Err(BuildError::Ambiguous(format!(
                "{} builds only without {}, which may be the real program; remove one of them",
                self.project.entry.display(),
                rival.display()
            )));
        }
        if !left_out.is_empty() {
            let names: Vec<_> = left_out.iter().map(|name| name.to_string_lossy()).collect();
            built.add_warning(&format!("It builds only without {}.", names.join(", ")));
        }
        Ok(self.builder.program(Origin::Built(built)))
    }

    /// Builds these sources. If that fails, it tries the language's fallbacks, each of which drops
    /// one of the language's own flags. A failure has the log of the first attempt.
    fn build_sources(
        &self,
        sources: &[PathBuf],
        support: Option<&Mount>,
    ) -> Result<AttemptResult<'a>, BuildError> {
        let language = &self.toolchain.language;
        let attempt_without = |dropped_prefix| BuildArguments {
            sources: sources.to_vec(),
            flags: flags_for(language, self.request, dropped_prefix),
        };
        let first = attempt_without(None);
        let log = match self.attempt(&first, support)? {
            AttemptResult::Failed { log } if self.request.spec.command.is_empty() => log,
            result => return Ok(result),
        };
        for fallback in language.table.fallbacks.iter().flatten() {
            let attempt = attempt_without(Some(&fallback.without));
            let applies = fallback.when.as_ref().is_none_or(|pattern| pattern.is_match(&log));
            if applies
                && attempt.flags != first.flags
                && let AttemptResult::Built(mut built) = self.attempt(&attempt, support)?
            {
                // What the first attempt objected to may still explain a failure.
                let dropped = first.flags.iter().filter(|flag| !attempt.flags.contains(flag));
                let dropped = dropped.cloned().collect::<Vec<_>>().join(" ");
                let objections = build_log::warnings(&log, language, &self.project);
                built.add_warning(&format!(
                    "It was built without {dropped}, with which it gets:\n{objections}"
                ));
                return Ok(AttemptResult::Built(built));
            }
        }
        Ok(AttemptResult::Failed { log })
    }

    /// Runs the build command once, unless the cache has the result.
    fn attempt(
        &self,
        attempt: &BuildArguments,
        support: Option<&Mount>,
    ) -> Result<AttemptResult<'a>, BuildError> {
        let Self { builder, toolchain, project, .. } = self;
        let cache_entry = builder.cache.releasable_entry(self.key(attempt), |folder| {
            let result = self.compile(attempt, support, &folder.join("files"))?;
            let json = serde_json::to_vec(&result).map_err(io::Error::from)?;
            fs::write(folder.join("outcome.json"), json).map_err(BuildError::from)
        })?;

        let json = fs::read(cache_entry.join("outcome.json"))?;
        let (entry, executable, log) =
            match serde_json::from_slice(&json).map_err(io::Error::from)? {
                CachedBuild::Built { entry, executable, log } => (entry, executable, log),
                CachedBuild::Failed { log } => return Ok(AttemptResult::Failed { log }),
            };
        let folder = builder.sandbox.mount_build(&cache_entry.join("files"));
        // The build may have removed a data file.
        let data_files = (project.data_names.iter())
            .map(|name| SuppliedFile { path: folder.host.join(name), name: name.clone() })
            .filter(|file| file.path.is_file())
            .collect();
        Ok(AttemptResult::Built(Box::new(BuiltProgram {
            toolchain,
            folder,
            support: support.cloned(),
            flags: attempt.flags.clone(),
            entry,
            executable,
            has_driver: project.has_driver,
            is_diagnostic: self.request.is_diagnostic,
            renames: project.renames.clone(),
            own_code: project.own_code.clone(),
            code_to_copy: project.code_to_copy(&toolchain.language),
            entry_folder: project.entry.with_file_name(""),
            data_files,
            legacy_encoding: project.legacy_encoding,
            warnings: build_log::warnings(&log, &toolchain.language, project),
            quoted_paths: Default::default(),
            finds_leaks: false,
            screen: None,
            suite: None,
        })))
    }

    /// Returns the hash of everything that decides what an attempt makes.
    fn key(&self, BuildArguments { sources, flags }: &BuildArguments) -> Key {
        let Project { files, entry, main_class, has_driver, .. } = &self.project;
        let BuildRequest { spec, problem_id, .. } = self.request;
        let mut key = Key::of("build with its log");
        // The fingerprint covers the language's table.
        key.part(self.toolchain.fingerprint);
        // What a compiler can read depends on the sandbox.
        key.part([self.builder.sandbox.isolation() as u8]);
        // The problem's id helps to choose the main class, which is cached with the build.
        key.part(if self.starts_in_class() { problem_id } else { "" });
        let settings =
            (entry, main_class, has_driver, sources, flags, &spec.command, &spec.executable);
        key.part(format!("{settings:?}"));
        if let Some(precompiled) = self.request.precompiled {
            key.part(precompiled.key);
        }
        for file in files {
            key.part(file.name.as_os_str().as_encoded_bytes()).part(&file.contents);
        }
        key.finish()
    }

    fn starts_in_class(&self) -> bool {
        self.toolchain.language.entry_kind() == EntryKind::Class
    }

    /// Returns the problem's own build command if it has one, or else the language's.
    fn command(&self) -> Result<&[String], BuildError> {
        let command = &self.request.spec.command;
        let Some(program) = command.first() else {
            return Ok(self.toolchain.language.table.build.as_deref().unwrap_or_default());
        };
        let is_bare_name = !program.contains(['/', '{']);
        if is_bare_name && which(program).is_none() {
            return Err(BuildError::NoToolchain(format!(
                "`{program}`, which builds this problem's programs, is not on the PATH; install it"
            )));
        }
        Ok(command)
    }

    /// Runs the build command, which leaves its files in `destination`.
    fn compile(
        &self,
        attempt: &BuildArguments,
        support: Option<&Mount>,
        destination: &Path,
    ) -> Result<CachedBuild, BuildError> {
        let Self { builder, toolchain, request, project, check_toolchain } = self;
        let table = &toolchain.language.table;
        let mut limits = build_limits(table);
        limits.time = limits.time.max(request.spec.build_time.unwrap_or_default());

        // The `./` keeps a name such as `-x.c` from being read as an option.
        let sources = attempt.sources.iter().map(|name| Path::new(".").join(name));
        let mut placeholders = (toolchain.placeholders(limits.memory, support))
            .with("entry", &project.entry)
            .with_list("sources", sources)
            .with_list("flags", &attempt.flags);
        let mut command = self.command()?;
        // A driver (see `driver.rs`) may have its own build command, in which `{build}` stands for
        // the language's.
        if project.has_driver
            && let Some(driver) = &table.function
            && let Some(driver_command) = &driver.build
        {
            let wrapped = placeholders.expand(command);
            placeholders = placeholders.with_list("build", wrapped);
            command = driver_command;
        }

        let invocation = toolchain.invocation(command, &placeholders, support);
        match compile(&builder.sandbox, invocation, &limits, &project.files, destination)? {
            Compilation::Succeeded { log } => self.find_entry(destination, log),
            Compilation::Failed { log } => {
                check_toolchain()?;
                Ok(CachedBuild::Failed { log })
            }
            Compilation::Stopped { cause, log } => {
                check_toolchain()?;
                let log = build_log::excerpt(&log, &toolchain.language, project);
                let message = format!("the build {cause}\n{log}");
                Err(BuildError::Rejected(message.trim_end().into()))
            }
        }
    }

    /// Finds the entry point or the executable among the files that a successful build left in
    /// `folder`.
    fn find_entry(&self, folder: &Path, log: String) -> Result<CachedBuild, BuildError> {
        let project = &self.project;
        let BuildRequest { spec, problem_id, .. } = self.request;
        let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let paths = files.map(|file| file.into_path());
        let mut run_command = self.toolchain.language.table.run.iter().flatten();
        let runs_entry = run_command.any(|word| word.contains("{entry}"));

        let mut entry = project.entry.display().to_string();
        let mut executable = spec.executable.clone();
        if let Some(name) = &executable {
            if !folder.join(name).is_file() {
                let message = format!("the build did not make {}", name.display());
                return Err(BuildError::Rejected(message));
            }
        } else if self.starts_in_class() && !project.has_driver {
            let classes = paths
                .filter(|path| path.extension().unwrap_or_default() == "class")
                .filter_map(|path| launchable_class(&fs::read(path).ok()?))
                .collect();
            let required = project.main_class.as_deref();
            entry = entry::main_class(classes, required, project.file(&project.entry), problem_id)?;
        } else if !spec.command.is_empty() && !runs_entry {
            // The language would run `a.out` or the like, which the problem's command need not
            // make.
            let names = paths
                .filter(|path| is_elf_program(path))
                .filter_map(|path| Some(path.strip_prefix(folder).ok()?.into()))
                .collect();
            executable = Some(entry::main_executable(names, problem_id)?);
        }
        Ok(CachedBuild::Built { entry, executable, log })
    }

    /// Makes the message of a build that failed, from the sources and the log of each attempt. It has
    /// the first log. A broken draft there may hide the program's own errors, so it also has the log
    /// of the next attempt, if that left a source out.
    fn explain(&self, failures: &[(Vec<PathBuf>, String)]) -> String {
        let language = &self.toolchain.language;
        let excerpt = |log| build_log::excerpt(log, language, &self.project);
        let (first_sources, first_log) = &failures[0];
        let mut message = excerpt(first_log);
        if let Some((sources, log)) = failures.get(1) {
            let left_out = first_sources.iter().filter(|name| !sources.contains(name));
            let left_out: Vec<_> = left_out.map(|name| name.to_string_lossy()).collect();
            let adds_errors = !is_match(&language.table.undefined, log) && !first_log.contains(log);
            if !left_out.is_empty() && adds_errors {
                message += &format!("\nWithout {}:\n{}", left_out.join(", "), excerpt(log));
            }
        }
        build_log::with_hints(message, first_log, language)
    }
}

/// Tells whether a file is an executable, and not an object file or a shared library.
fn is_elf_program(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension != "o" && extension != "so" && is_elf(path)
}
