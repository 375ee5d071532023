//! Assembles a [`Project`]: a submission's files and those that its problem supplies, staged for
//! one language, with the entry point chosen.
//!
//! Nothing is run or written here. A supplied file replaces a submission's file of the same name,
//! and a driver's file replaces either.
//!
//! `start.rs` chooses the submission's own main source. The problem may put another entry point in
//! its place: a named file or class, a grader (`entry.rs`), or a driver (`driver.rs`).

use std::cell::LazyCell;
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::data_files::own_data_names;
use super::documents::document_kind;
use super::driver::Driver;
use super::outline::Outline;
use super::source_plan::{PlanInputs, SourcePlan};
use super::sources::SourceFile;
use super::spelling::correct_imports;
use super::staging::{Rename, convert_code, rename_sources};
use super::start::{Candidate, choose_start, is_test_or_backup, narrow};
use super::{BuildError, BuildRequest, Language, entry};
use crate::config::EntryKind;
use crate::model::BuildSpec;

/// The first bytes of executables and libraries: ELF, Mach-O (thin and universal), PE and `ar`.
const BINARY_MAGICS: &[&[u8]] =
    &[b"\x7fELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE", b"MZ\x90\0", b"!<arch>\n"];

/// The files that one build is made from, and the part that each plays.
#[derive(Default)]
pub struct Project {
    pub files: Vec<SourceFile>,
    /// The staged names of the submission's own sources and headers.
    pub own_code: Vec<PathBuf>,
    pub renames: Vec<Rename>,
    /// The source where the program starts, or that holds the function for a driver to call.
    pub entry: PathBuf,
    /// The class where the program must start, unless that is left to be found after the build.
    pub main_class: Option<String>,
    /// The files that the compiler is given as `{sources}`.
    pub sources: SourcePlan,
    /// The files, the submission's or the problem's, that runs find in their working folder.
    pub data_names: Vec<PathBuf>,
    /// The encoding of a source that was saved in neither UTF-8 nor UTF-16.
    pub legacy_encoding: Option<&'static Encoding>,
    /// Whether `files` include a driver.
    pub has_driver: bool,
}

/// The submission's own files. A file keeps its index while it is staged.
struct OwnFiles {
    files: Vec<SourceFile>,
    /// The index of the main source. If that is in doubt, it is one of those that may be.
    start: usize,
    /// The error to give if the problem does not settle that doubt.
    doubt: Option<BuildError>,
    /// The indices of tests, backups and the sources of other problems.
    unlikely: Vec<usize>,
}

impl Project {
    /// Assembles a project. The `driver` is added only if the main source defines its function.
    pub fn assemble(
        submitted: &[SourceFile],
        language: &Language,
        request: BuildRequest,
        driver: Option<Driver>,
    ) -> Result<Self, BuildError> {
        let spec = request.spec;
        let required_entry = request.entry.unwrap_or(language.setting(&spec.entry).as_str());
        let mut supplied = read_supplied(spec, language)?;
        convert_code(&mut supplied, language, request.keeps_legacy_bytes);
        rename_sources(&mut supplied, language, None);

        let mut own = OwnFiles::new(submitted, language, request)?;
        let legacy_encoding = convert_code(&mut own.files, language, request.keeps_legacy_bytes);
        // A language may rename a source only if nothing of the problem's can refer to it by name.
        let mut new_stem = spec.rename.as_deref();
        if language.sources(&supplied).is_empty()
            && spec.command.is_empty()
            && required_entry.is_empty()
        {
            new_stem = new_stem.or(language.table.rename.as_deref());
        }
        if !own.may_rename_start(language) {
            new_stem = None;
        }
        let renames =
            rename_sources(&mut own.files, language, new_stem.map(|stem| (own.start, stem)));

        let mut project = Self { renames, legacy_encoding, ..Self::default() };
        let start = own.files[own.start].name.clone();
        let unlikely: Vec<_> = own.unlikely.iter().map(|&at| own.files[at].name.clone()).collect();
        project.add_files(own.files, supplied, language);
        // An include may mean a system's header, so it is corrected only if the build fails on it.
        if language.entry_kind() != EntryKind::Linked {
            project.correct_imports(language);
        }

        let driver = match driver {
            Some(driver) if driver.is_defined_in(project.file(&start))? => Some(driver),
            _ => None,
        };
        let fixed_entry = match driver {
            Some(_) => None,
            None => project.fixed_entry(required_entry, &unlikely, language)?,
        };
        let names_class = language.entry_kind() == EntryKind::Class
            && driver.is_none()
            && !required_entry.is_empty()
            && !language.is_source(required_entry.as_ref());
        if let Some(doubt) = own.doubt
            && fixed_entry.is_none()
            && !names_class
            && spec.command.is_empty()
        {
            return Err(doubt);
        }

        if names_class {
            project.main_class = Some(required_entry.into());
        } else if language.entry_kind() == EntryKind::Class {
            project.main_class = fixed_entry.as_ref().map(|name| project.file(name).stem().into());
        }
        project.has_driver = driver.is_some();
        project.entry = fixed_entry.unwrap_or(start.clone());
        project.sources = project.plan_sources(&start, &unlikely, language);
        if let Some(driver) = driver {
            project.add_driver(driver, language);
        }
        Ok(project)
    }

    /// Returns the file of this name, which must exist.
    pub fn file(&self, name: &Path) -> &SourceFile {
        self.files.iter().find(|file| file.name == name).expect("the name is of a project's file")
    }

    /// Returns the names of all code, if any of it looks for files in its own folder.
    pub fn code_to_copy(&self, language: &Language) -> Vec<PathBuf> {
        let Some(pattern) = &language.table.own_folder else { return Vec::new() };
        let code = self.files.iter().filter(|file| language.is_code(&file.name));
        if !code.clone().any(|file| pattern.is_match(&file.text())) {
            return Vec::new();
        }
        code.map(|file| file.name.clone()).collect()
    }

    /// Corrects the imports that name a file of the project in another spelling. Returns those
    /// imports as they were written.
    pub fn correct_imports(&mut self, language: &Language) -> Vec<String> {
        let names: Vec<_> = self.files.iter().map(|file| file.name.clone()).collect();
        let own_code = self.files.iter_mut().filter(|file| self.own_code.contains(&file.name));
        own_code.flat_map(|file| correct_imports(file, &names, language)).collect()
    }

    fn add_files(
        &mut self,
        mut own: Vec<SourceFile>,
        supplied: Vec<SourceFile>,
        language: &Language,
    ) {
        own.retain(|file| supplied.iter().all(|other| other.name != file.name));
        let names = |files: &[SourceFile], is_code: bool| -> Vec<PathBuf> {
            let names = files.iter().map(|file| file.name.clone());
            names.filter(|name| language.is_code(name) == is_code).collect()
        };
        self.own_code = names(&own, true);
        self.data_names = [own_data_names(&own, language), names(&supplied, false)].concat();
        self.files = [own, supplied].concat();
    }

    /// Returns the source in which the problem has every program start, if there is one. `required`
    /// is the source or class that the problem names, or is empty.
    fn fixed_entry(
        &self,
        required: &str,
        unlikely: &[PathBuf],
        language: &Language,
    ) -> Result<Option<PathBuf>, BuildError> {
        let sources = language.sources(&self.files);
        if language.is_source(required.as_ref()) {
            return Ok(Some(entry::required_source(&sources, unlikely, required)?.name.clone()));
        }
        let (own, supplied): (Vec<_>, Vec<_>) =
            sources.into_iter().partition(|file| self.own_code.contains(&file.name));
        Ok(entry::grader(&supplied, &own, language).map(|file| file.name.clone()))
    }

    /// Plans the compiler's sources. `own_start` is the submission's own main source.
    fn plan_sources(
        &self,
        own_start: &Path,
        unlikely: &[PathBuf],
        language: &Language,
    ) -> SourcePlan {
        let code: Vec<_> = self.files.iter().filter(|file| language.is_code(&file.name)).collect();
        // A lone source leaves nothing to choose, so its text need not be read.
        if code.len() == 1 {
            return SourcePlan::only(&self.entry);
        }
        let files: Vec<_> = code.into_iter().map(|file| Outline::of(file, language)).collect();
        let indices_where = |test: &dyn Fn(&Outline) -> bool| -> Vec<usize> {
            (0..files.len()).filter(|&index| test(&files[index])).collect()
        };
        let is_own = |file: &Outline| self.own_code.iter().any(|name| name == file.name);
        // A `main` beside a grader's is usually for trying a library out. But if the submission has
        // no library, its `main` stays, so that the linker says what is wrong.
        let has_library = files
            .iter()
            .any(|file| is_own(file) && language.is_source(file.name) && !file.has_main);
        let starts_in_grader = !self.own_code.contains(&self.entry);
        let is_root = |file: &Outline| match language.entry_kind() {
            EntryKind::Linked if file.has_main => {
                file.name == own_start && starts_in_grader && !has_library
            }
            _ => file.name == own_start || !is_own(file),
        };
        let inputs = PlanInputs {
            files: &files,
            start: indices_where(&|file| file.name == self.entry)[0],
            roots: indices_where(&is_root),
            unlikely: indices_where(&|file| unlikely.iter().any(|name| name == file.name)),
            may_use_any_class: self.has_driver || self.main_class.is_some(),
        };
        SourcePlan::new(&inputs, language)
    }

    /// Adds the driver that calls the function in the entry source.
    fn add_driver(&mut self, driver: Driver, language: &Language) {
        for file in driver.files(&self.entry) {
            if language.is_source(&file.name) {
                self.sources.require(&file.name);
            }
            self.own_code.retain(|name| *name != file.name);
            self.files.retain(|other| other.name != file.name);
            self.files.push(file);
        }
    }
}

impl OwnFiles {
    fn new(
        submitted: &[SourceFile],
        language: &Language,
        request: BuildRequest,
    ) -> Result<Self, BuildError> {
        let mut files = submitted.to_vec();
        // `make` would take an executable from the student's own machine to be up to date.
        files.retain(|file| {
            !is_binary(file) && Some(&file.name) != request.spec.executable.as_ref()
        });
        // A lone file may have any extension if the user named its language.
        if let [file] = &mut files[..]
            && !language.is_source(&file.name)
        {
            file.name.set_extension(&language.extensions()[0]);
        }

        let mut sources: Vec<_> =
            (0..files.len()).filter(|&index| language.is_source(&files[index].name)).collect();
        if sources.is_empty() {
            return Err(BuildError::Unreadable(format!("no {} source was found", language.name)));
        }
        narrow(&mut sources, |&index| !request.roles.is_for_other_problem(&files[index].name));
        narrow(&mut sources, |&index| request.roles.is_start(&files[index].name));
        let candidates: Vec<_> = sources
            .iter()
            .map(|&at| Candidate::new(&files[at], language, request.problem_id))
            .collect();
        let (start, doubt) = match choose_start(&candidates, request.spec.function.as_ref()) {
            Ok(chosen) => (sources[chosen], None),
            Err(tied) => (sources[tied[0]], Some(entry::ambiguous(&candidates, &tied))),
        };

        if let Some(kind) = document_kind(&files[start].contents) {
            return Err(BuildError::Unreadable(format!(
                "{} is {kind} under a source's name; hand in the code as plain text",
                files[start].name.display()
            )));
        }

        let is_unlikely = |&index: &usize| {
            let name = &files[index].name;
            index != start
                && (request.roles.is_for_other_problem(name)
                    || is_test_or_backup(name, request.problem_id))
        };
        let unlikely = (0..files.len()).filter(is_unlikely).collect();
        Ok(Self { files, start, doubt, unlikely })
    }

    /// Whether the main source can get another name, because the program does not import it.
    fn may_rename_start(&self, language: &Language) -> bool {
        let outline = |index: usize| Outline::of(&self.files[index], language);
        let mut others = (0..self.files.len()).filter(|index| {
            *index != self.start
                && language.is_code(&self.files[*index].name)
                && !self.unlikely.contains(index)
        });
        let start = LazyCell::new(|| outline(self.start));
        self.doubt.is_none() && !others.any(|other| outline(other).imports(&start))
    }
}

/// Reads the files that a problem adds to every submission in a language.
pub fn read_supplied(spec: &BuildSpec, language: &Language) -> Result<Vec<SourceFile>, BuildError> {
    let mut files = Vec::new();
    for file in language.setting(&spec.files) {
        let contents = fs::read(&file.path).map_err(|error| {
            BuildError::Internal(format!("cannot read {}: {error}", file.path.display()))
        })?;
        files.push(SourceFile::new(&file.name, contents));
    }
    Ok(files)
}

fn is_binary(file: &SourceFile) -> bool {
    BINARY_MAGICS.iter().any(|magic| file.contents.starts_with(magic))
}
