//! Reads `languages`, `[build]` and `[run]` of `problem.toml`: what a problem adds to the build of
//! a submission, and to each of its runs.

use std::path::PathBuf;

use toml::Spanned;

use super::{Manifest, Value, span_if_on, span_of};
use crate::model::{BuildSpec, Staging};
use crate::problem::Result;

/// Characters that make a command need a shell. Braces are not among them: they are placeholders.
const SHELL_SYNTAX: &str = "|&;<>()$`*?[~\n";

impl Manifest<'_> {
    /// Reads `languages`, `[build]` and `[function]`.
    pub fn build_spec(&self) -> Result<BuildSpec> {
        let keys = &self.keys.build;
        let languages = self.strings(&self.keys.languages)?;
        if languages.is_empty() {
            let advice = "list some, such as [\"c\", \"cpp\"], or remove the key to allow all";
            self.forbid(span_of(&self.keys.languages), "no language is allowed", advice)?;
        }
        let command = self.build_command()?;
        if command.is_empty() {
            let title = "`executable` names what a build command makes, and there is none";
            self.forbid(span_of(&keys.executable), title, "add `command = ...`, or remove this")?;
        }
        Ok(BuildSpec {
            languages,
            flags: self.per_language(&keys.flags, |value| self.arguments(value))?,
            entry: self.per_language(&keys.entry, |value| self.entry_point(value))?,
            rename: self.source_name()?,
            files: self
                .per_language(&keys.files, |value| self.supplied_files(self.list(value)?))?,
            command,
            executable: keys.executable.as_ref().map(|name| self.working_name(name)).transpose()?,
            function: self.signature()?,
            ..BuildSpec::default()
        })
    }

    fn entry_point(&self, value: &Spanned<Value>) -> Result<String> {
        let [name] = &self.list(value)?[..] else {
            let advice = "write one name, or one per language, as in { c = \"main.c\" }";
            return self.refuse(value, "a program has one entry point", advice);
        };
        Ok(self.working_name(name)?.display().to_string())
    }

    /// Reads `rename`, the name that a submission of one source file is given.
    fn source_name(&self) -> Result<Option<String>> {
        let Some(value) = &self.keys.build.rename else { return Ok(None) };
        let name = value.to_string();
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
            let advice = "write a name without a folder or an extension, such as \"robot\"";
            return self.refuse(value, "invalid name for a source", advice);
        }
        Ok(Some(name))
    }

    /// Returns the words of the build command, or none if the problem does not set one.
    fn build_command(&self) -> Result<Vec<String>> {
        let Some(value) = &self.keys.build.command else { return Ok(Vec::new()) };
        let words = self.arguments(value)?;
        if words.first().is_none_or(String::is_empty) {
            return self.refuse(value, "the command is empty", "write one, such as \"make\"");
        }
        // A first word such as `CC=gcc` sets a variable, which needs a shell too.
        if let Value::Text(text) = value.get_ref()
            && (text.trim().contains(|c| SHELL_SYNTAX.contains(c)) || words[0].contains('='))
        {
            return Ok(["/bin/sh", "-c", text].map(String::from).into());
        }
        Ok(words)
    }

    /// Reads `[run]`: a run's arguments, and the files in its working folder.
    pub fn staging(&self) -> Result<Staging> {
        let keys = &self.keys.run;
        let file_name_span = span_of(&keys.input).or(span_of(&keys.output));
        if self.keys.function.is_some() {
            let title = "a function takes parameters and returns a value, and needs no file names";
            self.forbid(file_name_span, title, "remove this, or the [function] table")?;
        } else if self.is_interactive() {
            let title = "an interactive program talks over its standard input and output";
            self.forbid(file_name_span, title, "remove this, or `interactive`")?;
        }

        let files = self.supplied_files(self.list(&keys.files)?)?;
        let mut staging =
            Staging { files, args: self.arguments(&keys.args)?, ..Staging::default() };
        for input in &self.list(&keys.input)? {
            staging.input_names.push(self.unused_name(input, &staging)?);
        }
        if let Some(output) = &keys.output {
            staging.output_name = Some(self.unused_name(output, &staging)?);
        }
        Ok(staging)
    }

    /// Reads `typed`, which needs a program that reads its own standard input from Tribunal.
    pub fn is_typed(&self) -> Result<bool> {
        let span = span_if_on(&self.keys.run.typed);
        if self.keys.function.is_some() {
            let title = "a function takes parameters, so nothing is typed";
            self.forbid(span.clone(), title, "remove this, or the [function] table")?;
        } else if self.is_interactive() {
            let title = "the interactor writes the program's input, so nothing is typed";
            self.forbid(span.clone(), title, "remove this, or `interactive`")?;
        }
        Ok(span.is_some())
    }

    /// Reads the name of a file in the working folder, which must not clash with one in `staging`.
    fn unused_name(&self, value: &Spanned<String>, staging: &Staging) -> Result<PathBuf> {
        let name = self.working_name(value)?;
        let mut taken = staging.files.iter().map(|file| &file.name).chain(&staging.input_names);
        if taken.any(|other| other.starts_with(&name) || name.starts_with(other)) {
            let title = format!("[run] uses the name {} twice", name.display());
            return self.refuse(value, title, "give each file a name of its own");
        }
        Ok(name)
    }
}
