//! Assembles a [`Project`]: a submission's files and those that its problem supplies, staged for
//! one language, with the entry point chosen.
//!
//! Nothing is run or written here. A supplied file replaces a submission's file of the same name,
//! and a driver's file replaces either.
//!
//! `staging.rs` explains staging, `driver.rs` drivers, and `entry.rs` entry points and graders.

use std::path::{Path, PathBuf};
use std::{fs, slice};

use super::driver::Driver;
use super::sources::SourceFile;
use super::staging::{Rename, stage};
use super::{BuildError, BuildRequest, Language, entry};
use crate::config::EntryKind;
use crate::model::BuildSpec;
use crate::units::ByteSize;

/// The largest total size of a submission's own data files, which are copied to every run.
const MAX_DATA_SIZE: ByteSize = ByteSize::mib(8);
/// The size that each data file counts for on top of its contents.
const BYTES_PER_FILE: u64 = 4096;

/// The first bytes of executables and libraries: ELF, Mach-O (thin and universal), PE and `ar`.
const BINARY_MAGICS: &[&[u8]] =
    &[b"\x7fELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE", b"MZ\x90\0", b"!<arch>\n"];

/// The files that one build is made from, and the part that each plays.
#[derive(Default)]
pub struct Project {
    pub files: Vec<SourceFile>,
    pub renames: Vec<Rename>,
    /// The source where the program starts, or that holds the function for a driver to call. It is
    /// empty if several sources qualify and the problem's own build command will decide.
    pub entry: PathBuf,
    /// The class where the program must start, unless that is left to be found after the build.
    pub main_class: Option<String>,
    /// The files that the compiler is given as `{sources}`.
    pub compiled_names: Vec<PathBuf>,
    /// The files, the submission's or the problem's, that runs find in their working folder.
    pub data_names: Vec<PathBuf>,
    /// The names like `input.txt` that the submission's sources mention.
    pub input_names: Vec<String>,
    /// Whether `files` include a driver.
    pub has_driver: bool,
}

impl Project {
    /// Assembles a project. The `driver` is added only if a source seems to define its function.
    pub fn assemble(
        submitted: &[SourceFile],
        language: &Language,
        request: BuildRequest,
        driver: Option<Driver>,
    ) -> Result<Self, BuildError> {
        let BuildRequest { spec, problem_id, .. } = request;
        let required_entry = request.entry.unwrap_or(language.setting(&spec.entry).as_str());
        let mut supplied = read_supplied(spec, language)?;
        stage(&mut supplied, language, None);

        let mut own = submitted.to_vec();
        // `make` would take an executable from the student's own machine to be up to date.
        own.retain(|file| !is_binary(file) && Some(&file.name) != spec.executable.as_ref());
        // A lone file may have any extension if the user named its language.
        if let [file] = &mut own[..]
            && !language.is_source(&file.name)
        {
            file.name.set_extension(&language.extensions()[0]);
        }
        // A language may rename a lone source only if nothing can refer to it by name.
        let mut lone_stem = spec.rename.as_deref();
        if language.sources(&supplied).is_empty()
            && spec.command.is_empty()
            && required_entry.is_empty()
        {
            lone_stem = lone_stem.or(language.table.rename.as_deref());
        }
        let renames = stage(&mut own, language, lone_stem);
        own.retain(|file| supplied.iter().all(|other| other.name != file.name));

        let mut data_names = own_data_names(&own, language);
        let supplied_names = supplied.iter().map(|file| file.name.clone());
        data_names.extend(supplied_names.filter(|name| !language.is_code(name)));
        let mut project = Self {
            files: [&own[..], &supplied].concat(),
            renames,
            data_names,
            input_names: input_names(&own, language),
            ..Self::default()
        };

        if let Some(driver) = driver {
            let defining_sources = driver.defining_sources(&own)?;
            if !defining_sources.is_empty() {
                project.add_driver(driver, defining_sources, language, problem_id)?;
                return Ok(project);
            }
        }
        match project.choose_entry(own.len(), required_entry, language, problem_id) {
            // The problem's own command decides what is compiled.
            Err(BuildError::Ambiguous(_)) if !spec.command.is_empty() => {}
            result => result?,
        }
        Ok(project)
    }

    /// Chooses the source whose function is called, and adds the driver that calls it.
    fn add_driver(
        &mut self,
        driver: Driver,
        defining_sources: Vec<&SourceFile>,
        language: &Language,
        problem_id: &str,
    ) -> Result<(), BuildError> {
        let source = entry::function_source(defining_sources.clone(), language, problem_id)?;
        self.entry = source.name.clone();
        let is_grader = false;
        self.compiled_names = entry::sources_to_compile(&self.files, source, language, is_grader);
        // The linker would refuse a second definition of the function.
        if language.entry_kind() == EntryKind::Linked {
            self.compiled_names.retain(|name| {
                *name == source.name || defining_sources.iter().all(|file| file.name != *name)
            });
        }

        for file in driver.files(&source.name) {
            if language.is_source(&file.name) && !self.compiled_names.contains(&file.name) {
                self.compiled_names.push(file.name.clone());
            }
            self.files.retain(|other| other.name != file.name);
            self.files.push(file);
        }
        self.has_driver = true;
        Ok(())
    }

    /// Chooses where a whole program starts. The first `own_count` files are the submission's.
    /// `required` is the source or class that the problem insists on, or is empty.
    fn choose_entry(
        &mut self,
        own_count: usize,
        required: &str,
        language: &Language,
        problem_id: &str,
    ) -> Result<(), BuildError> {
        let (own, supplied) = self.files.split_at(own_count);
        let requires_source = language.is_source(required.as_ref());
        let chosen = if requires_source {
            Some(find_required(&self.files, required)?)
        } else if let Some(grader) = entry::grader(supplied, own, language) {
            Some(grader)
        } else if language.entry_kind() == EntryKind::File && !language.sources(supplied).is_empty()
        {
            // A supplied library never starts the program, even where nothing imports it.
            entry::main_source(own, language, problem_id).ok()
        } else {
            None
        };

        if language.entry_kind() == EntryKind::Class {
            self.main_class = if requires_source || required.is_empty() {
                chosen.map(|file| file.stem().into())
            } else {
                Some(required.into())
            };
        }

        let candidates = chosen.map_or(&self.files[..], slice::from_ref);
        let source = entry::main_source(candidates, language, problem_id)?;
        let is_grader = chosen.is_some_and(|file| supplied.contains(file));
        self.entry = source.name.clone();
        self.compiled_names = entry::sources_to_compile(&self.files, source, language, is_grader);
        Ok(())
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

/// Finds the file that a problem names as the entry point, in any letter case and in any folder.
/// A lone file is the entry point whatever its name.
fn find_required<'a>(files: &'a [SourceFile], name: &str) -> Result<&'a SourceFile, BuildError> {
    if let [file] = files {
        return Ok(file);
    }
    let has_name = |file: &&SourceFile| {
        Path::new(&file.name.to_string_lossy().to_lowercase()).ends_with(name.to_lowercase())
    };
    files.iter().filter(has_name).min_by_key(|file| file.depth()).ok_or(BuildError::Rejected(
        format!("there is no {name}, where this problem's programs must start"),
    ))
}

/// Returns the submission's files that are not code, smallest first, as far as they fit the limit.
///
/// A file that is named like a case is left out. It is probably left from the author's own trials,
/// and would be read or checked in place of the case's own file.
fn own_data_names(files: &[SourceFile], language: &Language) -> Vec<PathBuf> {
    let mut by_size: Vec<_> = files.iter().collect();
    by_size.sort_by_key(|file| file.contents.len());

    let mut names = Vec::new();
    let mut total_size = 0;
    for SourceFile { name, contents } in by_size {
        if language.is_code(name) || is_named_like_a_case(&name.to_string_lossy()) {
            continue;
        }
        total_size += contents.len() as u64 + BYTES_PER_FILE;
        if total_size <= MAX_DATA_SIZE.0 {
            names.push(name.clone());
        }
    }
    names
}

/// Tells whether a name is a usual one for a case's input or output, such as `1.in` or `input.txt`.
fn is_named_like_a_case(name: &str) -> bool {
    match name.to_lowercase().rsplit_once('.') {
        Some((_, "in" | "out" | "inp" | "ans") | ("in" | "out", "txt")) => true,
        Some((stem, "txt")) => stem.contains("input") || stem.contains("output"),
        _ => false,
    }
}

/// Returns the names of input files that the sources have in quotes, outside comments.
fn input_names(files: &[SourceFile], language: &Language) -> Vec<String> {
    let mut names = Vec::new();
    for file in language.sources(files) {
        let text = file.text();
        let code = text.lines().filter(|line| !line.trim_start().starts_with(['/', '#']));
        for quoted in code.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2)) {
            let name = quoted.trim_start_matches("./");
            if is_input_name(name) {
                names.push(name.to_owned());
            }
        }
    }
    names.dedup();
    names
}

fn is_input_name(text: &str) -> bool {
    let is_file_name =
        text.len() < 40 && text.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    is_file_name && is_named_like_a_case(text) && !text.contains("out") && !text.ends_with(".ans")
}
