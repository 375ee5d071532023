//! Drivers and starter code for function-style problems, filled in from a language's templates.
//!
//! A driver is made from the signature alone, so no answer can reach a submission through it.

use std::collections::BTreeMap;
use std::path::Path;

use super::sources::SourceFile;
use super::template::fill;
use super::{BuildError, Catalog, Language};
use crate::config::{FunctionTable, PerType};
use crate::model::{BuildSpec, Scalar, Signature, ValueType};

type Texts = BTreeMap<String, String>;

/// A function as one language writes and calls it.
#[derive(Clone, Copy, Debug)]
pub struct Driver<'a> {
    pub table: &'a FunctionTable,
    language: &'a Language,
    signature: &'a Signature,
}

/// Source that builds and runs and only lacks the function's body, if the language has a driver.
pub fn starter(language: &Language, signature: &Signature) -> Option<String> {
    let driver = Driver::new(language, signature)?;
    Some(fill(&driver.table.starter, &driver.texts()))
}

impl Language {
    /// What an editor starts with. Empty where the language has nothing for the problem's kind.
    pub fn starter_for(&self, recipe: &BuildSpec) -> String {
        let driven = recipe.function.as_ref().and_then(|function| starter(self, function));
        driven.or_else(|| self.table.starter.clone()).unwrap_or_default()
    }
}

/// Why the files do not build, if they have no `main` and their language has no driver to call them.
pub fn bare_function_advice(
    files: &[SourceFile],
    language: &Language,
    recipe: &BuildSpec,
    catalog: &Catalog,
) -> Option<String> {
    let name = &recipe.function.as_ref()?.name;
    let needs_main = language.table.function.is_none() && language.table.main.is_some();
    let mut sources = files.iter().filter(|file| language.is_source(&file.name));
    if !needs_main || sources.any(|file| language.has_main(&file.text())) {
        return None;
    }
    let driven = catalog.all().iter().filter(|known| {
        known.table.function.is_some() && known.table.like.is_none() && known.is_allowed_by(recipe)
    });
    let others = match driven.map(|known| known.name.as_str()).collect::<Vec<_>>()[..] {
        [] => String::new(),
        ref names => format!("\nThe function alone is enough in: {}.", names.join(", ")),
    };
    Some(format!(
        "there is no `main`, and in {} Tribunal cannot call `{name}` for you\n\
         Add a `main` that reads one JSON value per line, and prints the result as JSON.{others}",
        language.name
    ))
}

impl<'a> Driver<'a> {
    pub fn new(language: &'a Language, signature: &'a Signature) -> Option<Self> {
        Some(Self { table: language.table.function.as_ref()?, language, signature })
    }

    /// The sources that seem to define the function. The build has the last word.
    pub fn definers<'f>(&self, files: &'f [SourceFile]) -> Result<Vec<&'f SourceFile>, BuildError> {
        let pattern =
            self.table.defines.for_name(&self.signature.name).map_err(BuildError::Internal)?;
        let sources = files.iter().filter(|file| self.language.is_source(&file.name));
        Ok(sources.filter(|file| pattern.is_match(&file.text())).collect())
    }

    /// The driver's own files, for the function in `source`.
    pub fn files(&self, source: &Path) -> Vec<SourceFile> {
        let mut texts = self.texts();
        let quoted = serde_json::Value::from(source.to_string_lossy()).to_string();
        texts.insert("source".to_owned(), quoted);
        let file = |(name, text): (&String, &String)| SourceFile {
            name: name.into(),
            contents: fill(text, &texts).into(),
        };
        self.table.files.iter().map(file).collect()
    }

    /// Whether the files may be a whole program, which reads and writes the JSON itself.
    pub fn reads_input(&self, files: &[SourceFile]) -> bool {
        let Some(pattern) = &self.table.reads_input else { return true };
        let code = files.iter().filter(|file| {
            self.language.is_source(&file.name) || self.language.is_header(&file.name)
        });
        code.map(|file| crate::text::decode(&file.contents)).any(|text| {
            let mut lines = text.lines().map(str::trim_start);
            lines.any(|line| {
                !line.starts_with("//") && !line.starts_with("# ") && pattern.is_match(line)
            })
        })
    }

    pub fn is_mismatch(&self, log: &str) -> bool {
        self.table.mismatch.as_ref().is_some_and(|pattern| pattern.is_match(log))
    }

    /// The cause of a mismatch, followed by what is wanted.
    pub fn refusal(&self, cause: &str) -> BuildError {
        let wanted = fill(&self.table.signature, &self.texts());
        BuildError::Rejected(format!("{}\nThis problem expects:\n    {wanted}", cause.trim_end()))
    }

    /// What is said in place of a build's log when no source has the function.
    pub fn absence(&self) -> String {
        format!("there is no function named `{}`", self.signature.name)
    }

    fn texts(&self) -> Texts {
        let Signature { name, params, returns, .. } = self.signature;
        let mut texts = self.texts_of(*returns);
        texts.insert("name".to_owned(), name.clone());
        texts.insert("count".to_owned(), params.len().to_string());
        for (key, list) in &self.table.lists {
            let items = params.iter().enumerate().map(|(index, param)| {
                let is_reserved = self.table.reserved.split_whitespace().any(|w| w == param.name);
                let suffix = if is_reserved { "_" } else { "" };
                let mut texts = self.texts_of(param.kind);
                texts.insert("name".to_owned(), format!("{}{suffix}", param.name));
                texts.insert("index".to_owned(), index.to_string());
                fill(&list.each, &texts)
            });
            texts.insert(key.clone(), items.collect::<Vec<_>>().join(&list.between));
        }
        texts.insert("signature".to_owned(), fill(&self.table.signature, &texts));
        texts
    }

    fn texts_of(&self, kind: ValueType) -> Texts {
        let name = self.table.types.as_ref().map_or(kind.to_string(), |types| spell(types, kind));
        let zero = self.table.zeros.as_ref().map_or(String::new(), |zeros| {
            let text = if kind.depth > 0 { &zeros.array } else { of_scalar(zeros, kind.scalar) };
            text.replace("{type}", &name)
        });
        let scalar = kind.scalar.name().to_owned();
        [("type", name), ("zero", zero), ("scalar", scalar), ("depth", kind.depth.to_string())]
            .map(|(key, text)| (key.to_owned(), text))
            .into()
    }
}

fn spell(types: &PerType, kind: ValueType) -> String {
    let scalar = of_scalar(types, kind.scalar).clone();
    (0..kind.depth).fold(scalar, |element, _| types.array.replace("{element}", &element))
}

fn of_scalar(texts: &PerType, scalar: Scalar) -> &String {
    match scalar {
        Scalar::Int => &texts.int,
        Scalar::Long => &texts.long,
        Scalar::Float => &texts.float,
        Scalar::Bool => &texts.bool,
        Scalar::String => &texts.string,
    }
}
