//! The tests of a testset, and those of the checker and validators. Each is named by its number.

use std::collections::HashMap;
use std::path::Path;

use super::TESTSET;
use super::descriptor::{Element, Outcome};
use super::programs::{self, Resources, Source};
use crate::model::{
    Case, GeneratorCall, PendingFiles, Problem, Tool, ToolExpectation, ToolTest, ValidatorArgs,
};

const MAX_TESTS: usize = 10_000;

/// A test that is present is used as it is, even if it was generated.
pub fn read(
    root: Element<'_>,
    testset: Element<'_>,
    resources: &Resources<'_>,
) -> Outcome<Vec<Case>> {
    let tests = tests(testset)?;
    if tests.is_empty() {
        return Err(testset.fault("the testset has no tests; add some in Polygon"));
    }
    let inputs = testset.required("input-path-pattern")?;
    let answers = testset.first("answer-path-pattern");
    let mut generators = Generators { root, resources, known: HashMap::new() };
    let mut cases = Vec::new();
    for (number, test) in (1..).zip(tests) {
        let input = inputs.numbered(number)?;
        let answer = answers.map_or(Ok(input.with_added_extension("a")), |p| p.numbered(number))?;
        let generation = (!input.is_file()).then(|| generators.generation(test, &input));
        cases.push(Case {
            name: number.to_string(),
            group: test.and_then(|test| test.get("group")).unwrap_or_default().to_owned(),
            sample: test.is_some_and(|test| test.is("sample")),
            validator_args: validator_args(testset.get("name").or(Some(TESTSET)), test),
            pending: PendingFiles { input: generation.transpose()?, answer: !answer.is_file() },
            input,
            answer,
            ..Case::default()
        });
    }
    Ok(cases)
}

/// Each test's element. Some packages give only their number.
pub fn tests(testset: Element<'_>) -> Outcome<Vec<Option<Element<'_>>>> {
    let listed: Vec<_> = testset.all("tests/test").map(Some).collect();
    let count = testset.first("test-count").map_or(Ok(listed.len()), |count| count.text().parse());
    match count {
        Ok(count) if count > MAX_TESTS => {
            Err(testset.fault(&format!("there are {count} tests, and the most is {MAX_TESTS}")))
        }
        Ok(count) if count == listed.len() => Ok(listed),
        Ok(count) if listed.is_empty() => Ok(vec![None; count]),
        _ => Err(testset.fault(&format!("<test-count> must be {}, as listed", listed.len()))),
    }
}

fn validator_args(testset: Option<&str>, test: Option<Element<'_>>) -> ValidatorArgs {
    let options = [("--testset", testset), ("--group", test.and_then(|test| test.get("group")))];
    let given = options.into_iter().filter_map(|(option, value)| Some([option, value?]));
    ValidatorArgs { all: given.flatten().map(String::from).collect(), ..ValidatorArgs::default() }
}

struct Generators<'a> {
    root: Element<'a>,
    resources: &'a Resources<'a>,
    known: HashMap<String, Tool>,
}

impl Generators<'_> {
    fn generation(&mut self, test: Option<Element<'_>>, input: &Path) -> Outcome<GeneratorCall> {
        let fault = |cause: &str| {
            let input = input.display();
            format!("{input} is missing, and {cause}; download the full package for Linux")
        };
        let command = test.and_then(|test| Some((test, test.get("cmd")?)));
        let (test, command) = command.ok_or_else(|| fault("no generator makes it"))?;
        // A backslash escapes nothing where Polygon runs generators.
        let quoted = command.contains('"').then(|| shlex::split(&command.replace('\\', "\\\\")));
        let mut args = (quoted.flatten())
            .unwrap_or_else(|| command.split_whitespace().map(String::from).collect());
        if args.is_empty() || args.iter().any(|word| ["|", "<", ">"].contains(&word.as_str())) {
            return Err(fault(&format!(
                "a pipe or redirection, as in `{command}`, is not supported"
            )));
        }
        let name = args.remove(0);
        let generator = match self.known.get(&name) {
            Some(tool) => tool.clone(),
            None => {
                let source = self.source(&name)?;
                let source =
                    source.ok_or_else(|| fault(&format!("so is its generator `{name}`")))?;
                let tool = self.resources.tool(source);
                let tool = tool.map_err(|cause| fault(&format!("its generator {cause}")))?;
                self.known.entry(name).or_insert(tool).clone()
            }
        };
        let output = test.get("from-file").map(|name| test.relative(name)).transpose()?;
        Ok(GeneratorCall { generator, args, files: self.resources.data(), output })
    }

    /// A command names a source, with or without its extension.
    fn source(&self, name: &str) -> Outcome<Option<Source>> {
        let name = Some(name.strip_suffix(".exe").unwrap_or(name).as_ref());
        for executable in self.root.all("files/executables/executable") {
            let source = Source::of(executable)?;
            if [source.path.file_stem(), source.path.file_name()].contains(&name) {
                return Ok(Some(source));
            }
        }
        Ok(None)
    }
}

pub fn add_probes(root: Element<'_>, problem: &mut Problem) -> Outcome<()> {
    let checkers = root.all("assets/checker").map(|element| ("checker", element));
    let validators = programs::validators(root).map(|element| ("validator", element));
    for (role, program) in checkers.chain(validators) {
        let Some(testset) = program.first("testset") else { continue };
        if Source::of(program)?.obstacle.is_some() {
            continue;
        }
        for (number, test) in (1..).zip(tests(testset)?.into_iter().flatten()) {
            let name = format!("{role}-tests/{number}");
            match probe(testset, test, number, &name)? {
                Ok(probe) => problem.authoring.tool_tests.push(probe),
                Err(cause) => problem
                    .authoring
                    .remarks
                    .push(test.fault(&format!("{name} is not run: {cause}"))),
            }
        }
    }
    Ok(())
}

/// The inner error says why the test cannot be run.
fn probe(
    testset: Element<'_>,
    test: Element<'_>,
    number: usize,
    name: &str,
) -> Outcome<Result<ToolTest, String>> {
    let file = |part: &str| testset.required(&format!("{part}-path-pattern"))?.numbered(number);
    let mut case = Case {
        name: name.to_owned(),
        input: file("input")?,
        validator_args: validator_args(test.get("testset"), Some(test)),
        ..Case::default()
    };
    let mut files = vec![case.input.clone()];
    let expectation = match test.get("verdict").unwrap_or_default() {
        "valid" => ToolExpectation::ValidInput,
        "invalid" => ToolExpectation::InvalidInput,
        verdict @ ("ok" | "wrong-answer" | "presentation-error") => {
            let output = file("output")?;
            case.answer = file("answer")?;
            files.extend([output.clone(), case.answer.clone()]);
            if verdict == "ok" {
                ToolExpectation::AcceptedOutput(output)
            } else {
                ToolExpectation::RejectedOutput(output)
            }
        }
        other => return Ok(Err(format!("the verdict `{other}` cannot be checked"))),
    };
    let tests_input =
        matches!(expectation, ToolExpectation::ValidInput | ToolExpectation::InvalidInput);
    Ok(match files.iter().find(|file| !file.is_file()) {
        Some(file) => Err(format!("{} is missing", file.display())),
        None => Ok(ToolTest { case, expectation, tests_input }),
    })
}
