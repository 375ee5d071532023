//! Turns the folders under `data/` into cases, probes and a tree of groups that has no scores yet.

use std::path::{Path, PathBuf};

use super::Notes;
use super::data::{Files, Member, Node};
use super::files::{files_under, read_text};
use super::metadata::{Metadata, Version};
use super::yaml::{self, Settings, Value};
use crate::check::icpc_comparison;
use crate::model::{Case, Comparison, Example, ToolExpectation, ToolTest, ValidatorArgs};
use crate::problem::fault::Fault;

/// A folder that has cases under it, and those of its settings that are about scores.
#[derive(Debug)]
pub struct Outline {
    pub name: String,
    pub cases: Vec<usize>,
    pub inner: Vec<Outline>,
    pub settings: Settings,
    pub has_file: bool,
}

/// What a folder hands down to its cases.
#[derive(Clone, Debug, Default)]
struct Arguments {
    program: Vec<String>,
    validators: ValidatorArgs,
    checker: Vec<String>,
    /// The file that gave `checker`.
    origin: PathBuf,
}

impl Arguments {
    fn with(&self, settings: &mut Settings) -> Result<Self, Fault> {
        let mut own = self.clone();
        if ["static_validation_score", "static_validation"].iter().any(|key| settings.has(key)) {
            return Err(settings.unsupported("static validation"));
        }
        own.program = settings.words("args")?.unwrap_or(own.program);
        for key in ["input_validator_flags", "input_validator_args"] {
            let expected = "a list of words, or a map of validators' names to such lists";
            own.validators =
                settings.read_as(key, expected, by_validator)?.unwrap_or(own.validators);
        }
        for key in ["output_validator_flags", "output_validator_args"] {
            let words = |value: &Value| yaml::words(value.get("flags").unwrap_or(value));
            if let Some(words) = settings.read_as(key, "a list of words", words)? {
                (own.checker, own.origin) = (words, settings.path.clone());
            }
        }
        settings.pass_over(&[
            "input_visualizer_args",
            "output_visualizer_args",
            "answer_validator_args",
            "full_feedback",
            "hint",
            "description",
        ]);
        Ok(own)
    }
}

fn by_validator(value: &Value) -> Option<ValidatorArgs> {
    let Value::Object(map) = value else {
        return Some(ValidatorArgs { all: yaml::words(value)?, ..ValidatorArgs::default() });
    };
    let pair = |name: &str, words| {
        Some((Path::new(name).file_stem()?.to_string_lossy().into_owned(), yaml::words(words)?))
    };
    let by_name = match (map.get("name"), map.get("flags")) {
        (Some(name), Some(flags)) => [pair(name.as_str()?, flags)?].into(),
        _ => map.iter().map(|(name, words)| pair(name, words)).collect::<Option<_>>()?,
    };
    Some(ValidatorArgs { all: Vec::new(), by_name })
}

#[derive(Debug)]
pub struct Gathered {
    pub cases: Vec<Case>,
    pub outline: Outline,
    pub probes: Vec<ToolTest>,
}

/// `plain` is the problem's own comparison, where there is no checker.
pub fn gather(
    (data, others): (&Node, &[Node]),
    metadata: &Metadata,
    plain: Option<&Comparison>,
    notes: &mut Notes,
) -> Result<Gathered, Fault> {
    let mut walk = Walk { metadata, plain, notes, cases: Vec::new(), faults: Vec::new() };
    let outline = walk.outline(data, &Arguments::default())?;
    let top = Arguments::default().with(&mut settings_of(data))?;
    let mut probes = Vec::new();
    for node in others {
        walk.probes(node, &top, &mut probes)?;
    }
    if !walk.faults.is_empty() {
        return Err(Fault::Cases { path: data.path.clone(), faults: walk.faults, remedy: None });
    }
    Ok(Gathered { cases: walk.cases, outline, probes })
}

fn settings_of(node: &Node) -> Settings {
    node.settings.clone().unwrap_or_else(|| Settings::empty(&node.path))
}

struct Walk<'a> {
    metadata: &'a Metadata,
    plain: Option<&'a Comparison>,
    notes: &'a mut Notes,
    cases: Vec<Case>,
    faults: Vec<String>,
}

impl Walk<'_> {
    fn outline(&mut self, node: &Node, above: &Arguments) -> Result<Outline, Fault> {
        let mut settings = settings_of(node);
        let arguments = above.with(&mut settings)?;
        let (mut cases, mut inner) = (Vec::new(), Vec::new());
        let kind = &self.metadata.kind;
        let needs = if kind.is_interactive || kind.is_multi_pass { &[][..] } else { &[".ans"] };
        for member in &node.members {
            match member {
                Member::Node(node) => inner.push(self.outline(node, &arguments)?),
                Member::Files(files) => {
                    if let Some(case) = self.case(files, &node.name, needs, &arguments)? {
                        cases.push(self.cases.len());
                        self.cases.push(case);
                    }
                }
            }
        }
        inner.retain(|outline| {
            let is_empty = outline.cases.is_empty() && outline.inner.is_empty();
            if is_empty && outline.has_file && outline.name != "sample" {
                let path = outline.settings.path.display();
                self.notes.warnings.push(format!("{path} is for a group that has no cases"));
            }
            !is_empty
        });
        let has_file = node.settings.is_some();
        Ok(Outline { name: node.name.clone(), cases, inner, settings, has_file })
    }

    fn probes(
        &mut self,
        node: &Node,
        above: &Arguments,
        all: &mut Vec<ToolTest>,
    ) -> Result<(), Fault> {
        let top = node.name.split('/').next().unwrap_or_default().trim_end_matches('s');
        let kind = &self.metadata.kind;
        let has_outputs = !kind.is_interactive && !kind.is_multi_pass;
        let expect: Option<fn(PathBuf) -> ToolExpectation> = match top {
            "invalid_input" => None,
            "invalid_output" if has_outputs => Some(ToolExpectation::RejectedOutput),
            "valid_output" if has_outputs => Some(ToolExpectation::AcceptedOutput),
            _ => {
                if node.all_files().iter().any(|files| files.get(".in").is_some()) {
                    let path = node.path.display();
                    self.notes
                        .remarks
                        .push(format!("{path} is not used: cases lie in sample/ and secret/"));
                }
                return Ok(());
            }
        };
        let mut settings = settings_of(node);
        let arguments = above.with(&mut settings)?;
        settings.finish(&mut self.notes.remarks)?;
        let needs = if expect.is_some() { &[".ans", ".out"][..] } else { &[] };
        for member in &node.members {
            match member {
                Member::Node(node) => self.probes(node, &arguments, all)?,
                Member::Files(files) => {
                    let expectation = match expect.zip(files.get(".out")) {
                        Some((expect, output)) => expect(output.clone()),
                        None => ToolExpectation::InvalidInput,
                    };
                    let case = self.case(files, &node.name, needs, &arguments)?;
                    all.extend(case.map(|case| ToolTest { case, expectation, tests_input: true }));
                }
            }
        }
        Ok(())
    }

    /// Nothing, if the files only illustrate the statement or have a fault.
    fn case(
        &mut self,
        files: &Files,
        group: &str,
        needs: &[&str],
        above: &Arguments,
    ) -> Result<Option<Case>, Fault> {
        let is_broken = |(part, path): &(&&str, &PathBuf)| {
            if **part == ".files" { !path.is_dir() } else { !path.is_file() }
        };
        if let Some((_, path)) = files.parts.iter().find(is_broken) {
            self.faults.push(format!("{} is not a file, nor a link to one", path.display()));
            return Ok(None);
        }
        let Some(input) = files.get(".in") else {
            let is_shown = files.get(".interaction").or(files.get(".in.statement")).is_some();
            if let Some(path) = files.get(".ans").filter(|_| !is_shown) {
                self.faults.push(format!("{} has no .in file", path.display()));
            } else if let Some(path) = files.parts.values().next().filter(|_| !is_shown) {
                self.notes
                    .remarks
                    .push(format!("{} is not used: it has no .in file", path.display()));
            }
            return Ok(None);
        };
        if let Some(part) = needs.iter().find(|part| files.get(part).is_none()) {
            self.faults.push(format!("{} has no {part} file", input.display()));
            return Ok(None);
        }
        let mut arguments = above.clone();
        if let Some(path) = files.get(".yaml") {
            let text = self.metadata.constants.fill(&read_text(path)?);
            let mut settings = Settings::parse(path, &text)?;
            arguments = above.with(&mut settings)?;
            settings.finish(&mut self.notes.remarks)?;
        }
        let Arguments { program, validators, mut checker, origin } = arguments;
        let mut comparison = None;
        if let Some(plain) = self.plain.filter(|_| !checker.is_empty()) {
            let flags = [self.metadata.validator_flags.clone(), std::mem::take(&mut checker)];
            let own =
                icpc_comparison(&flags.concat()).map_err(|cause| Fault::Package(origin, cause))?;
            comparison = Some(own).filter(|own| own != plain);
        }
        Ok(Some(Case {
            name: files.name.clone(),
            group: group.to_owned(),
            sample: files.name.starts_with("sample/") && !is_input_secret(files, self.metadata),
            input: input.clone(),
            answer: files.get(".ans").cloned().unwrap_or_else(|| input.with_extension("ans")),
            args: program,
            files: files.get(".files").map_or(Ok(Vec::new()), |path| files_under(path))?,
            comparison,
            checker_args: checker,
            validator_args: validators,
            ..Case::default()
        }))
    }
}

/// An interactor's input holds what the program has to find out, and an input that the statement
/// replaces may too.
fn is_input_secret(files: &Files, metadata: &Metadata) -> bool {
    let is_replaced = files.get(".interaction").or(files.get(".in.statement")).is_some();
    is_replaced || (metadata.kind.is_interactive && metadata.version != Version::Current)
}

/// What statements show, if that is not just the sample cases.
pub fn examples(samples: &[&Files], metadata: &Metadata) -> Option<Vec<Example>> {
    let example = |files: &&Files| {
        if let Some(dialogue) = files.get(".interaction") {
            return Some(Example::Interaction(dialogue.clone()));
        }
        let own = files.get(".in").filter(|_| !is_input_secret(files, metadata));
        let answer = files.get(".ans").filter(|_| own.is_some() || !metadata.kind.is_interactive);
        Some(Example::Files {
            input: files.get(".in.statement").or(own)?.clone(),
            answer: files.get(".ans.statement").or(files.get(".out")).or(answer).cloned(),
        })
    };
    let is_special = |files: &&Files| {
        let parts = [".interaction", ".in.statement", ".ans.statement", ".out"];
        parts.iter().any(|part| files.get(part).is_some())
    };
    let differ = metadata.kind.is_interactive || samples.iter().any(is_special);
    differ.then(|| samples.iter().filter_map(example).collect())
}
