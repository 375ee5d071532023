//! Arranges a submission's files, and those that its problem supplies, for one build.

use std::path::{Path, PathBuf};

use super::function::Driver;
use super::sources::{self, Rename, SourceFile};
use super::{BuildError, Language, entry};
use crate::config::EntryKind;
use crate::model::BuildSpec;
use crate::units::ByteSize;

/// A submission's own files are copied to every run, so there is a bound on them.
const MOST_DATA: ByteSize = ByteSize::mib(8);

/// How executables and libraries begin: ELF, Mach-O (thin and universal), PE and `ar`.
const PRODUCTS: [&[u8]; 5] =
    [b"\x7fELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE", b"MZ\x90\0", b"!<arch>\n"];

/// Everything that one build is made from.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub files: Vec<SourceFile>,
    pub renames: Vec<Rename>,
    /// The source where the program starts.
    pub start: PathBuf,
    /// The class where it starts, if that is not left to be found.
    pub class: Option<String>,
    /// What the compiler is given.
    pub linked: Vec<PathBuf>,
    /// The files, its own or supplied, that are not code.
    pub data: Vec<PathBuf>,
    /// Names like `input.txt` that the sources mention.
    pub input_names: Vec<String>,
    /// Whether the files include a driver, which calls the function in `start`.
    pub is_driven: bool,
}

impl Project {
    /// With a driver, the project is driven if a source seems to define the function.
    pub fn assemble(
        mut files: Vec<SourceFile>,
        language: &Language,
        problem: &str,
        recipe: &BuildSpec,
        driver: Option<Driver<'_>>,
    ) -> Result<Self, BuildError> {
        // An executable from the student's own machine would pass for up to date.
        let is_product =
            |file: &SourceFile| PRODUCTS.iter().any(|magic| file.contents.starts_with(magic));
        files.retain(|file| !is_product(file) && Some(&file.name) != recipe.executable.as_ref());
        let mut supplied = read_supplied(recipe, language)?;
        sources::stage(&mut supplied, language, None);
        let has_grader = supplied.iter().any(|file| language.is_source(&file.name));
        // Whatever refers to the lone source by name needs that name kept.
        let is_named_elsewhere =
            has_grader || !recipe.command.is_empty() || !language.setting(&recipe.entry).is_empty();
        let usual = language.table.rename.as_deref().filter(|_| !is_named_elsewhere);
        if let [only] = &mut files[..]
            && !language.is_source(&only.name)
        {
            only.name.set_extension(&language.extensions()[0]);
        }
        let renames = sources::stage(&mut files, language, recipe.rename.as_deref().or(usual));

        files.retain(|file| supplied.iter().all(|theirs| theirs.name != file.name));
        let (mut data, input_names) = (data_files(&files, language), input_names(&files, language));
        let names = supplied.iter().map(|file| &file.name);
        data.extend(names.filter(|name| !is_code(name, language)).cloned());
        let own = files.len();
        files.extend(supplied);

        if let Some(driver) = driver
            && let definers = driver.definers(&files[..own])?
            && !definers.is_empty()
        {
            let (start, mut linked) = entry::plan_function(&files, definers, language, problem)?;
            for file in driver.files(&start) {
                files.retain(|other| other.name != file.name);
                if language.is_source(&file.name) && !linked.contains(&file.name) {
                    linked.push(file.name.clone());
                }
                files.push(file);
            }
            return Ok(Self {
                files,
                renames,
                start,
                class: None,
                linked,
                data,
                input_names,
                is_driven: true,
            });
        }

        let wanted = language.setting(&recipe.entry).as_str();
        let is_class = language.table.entry == Some(EntryKind::Class);
        let class = (is_class && !wanted.is_empty() && !language.is_source(Path::new(wanted)))
            .then(|| wanted.to_owned());
        let chosen = if language.is_source(Path::new(wanted)) {
            Some(find(&files, wanted)?)
        } else {
            let (ours, theirs) = files.split_at(own);
            entry::grader(theirs, ours, language).or_else(|| {
                // A supplied library is never the start, even where nothing imports it.
                let is_file = language.table.entry.unwrap_or_default() == EntryKind::File;
                let planned = (has_grader && is_file)
                    .then(|| entry::plan(ours, language, problem, None, false));
                let (start, _) = planned?.ok()?;
                ours.iter().find(|file| file.name == start)
            })
        };
        let (start, linked) = match entry::plan(
            &files,
            language,
            problem,
            chosen,
            chosen.is_some_and(|chosen| files[own..].contains(chosen)),
        ) {
            // The command decides what is compiled.
            Err(BuildError::Ambiguous(_)) if !recipe.command.is_empty() => Default::default(),
            planned => planned?,
        };
        let class = class
            .or_else(|| Some(chosen.filter(|_| is_class)?.name.file_stem()?.to_str()?.to_owned()));
        Ok(Self { files, renames, start, class, linked, data, input_names, is_driven: false })
    }
}

pub fn read_supplied(
    recipe: &BuildSpec,
    language: &Language,
) -> Result<Vec<SourceFile>, BuildError> {
    let read = |file: &crate::model::SuppliedFile| match std::fs::read(&file.path) {
        Ok(contents) => Ok(SourceFile { name: file.name.clone(), contents }),
        Err(error) => {
            Err(BuildError::Internal(format!("cannot read {}: {error}", file.path.display())))
        }
    };
    language.setting(&recipe.files).iter().map(read).collect()
}

/// The file that a problem names as the entry point, in any letter case and below any folder.
fn find<'a>(files: &'a [SourceFile], wanted: &str) -> Result<&'a SourceFile, BuildError> {
    let lower = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
    let named = files.iter().filter(|file| lower(&file.name).ends_with(lower(Path::new(wanted))));
    match (named.min_by_key(|file| file.name.components().count()), files) {
        (Some(file), _) | (None, [file]) => Ok(file),
        _ => Err(BuildError::Rejected(format!(
            "there is no {wanted}, where this problem's programs must start"
        ))),
    }
}

/// A copy of some case's input or output, left from the author's own trials, would be read or
/// checked in place of the real one.
fn is_case_like(name: &str) -> bool {
    let name = name.to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_usual =
        ["input", "output"].iter().any(|word| stem.contains(word)) || ["in", "out"].contains(&stem);
    ["in", "out", "inp", "ans"].contains(&extension) || (extension == "txt" && is_usual)
}

fn is_code(name: &Path, language: &Language) -> bool {
    language.is_source(name) || language.is_header(name)
}

fn data_files(files: &[SourceFile], language: &Language) -> Vec<PathBuf> {
    let mut data: Vec<_> = files
        .iter()
        .filter(|file| {
            !is_code(&file.name, language) && !is_case_like(&file.name.to_string_lossy())
        })
        .collect();
    data.sort_by_key(|file| file.contents.len());
    let mut total = 0;
    let fitting = data.into_iter().take_while(|file| {
        total += file.contents.len() as u64 + 4096;
        total <= MOST_DATA.0
    });
    fitting.map(|file| file.name.clone()).collect()
}

fn input_names(files: &[SourceFile], language: &Language) -> Vec<String> {
    let mut names = Vec::new();
    for text in files.iter().filter(|file| language.is_source(&file.name)).map(SourceFile::text) {
        let code = text.lines().filter(|line| !line.trim_start().starts_with(['/', '#']));
        let quoted = code.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
        let is_name = |word: &&str| {
            word.len() < 40 && word.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
        };
        let words = quoted.map(|word| word.trim_start_matches("./")).filter(is_name);
        names.extend(
            words
                .filter(|word| {
                    is_case_like(word)
                        && word.contains('.')
                        && !word.contains("out")
                        && !word.ends_with(".ans")
                })
                .map(str::to_owned),
        );
    }
    names.dedup();
    names
}
