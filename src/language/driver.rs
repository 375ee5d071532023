//! Makes drivers and starter code for function-style problems, from a language's templates.
//!
//! In such a problem a student writes one function. A *driver* is generated code that reads a
//! case's arguments as JSON, calls the function and prints its result. It is made from the
//! function's signature alone, so no answer can reach a submission through it.

use std::path::Path;

use super::placeholders::Placeholders;
use super::sources::SourceFile;
use super::{BuildError, Catalog, Language};
use crate::config::{FunctionTable, PerType};
use crate::model::{BuildSpec, Scalar, Signature, ValueType};
use crate::text::decode;

/// A problem's function, together with one language's templates for writing and calling it.
#[derive(Clone, Copy)]
pub struct Driver<'a> {
    /// The templates and patterns, from `drivers/*.toml` or a course's `tribunal.toml`.
    pub table: &'a FunctionTable,
    pub signature: &'a Signature,
    language: &'a Language,
}

/// Returns a source that builds and runs, and lacks only the function's body. There is none in a
/// language that has no driver.
pub fn function_starter(language: &Language, signature: &Signature) -> Option<String> {
    let driver = Driver::new(language, signature)?;
    Some(driver.placeholders().fill_text(&driver.table.starter))
}

impl Language {
    /// Returns the code that an editor starts with: an empty function if the problem asks for one
    /// and this language has a driver, or else the language's starter program, if it has one.
    pub fn starter_for(&self, spec: &BuildSpec) -> String {
        let function =
            spec.function.as_ref().and_then(|signature| function_starter(self, signature));
        function.or(self.table.starter.clone()).unwrap_or_default()
    }
}

/// For a language that has no driver, returns advice if the problem asks for a function and
/// `files` lack the `main` that they then need.
pub fn missing_main_advice(
    files: &[SourceFile],
    language: &Language,
    spec: &BuildSpec,
    catalog: &Catalog,
) -> Option<String> {
    let name = &spec.function.as_ref()?.name;
    let needs_main = language.table.main.is_some();
    if !needs_main || language.sources(files).iter().any(|file| language.has_main(&file.text())) {
        return None;
    }

    let mut advice = format!(
        "there is no `main`, and in {} Tribunal cannot call `{name}` for you\n\
         Add a `main` that reads one JSON value per line, and prints the result as JSON.",
        language.name
    );
    let alternatives: Vec<_> = (catalog.originals())
        .filter(|other| other.table.function.is_some() && other.is_allowed_by(spec))
        .map(|other| other.name.as_str())
        .collect();
    if !alternatives.is_empty() {
        advice += &format!("\nThe function alone is enough in: {}.", alternatives.join(", "));
    }
    Some(advice)
}

impl<'a> Driver<'a> {
    /// Returns `None` if the language has no driver.
    pub fn new(language: &'a Language, signature: &'a Signature) -> Option<Self> {
        Some(Self { table: language.table.function.as_ref()?, signature, language })
    }

    /// Whether a source seems to define the function. Only a build can tell for sure.
    pub fn is_defined_in(&self, file: &SourceFile) -> Result<bool, BuildError> {
        let pattern =
            self.table.defines.for_name(&self.signature.name).map_err(BuildError::Internal)?;
        Ok(pattern.is_match(&decode(&file.contents)))
    }

    /// Generates the driver's own files, which call the function in `source`.
    pub fn files(&self, source: &Path) -> Vec<SourceFile> {
        let quoted_source = serde_json::Value::from(source.to_string_lossy()).to_string();
        let placeholders = self.placeholders().with("source", quoted_source);
        (self.table.files.iter())
            .map(|(name, template)| SourceFile::new(name, placeholders.fill_text(template)))
            .collect()
    }

    /// Tells whether `files` may be a whole program, which reads and writes the JSON itself.
    pub fn may_read_input(&self, files: &[SourceFile]) -> bool {
        let Some(pattern) = &self.table.reads_input else { return true };
        let reads_input = |line: &str| {
            let is_comment = line.starts_with("//") || line.starts_with("# ");
            !is_comment && pattern.is_match(line)
        };
        let mut code = files.iter().filter(|file| self.language.is_code(&file.name));
        code.any(|file| decode(&file.contents).lines().map(str::trim_start).any(reads_input))
    }

    /// Makes the error for a missing or unfit function: `cause`, and then the expected signature.
    pub fn rejection(&self, cause: &str) -> BuildError {
        let expected = self.placeholders().fill_text(&self.table.signature);
        BuildError::Rejected(format!("{}\nThis problem expects:\n    {expected}", cause.trim_end()))
    }

    /// Returns the placeholders that describe the whole function.
    fn placeholders(&self) -> Placeholders {
        let Signature { name, params, returns, .. } = self.signature;
        let mut placeholders = (self.type_placeholders(*returns))
            .with("name", name)
            .with("count", params.len().to_string());

        // Each list is a placeholder that repeats a template once for each parameter.
        for (list_name, list) in &self.table.lists {
            let mut items = Vec::new();
            for (index, param) in params.iter().enumerate() {
                let mut name = param.name.clone();
                if self.table.reserved.split_whitespace().any(|word| word == name) {
                    name.push('_');
                }
                let param_placeholders = (self.type_placeholders(param.kind))
                    .with("name", name)
                    .with("index", index.to_string());
                items.push(param_placeholders.fill_text(&list.each));
            }
            placeholders = placeholders.with(list_name, items.join(&list.between));
        }

        let signature = placeholders.fill(&self.table.signature);
        placeholders.with("signature", signature)
    }

    /// Returns the placeholders that describe the type of a parameter or of the result.
    fn type_placeholders(&self, kind: ValueType) -> Placeholders {
        let type_name = match &self.table.types {
            Some(types) => type_name(types, kind),
            None => kind.to_string(),
        };
        // `{zero}` is a value of the type, which starter code can return.
        let zero = match &self.table.zeros {
            Some(zeros) if kind.depth > 0 => &zeros.array,
            Some(zeros) => for_scalar(zeros, kind.scalar),
            None => "",
        };
        Placeholders::default()
            .with("zero", zero.replace("{type}", &type_name))
            .with("type", type_name)
            .with("scalar", kind.scalar.name())
            .with("depth", kind.depth.to_string())
    }
}

/// Writes a type as a language does, such as `vector<int>` for `int[]`.
fn type_name(types: &PerType, kind: ValueType) -> String {
    let mut name = for_scalar(types, kind.scalar).to_owned();
    for _ in 0..kind.depth {
        name = types.array.replace("{element}", &name);
    }
    name
}

fn for_scalar(templates: &PerType, scalar: Scalar) -> &str {
    match scalar {
        Scalar::Int => &templates.int,
        Scalar::Long => &templates.long,
        Scalar::Float => &templates.float,
        Scalar::Bool => &templates.bool,
        Scalar::String => &templates.string,
    }
}
