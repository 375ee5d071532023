//! `[build]` and `[run]`: what a problem adds to a submission's build, and to each of its runs.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::value::Value;
use super::{Manifest, is_on, place};
use crate::model::{BuildSpec, Staging};
use crate::text::Diagnostic;

/// Characters that mean more to a shell than splitting words does. Braces are placeholders.
const SHELL_SYNTAX: &str = "|&;<>()$`*?[~\n";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BuildKeys {
    flags: Option<Spanned<Value>>,
    entry: Option<Spanned<Value>>,
    rename: Option<Spanned<String>>,
    files: Option<Spanned<Value>>,
    command: Option<Spanned<Value>>,
    executable: Option<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RunKeys {
    input: Option<Spanned<Value>>,
    output: Option<Spanned<String>>,
    files: Option<Spanned<Value>>,
    args: Option<Spanned<Value>>,
}

impl Manifest {
    pub fn recipe(&self, folder: &Path) -> Result<BuildSpec, Diagnostic> {
        let keys = &self.keys.build;
        let languages = self.strings(&self.keys.languages)?;
        if languages.is_empty() {
            let label = "list some, such as [\"c\", \"cpp\"], or remove the key to allow all";
            self.forbid(place(&self.keys.languages), "no language is allowed", label)?;
        }
        let command = keys.command.as_ref().map(|value| self.command(value)).transpose()?;
        if command.is_none() {
            let title = "`executable` names what a build command makes, and there is none";
            self.forbid(place(&keys.executable), title, "add `command = ...`, or remove this")?;
        }
        let files = |value: &Spanned<Value>| self.supplied(folder, &self.items(value)?);
        Ok(BuildSpec {
            languages,
            flags: self.per_language(keys.flags.as_ref(), |value| self.words(value))?,
            entry: self.per_language(keys.entry.as_ref(), |value| self.entry(value))?,
            rename: keys.rename.as_ref().map(|value| self.rename(value)).transpose()?,
            files: self.per_language(keys.files.as_ref(), files)?,
            command: command.unwrap_or_default(),
            executable: keys.executable.as_ref().map(|name| self.working_name(name)).transpose()?,
            function: self.signature()?,
            ..BuildSpec::default()
        })
    }

    fn entry(&self, value: &Spanned<Value>) -> Result<String, Diagnostic> {
        match &self.items(value)?[..] {
            [name] => Ok(self.working_name(name)?.to_string_lossy().into_owned()),
            _ => {
                let label = "write one name, or one per language, as in { c = \"main.c\" }";
                self.refuse(value, "a program has one entry point", label)
            }
        }
    }

    fn rename(&self, value: &Spanned<String>) -> Result<String, Diagnostic> {
        let name = value.get_ref();
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
            let label = "write a name without a folder or an extension, such as \"robot\"";
            return self.refuse(value, "invalid name for a source", label);
        }
        Ok(name.clone())
    }

    fn command(&self, value: &Spanned<Value>) -> Result<Vec<String>, Diagnostic> {
        let words = self.words(value)?;
        let Some(program) = words.first().filter(|program| !program.is_empty()) else {
            return self.refuse(value, "the command is empty", "write one, such as \"make\"");
        };
        Ok(match value.get_ref() {
            // A first word such as `CC=gcc` sets a variable.
            Value::Text(text)
                if text.trim().contains(|c| SHELL_SYNTAX.contains(c)) || program.contains('=') =>
            {
                ["/bin/sh", "-c", text].map(String::from).into()
            }
            _ => words,
        })
    }

    pub fn staging(&self, folder: &Path) -> Result<Staging, Diagnostic> {
        let keys = &self.keys.run;
        let named = place(&keys.input).or(place(&keys.output));
        if self.keys.function.is_some() {
            let title = "a function takes parameters and returns a value, and needs no file names";
            self.forbid(named, title, "remove this, or the [function] table")?;
        } else if is_on(&self.keys.checker.interactive).is_some() {
            let title = "an interactive program talks over its standard input and output";
            self.forbid(named, title, "remove this, or `interactive`")?;
        }
        let files = self.supplied(folder, &self.items(&keys.files)?)?;
        let mut taken: Vec<_> = files.iter().map(|file| file.name.clone()).collect();
        let mut claim = |value: &Spanned<String>| {
            let name = self.working_name(value)?;
            if taken.iter().any(|other| other.starts_with(&name) || name.starts_with(other)) {
                let title = format!("[run] uses the name {} twice", name.display());
                return self.refuse(value, title, "give each file a name of its own");
            }
            taken.push(name.clone());
            Ok(name)
        };
        Ok(Staging {
            input_names: self
                .items(&keys.input)?
                .iter()
                .map(&mut claim)
                .collect::<Result<_, _>>()?,
            output_name: keys.output.as_ref().map(claim).transpose()?,
            files,
            args: self.words(&keys.args)?,
        })
    }
}
