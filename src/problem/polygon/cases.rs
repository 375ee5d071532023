//! Reads the tests of a Polygon package: those that submissions are judged on, and those of its
//! checker and validators. Each is named by its number.
//!
//! Polygon's "standard" package, unlike its "full" one, leaves out generated inputs and all
//! answers. A case's `pending` field then records how `prepare` is to make the missing files.

use std::collections::HashMap;
use std::path::Path;

use super::{Element, Resources, Source, TESTSET, programs};
use crate::model::{Case, GeneratorCall, Tool, ToolExpectation, ToolTest, ValidatorArgs};
use crate::problem::{LoadError, Notes, Result};

const MAX_TESTS: usize = 10_000;

/// Returns the judged cases. A file that is in the package is used, even if it was once generated.
pub fn read(root: Element<'_>, testset: Element<'_>, resources: &Resources) -> Result<Vec<Case>> {
    let tests = tests(testset)?;
    if tests.is_empty() {
        return Err(testset.error("the testset has no tests; add some in Polygon"));
    }
    let input_pattern = testset.required("input-path-pattern")?;
    let answer_pattern = testset.first("answer-path-pattern");
    let testset_name = testset.attribute("name").unwrap_or(TESTSET);
    let mut generators = Generators { root, resources, by_name: HashMap::new() };

    let mut cases = Vec::new();
    for (number, test) in (1..).zip(tests) {
        let input = input_pattern.numbered_path(number)?;
        let answer = match answer_pattern {
            Some(pattern) => pattern.numbered_path(number)?,
            None => input.with_added_extension("a"),
        };
        let group = test.and_then(|test| test.attribute("group"));
        let mut case = Case {
            name: number.to_string(),
            group: group.unwrap_or(TESTSET).to_owned(),
            sample: test.is_some_and(|test| test.has("sample", "true")),
            validator_args: validator_args(Some(testset_name), group),
            input,
            answer,
            ..Case::default()
        };
        case.pending.answer = !case.answer.is_file();
        if !case.input.is_file() {
            case.pending.input = Some(generators.call_for(test, &case.input)?);
        }
        cases.push(case);
    }
    Ok(cases)
}

/// Returns each test's element. All are `None` if the testset has a `<test-count>` and no list.
fn tests(testset: Element<'_>) -> Result<Vec<Option<Element<'_>>>> {
    let listed: Vec<_> = testset.all("tests/test").map(Some).collect();
    let count = testset.first("test-count").map_or(Ok(listed.len()), |count| count.text().parse());
    match count {
        Ok(count) if count > MAX_TESTS => {
            Err(testset.error(format!("there are {count} tests, and the most is {MAX_TESTS}")))
        }
        Ok(count) if count == listed.len() => Ok(listed),
        Ok(count) if listed.is_empty() => Ok(vec![None; count]),
        _ => Err(testset.error(format!("<test-count> must be {}, as listed", listed.len()))),
    }
}

/// Returns the options that pass a test's testset and group to a testlib validator.
fn validator_args(testset: Option<&str>, group: Option<&str>) -> ValidatorArgs {
    let mut args = ValidatorArgs::default();
    for (option, value) in [("--testset", testset), ("--group", group)] {
        if let Some(value) = value {
            args.all.extend([option.to_owned(), value.to_owned()]);
        }
    }
    args
}

/// The package's generators. Each is read only once, since many tests share it.
struct Generators<'a> {
    root: Element<'a>,
    resources: &'a Resources,
    by_name: HashMap<String, Tool>,
}

impl Generators<'_> {
    /// Returns the call that makes a test's missing `input`.
    fn call_for(&mut self, test: Option<Element<'_>>, input: &Path) -> Result<GeneratorCall> {
        let error = |cause: String| {
            LoadError::Package(format!(
                "{} is missing, and {cause}; download the full package for Linux",
                input.display()
            ))
        };
        let no_generator = || error("no generator makes it".to_owned());
        let test = test.ok_or_else(no_generator)?;
        let command = test.attribute("cmd").ok_or_else(no_generator)?;
        let mut args = split_command(command);
        if args.is_empty() || args.iter().any(|word| ["|", "<", ">"].contains(&word.as_str())) {
            return Err(error(format!(
                "a pipe or redirection, as in `{command}`, is not supported"
            )));
        }

        let name = args.remove(0);
        if !self.by_name.contains_key(&name) {
            let source =
                self.source(&name)?.ok_or(error(format!("so is its generator `{name}`")))?;
            let tool = self
                .resources
                .tool(source)
                .map_err(|cause| error(format!("its generator {cause}")))?;
            self.by_name.insert(name.clone(), tool);
        }
        Ok(GeneratorCall {
            generator: self.by_name[&name].clone(),
            args,
            files: self.resources.data_files(),
            output: test.attribute("from-file").map(|name| test.relative_path(name)).transpose()?,
        })
    }

    /// Finds the source that a command names, with or without its extension.
    fn source(&self, name: &str) -> Result<Option<Source>> {
        let name = Some(name.strip_suffix(".exe").unwrap_or(name).as_ref());
        for executable in self.root.all("files/executables/executable") {
            let source = Source::of(executable)?;
            if source.path.file_stem() == name || source.path.file_name() == name {
                return Ok(Some(source));
            }
        }
        Ok(None)
    }
}

/// Splits a command into words. Where Polygon runs generators, a backslash escapes nothing.
fn split_command(command: &str) -> Vec<String> {
    if command.contains('"')
        && let Some(words) = shlex::split(&command.replace('\\', "\\\\"))
    {
        return words;
    }
    command.split_whitespace().map(String::from).collect()
}

/// Returns the tests of the checker and the validators. A test that cannot be run gets a remark.
pub fn tool_tests(root: Element<'_>, notes: &mut Notes) -> Result<Vec<ToolTest>> {
    let mut tool_tests = Vec::new();
    for program in root.all("assets/checker").chain(programs::validator_elements(root)) {
        let Some(testset) = program.first("testset") else { continue };
        if Source::of(program)?.why_unusable.is_some() {
            continue;
        }
        for (number, test) in (1..).zip(tests(testset)?.into_iter().flatten()) {
            let name = format!("{}-tests/{number}", program.name());
            let file =
                |kind| testset.required(&format!("{kind}-path-pattern"))?.numbered_path(number);
            let input = file("input")?;
            let expectation = match test.attribute("verdict").unwrap_or_default() {
                "valid" => ToolExpectation::ValidInput,
                "invalid" => ToolExpectation::InvalidInput,
                "ok" => ToolExpectation::AcceptedOutput(file("output")?),
                "wrong-answer" | "presentation-error" => {
                    ToolExpectation::RejectedOutput(file("output")?)
                }
                other => {
                    test.remark(
                        notes,
                        format!("{name} is not run: the verdict `{other}` cannot be checked"),
                    );
                    continue;
                }
            };

            let validator_args = validator_args(test.attribute("testset"), test.attribute("group"));
            let mut needed = vec![input.clone()];
            let mut case = Case { name, input, validator_args, ..Case::default() };
            let tests_input =
                matches!(expectation, ToolExpectation::ValidInput | ToolExpectation::InvalidInput);
            if !tests_input {
                case.answer = file("answer")?;
                needed.extend([file("output")?, case.answer.clone()]);
            }
            match needed.iter().find(|path| !path.is_file()) {
                Some(path) => {
                    test.remark(
                        notes,
                        format!("{} is not run: {} is missing", case.name, path.display()),
                    );
                }
                None => tool_tests.push(ToolTest { case, expectation, tests_input }),
            }
        }
    }
    Ok(tool_tests)
}
