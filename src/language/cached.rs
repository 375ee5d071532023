//! Builds a project, or finds it built.
//!
//! A build is cached by its files, its toolchain, its language's whole table and its problem's
//! recipe. A rejection is only believed, and cached, from a toolchain that passes its self-test.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::compile::{Compilation, Compiled, LOG_WIDTH, build_limits};
use super::function::bare_function_advice;
use super::program::{Built, readable};
use super::project::Project;
use super::ready_made::is_elf;
use super::{BuildError, Builder, Language, Toolchain, entry, jvm, locate};
use crate::cache::Key;
use crate::config::EntryKind;
use crate::model::{BuildSpec, SuppliedFile};
use crate::sandbox::Mount;
use crate::text::clip;

const LOG_LINES: usize = 40;

/// One project to build.
pub struct Order<'a, 'b> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub project: Project,
    pub problem: &'b str,
    pub recipe: &'b BuildSpec,
}

/// What a cache entry says about its `files` folder.
#[derive(Serialize, Deserialize)]
enum Outcome {
    /// `executable` is set where the problem's own command made one.
    Built {
        entry: String,
        executable: Option<PathBuf>,
    },
    Failed {
        log: String,
    },
}

impl Builder {
    /// `confirm` is asked whether a failure is really the project's.
    pub(super) fn build_project<'a>(
        &'a self,
        order: Order<'a, '_>,
        confirm: &dyn Fn() -> Result<(), BuildError>,
    ) -> Result<Built<'a>, BuildError> {
        let Order { language, recipe, .. } = order;
        let advice = bare_function_advice(&order.project.files, language, recipe, &self.catalog);
        self.build_or_recall(order, confirm).map_err(|error| match (error, advice) {
            (BuildError::Rejected(log), Some(advice)) => {
                BuildError::Rejected(format!("{advice}\n{log}"))
            }
            (error, _) => error,
        })
    }

    fn build_or_recall<'a>(
        &'a self,
        order: Order<'a, '_>,
        confirm: &dyn Fn() -> Result<(), BuildError>,
    ) -> Result<Built<'a>, BuildError> {
        let Order { language, toolchain, .. } = order;
        let support = self.support(language, toolchain, &order.project.files)?;
        let folder = self.cache.releasable_entry(order.key(self), |folder| {
            let outcome = order.compile(self, support.as_ref(), &folder.join("files"), confirm)?;
            let outcome = serde_json::to_vec(&outcome).map_err(std::io::Error::from)?;
            Ok::<_, BuildError>(fs::write(folder.join("outcome.json"), outcome)?)
        })?;

        let outcome = serde_json::from_slice(&fs::read(folder.join("outcome.json"))?);
        match outcome.map_err(std::io::Error::from)? {
            Outcome::Built { entry, executable } => {
                let (flags, files) =
                    (order.flags(), self.sandbox.mount_build(&folder.join("files")));
                let Project { renames, data, input_names, is_driven, .. } = order.project;
                let data = data
                    .into_iter()
                    .map(|name| SuppliedFile { path: files.host.join(&name), name });
                let data = data.filter(|file| file.path.is_file()).collect();
                Ok(Built {
                    language,
                    toolchain,
                    flags,
                    files,
                    support,
                    entry,
                    is_driven,
                    executable,
                    renames,
                    data,
                    input_names,
                })
            }
            Outcome::Failed { log }
                if language.table.too_large.as_ref().is_some_and(|p| p.is_match(&log)) =>
            {
                Err(BuildError::TooLarge(
                    "its global variables are too large to fit in memory".to_owned(),
                ))
            }
            Outcome::Failed { log } => Err(BuildError::Rejected(order.explain(&log))),
        }
    }
}

impl Order<'_, '_> {
    fn is_class(&self) -> bool {
        self.language.table.entry == Some(EntryKind::Class)
    }

    /// The language's flags, without those that the problem's contradict, and then the problem's.
    fn flags(&self) -> Vec<String> {
        let added = self.language.setting(&self.recipe.flags);
        let asks_for_warnings =
            added.iter().any(|flag| flag.starts_with("-W") && !flag.contains(','));
        let is_overruled = |flag: &str| match flag.split_once('=') {
            Some((name, _)) => added.iter().any(|other| other.split('=').next() == Some(name)),
            None => flag == "-w" && asks_for_warnings,
        };
        let usual = self.language.table.flags.iter().flatten().filter(|flag| !is_overruled(flag));
        usual.chain(added).cloned().collect()
    }

    fn key(&self, builder: &Builder) -> Key {
        let (project, recipe) = (&self.project, self.recipe);
        let mut key = Key::of("build");
        // What a compiler could read depends on its isolation.
        key.part(self.toolchain.fingerprint).part([builder.sandbox.isolation() as u8]);
        key.part(if self.is_class() { self.problem } else { "" });
        key.part(format!(
            "{:?}",
            (
                &project.start,
                &project.class,
                project.is_driven,
                &project.linked,
                self.flags(),
                &recipe.command,
                &recipe.executable
            )
        ));
        for file in &project.files {
            key.part(file.name.as_os_str().as_encoded_bytes()).part(&file.contents);
        }
        key.finish()
    }

    fn compile(
        &self,
        builder: &Builder,
        support: Option<&Mount>,
        into: &Path,
        confirm: &dyn Fn() -> Result<(), BuildError>,
    ) -> Result<Outcome, BuildError> {
        let (language, project) = (self.language, &self.project);
        let command = match self.recipe.command.first() {
            Some(name) if !name.contains(['/', '{']) && locate::which(name).is_none() => {
                return Err(BuildError::NoToolchain(format!(
                    "`{name}`, which builds this problem's programs, is not on the PATH; install it"
                )));
            }
            Some(_) => &self.recipe.command,
            None => language.table.build.as_deref().unwrap_or_default(),
        };
        let mut limits = build_limits(language);
        limits.time = limits.time.max(self.recipe.build_time.unwrap_or_default());
        // The `./` keeps a name such as `-x.c` from being read as an option.
        let linked = project.linked.iter().map(|name| Path::new(".").join(name));
        let values = self.toolchain.values(limits.memory).with("entry", &project.start);
        let values = values.with_list("sources", linked).with_list("flags", self.flags());
        let driver = language.table.function.as_ref().filter(|_| project.is_driven);
        let inner = values.clone().with_list("support", support.map(|support| &support.inside));
        let values = values.with_list("build", inner.expand(command));
        let command = driver.and_then(|table| table.build.as_deref()).unwrap_or(command);
        let compilation = Compilation {
            language,
            toolchain: self.toolchain,
            support,
            limits,
            command,
            values,
            files: &project.files,
        };
        match compilation.run(&builder.sandbox, into)? {
            Compiled::Succeeded => self.find_start(into),
            Compiled::Failed(log) => confirm().map(|()| Outcome::Failed { log }),
            Compiled::Stopped(limit, log) => {
                confirm()?;
                let message = format!("the build {limit}\n{}", self.explain(&log));
                Err(BuildError::Rejected(message.trim_end().to_owned()))
            }
        }
    }

    /// Finds what to run among the files of a successful build.
    fn find_start(&self, built: &Path) -> Result<Outcome, BuildError> {
        let mut files: Vec<_> =
            WalkDir::new(built).into_iter().flatten().map(walkdir::DirEntry::into_path).collect();
        files.sort();
        let mut entry = self.project.start.display().to_string();
        let has_command = !self.recipe.command.is_empty();
        let executable = if let Some(name) = &self.recipe.executable {
            if !built.join(name).is_file() {
                return Err(BuildError::Rejected(format!(
                    "the build did not make {}",
                    name.display()
                )));
            }
            Some(name.clone())
        } else if self.is_class() && !self.project.is_driven {
            let classes = files
                .iter()
                .filter(|file| file.extension().is_some_and(|extension| extension == "class"));
            let classes =
                classes.filter_map(|file| jvm::launchable_class(&fs::read(file).ok()?)).collect();
            entry = entry::main_class(
                classes,
                self.project.class.as_deref(),
                &self.project.start,
                self.problem,
            )?;
            None
        } else if has_command
            && self.language.table.run.iter().flatten().all(|word| !word.contains("{entry}"))
        {
            let is_program = |file: &&PathBuf| {
                is_elf(file)
                    && file
                        .extension()
                        .is_none_or(|extension| extension != "o" && extension != "so")
            };
            let names = files
                .iter()
                .filter(is_program)
                .filter_map(|file| Some(file.strip_prefix(built).ok()?.to_owned()));
            Some(entry::executable(names.collect(), self.problem)?)
        } else {
            None
        };
        Ok(Outcome::Built { entry, executable })
    }

    /// The first lines of a compiler's log, followed by the language's advice about it.
    fn explain(&self, log: &str) -> String {
        let log = readable(log, self.language, &self.project.renames);
        let hints =
            self.language.table.hints.iter().flatten().filter(|hint| hint.when.is_match(&log));
        let start = clip(log.trim_matches('\n').as_bytes(), LOG_LINES, LOG_WIDTH);
        hints.fold(start, |text, hint| format!("{text}\n{}", hint.say))
    }
}
