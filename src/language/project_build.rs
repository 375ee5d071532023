//! Builds an assembled [`Project`], or finds its build in the cache.
//!
//! A build's cache entry holds the folder `files` and a [`CachedBuild`] in `outcome.json`.
//! [`ProjectBuild::key`] hashes the inputs that name the cache entry. A compile error is cached
//! too, but only once the toolchain has been shown to work. A build that exceeds a limit is never
//! cached.
//!
//! On its own, `entry` in this file is the entry point: the source or class where a program starts.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::class_file::launchable_class;
use super::compile::{Compilation, LOG_WIDTH, build_limits, compile};
use super::definition::is_match;
use super::installation::which;
use super::prebuilt::is_elf;
use super::program::{BuiltProgram, Origin, Program};
use super::project::Project;
use super::staging::clean_log;
use super::{BuildError, BuildRequest, Builder, Toolchain, entry};
use crate::cache::Key;
use crate::config::EntryKind;
use crate::model::SuppliedFile;
use crate::sandbox::Mount;
use crate::text::clip;

/// The most lines that are shown of a log.
const LOG_LINES: usize = 40;

/// One project to build. The program borrows for `'a`, and may outlive the request.
pub struct ProjectBuild<'a, 'r> {
    pub builder: &'a Builder,
    pub toolchain: &'a Toolchain,
    pub request: BuildRequest<'r>,
    pub project: Project,
}

/// The result of a build, as its cache entry stores it.
#[derive(Serialize, Deserialize)]
enum CachedBuild {
    /// The fields are those of [`BuiltProgram`].
    Built {
        entry: String,
        executable: Option<PathBuf>,
    },
    Failed {
        log: String,
    },
}

/// A check that a toolchain works.
type ToolchainCheck<'a> = &'a dyn Fn() -> Result<(), BuildError>;

impl<'a> ProjectBuild<'a, '_> {
    /// Builds the project. If the build command fails, `check_toolchain` is called before the
    /// sources are blamed, and its error is returned instead.
    pub fn run(self, check_toolchain: ToolchainCheck) -> Result<Program<'a>, BuildError> {
        let Self { builder, toolchain, .. } = self;
        let support = builder.support(toolchain, &self.project.files)?;
        let cache_entry = builder.cache.releasable_entry(self.key(), |folder| {
            let result = self.compile(support.as_ref(), &folder.join("files"), check_toolchain)?;
            let json = serde_json::to_vec(&result).map_err(io::Error::from)?;
            fs::write(folder.join("outcome.json"), json).map_err(BuildError::from)
        })?;

        let json = fs::read(cache_entry.join("outcome.json"))?;
        let (entry, executable) = match serde_json::from_slice(&json).map_err(io::Error::from)? {
            CachedBuild::Built { entry, executable } => (entry, executable),
            CachedBuild::Failed { log } if is_match(&toolchain.language.table.too_large, &log) => {
                let message = "its global variables are too large to fit in memory";
                return Err(BuildError::TooLarge(message.into()));
            }
            CachedBuild::Failed { log } => return Err(BuildError::Rejected(self.explain(&log))),
        };

        let flags = self.flags();
        let folder = builder.sandbox.mount_build(&cache_entry.join("files"));
        let Project { renames, data_names, input_names, has_driver, .. } = self.project;
        // The build may have removed a data file.
        let data_files = (data_names.into_iter())
            .map(|name| SuppliedFile { path: folder.host.join(&name), name })
            .filter(|file| file.path.is_file())
            .collect();
        Ok(builder.program(Origin::Built(Box::new(BuiltProgram {
            toolchain,
            folder,
            support,
            flags,
            entry,
            executable,
            has_driver,
            renames,
            data_files,
            input_names,
        }))))
    }

    /// Returns the hash of everything that decides what the build makes.
    fn key(&self) -> Key {
        let Project { files, entry, main_class, has_driver, compiled_names, .. } = &self.project;
        let BuildRequest { spec, problem_id, .. } = self.request;
        let mut key = Key::of("build");
        // The fingerprint covers the language's table.
        key.part(self.toolchain.fingerprint);
        // What a compiler can read depends on the sandbox.
        key.part([self.builder.sandbox.isolation() as u8]);
        // The problem's id helps to choose the main class, which is cached with the build.
        key.part(if self.starts_in_class() { problem_id } else { "" });
        let flags = self.flags();
        let settings =
            (entry, main_class, has_driver, compiled_names, flags, &spec.command, &spec.executable);
        key.part(format!("{settings:?}"));
        for file in files {
            key.part(file.name.as_os_str().as_encoded_bytes()).part(&file.contents);
        }
        key.finish()
    }

    fn starts_in_class(&self) -> bool {
        self.toolchain.language.entry_kind() == EntryKind::Class
    }

    /// Returns the language's flags and then the problem's. A language's flag is left out if one of
    /// the problem's overrules it: `-std=c99` overrules any `-std=`, and a flag that asks for
    /// warnings overrules `-w`.
    fn flags(&self) -> Vec<String> {
        let language = &self.toolchain.language;
        let problem_flags = language.setting(&self.request.spec.flags);
        let is_overruled = |flag: &str| match flag.split_once('=') {
            Some((name, _)) => {
                problem_flags.iter().any(|other| other.split('=').next() == Some(name))
            }
            // A flag with a comma, such as `-Wl,-s`, passes options on to another tool.
            None => {
                flag == "-w"
                    && problem_flags
                        .iter()
                        .any(|other| other.starts_with("-W") && !other.contains(','))
            }
        };
        let kept = language.table.flags.iter().flatten().filter(|flag| !is_overruled(flag));
        kept.chain(problem_flags).cloned().collect()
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
        support: Option<&Mount>,
        destination: &Path,
        check_toolchain: ToolchainCheck,
    ) -> Result<CachedBuild, BuildError> {
        let Self { builder, toolchain, request, project } = self;
        let table = &toolchain.language.table;
        let mut limits = build_limits(table);
        limits.time = limits.time.max(request.spec.build_time.unwrap_or_default());

        // The `./` keeps a name such as `-x.c` from being read as an option.
        let sources = project.compiled_names.iter().map(|name| Path::new(".").join(name));
        let mut placeholders = (toolchain.placeholders(limits.memory, support))
            .with("entry", &project.entry)
            .with_list("sources", sources)
            .with_list("flags", self.flags());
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
            Compilation::Succeeded => self.find_entry(destination),
            Compilation::Failed { log } => {
                check_toolchain()?;
                Ok(CachedBuild::Failed { log })
            }
            Compilation::Stopped { cause, log } => {
                check_toolchain()?;
                let message = format!("the build {cause}\n{}", self.explain(&log));
                Err(BuildError::Rejected(message.trim_end().into()))
            }
        }
    }

    /// Finds the entry point or the executable among the files that a successful build left in
    /// `folder`.
    fn find_entry(&self, folder: &Path) -> Result<CachedBuild, BuildError> {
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
            entry = entry::main_class(classes, required, &project.entry, problem_id)?;
        } else if !spec.command.is_empty() && !runs_entry {
            // The language would run `a.out` or the like, which the problem's command need not
            // make.
            let names = paths
                .filter(|path| is_elf_program(path))
                .filter_map(|path| Some(path.strip_prefix(folder).ok()?.into()))
                .collect();
            executable = Some(entry::main_executable(names, problem_id)?);
        }
        Ok(CachedBuild::Built { entry, executable })
    }

    /// Returns the first lines of a compiler's log, followed by the language's hints about it.
    fn explain(&self, log: &str) -> String {
        let language = &self.toolchain.language;
        let log = clean_log(log, language, &self.project.renames);
        let mut message = clip(log.trim_matches('\n').as_bytes(), LOG_LINES, LOG_WIDTH);
        for hint in language.table.hints.iter().flatten() {
            if hint.when.is_match(&log) {
                message += "\n";
                message += &hint.say;
            }
        }
        message
    }
}

/// Tells whether a file is an executable, and not an object file or a shared library.
fn is_elf_program(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension != "o" && extension != "so" && is_elf(path)
}
