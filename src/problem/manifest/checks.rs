//! Reads the `[checks.NAME]` tables of `problem.toml`. A table with a `command` runs a linter, and any
//! other is known by its name.

use toml::Spanned;

use super::keys::CheckKeys;
use super::{Manifest, span_of};
use crate::model::{Check, CheckRule, Words};
use crate::problem::Result;
use crate::problem::points::MAX_POINTS;

impl Manifest<'_> {
    /// Returns the checks in the order of their tables.
    pub fn checks(&self) -> Result<Vec<CheckRule>> {
        let mut tables = Vec::from_iter(&self.keys.checks);
        tables.sort_by_key(|(name, _)| name.span().start);
        let mut rules = Vec::new();
        for (name, keys) in tables {
            let points = self.number(&keys.points, 0.0..=MAX_POINTS, "invalid points")?;
            rules.push(CheckRule {
                name: name.to_string(),
                check: self.check(name, keys)?,
                points: points.or(keys.required.then_some(0.0)),
                is_required: keys.required,
            });
        }
        Ok(rules)
    }

    fn check(&self, name: &Spanned<String>, keys: &CheckKeys) -> Result<Check> {
        let words =
            Words { names: self.strings(&keys.names)?, imports: self.strings(&keys.imports)? };
        let kind = name.get_ref().split(['-', '_']).next().unwrap_or_default();
        let looks_for_words = keys.command.is_none() && matches!(kind, "forbid" | "require");
        if !looks_for_words {
            let title = "only a check named `forbid` or `require` looks for names";
            self.forbid(
                span_of(&keys.names).or(span_of(&keys.imports)),
                title,
                "rename the table",
            )?;
        } else if words == Words::default() || words.names.iter().any(|name| name.trim().is_empty())
        {
            return self.refuse(
                name,
                "this check looks for nothing",
                "list its `names` or `imports`",
            );
        }

        if let Some(command) = &keys.command {
            let words = self.arguments(command)?;
            if words.is_empty() {
                return self.refuse(
                    command,
                    "the command is empty",
                    "write one, such as \"ruff check {sources}\"",
                );
            }
            return Ok(Check::Command {
                words,
                files: self.supplied_files(self.list(&keys.files)?)?,
            });
        }
        self.forbid(span_of(&keys.files), "only a `command` reads files", "remove this")?;
        match kind {
            "memory" => Ok(Check::Memory),
            "warnings" => Ok(Check::Warnings),
            "forbid" => Ok(Check::Forbid(words)),
            "require" => Ok(Check::Require(words)),
            _ => self.refuse(
                name,
                format!("unknown check `{name}`"),
                "add a `command`, or name it memory, warnings, forbid or require",
            ),
        }
    }
}
