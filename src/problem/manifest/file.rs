//! Finds and parses a problem's `problem.toml`. The sibling files each add methods to [`Manifest`]
//! that read one table. The methods that they share are here: errors that quote a line, and readers
//! for values that may be written in several ways.

use std::ops::{Range, RangeInclusive};

use toml::Spanned;

use super::keys::Keys;
use super::{Setting, Value, misplaced, value_of};
use crate::model::PerLanguage;
use crate::problem::{Folder, LoadError, Result, layout};
use crate::text::TomlFile;

/// A parsed `problem.toml`.
pub struct Manifest<'a> {
    /// The problem's folder, from which the paths in the file start.
    pub folder: &'a Folder,
    /// The file's text, which errors quote.
    pub file: TomlFile,
    pub keys: Keys,
}

impl<'a> Manifest<'a> {
    /// Reads the settings in a problem's folder. If it has none, every key has its default.
    pub fn read(folder: &'a Folder) -> Result<Self> {
        let file = if let Some(entry) = folder.only(&layout::MANIFESTS)? {
            TomlFile::read(&entry.path)?
        } else if let Some(entry) = layout::misnamed_manifest(folder) {
            let right_name = if entry.lower_name.ends_with(".yml") {
                "problem.yaml for an ICPC package, or else problem.toml"
            } else {
                layout::MANIFEST
            };
            return Err(LoadError::Misnamed(entry.path.clone(), right_name));
        } else {
            TomlFile::new(layout::MANIFEST, "")
        };
        let keys = file.parse().map_err(|error| misplaced::explain(&file).unwrap_or(error))?;
        Ok(Self { folder, file, keys })
    }

    /// Returns an error that is headed by `title`, and underlines `value` with `advice` beside it.
    pub fn refuse<T, V>(
        &self,
        value: &Spanned<V>,
        title: impl AsRef<str>,
        advice: impl AsRef<str>,
    ) -> Result<T> {
        Err(self.file.error(value.span(), title, advice).into())
    }

    /// Like [`Self::refuse`], for a key that must not be set. `span` is where the key is set.
    /// If `span` is `None`, the key is absent and there is no error.
    pub fn forbid(&self, span: Option<Range<usize>>, title: &str, advice: &str) -> Result<()> {
        span.map_or(Ok(()), |span| Err(self.file.error(span, title, advice).into()))
    }

    /// Reads a number that must lie in `range`. `title` heads the error if it does not.
    pub fn number(
        &self,
        setting: &Setting<f64>,
        range: RangeInclusive<f64>,
        title: &str,
    ) -> Result<Option<f64>> {
        match setting {
            Some(number) if !range.contains(number.get_ref()) => {
                let (min, max) = range.into_inner();
                self.refuse(number, title, format!("expected a number from {min} to {max}"))
            }
            _ => Ok(value_of(setting)),
        }
    }

    /// Reads a value that must be one string.
    pub fn string(&self, value: &Spanned<Value>) -> Result<Spanned<String>> {
        match value.get_ref() {
            Value::Text(text) => Ok(Spanned::new(value.span(), text.clone())),
            _ => self.refuse(value, "unexpected list or table", "expected text in quotes"),
        }
    }

    /// Reads a list of strings. A lone string is a list of one, and an absent key an empty list.
    pub fn list(
        &self,
        value: impl Into<Option<&'a Spanned<Value>>>,
    ) -> Result<Vec<Spanned<String>>> {
        let Some(value) = value.into() else { return Ok(Vec::new()) };
        match value.get_ref() {
            Value::Text(_) => Ok(vec![self.string(value)?]),
            Value::List(items) => Ok(items.clone()),
            _ => self.refuse(value, "unexpected table", "expected text in quotes, or a list of it"),
        }
    }

    /// Like [`Self::list`], but without the spans.
    pub fn strings(&self, setting: &Setting<Value>) -> Result<Vec<String>> {
        Ok(self.list(setting)?.into_iter().map(Spanned::into_inner).collect())
    }

    /// Reads a program's arguments. A lone string is split into words as a shell would split it.
    pub fn arguments(&self, value: impl Into<Option<&'a Spanned<Value>>>) -> Result<Vec<String>> {
        let Some(value) = value.into() else { return Ok(Vec::new()) };
        let items = self.list(value)?;
        if let Some(item) = items.iter().find(|item| item.get_ref().contains('\0')) {
            return self.refuse(item, "an argument cannot hold a NUL character", "remove it");
        }
        let Value::Text(text) = value.get_ref() else {
            return Ok(items.into_iter().map(Spanned::into_inner).collect());
        };
        match shlex::split(text) {
            Some(words) => Ok(words),
            None => {
                self.refuse(value, "a quote is left open", "close it, or write a list of words")
            }
        }
    }

    /// Reads either one value for all languages, or a table of values by language id.
    pub fn per_language<T: Default>(
        &self,
        setting: &Setting<Value>,
        read: impl Fn(&Spanned<Value>) -> Result<T>,
    ) -> Result<PerLanguage<T>> {
        let mut values = PerLanguage::default();
        let Some(value) = setting else { return Ok(values) };
        if let Value::Table(table) = value.get_ref() {
            for (id, value) in table {
                values.by_id.insert(id.clone(), read(value)?);
            }
        } else {
            values.all = read(value)?;
        }
        Ok(values)
    }
}
