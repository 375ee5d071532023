//! Fills in the constants that `problem.yaml` defines for an ICPC package's other files.
//!
//! A constant is written `{{name}}`, or `\constant{name}` in LaTeX. An unknown name stays as it is.
//! The package is never changed: a program or statement that holds a constant is copied into the
//! cache. So is a folder with a link in it, since a build does not follow links out of its folder,
//! and a folder with a name in it that the format ignores.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::{NameRule, Settings, yaml};
use crate::cache::{Cache, Key};
use crate::model::SuppliedFile;
use crate::problem::files::MAX_TEXT_SIZE;
use crate::problem::{LoadError, Result, extension, read_text};

static IN_BRACES: LazyLock<Regex> = LazyLock::new(|| regex(r"\{\{([A-Za-z0-9_.]+)\}\}"));
static IN_LATEX: LazyLock<Regex> = LazyLock::new(|| regex(r"\\constant\{([A-Za-z0-9_.]+)\}"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// The values of constants, by `name` and by `name.variant`.
#[derive(Default)]
pub struct Constants(BTreeMap<String, String>);

impl Constants {
    /// Takes `constants` out of `problem.yaml`. Each is a value, or a map of its variants.
    pub fn read(problem_yaml: &mut Settings) -> Result<Self> {
        let expected = "a map of names to values, or to maps with a `value`";
        let constants = problem_yaml.take_as("constants", expected, |map| {
            let mut values = BTreeMap::new();
            for (name, constant) in map.as_object()? {
                let value = yaml::text(constant.get("value").unwrap_or(constant))?;
                values.insert(name.clone(), value.clone());
                values.insert(format!("{name}.value"), value);
                for (variant, value) in constant.as_object().into_iter().flatten() {
                    values.insert(format!("{name}.{variant}"), yaml::text(value)?);
                }
            }
            Some(Self(values))
        })?;
        Ok(constants.unwrap_or_default())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Reads the settings of a group or a case, with constants filled in.
    pub fn read_settings(&self, path: &Path) -> Result<Settings> {
        let filled = self.fill(&IN_BRACES, read_text(path)?.as_bytes());
        Settings::parse(path, &String::from_utf8_lossy(&filled))
    }

    fn fill(&self, pattern: &Regex, bytes: &[u8]) -> Vec<u8> {
        let replacement = |found: &Captures<'_>| {
            let value = self.0.get(&*String::from_utf8_lossy(&found[1]));
            value.map_or(&found[0], String::as_bytes).to_vec()
        };
        pattern.replace_all(bytes, replacement).into_owned()
    }

    /// Returns a file's bytes with constants filled in, or `None` unless it is text that holds a
    /// constant. The bytes are not decoded, so that a source keeps its encoding.
    fn filled_file(&self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        if self.is_empty() || fs::metadata(path)?.len() > MAX_TEXT_SIZE.0 {
            return Ok(None);
        }
        let bytes = fs::read(path)?;
        let filled =
            self.fill(if extension(path) == "tex" { &IN_LATEX } else { &IN_BRACES }, &bytes);
        Ok((filled != bytes && !bytes.contains(&0)).then_some(filled))
    }

    /// Returns `path` itself, or a copy of the same name with constants filled in, no links and
    /// only the files that `names` allows.
    pub fn copy_if_needed(&self, path: &Path, names: NameRule, cache: &Cache) -> Result<PathBuf> {
        self.copy_files_if_needed(path, &names.files_under(path)?, names.ignores_any(path), cache)
            .map_err(|error| LoadError::Unreadable(path.to_owned(), error))
    }

    fn copy_files_if_needed(
        &self,
        root: &Path,
        files: &[SuppliedFile],
        has_ignored_files: bool,
        cache: &Cache,
    ) -> io::Result<PathBuf> {
        let real_root = root.canonicalize()?;
        let mut is_needed = has_ignored_files;
        for SuppliedFile { name, path } in files {
            let is_linked = path.canonicalize()? != real_root.join(name);
            is_needed |= is_linked || self.filled_file(path)?.is_some();
        }
        if !is_needed {
            return Ok(root.to_owned());
        }

        let root_name = Path::new(root.file_name().unwrap_or_default());
        let copied_name = |name: &Path| root_name.iter().chain(name).collect::<PathBuf>();
        let mut key = Key::of("part of a package");
        key.part(root_name.as_os_str().as_encoded_bytes());
        for SuppliedFile { name, path } in files {
            let filled = self.filled_file(path)?;
            key.part(copied_name(name).as_os_str().as_encoded_bytes());
            key.part(copied_mode(path)?.to_le_bytes()).file(path)?;
            key.part(filled.as_deref().unwrap_or_default()).part([u8::from(filled.is_some())]);
        }
        let entry = cache.entry(key.finish(), |entry| {
            // All of a folder's files may be ignored.
            if root.is_dir() {
                fs::create_dir_all(entry.join(root_name))?;
            }
            for SuppliedFile { name, path } in files {
                let copy = entry.join(copied_name(name));
                fs::create_dir_all(copy.parent().unwrap_or(entry))?;
                if let Some(filled) = self.filled_file(path)? {
                    fs::write(&copy, filled)?;
                } else {
                    fs::copy(path, &copy)?;
                }
                fs::set_permissions(copy, Permissions::from_mode(copied_mode(path)?))?;
            }
            io::Result::Ok(())
        })?;
        Ok(entry.join(root_name))
    }
}

/// Returns the mode for a file's copy, which anyone may read and which stays executable.
fn copied_mode(path: &Path) -> io::Result<u32> {
    Ok(0o644 | (fs::metadata(path)?.permissions().mode() & 0o111))
}
