//! Reads the `[tests]` table of `problem.toml`, and the groups that name tests.

use toml::Spanned;

use super::keys::{CommandKeys, TestKeys};
use super::{Manifest, span_if_on, span_of};
use crate::model::{CommandTest, ListedTest, SuppliedFile, TestGroup, TestRules};
use crate::problem::Result;
use crate::problem::files::only_files_under;
use crate::problem::points::MAX_POINTS;
use crate::problem::suite_source::SuiteSource;

impl Manifest<'_> {
    /// Replaces each part of `source` that `[tests]` states.
    pub fn apply_tests_table(&self, source: &mut SuiteSource) -> Result<()> {
        self.forbid_keys_for_inputs()?;
        let Some(keys) = &self.keys.tests else { return Ok(()) };
        if let Some(framework) = &keys.framework {
            source.suite.framework = framework.to_string();
        }
        if keys.files.is_some() {
            source.suite.files = self.suite_files(&self.list(&keys.files)?)?;
        }
        let public_files = self.suite_files(&self.list(&keys.public_files)?)?;
        for file in public_files {
            source.suite.public_files.push(file.name.display().to_string());
            if !source.suite.files.contains(&file) {
                source.suite.files.push(file);
            }
        }
        if keys.solution.is_some() {
            let names = self.list(&keys.solution)?;
            let names = names.iter().map(|name| Ok(self.working_name(name)?.display().to_string()));
            source.suite.solution = names.collect::<Result<_>>()?;
        }
        if let Some(runs_skipped) = keys.run_skipped {
            source.suite.runs_skipped = runs_skipped;
        }
        if !keys.commands.is_empty() {
            self.forbid(span_of(&keys.names), "commands have their own names", "remove this")?;
            let commands = keys.commands.iter().map(|command| self.command_test(command));
            source.tests = commands.collect::<Result<_>>()?;
        } else if keys.names.is_some() {
            let ids = self.strings(&keys.names)?.into_iter();
            source.tests = ids.map(|id| ListedTest { id, ..ListedTest::default() }).collect();
        }
        Ok(())
    }

    pub fn test_rules(&self, is_public_by_default: bool) -> Result<TestRules> {
        let no_keys = TestKeys::default();
        let keys = self.keys.tests.as_ref().unwrap_or(&no_keys);
        let mut written_points = Vec::from_iter(&keys.points);
        written_points.sort_by_key(|(pattern, _)| pattern.span().start);
        let mut points = Vec::new();
        for (pattern, value) in written_points {
            self.number(&Some(value.clone()), 0.0..=MAX_POINTS, "invalid points")?;
            points.push((pattern.to_string(), *value.get_ref()));
        }
        Ok(TestRules {
            stated_tests: Vec::new(),
            public: self.strings(&keys.public)?,
            is_public_by_default: is_public_by_default && keys.public.is_none(),
            points,
            groups: self.test_groups()?,
            checks: self.checks()?,
        })
    }

    /// Reads a list of files and folders. Each keeps its path from the problem's folder.
    fn suite_files(&self, items: &[Spanned<String>]) -> Result<Vec<SuppliedFile>> {
        let mut files = Vec::<SuppliedFile>::new();
        for item in items {
            let path = self.existing_path(item, "a file of the tests")?;
            let root = self.working_name(item)?;
            for SuppliedFile { name, path } in only_files_under(&path)? {
                let name = root.iter().chain(&name).collect();
                if files.iter().all(|other| other.name != name) {
                    files.push(SuppliedFile { name, path });
                }
            }
        }
        Ok(files)
    }

    fn command_test(&self, keys: &CommandKeys) -> Result<ListedTest> {
        Ok(ListedTest {
            id: keys.name.to_string(),
            points: self.number(&keys.points, 0.0..=MAX_POINTS, "invalid points")?,
            command: Some(CommandTest {
                earlier_setups: Vec::new(),
                setup: keys.setup.clone(),
                run: keys.run.clone(),
                input: keys.input.clone(),
                output: keys.output.clone(),
                comparison: keys.comparison,
                time_limit: keys.time_limit.map(|limit| limit.0),
            }),
            ..ListedTest::default()
        })
    }

    /// A group may require only those above it, which rules out circles.
    fn test_groups(&self) -> Result<Vec<TestGroup>> {
        let mut tables = Vec::from_iter(&self.keys.groups);
        tables.sort_by_key(|(name, _)| name.span().start);
        let mut groups = Vec::<TestGroup>::new();
        for (name, keys) in tables {
            self.forbid(span_of(&keys.bounds), "unit tests have no input to bound", "remove this")?;
            if keys.tests.is_none() {
                return self.refuse(
                    name,
                    format!("group `{name}` has no tests"),
                    "add `tests = [\"*test_pop*\"]`",
                );
            }
            for required in self.list(&keys.requires)? {
                if groups.iter().all(|group| group.name != *required.get_ref()) {
                    return self.refuse(
                        &required,
                        "no such group comes before this one",
                        "name a group above",
                    );
                }
            }
            groups.push(TestGroup {
                name: name.to_string(),
                patterns: self.strings(&keys.tests)?,
                points: self.number(&keys.points, 0.0..=MAX_POINTS, "invalid points")?,
                score_rule: keys.scoring,
                requires: self.strings(&keys.requires)?,
            });
        }
        Ok(groups)
    }

    /// Refuses the keys that only a problem with inputs and answers uses.
    fn forbid_keys_for_inputs(&self) -> Result<()> {
        let keys = &self.keys;
        let spans = [
            keys.cases.first().map(|case| case.name.span()),
            keys.function.as_ref().map(|function| function.returns.span()),
            span_of(&keys.shape),
            span_of(&keys.generator),
            span_of(&keys.validator),
            span_of(&keys.checker.program),
            span_of(&keys.checker.mode),
            span_of(&keys.build.command),
            span_of(&keys.build.entry),
            span_of(&keys.build.rename),
            span_of(&keys.build.files),
            span_of(&keys.run.input),
            span_of(&keys.run.output),
            span_of(&keys.run.files),
            span_of(&keys.run.args),
            span_if_on(&keys.run.typed),
        ];
        let advice = "remove it; [tests] has `files` and `solution` for what the tests need";
        self.forbid(spans.into_iter().flatten().next(), "this has no effect on unit tests", advice)
    }
}
