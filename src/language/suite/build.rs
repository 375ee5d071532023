//! Builds a submission with a suite, or finds that build in the cache.
//!
//! A test that does not compile with the submission must cost only itself. So after a failed build, the
//! code of each test that has an error is removed, and the build is tried again. An error outside any
//! test removes its import, or else its whole file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::framework::Framework;
use super::placement::place;
use super::test_files::{TestFiles, line_range, with_removed};
use crate::cache::{Key, KeyBuilder};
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

const FAILS_WITH_HIDDEN_TESTS: &str =
    "it does not build with the hidden tests; check the names and types of all that was asked for";
const WARNS_WITH_HIDDEN_TESTS: &str = "the warnings cannot be shown without the hidden tests";

/// How a build command ended, with its log. The cache holds this.
#[derive(Serialize, Deserialize)]
enum BuildLog {
    Succeeded(String),
    Failed(String),
}

enum AttemptResult<'a> {
    Built(Box<BuiltProgram<'a>>),
    Failed { log: String },
}

/// The part of a suite that must go for an error in it.
enum Removal<'r> {
    Tests(Vec<&'r Test>),
    Import,
    /// The whole file, with the tests that are left in it.
    File(Vec<&'r Test>),
}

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
                    program = Err(match public_build() {
                        Ok(_) => BuildError::Rejected(FAILS_WITH_HIDDEN_TESTS.into()),
                        Err(error) => error,
                    });
                }
                Ok(Program { origin: Origin::Built(built), .. }) if !built.warnings.is_empty() => {
                    built.warnings = match public_build() {
                        Ok(public) => public.warnings().to_owned(),
                        Err(_) => WARNS_WITH_HIDDEN_TESTS.to_owned(),
                    };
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
        add_files(&mut key, &project.files);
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
            screen: None,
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
            let public = all.public_part(suite);
            files.retain(|file| public.files.iter().any(|other| other.name == file.name));
            tests = public.tests;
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
        // Each round removes some of the suite, so the loop ends.
        loop {
            let staged = self.files.iter().map(|file| self.staged(file)).collect();
            let project = place(own.to_vec(), staged, self.suite, self.language(), self.request)?;
            let log = match self.attempt(&project)? {
                AttemptResult::Built(built) => {
                    return Ok(self.builder.program(Origin::Built(built)));
                }
                AttemptResult::Failed { log } => log,
            };
            let message = build_log::excerpt(&log, self.language(), &project);
            let message = build_log::with_hints(message, &log, self.language());
            first_message.get_or_insert(self.missing_sources(&project) + &message);
            if self.tests.is_empty()
                || !self.remove_what_fails(&log, &project)
                || self.unbuilt.len() == self.tests.len()
            {
                break;
            }
        }
        Err(BuildError::Rejected(first_message.unwrap_or_default()))
    }

    /// Returns a line for each source that the tests expect and the submission lacks.
    fn missing_sources(&self, project: &Project) -> String {
        let mut missing = self.suite.solution.clone();
        missing.retain(|path| project.files.iter().all(|file| file.name != Path::new(path)));
        missing.iter().map(|path| format!("The tests expect {path}, which is missing.\n")).collect()
    }

    /// Returns a suite's file without the code that is removed, and with the canary at its end.
    fn staged(&self, file: &SourceFile) -> SourceFile {
        let table = self.framework.table;
        let is_removed = |test: &&Test| {
            test.is_in(&file.name)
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
            && self.tests.iter().any(|test| test.is_in(&file.name))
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
        let mut unbuilt = BTreeMap::new();
        let mut removed_lines = Vec::new();
        let mut dropped = Vec::new();
        for (index, (start, groups)) in errors.iter().enumerate() {
            let [name, number] = groups[..] else { continue };
            let name: PathBuf = Path::new(name).iter().filter(|part| *part != ".").collect();
            let Some(file) = self.files.iter().find(|file| file.name == name) else { continue };
            let number = number.parse().unwrap_or_default();
            let end = errors.get(index + 1).map_or(log.len(), |(next, _)| *next);
            let error = build_log::excerpt(&log[*start..end], self.language(), project);
            let failing = match self.removal_for(file, number) {
                Removal::Tests(tests) => tests,
                Removal::Import => {
                    removed_lines.push((name, number));
                    continue;
                }
                Removal::File(tests) => {
                    dropped.push(name);
                    tests
                }
            };
            for test in failing {
                unbuilt.entry(test.id.clone()).or_insert(error.clone());
            }
        }
        self.files.retain(|file| !dropped.contains(&file.name));
        let has_progress = !dropped.is_empty() || !unbuilt.is_empty() || !removed_lines.is_empty();
        self.unbuilt.extend(unbuilt);
        self.removed_lines.extend(removed_lines);
        has_progress
    }

    /// Returns what must go for an error in the line with this number.
    fn removal_for(&self, file: &SourceFile, number: usize) -> Removal<'r> {
        let line = line_range(&file.contents, number);
        let mut left = self.tests.clone();
        left.retain(|test| test.is_in(&file.name) && !self.unbuilt.contains_key(&test.id));
        let mut with_line = left.clone();
        with_line.retain(|test| {
            test.bodies.iter().any(|body| body.start <= line.end && line.start <= body.end)
        });
        let text = String::from_utf8_lossy(&file.contents[line]);
        let is_removed = self.removed_lines.contains(&(file.name.clone(), number));
        if !with_line.is_empty() {
            Removal::Tests(with_line)
        } else if is_match(&self.framework.table.import, &text) && !is_removed {
            Removal::Import
        } else {
            Removal::File(left)
        }
    }

    /// Runs the build command once, unless the cache has the result.
    fn attempt(&self, project: &Project) -> Result<AttemptResult<'a>, BuildError> {
        let Self { builder, toolchain, request, framework, adapter, .. } = self;
        let command = framework.table.build.as_ref().or(self.language().table.build.as_ref());
        let command = command.map_or(&[][..], Vec::as_slice);
        let needs_support =
            command.iter().chain(&framework.table.run).any(|word| word.contains("{support}"));
        let own_flags = toolchain.language.table.flags.as_deref().unwrap_or_default();
        let support = if needs_support {
            builder.support(toolchain, &project.files, own_flags)?
        } else {
            None
        };
        let flags = flags_for(self.language(), *request, None);

        let mut key = Key::of("build with a suite");
        key.part(adapter.host.as_os_str().as_encoded_bytes());
        key.part(format!("{:?}", (&flags, &project.own_code, &project.entry)));
        add_files(&mut key, &project.files);
        let entry = builder.cache.releasable_entry(key.finish(), |folder| {
            let outcome =
                self.compile(command, project, &flags, support.as_ref(), &folder.join("files"))?;
            fs::write(
                folder.join("outcome.json"),
                serde_json::to_vec(&outcome).map_err(io::Error::from)?,
            )
            .map_err(BuildError::from)
        })?;

        let stored = fs::read(entry.join("outcome.json"))?;
        let log = match serde_json::from_slice(&stored).map_err(io::Error::from)? {
            BuildLog::Succeeded(log) => log,
            BuildLog::Failed(log) => return Ok(AttemptResult::Failed { log }),
        };
        let suite = BuiltSuite {
            run: framework.table.run.clone(),
            adapter: Some(adapter.clone()),
            test_files: self.test_files(project).cloned().collect(),
            unbuilt: self.unbuilt.clone(),
        };
        Ok(AttemptResult::Built(Box::new(BuiltProgram {
            support,
            flags,
            is_diagnostic: request.is_diagnostic,
            warnings: build_log::warnings(&log, self.language(), project),
            ..builder.built_program(toolchain, project, &entry, suite)
        })))
    }

    /// Yields the names of the suite's files that hold tests.
    fn test_files<'p>(&self, project: &'p Project) -> impl Iterator<Item = &'p PathBuf> {
        let names = project.files.iter().map(|file| &file.name);
        names.filter(|name| {
            self.files.iter().any(|file| file.name == **name && self.framework.may_hold_tests(file))
        })
    }

    fn compile(
        &self,
        command: &[String],
        project: &Project,
        flags: &[String],
        support: Option<&Mount>,
        destination: &Path,
    ) -> Result<BuildLog, BuildError> {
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
            Compilation::Succeeded { log } => Ok(BuildLog::Succeeded(log)),
            Compilation::Failed { log } => Ok(BuildLog::Failed(log)),
            Compilation::Stopped { cause, .. } => {
                Err(BuildError::Rejected(format!("the build {cause}")))
            }
        }
    }
}

fn add_files(key: &mut KeyBuilder, files: &[SourceFile]) {
    for file in files {
        key.part(file.name.as_os_str().as_encoded_bytes()).part(&file.contents);
    }
}
