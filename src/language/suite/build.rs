//! Builds a submission with a suite, or finds that build in the cache.
//!
//! A test that does not compile with the submission must cost only itself. So after a failed build, the
//! code of each test that has an error is removed, and the build is tried again. An error outside any
//! test removes its import, or else its whole file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::framework::Framework;
use super::placement::place;
use super::test_files::{TestFiles, line_range, with_removed};
use crate::cache::Key;
use crate::language::cached_files::write_files;
use crate::language::compile::{Compilation, build_limits, compile};
use crate::language::definition::is_match;
use crate::language::flags::flags_for;
use crate::language::program::{BuiltProgram, BuiltSuite, Origin};
use crate::language::project::Project;
use crate::language::{
    Build, BuildError, BuildRequest, Builder, Language, Program, SourceFile, Toolchain, build_log,
    read_files,
};
use crate::model::{COMMAND_FRAMEWORK, Submission, Suite, SuppliedFile, Test};
use crate::sandbox::Mount;

const MAX_ATTEMPTS: usize = 12;
const FAILS_WITH_HIDDEN_TESTS: &str =
    "it does not build with the hidden tests; check the names and types of all that was asked for";

impl Builder {
    pub(in crate::language) fn build_with_suite(
        &self,
        request: BuildRequest,
        suite: &Suite,
    ) -> Result<Build<'_>, BuildError> {
        let Submission::Path(path) = request.submission else {
            return Err(BuildError::Unreadable(
                "unit tests need sources; name a source file or a folder".into(),
            ));
        };
        let own = read_files(path)?;
        let language = self.choose_language(path, &own, request, &|_| true)?;
        let toolchain = self.toolchain(language);
        let build = |request| {
            self.check_toolchain(language)?;
            match suite.framework.as_str() {
                COMMAND_FRAMEWORK => {
                    self.stage_for_commands(own.clone(), suite, toolchain.clone()?, request)
                }
                _ => SuiteBuild::new(self, toolchain.clone()?, request, suite)?.run(&own),
            }
        };

        let mut program = build(request);
        if suite.has_hidden_tests() && !request.is_public_only && !request.is_diagnostic {
            let public_build = || build(BuildRequest { is_public_only: true, ..request });
            match &mut program {
                Err(BuildError::Rejected(_)) => {
                    program = public_build()
                        .and(Err(BuildError::Rejected(FAILS_WITH_HIDDEN_TESTS.into())));
                }
                Ok(Program { origin: Origin::Built(built), .. }) if !built.warnings.is_empty() => {
                    built.warnings = public_build()
                        .map(|public| public.warnings().to_owned())
                        .unwrap_or_default();
                }
                _ => {}
            }
        }
        Ok(Build { language: Some(language), toolchain: toolchain.ok(), program })
    }

    /// Tests that are commands build for themselves, so their program is only its files and a shell.
    fn stage_for_commands<'a>(
        &'a self,
        own: Vec<SourceFile>,
        suite: &Suite,
        toolchain: &'a Toolchain,
        request: BuildRequest,
    ) -> Result<Program<'a>, BuildError> {
        self.check_rules(&own, &toolchain.language, request.spec)?;
        let project =
            place(own, TestFiles::read_unconverted(suite)?, suite, &toolchain.language, request)?;
        let mut key = Key::of("files for commands");
        key.part(toolchain.fingerprint);
        for file in &project.files {
            key.part(file.name.as_os_str().as_encoded_bytes()).part(&file.contents);
        }
        let folder = self.cache.releasable_entry(key.finish(), |folder| {
            write_files(&project.files, &folder.join("files"))
        })?;
        let suite =
            BuiltSuite { run: vec!["/bin/sh".into(), "-c".into()], ..BuiltSuite::default() };
        let built = self.built_program(toolchain, &project, &folder, suite);
        Ok(self.program(Origin::Built(Box::new(built))))
    }

    /// Describes the program in a cache entry. Its runs find all of the project's files in their folder.
    fn built_program<'a>(
        &self,
        toolchain: &'a Toolchain,
        project: &Project,
        entry: &Path,
        suite: BuiltSuite,
    ) -> BuiltProgram<'a> {
        let folder = self.sandbox.mount_build(&entry.join("files"));
        let data_files = (project.files.iter())
            .map(|file| SuppliedFile {
                name: file.name.clone(),
                path: folder.host.join(&file.name),
            })
            .filter(|file| file.path.is_file())
            .collect();
        BuiltProgram {
            toolchain,
            folder,
            support: None,
            flags: Vec::new(),
            entry: project.entry.display().to_string(),
            executable: None,
            has_driver: false,
            renames: project.renames.clone(),
            own_code: project.own_code.clone(),
            code_to_copy: Vec::new(),
            entry_folder: PathBuf::new(),
            data_files,
            legacy_encoding: project.legacy_encoding,
            is_diagnostic: false,
            finds_leaks: false,
            warnings: String::new(),
            quoted_paths: Default::default(),
            suite: Some(suite),
        }
    }
}

/// One submission's build with a framework, over all its attempts.
struct SuiteBuild<'a, 'r> {
    builder: &'a Builder,
    toolchain: &'a Toolchain,
    request: BuildRequest<'r>,
    suite: &'r Suite,
    framework: Framework<'a>,
    adapter: Mount,
    /// The suite's files that are still part of the build, with all their code.
    files: Vec<SourceFile>,
    /// The tests that this build is for.
    tests: Vec<&'r Test>,
    /// The compiler's error for each test that has been removed, by its id.
    unbuilt: BTreeMap<String, String>,
    /// The file and the number of each line of imports that has been removed.
    removed_lines: Vec<(PathBuf, usize)>,
}

impl<'a, 'r> SuiteBuild<'a, 'r> {
    fn new(
        builder: &'a Builder,
        toolchain: &'a Toolchain,
        request: BuildRequest<'r>,
        suite: &'r Suite,
    ) -> Result<Self, BuildError> {
        let language = Some(&*toolchain.language.id);
        let framework = builder
            .catalog
            .framework(&suite.framework, request.spec, language)
            .map_err(BuildError::Internal)?;
        let mut all = TestFiles::read(suite, framework)?;
        let libraries: Vec<_> =
            all.files.extract_if(.., |file| framework.is_library(&file.name)).collect();
        let mut files = all.files.clone();
        let mut tests = Vec::from_iter(&suite.tests);
        if request.is_public_only {
            let public_names: Vec<_> =
                all.without_hidden(&suite.tests).into_iter().map(|file| file.name).collect();
            files.retain(|file| public_names.contains(&file.name));
            tests.retain(|test| {
                test.is_public && public_names.iter().any(|name| name == Path::new(test.file()))
            });
        }
        Ok(Self {
            adapter: builder.adapter(framework, &libraries)?,
            unbuilt: BTreeMap::new(),
            removed_lines: Vec::new(),
            builder,
            toolchain,
            request,
            suite,
            framework,
            files,
            tests,
        })
    }

    fn language(&self) -> &'a Language {
        &self.toolchain.language
    }

    fn run(mut self, own: &[SourceFile]) -> Result<Program<'a>, BuildError> {
        let mut first_message = None;
        for _ in 0..MAX_ATTEMPTS {
            let staged = self.files.iter().map(|file| self.staged(file)).collect();
            let project = place(own.to_vec(), staged, self.suite, self.language(), self.request)?;
            let log = match self.attempt(&project)? {
                Ok(built) => return Ok(self.builder.program(Origin::Built(Box::new(built)))),
                Err(log) => log,
            };
            let message = build_log::excerpt(&log, self.language(), &project);
            first_message.get_or_insert(build_log::with_hints(message, &log, self.language()));
            if self.tests.is_empty()
                || !self.remove_what_fails(&log, &project)
                || self.unbuilt.len() == self.tests.len()
            {
                break;
            }
        }
        Err(BuildError::Rejected(first_message.unwrap_or_default()))
    }

    /// Returns a suite's file without the code that is removed, and with the canary at its end.
    fn staged(&self, file: &SourceFile) -> SourceFile {
        let table = self.framework.table;
        let is_removed = |test: &&Test| {
            file.name == Path::new(test.file())
                && (self.unbuilt.contains_key(&test.id)
                    || (self.request.is_public_only && !test.is_public))
        };
        let bodies =
            self.suite.tests.iter().filter(is_removed).flat_map(|test| test.bodies.clone());
        let file = with_removed(file, bodies.collect(), &table.filler);
        let lines = self.removed_lines.iter().filter(|(name, _)| *name == file.name);
        let mut file = with_removed(
            &file,
            lines.map(|&(_, number)| line_range(&file.contents, number)).collect(),
            "",
        );

        if let Some(canary) = table.canary.as_ref().and_then(|name| table.files.get(name))
            && self.tests.iter().any(|test| file.name == Path::new(test.file()))
        {
            let word = &blake3::hash(file.name.as_os_str().as_encoded_bytes()).to_hex()[..8];
            file.contents.extend(format!("\n{}", canary.replace("Unique", word)).bytes());
        }
        file
    }

    /// Removes the parts of the suite that `log` has errors in. Returns whether there were any.
    fn remove_what_fails(&mut self, log: &str, project: &Project) -> bool {
        let errors =
            self.framework.table.error.as_ref().map_or(Vec::new(), |pattern| pattern.matches(log));
        let unbuilt_before = self.unbuilt.clone();
        let removed_before = self.removed_lines.clone();
        let mut dropped = Vec::new();
        for (index, (start, groups)) in errors.iter().enumerate() {
            let [name, number] = groups[..] else { continue };
            let name: PathBuf = Path::new(name).iter().filter(|part| *part != ".").collect();
            let Some(file) = self.files.iter().find(|file| file.name == name) else { continue };
            let number = number.parse().unwrap_or_default();
            let line = line_range(&file.contents, number);
            let end = errors.get(index + 1).map_or(log.len(), |(next, _)| *next);
            let error = build_log::excerpt(&log[*start..end], self.language(), project);

            let mut failing = self.tests.clone();
            failing.retain(|test| {
                file.name == Path::new(test.file()) && !unbuilt_before.contains_key(&test.id)
            });
            let has_line = |test: &&Test| {
                test.bodies.iter().any(|body| body.start <= line.end && line.start <= body.end)
            };
            let is_import = is_match(
                &self.framework.table.import,
                &String::from_utf8_lossy(&file.contents[line.clone()]),
            );
            if failing.iter().any(has_line) {
                failing.retain(has_line);
            } else if is_import && !removed_before.contains(&(name.clone(), number)) {
                self.removed_lines.push((name, number));
                continue;
            } else {
                dropped.push(name);
            }
            for test in failing {
                self.unbuilt.entry(test.id.clone()).or_insert(error.clone());
            }
        }
        self.files.retain(|file| !dropped.contains(&file.name));
        !dropped.is_empty()
            || self.unbuilt != unbuilt_before
            || self.removed_lines != removed_before
    }

    /// Runs the build command once, unless the cache has the result. The inner error is the log of a
    /// build that failed.
    fn attempt(&self, project: &Project) -> Result<Result<BuiltProgram<'a>, String>, BuildError> {
        let Self { builder, toolchain, request, framework, adapter, .. } = self;
        let command = framework.table.build.as_ref().or(self.language().table.build.as_ref());
        let command = command.map_or(&[][..], Vec::as_slice);
        let needs_support =
            command.iter().chain(&framework.table.run).any(|word| word.contains("{support}"));
        let support =
            if needs_support { builder.support(toolchain, &project.files, false)? } else { None };
        let flags = flags_for(self.language(), *request, None);

        let mut key = Key::of("build with tests");
        key.part(adapter.host.as_os_str().as_encoded_bytes());
        key.part(format!("{:?}", (&flags, &project.own_code, &project.entry)));
        for file in &project.files {
            key.part(file.name.as_os_str().as_encoded_bytes()).part(&file.contents);
        }
        let entry = builder.cache.releasable_entry(key.finish(), |folder| {
            let outcome =
                self.compile(command, project, &flags, support.as_ref(), &folder.join("files"))?;
            fs::write(
                folder.join("outcome.json"),
                serde_json::to_vec(&outcome).map_err(io::Error::from)?,
            )
            .map_err(BuildError::from)
        })?;

        let outcome: Result<String, String> =
            serde_json::from_slice(&fs::read(entry.join("outcome.json"))?)
                .map_err(io::Error::from)?;
        Ok(outcome.map(|log| {
            let suite = BuiltSuite {
                run: framework.table.run.clone(),
                adapter: Some(adapter.clone()),
                test_files: self.test_files(project).cloned().collect(),
                unbuilt: self.unbuilt.clone(),
            };
            BuiltProgram {
                support,
                flags,
                is_diagnostic: request.is_diagnostic,
                warnings: build_log::warnings(&log, self.language(), project),
                ..builder.built_program(toolchain, project, &entry, suite)
            }
        }))
    }

    /// Yields the names of the suite's files that hold tests.
    fn test_files<'p>(&self, project: &'p Project) -> impl Iterator<Item = &'p PathBuf> {
        let names = project.files.iter().map(|file| &file.name);
        names.filter(|name| {
            self.files.iter().any(|file| file.name == **name && self.framework.may_hold_tests(file))
        })
    }

    /// Returns the log of a build that succeeded, or as the error that of one which failed.
    fn compile(
        &self,
        command: &[String],
        project: &Project,
        flags: &[String],
        support: Option<&Mount>,
        destination: &Path,
    ) -> Result<Result<String, String>, BuildError> {
        let language = self.language();
        let limits = build_limits(&language.table);
        let tests: Vec<_> = self.test_files(project).collect();
        let names = project.files.iter().map(|file| &file.name);
        let compiled = names.filter(|name| {
            (language.is_source(name) || language.is_companion(name)) && !tests.contains(name)
        });
        let (own, helpers): (Vec<_>, Vec<_>) =
            compiled.partition(|name| project.own_code.contains(name));

        // The `./` keeps a name such as `-x.c` from being read as an option.
        let as_paths = |names: Vec<&PathBuf>| {
            Vec::from_iter(names.into_iter().map(|name| Path::new(".").join(name)))
        };
        let placeholders = (self.toolchain.placeholders(limits.memory, support))
            .with("adapter", &self.adapter.inside)
            .with("entry", &project.entry)
            .with_list("sources", as_paths(own))
            .with_list("helpers", as_paths(helpers))
            .with_list("tests", as_paths(tests))
            .with_list("flags", flags);
        let mut invocation = self.toolchain.invocation(command, &placeholders, support);
        invocation.show([self.adapter.clone()]);

        let compilation =
            compile(&self.builder.sandbox, invocation, &limits, &project.files, destination)?;
        if !matches!(compilation, Compilation::Succeeded { .. }) {
            self.builder.self_test(language)?;
        }
        match compilation {
            Compilation::Succeeded { log } => Ok(Ok(log)),
            Compilation::Failed { log } => Ok(Err(log)),
            Compilation::Stopped { cause, .. } => {
                Err(BuildError::Rejected(format!("the build {cause}")))
            }
        }
    }
}
