//! Finds the *entry point* where something other than the submission's main source decides it: a
//! file that the problem names or supplies, or the classes or executables that a build has made.
//! `start.rs` chooses the main source.

use std::path::{Path, PathBuf};

use super::outline::Outline;
use super::sources::SourceFile;
use super::start::{Candidate, is_main_name, is_named_after, is_test_or_backup, narrow};
use super::{BuildError, Language};
use crate::config::EntryKind;
use crate::text::fold_name;

/// The most names that an error lists.
const MAX_NAMES: usize = 8;

/// Finds the source that a problem names as the entry point, in any letter case and in any folder.
/// If the program has only one source, that is the entry point whatever its name. The sources in
/// `unlikely` seem to be no part of the program.
pub fn required_source<'a>(
    sources: &[&'a SourceFile],
    unlikely: &[PathBuf],
    name: &str,
) -> Result<&'a SourceFile, BuildError> {
    let has_name = |file: &&&SourceFile| {
        Path::new(&file.name.to_string_lossy().to_lowercase()).ends_with(name.to_lowercase())
    };
    let is_unlikely = |file: &SourceFile| unlikely.contains(&file.name);
    let named =
        sources.iter().filter(has_name).min_by_key(|file| (is_unlikely(file), file.depth()));
    let likely: Vec<_> = sources.iter().filter(|file| !is_unlikely(file)).collect();
    match (named, &likely[..]) {
        (Some(file), _) | (None, &[file]) => Ok(file),
        _ => Err(BuildError::Rejected(format!(
            "there is no {name}, where this problem's programs must start"
        ))),
    }
}

/// Returns the source that starts the program among those that a problem `supplied`, if one does.
/// Such a source is called a grader, as at the IOI. It is not the ICPC tool of that name, which
/// combines scores. `own` holds the submission's sources.
pub fn grader<'a>(
    supplied: &[&'a SourceFile],
    own: &[&SourceFile],
    language: &Language,
) -> Option<&'a SourceFile> {
    let has_main = |file: &SourceFile| language.has_main(&file.text());
    let has_grader_name = |file: &SourceFile| {
        is_main_name(&file.stem()) || ["grader", "__main__"].contains(&&*file.stem().to_lowercase())
    };
    // A library is a supplied file that the submission imports, and that imports none of it back.
    let is_library = |file| {
        let outline = Outline::of(file, language);
        let own: Vec<_> = own.iter().map(|file| Outline::of(file, language)).collect();
        own.iter().any(|own| own.imports(&outline)) && !own.iter().any(|own| outline.imports(own))
    };

    let mut graders = supplied.to_vec();
    graders.retain(|&file| match language.entry_kind() {
        // A script needs no `main`, and a library may have one for trying it out.
        EntryKind::File => has_grader_name(file) || (has_main(file) && !is_library(file)),
        _ => has_main(file),
    });
    narrow(&mut graders, |file| file.stem() == "__main__");
    narrow(&mut graders, |file| has_main(file));
    narrow(&mut graders, |file| has_grader_name(file));
    graders.first().copied()
}

/// Chooses among the executables that a problem's own build command made.
pub fn main_executable(mut names: Vec<PathBuf>, problem_id: &str) -> Result<PathBuf, BuildError> {
    let stem = |name: &PathBuf| name.file_stem().unwrap_or_default().display().to_string();
    narrow(&mut names, |name| !is_test_or_backup(name, problem_id));
    narrow(&mut names, |name| is_named_after(&stem(name), problem_id));
    narrow(&mut names, |name| is_main_name(&stem(name)));
    if names.len() > 1 {
        return Err(BuildError::Ambiguous(format!(
            "the build made several executables, {names:?}; name the right one as `executable` under [build]"
        )));
    }
    names.pop().ok_or(BuildError::Rejected("the build made no executable".into()))
}

/// Chooses among the compiled `classes` that have a `main`. `required` is the class that the
/// problem insists on, if any, and `source` is the main source.
pub fn main_class(
    mut classes: Vec<String>,
    required: Option<&str>,
    source: &SourceFile,
    problem_id: &str,
) -> Result<String, BuildError> {
    let is_kotlin = source.name.extension().unwrap_or_default() == "kt";
    // Kotlin puts the functions of main.kt in a class MainKt.
    let without_kt = |name: &str| match name.strip_suffix("Kt") {
        Some(stem) if is_kotlin => stem.to_owned(),
        _ => name.into(),
    };
    let short_name = |class: &str| without_kt(class.rsplit('.').next().unwrap_or_default());

    if let Some(required) = required {
        let is_required = |class: &String| {
            class == required
                || short_name(class) == required
                || (is_kotlin && fold_name(&short_name(class)) == fold_name(&without_kt(required)))
        };
        return classes.into_iter().find(is_required).ok_or(BuildError::Rejected(format!(
            "this problem's programs must start in a class {required} with a main method"
        )));
    }

    let has_file_name = |class: &String| fold_name(&short_name(class)) == fold_name(&source.stem());
    narrow(&mut classes, |class| has_file_name(class) || declares(source, &short_name(class)));
    narrow(&mut classes, |class| fold_name(&short_name(class)) == fold_name(problem_id));
    narrow(&mut classes, |class| is_main_name(&short_name(class)));
    // The name of a nested class has a `$`.
    narrow(&mut classes, |class| !class.contains('$'));
    narrow(&mut classes, has_file_name);
    if classes.len() > 1 {
        return Err(BuildError::Ambiguous(format!(
            "several classes have a main method: {}; name the right one Main",
            classes.join(", ")
        )));
    }
    let no_main = if is_kotlin {
        "there is no main function; add `fun main()`"
    } else {
        "no class has a main method; add `public static void main(String[] args)`"
    };
    classes.pop().ok_or(BuildError::Rejected(no_main.into()))
}

/// Whether a source declares `class`, or the class that it is nested in.
fn declares(source: &SourceFile, class: &str) -> bool {
    let outer = class.split('$').next().unwrap_or_default();
    let text = source.text();
    let words =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let keywords = ["class", "object", "interface", "enum", "record"];
    words.clone().zip(words.skip(1)).any(|(first, name)| keywords.contains(&first) && name == outer)
}

/// Makes the error for a submission that may start in any of the candidates at the indices `tied`.
pub fn ambiguous(candidates: &[Candidate], tied: &[usize]) -> BuildError {
    let names = tied.iter().take(MAX_NAMES).map(|&at| candidates[at].file.name.to_string_lossy());
    BuildError::Ambiguous(format!(
        "the program could start in any of {}; remove the others, or name only the right one after the problem",
        names.collect::<Vec<_>>().join(", ")
    ))
}
