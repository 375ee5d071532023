//! Finds who handed in what, in a folder with one folder per student.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::archive;
use crate::language::Catalog;
use crate::model::Problem;
use crate::text::{fold, natural_cmp};

pub struct Student {
    pub name: String,
    /// One for each problem.
    pub work: Vec<Handed>,
}

/// What a student handed in for one problem.
#[derive(Clone)]
pub enum Handed {
    One(PathBuf),
    Nothing,
    Several(String),
    Unreadable(String),
}

/// Lists the class. Whatever is not used is named in `warnings`, except work for a `broken` problem.
pub fn read(
    folder: &Path,
    problems: &[Problem],
    broken: &[&str],
    catalog: &Catalog,
    warnings: &mut Vec<String>,
) -> io::Result<Vec<Student>> {
    let mut class = Vec::new();
    for home in entries(folder)? {
        if !home.is_dir() {
            warnings.push(format!(
                "{} is not in a student's folder, so it is not graded",
                home.display()
            ));
            continue;
        }
        let work = match entries(&home) {
            Ok(files) => {
                let is_known = |file: &&PathBuf| {
                    problems
                        .iter()
                        .map(|p| p.id.as_str())
                        .chain(broken.iter().copied())
                        .any(|id| is_for(file, id))
                };
                let mut work: Vec<_> = problems
                    .iter()
                    .map(|problem| choose(&home, &files, problem, catalog))
                    .collect();
                // Any file may be the work that seems to be missing, as `sum.c.txt` or `lab.zip` is.
                let lacks_work = work.iter().any(|handed| matches!(handed, Handed::Nothing));
                let is_source = |file: &Path| file.is_dir() || catalog.of_file(file).is_some();
                let strays: Vec<_> = files
                    .iter()
                    .filter(|file| !is_known(file) && (lacks_work || is_source(file)))
                    .collect();
                warnings.extend(strays.iter().map(|file| {
                    format!("{} is not named after a problem, so it is not graded", file.display())
                }));
                for (problem, handed) in problems.iter().zip(&mut work) {
                    // A zero would be a guess while a file that may be this work lies unused.
                    if matches!(handed, Handed::Nothing)
                        && let Some(stray) =
                            strays.iter().find(|file| may_hold(file, &problem.id, catalog))
                    {
                        let doubt = format!(
                            "no file is named after the problem, but {} may be meant; rename or unpack it",
                            stray.display()
                        );
                        *handed = Handed::Several(doubt);
                    }
                }
                work
            }
            Err(error) => {
                vec![
                    Handed::Unreadable(format!("cannot read {}: {error}", home.display()));
                    problems.len()
                ]
            }
        };
        class.push(Student { name: name_of(&home), work });
    }
    Ok(class)
}

fn choose(home: &Path, files: &[PathBuf], problem: &Problem, catalog: &Catalog) -> Handed {
    let is_empty_folder = |file: &Path| entries(file).is_ok_and(|inside| inside.is_empty());
    let named = files.iter().filter(|file| is_for(file, &problem.id) && !is_empty_folder(file));
    let (sources, others): (Vec<_>, Vec<_>) =
        named.partition(|file| file.is_dir() || catalog.of_file(file).is_some());
    let is_own =
        |file: &Path| Some(file.canonicalize().ok()?.starts_with(home.canonicalize().ok()?));
    match (&sources[..], &others[..]) {
        ([source], _) if is_own(source) == Some(true) => Handed::One(source.to_path_buf()),
        ([link], _) => Handed::Unreadable(format!(
            "{} is a link that leads nowhere or leaves the student's folder",
            link.display()
        )),
        ([], []) => files.iter().find(|file| is_misnamed(file, &problem.id, catalog)).map_or(
            Handed::Nothing,
            |file| {
                Handed::Unreadable(format!(
                    "{} has a second extension; unpack or rename it to have it graded",
                    file.display()
                ))
            },
        ),
        ([], [other, ..]) => Handed::Unreadable(format!(
            "no source found: {} is in no known language",
            other.display()
        )),
        _ => {
            let names: Vec<_> = sources.iter().map(|source| name_of(source)).collect();
            Handed::Several(format!(
                "{} could each be the submission; remove all but one",
                names.join(" and ")
            ))
        }
    }
}

fn is_for(file: &Path, id: &str) -> bool {
    let name = if file.is_dir() { file.file_name() } else { file.file_stem() };
    fold(&name.unwrap_or_default().to_string_lossy()) == fold(id)
}

/// Whether `file` is an archive, or is or holds a source with the problem's id in its name.
fn may_hold(file: &Path, id: &str, catalog: &Catalog) -> bool {
    let resembles =
        |path: &Path| catalog.of_file(path).is_some() && fold(&name_of(path)).contains(&fold(id));
    let mut inside = walkdir::WalkDir::new(file).max_depth(4).into_iter().flatten();
    archive::is_zip(file) || inside.any(|entry| resembles(entry.path()))
}

/// A source such as `sum.c.txt`, which an editor or an upload form gave another extension.
fn is_misnamed(file: &Path, id: &str, catalog: &Catalog) -> bool {
    let inner = file.with_extension("");
    is_for(&inner, id) && catalog.of_file(&inner).is_some()
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !name_of(path).starts_with('.') && name_of(path) != "__MACOSX");
    paths.sort_by(|a, b| natural_cmp(&name_of(a), &name_of(b)));
    Ok(paths)
}
