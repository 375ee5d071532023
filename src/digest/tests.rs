//! Also provides a spec that uses every part, and a change to each part, for the tests of the
//! result cache and of the cluster.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use tempfile::TempDir;

use super::*;
use crate::model::{
    Allowance, Case, Checker, CheckerProtocol, ComparisonMode, Limits, PackageScoring,
    SuppliedFile, Tool,
};
use crate::units::ByteSize;

/// Which results a change to the spec makes untrue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    AllCases,
    FirstCase,
    /// Every case's result holds, but the verdict and the score must be worked out again.
    ScoreOnly,
}

/// A change to one part of [`full_spec`], or to a file that it names.
pub struct Change {
    pub part: &'static str,
    pub effect: Effect,
    pub apply: fn(&mut JudgeSpec),
}

/// Makes a spec with two cases, and with a file in every place that can name one.
pub fn full_spec() -> (JudgeSpec, TempDir) {
    let folder = TempDir::new().unwrap();
    let file = |name: &str| {
        let path = folder.path().join(name);
        fs::write(&path, name).unwrap();
        path
    };
    let supplied = |name: &str| SuppliedFile { name: name.into(), path: file(name) };
    let case = |name: &str| Case {
        name: name.to_owned(),
        input: file(&format!("{name}.in")),
        answer: file(&format!("{name}.out")),
        files: vec![supplied(&format!("{name}.txt"))],
        ..Case::default()
    };
    let mut spec = JudgeSpec { cases: vec![case("1"), case("2")], ..JudgeSpec::default() };
    spec.build.files.all = vec![supplied("main.c")];
    spec.run.staging.files = vec![supplied("words.txt")];
    spec.check.checker = Some(Checker {
        program: Tool { headers: vec![file("check.h")], ..Tool::at(file("check.c")) },
        protocol: CheckerProtocol::Testlib,
        interactive: true,
        passes: 1,
        args: Vec::new(),
        score_unit: None,
        result_checker: Some(Tool::at(file("result.c"))),
        limits: Limits::default(),
        package_rules: None,
    });
    spec.scoring.grader = Some(Tool::at(file("grader.py")));
    spec.scoring.root.cases = vec![0, 1];
    spec.scoring.root.points = 0.1 + 0.2;
    spec.scoring.root.package_scoring = Some(PackageScoring {
        range: Some(f64::NEG_INFINITY..=f64::INFINITY),
        ..PackageScoring::default()
    });
    (spec, folder)
}

fn edit(path: &Path) {
    fs::write(path, "edited").unwrap();
}

fn checker(spec: &mut JudgeSpec) -> &mut Checker {
    spec.check.checker.as_mut().unwrap()
}

pub fn changes() -> Vec<Change> {
    use Effect::*;
    let change = |part, effect, apply| Change { part, effect, apply };
    vec![
        change("languages", AllCases, |spec| spec.build.languages.push("c".into())),
        change("flags", AllCases, |spec| spec.build.flags.all.push("-O0".into())),
        change("entry", AllCases, |spec| spec.build.entry.all = "a.c".into()),
        change("rename", AllCases, |spec| spec.build.rename = Some("a".into())),
        change("built-in file", AllCases, |spec| edit(&spec.build.files.all[0].path)),
        change("build command", AllCases, |spec| spec.build.command.push("make".into())),
        change("source size", AllCases, |spec| spec.build.max_source_size = Some(ByteSize(9))),
        change("time limit", AllCases, |spec| spec.run.limits.time = Duration::from_secs(7)),
        change("memory limit", AllCases, |spec| spec.run.limits.memory = ByteSize::mib(7)),
        change("allowance", AllCases, |spec| {
            spec.run.allowances.insert("c".into(), Allowance::default());
        }),
        change("exit code", AllCases, |spec| spec.run.any_exit_code = true),
        change("arguments", AllCases, |spec| spec.run.staging.args.push("-v".into())),
        change("staged file", AllCases, |spec| edit(&spec.run.staging.files[0].path)),
        change("staged name", AllCases, |spec| spec.run.staging.files[0].name = "x".into()),
        change("name that is not UTF-8", AllCases, |spec| {
            spec.run.staging.files[0].name = OsStr::from_bytes(b"caf\xE9").into();
        }),
        change("comparison", AllCases, |spec| spec.check.comparison.mode = ComparisonMode::Exact),
        change("optional answers", AllCases, |spec| spec.check.answers_optional = true),
        change("protocol", AllCases, |spec| checker(spec).protocol = CheckerProtocol::Icpc),
        change("checker", AllCases, |spec| edit(&checker(spec).program.path)),
        change("checker's header", AllCases, |spec| edit(&checker(spec).program.headers[0])),
        change("checker's language", AllCases, |spec| {
            let path = &mut checker(spec).program.path;
            fs::rename(&path, path.with_extension("cpp")).unwrap();
            path.set_extension("cpp");
        }),
        change("result checker", AllCases, |spec| {
            edit(&checker(spec).result_checker.as_ref().unwrap().path);
        }),
        change("input", FirstCase, |spec| edit(&spec.cases[0].input)),
        change("answer", FirstCase, |spec| edit(&spec.cases[0].answer)),
        change("missing answer", FirstCase, |spec| fs::remove_file(&spec.cases[0].answer).unwrap()),
        change("case's file", FirstCase, |spec| edit(&spec.cases[0].files[0].path)),
        change("case's arguments", FirstCase, |spec| spec.cases[0].args.push("-v".into())),
        change("checker's arguments", FirstCase, |spec| {
            spec.cases[0].checker_args.push("1".into())
        }),
        change("sample", ScoreOnly, |spec| spec.cases[0].sample = true),
        change("points", ScoreOnly, |spec| spec.scoring.root.points = 50.0),
        change("grader", ScoreOnly, |spec| edit(&spec.scoring.grader.as_ref().unwrap().path)),
    ]
}

fn digest(spec: &JudgeSpec) -> Hash {
    Digester::default().of_spec(spec).unwrap()
}

#[test]
fn a_change_to_any_part_changes_the_digest() {
    for change in changes() {
        let (mut spec, _folder) = full_spec();
        let before = digest(&spec);
        (change.apply)(&mut spec);
        assert_ne!(digest(&spec), before, "{}", change.part);
    }
}

#[test]
fn the_digest_depends_neither_on_the_folder_nor_on_the_names_of_cases() {
    let (spec, _folder) = full_spec();
    let (mut elsewhere, _other_folder) = full_spec();
    elsewhere.cases[0].name = "renamed".to_owned();
    assert_eq!(digest(&spec), digest(&elsewhere));
}

#[test]
fn a_spec_is_the_same_after_it_is_split_and_joined() {
    let (spec, _folder) = full_spec();
    let split = SplitSpec::of(&spec).unwrap();
    let paths = split.files.into_iter().map(|file| file.path).collect();
    assert_eq!(SplitSpec::join::<JudgeSpec>(&split.settings, paths).unwrap(), spec);
}

/// If this fails, an upgrade would mark every result on every server as outdated. See the rules
/// for new and renamed fields in `model::spec`.
#[test]
fn the_digest_is_the_one_that_servers_have_stored() {
    let (spec, _folder) = full_spec();
    assert_eq!(&digest(&spec).to_hex()[..16], "07e220a8cff1a6f8");
}
