//! ICPC packages: finding them, and what their files become.

use std::fs::{self, File};
use std::io::Write;
use std::time::Duration;

use zip::write::SimpleFileOptions;

use super::{Tree, assert_mentions, names};
use crate::model::Verdict::*;
use crate::model::{
    CaseOutcome, Example, Problem, ProblemFormat, Solution, Submission, ToolExpectation, Verdict,
};
use crate::problem::{discover, load, load_unanswered};
use crate::units::ByteSize;

pub const CURRENT: &str = "problem_format_version: 2025-09\n";

/// Makes a package with these settings, and an input and an answer for each word of `cases`.
pub fn package(yaml: &str, cases: &str) -> Tree {
    let files = cases.split_whitespace().map(|case| format!("data/{case}.in data/{case}.ans "));
    Tree::of(&files.collect::<String>()).with("problem.yaml", yaml)
}

fn tally(problem: &Problem, verdicts: &[Verdict]) -> (Verdict, f64) {
    let outcomes: Vec<_> = verdicts.iter().map(|&verdict| CaseOutcome::of(verdict)).collect();
    let tally = problem.spec.scoring.root.tally(&outcomes, &|_, _| Err("no grader".to_owned()));
    (tally.verdict, tally.score)
}

fn solution<'a>(problem: &'a Problem, name: &str) -> &'a Solution {
    let is_it = |solution: &&Solution| solution.name.as_ref().unwrap().ends_with(name);
    problem.authoring.solutions.iter().find(is_it).unwrap()
}

#[test]
fn cases_come_in_byte_order_with_the_formats_defaults() {
    let cases = "secret/2 secret/10 secret/a/1 secret/B secret/a-b sample/1";
    let problem = package("# nothing\n", cases).load().unwrap();
    assert_eq!(names(&problem), "sample/1 secret/10 secret/2 secret/B secret/a/1 secret/a-b");
    assert_eq!(problem.info.format, ProblemFormat::IcpcLegacy);
    assert_eq!(problem.known_time_limit(), None);
    assert_eq!(problem.spec.run.limits.memory, ByteSize::mib(2048));
    assert_eq!(tally(&problem, &[Accepted; 6]), (Accepted, 100.0));
}

#[test]
fn packages_are_found_whole_even_without_settings_or_beside_a_stray_input() {
    let tree = Tree::of(
        "contest.yaml.in a/data/secret/x/1.in a/data/secret/x/1.ans a/data/secret/y/1.in
         a/data/secret/y/1.ans b/problem.yaml b/data/secret/1.in b/data/secret/1.ans
         c/problem.yaml c/problem.toml c/1.in c/1.out",
    );
    let found = discover(std::slice::from_ref(&tree.root), &tree.cache);
    let formats: Vec<_> = found.into_iter().map(|problem| problem.unwrap().info.format).collect();
    assert_eq!(
        formats,
        [ProblemFormat::IcpcLegacy, ProblemFormat::IcpcLegacy, ProblemFormat::Native]
    );
    assert_eq!(load(&tree.root.join("b/problem.yaml"), &tree.cache).unwrap().info.id, "b");
    let error = load_unanswered(&tree.root.join("b"), &tree.cache).unwrap_err();
    assert_mentions(&error.message, &["never written to"]);
}

#[test]
fn links_in_a_zip_work_unless_they_lead_outside() {
    let tree = Tree::of("");
    let load_with = |target: &str| {
        let path = tree.root.join("sum.kpp");
        let mut zip = zip::ZipWriter::new(File::create(&path).unwrap());
        let options = SimpleFileOptions::default();
        for name in ["problem.yaml", "data/sample/1.in", "data/sample/1.ans", "data/secret/1.ans"] {
            zip.start_file(format!("sum/{name}"), options).unwrap();
            zip.write_all(b"# text").unwrap();
        }
        zip.add_symlink("sum/data/secret/1.in", target, options).unwrap();
        zip.finish().unwrap();
        load(&path, &tree.cache)
    };
    let problem = load_with("../sample/1.in").unwrap();
    assert_eq!(
        (&*problem.info.id, fs::read(&problem.spec.cases[1].input).unwrap()),
        ("sum", b"# text".into())
    );
    assert_mentions(&load_with("../../../../1.in").unwrap_err().message, &["leads outside"]);
}

#[test]
fn unpaired_files_and_dangling_links_are_errors() {
    let tree = package("", "secret/1").with("data/secret/2.in", "").with("data/secret/3.ans", "");
    let error = tree.link("data/secret/4.in", "gone").error();
    assert_mentions(&error, &["2.in has no .ans", "3.ans has no .in", "4.in is not a file"]);
}

#[test]
fn what_would_change_verdicts_is_refused_by_name() {
    let rows = [
        ("problem.yaml", "type: [pass-fail, submit-answer]", "`submit-answer`"),
        ("problem.yaml", "problem_format_version: 2031-01", "`2031-01`"),
        ("problem.yaml", "validator_flags: fuzzy", "fuzzy"),
        ("problem.yaml", "limits: {timelimit: 3}", "did you mean `time_limit`"),
        ("problem.yaml", "limits: {memory: -1}", "`limits.memory` must be"),
        ("problem.yaml", "languages: [cobol]", "cobol"),
        ("problem.yaml", "validation: custom", "calls for an output validator"),
        ("problem.yaml", "name: [", "not valid YAML"),
        ("data/testdata.yaml", "grader_flags: median", "`median`"),
        ("submissions/submissions.yaml", "'**/a.c': {}", "the pattern `**/a.c`"),
        ("static_validator/a.c", "", "static validation"),
        ("domjudge-problem.ini", "special_compare = float", "special_compare = float"),
    ];
    for (file, text, message) in rows {
        assert_mentions(&package("", "secret/1").with(file, text).error(), &[message]);
    }
    let tree = package("validation: custom", "secret/1").with("output_validators/a.c", "");
    assert_mentions(&tree.with("output_validators/b.c", "").error(), &["more than one"]);
    let problem = package("colour: red", "secret/1").load().unwrap();
    assert_mentions(&problem.authoring.remarks.concat(), &["`colour`"]);
}

#[test]
fn problem_yaml_overrules_the_timelimit_file_which_overrules_the_ini() {
    let time = |tree: &Tree| tree.load().unwrap().known_time_limit();
    let tree = package("", "secret/1").with("domjudge-problem.ini", "timelimit='3'\r\n");
    assert_eq!(time(&tree), Some(Duration::from_secs(3)));
    let tree = tree.with(".timelimit", "2.5\n");
    assert_eq!(time(&tree), Some(Duration::from_millis(2500)));
    let tree = tree.with("problem.yaml", "\u{FEFF}limits:\r\n  time_limit: 4\r\n");
    assert_eq!(time(&tree), Some(Duration::from_secs(4)));
}

#[test]
fn legacy_groups_inherit_their_settings_key_by_key() {
    let problem = package("type: scoring", "sample/1 secret/a/1 secret/a/2 secret/b/1")
        .with(
            "data/testdata.yaml",
            "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
        )
        .with("data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted\naccept_score: 70")
        .with("data/secret/a/testdata.yaml", "grader_flags: min\naccept_score: 30")
        .with("data/secret/b/testdata.yaml", "output_validator_flags: float_tolerance 1e-3")
        .load()
        .unwrap();
    assert_eq!(tally(&problem, &[WrongAnswer, Accepted, Accepted, TimeLimit]), (Accepted, 30.0));
    assert_eq!(problem.spec.scoring.root.max_score(), 100.0);
    assert_eq!(problem.spec.scoring.root.find("secret/b").unwrap().points, 70.0);
    assert_eq!(problem.spec.cases[3].comparison.as_ref().unwrap().abs_tolerance, Some(1e-3));
}

#[test]
fn domjudge_gives_accept_score_once_for_a_group() {
    let tree = package("type: scoring", "sample/1 secret/a/1 secret/a/2")
        .with("data/secret/a/testdata.yaml", "accept_score: 10");
    assert_eq!(tree.load().unwrap().spec.scoring.root.max_score(), 21.0);
    let problem =
        tree.with("submissions/partial/a.c", "// @EXPECTED_SCORE@: 7.5\n").load().unwrap();
    assert_eq!(tally(&problem, &[Accepted; 3]), (Accepted, 10.0));
    assert_eq!(problem.authoring.solutions[0].label.score, Some(7.45..=7.55));
}

#[test]
fn current_groups_share_points_and_require_earlier_ones() {
    let cases = "sample/1 secret/a/1 secret/a/2 secret/b/1 secret/b/more/2";
    let b = "data/secret/b/test_group.yaml";
    let tree = package(&format!("{CURRENT}type: scoring"), cases)
        .with("data/secret/a/test_group.yaml", "max_score: 40")
        .with(b, "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a");
    let problem = tree.load().unwrap();
    assert_eq!(tally(&problem, &[Accepted, Accepted, Accepted, WrongAnswer, Accepted]).1, 70.0);
    assert_eq!(problem.spec.cases[4].group, "secret/b");
    assert!(problem.spec.scoring.root.is_blocked("secret/b", &|case| case == 1));
    assert_mentions(&tree.with(b, "max_score: 60\nrequire_pass: secret/b").error(), &["earlier"]);
}

#[test]
fn scalars_and_constants_reach_programs_as_written() {
    let tree =
        package(&format!("{CURRENT}constants: {{n: 1e9, k: {{value: 5, tex: five}}}}"), "secret/1")
            .with("data/secret/1.yaml", "args: [007, 1.50, no, '{{k}}']")
            .with("statement/problem.en.tex", "\\problemname{A \\& \\emph{B}} \\constant{k.tex}")
            .with("submissions/accepted/a.c", "{{n}} {{other}}");
    let problem = tree.load().unwrap();
    assert_eq!(problem.spec.cases[0].args, ["007", "1.50", "no", "5"]);
    assert_eq!(problem.info.title, "A & B");
    assert!(fs::read_to_string(&problem.info.statements[0].path).unwrap().ends_with(" five"));
    let Submission::Path(copy) = &problem.authoring.solutions[0].submission else { panic!() };
    assert_eq!(fs::read_to_string(copy).unwrap(), "1e9 {{other}}");
}

#[test]
fn legacy_labels_come_from_folders_and_tags_and_leftovers_are_no_solutions() {
    let problem = package("", "secret/1")
        .with("submissions/accepted/a.C", "")
        .with("submissions/accepted/a", "\x7fELF\0")
        .with("submissions/accepted/b.c.disabled", "")
        .with("submissions/accepted/old.py", "#!/usr/bin/python2\n")
        .with("submissions/time_limit_exceeded/t.c", "")
        .with("submissions/mixed/m.c", "/* @EXPECTED_RESULTS@: CORRECT, TIMELIMIT */")
        .load()
        .unwrap();
    assert_eq!(problem.authoring.solutions.len(), 4);
    let accepted = solution(&problem, "a.C");
    assert_eq!(accepted.language.as_deref(), Some("cpp"));
    assert_eq!(&accepted.timed_cases[..], &[0][..]);
    assert_mentions(solution(&problem, "old.py").skip.as_ref().unwrap(), &["Python 2"]);
    assert!(solution(&problem, "t.c").must_exceed_time);
    assert_eq!(solution(&problem, "m.c").label.overall, [Accepted, TimeLimit]);
}

#[test]
fn submissions_yaml_replaces_a_folders_rule_and_adds_others() {
    let yaml = "time_limit_exceeded: {permitted: [AC, WA, TLE]}\n\
                '*/{t,u}.c':\n  secret/*-easy: {permitted: [AC]}\n\
                accepted/slow.c: {use_for_time_limit: false}";
    let problem = package(CURRENT, "secret/1-easy secret/2-hard")
        .with("submissions/submissions.yaml", yaml)
        .with("submissions/accepted/slow.c", "")
        .with("submissions/time_limit_exceeded/t.c", "")
        .load()
        .unwrap();
    let Solution { label, timed_cases, must_exceed_time, .. } = solution(&problem, "t.c");
    assert!(label.permitted.contains(&WrongAnswer) && !label.permitted.contains(&RuntimeError));
    assert_eq!(label.required, [TimeLimit]);
    assert_eq!(*timed_cases, [0]);
    assert!(must_exceed_time);
    assert_eq!(label.case_expectations[0].cases, ["secret/1-easy".to_owned()].into());
    let slow = solution(&problem, "slow.c");
    assert!(slow.label.is_accepted() && slow.timed_cases.is_empty());
}

#[test]
fn an_interactive_sample_shows_its_dialogue_and_hides_its_input() {
    let tree = package("validation: custom interactive", "sample/1 invalid_inputs/1")
        .with("output_validators/talk/talk.c", "")
        .with("data/sample/2.interaction", "");
    let problem = tree.load().unwrap();
    assert!(problem.spec.is_interactive() && !problem.spec.cases[0].sample);
    let dialogue = Example::Interaction(tree.root.join("data/sample/2.interaction"));
    assert_eq!(problem.info.examples, Some(vec![dialogue]));
    assert_eq!(problem.spec.cases.len(), 1);
    assert_eq!(&problem.authoring.tool_tests[0].expectation, &ToolExpectation::InvalidInput);
}

#[test]
fn cases_that_are_declared_but_absent_are_counted() {
    let yaml = "data:\n  sample:\n    data:\n      1: {in: x}\n  secret:\n    data:\n      \
                - small: gen 1\n      - '': gen 2\n      - big: {generate: gen, count: 2}\n";
    let with = |cases| package("", cases).with("generators/generators.yaml", yaml);
    let remarks = with("sample/1 secret/1-small secret/2").load().unwrap().authoring.remarks;
    assert_mentions(&remarks.concat(), &["declares 2 cases", "secret/big"]);
    assert_mentions(&with("").error(), &["no cases", "declares 5 cases"]);
}

#[test]
fn a_limit_or_a_score_that_would_be_lost_is_refused_with_its_remedy() {
    let group = "data/secret/test_group.yaml";
    for (yaml, file, text, message) in [
        ("", "problem.yaml", "time_limit: 3", "under `limits:`"),
        ("", "problem.yaml", "limits: {memory_limit: 64}", "did you mean `memory`"),
        ("", "problem.yaml", "limits: {memory: 64MB}", "number of MiB"),
        ("type: scoring", group, "max_score: 30", "problem_format_version: 2025-09"),
        (CURRENT, group, "max_score: 30", "`type: scoring`"),
        (CURRENT, group, "accept_score: 30", "use `max_score`"),
        (CURRENT, "data/secret/test_group.yml", "", "named test_group.yaml"),
        (CURRENT, "submissions/submissions.yml", "", "named submissions.yaml"),
    ] {
        assert_mentions(&package(yaml, "secret/1").with(file, text).error(), &[message]);
    }
    let repeated = package("time_limit: 3", "secret/1").with(".timelimit", "3").load().unwrap();
    assert_eq!(repeated.known_time_limit(), Some(Duration::from_secs(3)));
}

#[test]
fn a_scope_that_matches_no_case_is_an_error_unless_its_cases_may_be_absent() {
    let with = |scope: &str| {
        let yaml = format!("accepted: {{{scope}: {{permitted: [AC]}}}}");
        package(CURRENT, "secret/easy/1").with("submissions/submissions.yaml", yaml)
    };
    assert_mentions(
        &with("secret/esy").error(),
        &["matches no case", "did you mean `secret/easy`"],
    );
    assert_mentions(
        &with("sample").load().unwrap().authoring.remarks.concat(),
        &["accepted.sample"],
    );
    let ungenerated = with("secret/hard")
        .with("generators/generators.yaml", "data: {secret: {data: {hard: gen}}}");
    assert_mentions(
        &ungenerated.load().unwrap().authoring.remarks.concat(),
        &["accepted.secret/hard"],
    );
}
