//! Reads a submission's files, and stages them in the form that compilers accept.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{BuildError, Language, jvm};
use crate::config::EntryKind;
use crate::text::decode;
use crate::units::ByteSize;

pub const MAX_FILES: usize = 2000;
pub const MAX_SIZE: ByteSize = ByteSize::mib(64);
/// What editors, archivers and earlier builds leave beside sources.
const CLUTTER_FOLDERS: [&str; 6] =
    ["__MACOSX", "__pycache__", "node_modules", "target", "venv", "CMakeFiles"];
const CLUTTER_EXTENSIONS: [&str; 7] = ["class", "o", "obj", "pyc", "exe", "gch", "pdb"];

/// One file of a submission.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Relative, and without `..`.
    pub name: PathBuf,
    pub contents: Vec<u8>,
}

/// A name that a file was built under, and the one that its author knows.
#[derive(Clone, Debug)]
pub struct Rename {
    pub staged: String,
    pub original: String,
}

impl SourceFile {
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.contents)
    }
}

/// Reads a file, or the files of a folder in a fixed order. A link is followed only to a file
/// inside the folder, so that it cannot bring in an answer or somebody else's work.
pub fn read(path: &Path) -> Result<Vec<SourceFile>, BuildError> {
    let unreadable = |path: &Path, error: &dyn std::fmt::Display| {
        BuildError::Unreadable(format!("cannot read {}: {error}", path.display()))
    };
    let root = path.canonicalize().map_err(|error| unreadable(path, &error))?;
    let mut budget = MAX_SIZE.0;
    let mut load = |name: &Path, from: &Path, shown: &Path| {
        let contents = read_within(from, &mut budget).map_err(|error| unreadable(shown, &error))?;
        Ok::<_, BuildError>(SourceFile { name: name.to_owned(), contents })
    };
    if !root.is_dir() {
        return Ok(vec![load(Path::new(path.file_name().unwrap_or_default()), &root, path)?]);
    }

    let mut files = Vec::new();
    let wanted = |entry: &walkdir::DirEntry| entry.depth() == 0 || !is_clutter(entry.path());
    for (count, entry) in WalkDir::new(&root).into_iter().filter_entry(wanted).enumerate() {
        let entry = entry.map_err(|error| unreadable(path, &error))?;
        if count > MAX_FILES {
            return Err(unreadable(
                path,
                &format!("it holds over {MAX_FILES} files; hand in only the sources"),
            ));
        }
        let name = entry.path().strip_prefix(&root).unwrap_or(entry.path());
        if let Some(target) =
            entry.path().canonicalize().ok().filter(|t| t.starts_with(&root) && t.is_file())
        {
            files.push(load(name, &target, &path.join(name))?);
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    // Unpacking an archive often wraps a project in one more folder.
    while let Some(top) = files.first().and_then(|file| file.name.iter().next()).map(PathBuf::from)
        && files.iter().all(|file| file.name != top && file.name.starts_with(&top))
    {
        files.iter_mut().for_each(|file| file.name = file.name.iter().skip(1).collect());
    }
    Ok(files)
}

fn read_within(path: &Path, budget: &mut u64) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    *budget = budget.checked_sub(metadata.len()).ok_or_else(|| {
        io::Error::other(format!(
            "the submission is larger than {MAX_SIZE}; hand in only the sources"
        ))
    })?;
    let mut contents = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(metadata.len()).read_to_end(&mut contents)?;
    Ok(contents)
}

fn is_clutter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
        || CLUTTER_FOLDERS.iter().any(|folder| name == *folder)
        || path
            .extension()
            .is_some_and(|ours| CLUTTER_EXTENSIONS.iter().any(|known| ours == *known))
}

/// Converts sources to UTF-8 without a BOM and gives them names that the toolchain accepts.
/// A lone source gets the name `stem`, if there is one.
pub fn stage(files: &mut [SourceFile], language: &Language, stem: Option<&str>) -> Vec<Rename> {
    // Notes or data beside a source do not depend on its name, as other sources would.
    let lone = files.iter().filter(|file| language.is_source(&file.name)).count() == 1;
    let mut renames = Vec::new();
    for index in 0..files.len() {
        let file = &mut files[index];
        let is_source = language.is_source(&file.name);
        let declares_encoding = || {
            let pattern = language.table.declared_encoding.as_ref();
            std::str::from_utf8(&file.contents).is_err()
                && pattern.is_some_and(|p| p.is_match(&file.text()))
        };
        if (is_source || language.is_header(&file.name)) && !declares_encoding() {
            file.contents = decode(&file.contents).into_owned().into_bytes();
        }
        if !is_source {
            continue;
        }
        let name = staged_name(file, language, stem.filter(|_| lone));
        if files.iter().all(|other| other.name != name) {
            let original = std::mem::replace(&mut files[index].name, name.clone());
            let [staged, original] = [name, original].map(|name| name.display().to_string());
            renames.push(Rename { staged, original });
        }
    }
    renames
}

fn staged_name(file: &SourceFile, language: &Language, stem: Option<&str>) -> PathBuf {
    let extension = file.name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_java = language.table.entry == Some(EntryKind::Class) && extension == "java";
    let stem = (is_java.then(|| jvm::public_type(&file.text())).flatten())
        .or_else(|| stem.map(str::to_owned))
        .unwrap_or_else(|| {
            file.name.file_stem().unwrap_or_default().to_string_lossy().into_owned()
        });
    file.name.with_file_name(format!("{stem}.{extension}"))
}
