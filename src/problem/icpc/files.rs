//! Reads a package's files, and copies into the cache those that cannot be used in place.
//!
//! A program is copied if it holds a constant, or a link that leads out of its folder, which a
//! build does not follow.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use walkdir::WalkDir;

use crate::cache::{Cache, Key};
use crate::model::SuppliedFile;
use crate::problem::fault::Fault;
use crate::problem::folder::{Folder, Kind, is_hidden};
use crate::text::decode;
use crate::units::ByteSize;

/// The most that is read as settings or as a source.
const MAX_TEXT: ByteSize = ByteSize::mib(16);
const MAX_FILES: usize = 100_000;

static IN_BRACES: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{([A-Za-z0-9_.]+)\}\}"));
static IN_LATEX: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\constant\{([A-Za-z0-9_.]+)\}"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// The values of constants, by `name` and by `name.variant`.
#[derive(Clone, Debug, Default)]
pub struct Constants(pub BTreeMap<String, String>);

impl Constants {
    pub fn fill(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.replace(&IN_BRACES, text.as_bytes())).into_owned()
    }

    fn replace(&self, pattern: &Regex, bytes: &[u8]) -> Vec<u8> {
        let value = |found: &Captures<'_>| {
            let known = self.0.get(&*String::from_utf8_lossy(&found[1]));
            known.map_or(&found[0], |value| value.as_bytes()).to_vec()
        };
        pattern.replace_all(bytes, value).into_owned()
    }

    /// What a file becomes, if it holds any constant.
    fn filled(&self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        if self.0.is_empty() || fs::metadata(path)?.len() > MAX_TEXT.0 {
            return Ok(None);
        }
        let bytes = fs::read(path)?;
        let is_latex = path.extension().is_some_and(|extension| extension == "tex");
        let filled = self.replace(if is_latex { &IN_LATEX } else { &IN_BRACES }, &bytes);
        Ok((filled != bytes && !bytes.contains(&0)).then_some(filled))
    }

    /// `path` itself, or a copy by the same name with constants filled in and links resolved.
    pub fn usable(&self, path: &Path, cache: &Cache) -> Result<PathBuf, Fault> {
        let files = files_under(path)?;
        let copy = || {
            let real = path.canonicalize()?;
            let mut is_needed = false;
            let mut contents = Vec::new();
            for file in &files {
                let filled = self.filled(&file.path)?;
                is_needed |= filled.is_some() || file.path.canonicalize()? != real.join(&file.name);
                contents.push(filled);
            }
            if is_needed { copy(path, &files, &contents, cache) } else { Ok(path.to_owned()) }
        };
        copy().map_err(|error| Fault::Unreadable(path.to_owned(), error))
    }
}

fn copy(
    path: &Path,
    files: &[SuppliedFile],
    contents: &[Option<Vec<u8>>],
    cache: &Cache,
) -> io::Result<PathBuf> {
    let top = Path::new(path.file_name().unwrap_or_default());
    let name = |file: &SuppliedFile| top.iter().chain(&file.name).collect::<PathBuf>();
    let mode = |file: &SuppliedFile| {
        fs::metadata(&file.path).map(|found| 0o644 | (found.permissions().mode() & 0o111))
    };
    let mut key = Key::of("part of a package");
    for (file, filled) in files.iter().zip(contents) {
        key.part(name(file).as_os_str().as_encoded_bytes()).part(mode(file)?.to_le_bytes());
        key.file(&file.path)?.part(filled.as_deref().unwrap_or_default());
        key.part([u8::from(filled.is_some())]);
    }
    let home = cache.entry(key.finish(), |home| {
        for (file, filled) in files.iter().zip(contents) {
            let target = home.join(name(file));
            fs::create_dir_all(target.parent().unwrap_or(home))?;
            match filled {
                Some(bytes) => fs::write(&target, bytes)?,
                None => drop(fs::copy(&file.path, &target)?),
            }
            fs::set_permissions(&target, fs::Permissions::from_mode(mode(file)?))?;
        }
        Ok::<_, io::Error>(())
    })?;
    Ok(home.join(top))
}

/// The visible files under `path`, through links. If it is a file, that has an empty name.
pub fn files_under(path: &Path) -> Result<Vec<SuppliedFile>, Fault> {
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !is_hidden(entry.file_name().as_encoded_bytes())
    };
    let mut files = Vec::new();
    for (count, entry) in walk.filter_entry(is_visible).enumerate() {
        let entry = entry.map_err(|error| {
            let place = error.path().unwrap_or(path).to_owned();
            match error.into_io_error() {
                Some(error) => Fault::Unreadable(place, error),
                None => Fault::Loop(place),
            }
        })?;
        if count > MAX_FILES {
            return Err(Fault::Package(
                path.to_owned(),
                format!("it holds over {MAX_FILES} files"),
            ));
        }
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(path).unwrap_or(entry.path()).to_owned();
            files.push(SuppliedFile { name, path: entry.into_path() });
        }
    }
    Ok(files)
}

/// The first bytes of a regular file.
pub fn read_start(path: &Path, most: u64) -> Result<Vec<u8>, Fault> {
    let read = || {
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(most).read_to_end(&mut bytes).map(|_| bytes)
    };
    read().map_err(|error| Fault::Unreadable(path.to_owned(), error))
}

pub fn read_text(path: &Path) -> Result<String, Fault> {
    let bytes = read_start(path, MAX_TEXT.0 + 1)?;
    if bytes.len() as u64 > MAX_TEXT.0 {
        return Err(Fault::Package(path.to_owned(), format!("it is larger than {MAX_TEXT}")));
    }
    Ok(decode(&bytes).into_owned())
}

/// The folders inside `folder` that have one of these names, in that order.
pub fn inner(folder: &Folder, keys: &[&str]) -> Result<Vec<Folder>, Fault> {
    let named = keys.iter().flat_map(|key| folder.entries.iter().filter(move |e| e.key == *key));
    named.filter(|entry| entry.kind != Kind::File).map(|entry| Folder::read(&entry.path)).collect()
}

/// Refuses `NAME.yml` where only `NAME.yaml`, one of `names`, would be read.
pub fn refuse_yml(folder: &Folder, names: &[&'static str]) -> Result<(), Fault> {
    for name in names.iter().filter(|name| folder.files().all(|file| file.key != **name)) {
        if let Some(file) = folder.only(&[&name.replace(".yaml", ".yml")])? {
            return Err(Fault::Misnamed(file.path.clone(), name));
        }
    }
    Ok(())
}
