//! Polygon packages.

use std::path::Path;
use std::time::Duration;

use super::{Tree, assert_mentions, names};
use crate::model::Verdict::{Accepted, TimeLimit, WrongAnswer};
use crate::model::{
    CaseOutcome, Example, PendingFiles, Problem, ScoreUnit, ToolExpectation, Verdict,
};
use crate::units::ByteSize;

const FILES: &str = "tests/01 tests/01.a tests/02 tests/02.a tests/03 tests/03.a tests/04 tests/04.a \
                     files/a.cpp files/gen.cpp files/lib.h";
const ONE: &str = "<tests><test/></tests>";

fn descriptor(judging: &str, tests: &str, rest: &str) -> String {
    format!(
        r#"<problem short-name="sum"><judging {judging}><testset name="tests">
<time-limit>1500</time-limit><memory-limit>67108864</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern>
<answer-path-pattern>tests/%02d.a</answer-path-pattern>
{tests}</testset></judging>{rest}</problem>"#
    )
}

fn package(judging: &str, tests: &str, rest: &str) -> Tree {
    Tree::of(FILES).with("problem.xml", descriptor(judging, tests, rest))
}

fn score(problem: &Problem, verdicts: &[Verdict]) -> f64 {
    let outcomes: Vec<_> = verdicts.iter().copied().map(CaseOutcome::of).collect();
    problem.spec.scoring.root.tally(&outcomes, &|_, _| unreachable!()).score
}

#[test]
fn a_package_without_points_is_pass_fail() {
    let tests = r#"<tests><test sample="true"/><test/></tests>"#;
    let problem = package(r#"input-file="in.txt" output-file="stdout""#, tests, "").load().unwrap();
    assert_eq!(names(&problem), "1 2");
    assert_eq!([0, 1].map(|case| problem.spec.cases[case].sample), [true, false]);
    assert_eq!(problem.spec.run.limits.time, Duration::from_millis(1500));
    assert_eq!(problem.spec.run.limits.memory, ByteSize::mib(64));
    assert_eq!(problem.spec.run.staging.input_names, [Path::new("in.txt")]);
    assert_eq!(problem.spec.run.staging.output_name, None);
    assert_eq!(score(&problem, &[Accepted, Accepted]), 100.0);
    assert_eq!(score(&problem, &[Accepted, WrongAnswer]), 0.0);
}

#[test]
fn groups_follow_their_policies_and_dependencies() {
    let tests = r#"<tests><test group="a" points="10"/><test group="a" points="30"/>
        <test group="b" points="60"/><test group="b"/></tests>
        <groups><group name="a" points-policy="each-test"/>
        <group name="b" points-policy="complete-group">
        <dependencies><dependency group="a"/></dependencies></group></groups>"#;
    let problem = package("", tests, "").load().unwrap();
    assert_eq!(problem.spec.scoring.root.max_score(), 100.0);
    assert_eq!(score(&problem, &[Accepted, Accepted, Accepted, WrongAnswer]), 40.0);
    assert_eq!(score(&problem, &[WrongAnswer, Accepted, WrongAnswer, Accepted]), 30.0);
    assert!(problem.spec.scoring.root.is_blocked("b", &|case| case == 1));
    assert_eq!(problem.spec.cases[2].validator_args.all, ["--testset", "tests", "--group", "b"]);
}

#[test]
fn the_checker_judges_what_the_interactor_leaves() {
    let rest = r#"<files><resources><file path="files/lib.h"/></resources></files><assets>
        <checker type="testlib"><source path="files/a.cpp" type="cpp.g++17"/></checker>
        <interactor><source path="files/gen.cpp" type="cpp.ms2017"/></interactor></assets>"#;
    let tree = package(r#"treat-points-from-checker-as-percent="true""#, ONE, rest);
    let checker = tree.load().unwrap().spec.check.checker.unwrap();
    assert!(checker.interactive && checker.program.path.ends_with("gen.cpp"));
    assert_eq!(checker.result_checker.unwrap().headers, [tree.root.join("files/lib.h")]);
    assert_eq!(checker.score_unit, Some(ScoreUnit::Percent));
}

#[test]
fn tags_become_labels_and_what_cannot_run_is_skipped() {
    let solution = |tag: &str, kind: &str, extra: &str| {
        format!(
            r#"<solution tag="{tag}"><source path="files/a.cpp" type="{kind}"/>{extra}</solution>"#
        )
    };
    let extra = r#"<extra-tags><extra-tag group="a" tag="accepted"/></extra-tags>"#;
    let solutions = [
        solution("main", "java21", ""),
        solution("time-limit-exceeded", "python.pypy3-64", extra),
        solution("accepted", "python.2", ""),
        solution("accepted", "pas.fpc", ""),
        solution("do-not-run", "c.gcc", ""),
    ];
    let rest = format!("<assets><solutions>{}</solutions></assets>", solutions.concat());
    let tests = r#"<tests><test group="a"/><test group="b"/></tests>"#;
    let problem = package("", tests, &rest).load().unwrap();
    let [main, slow, skipped @ ..] = &problem.authoring.solutions[..] else { panic!() };
    assert_eq!(problem.authoring.reference.as_ref(), Some(&main.submission));
    assert_eq!(main.language.as_deref(), Some("java"));
    assert_eq!(&main.timed_cases, &vec![0, 1]);
    assert_eq!(slow.language.as_deref(), Some("pypy"));
    assert_eq!(&slow.timed_cases, &vec![0]);
    assert!(slow.must_exceed_time && slow.label.required == [TimeLimit]);
    assert_eq!(slow.label.case_expectations[0].permitted, [Accepted]);
    let reasons: Vec<_> = skipped.iter().map(|it| it.skip.clone().unwrap()).collect();
    assert_mentions(&reasons.concat(), &["Python 2", "pas.fpc", "do-not-run"]);
}

#[test]
fn graders_go_to_the_languages_that_they_name() {
    let rest = r#"<files><resources><file for-types="cpp.*" path="files/a.cpp">
        <stages><stage name="compile"/></stages><assets><asset name="solution"/></assets>
        </file></resources></files>"#;
    let files = package("", ONE, rest).load().unwrap().spec.build.files;
    assert_eq!(files.of("cpp").len(), 1);
    assert_eq!(files.of("c").len(), 0);
}

#[test]
fn only_what_is_missing_is_to_be_made() {
    let tests = r#"<tests><test cmd="gen 1"/><test/><test/><test/>
        <test cmd="gen -n 5 &quot;a b&quot;" from-file="5"/></tests>"#;
    let rest = r#"<files><executables><executable><source path="files/gen.cpp"/></executable>
        </executables></files>"#;
    let cases = package("", tests, rest).load().unwrap().spec.cases;
    assert_eq!(cases[0].pending, PendingFiles::default());
    let call = cases[4].pending.input.as_ref().unwrap();
    assert_eq!(call.args, ["-n", "5", "a b"]);
    assert_eq!(call.output.as_deref(), Some(Path::new("5")));
    assert!(cases[4].pending.answer);
    assert_mentions(&package("", tests, "").error(), &["tests/05 is missing", "generator `gen`"]);
}

#[test]
fn english_comes_first_and_latex_is_preferred() {
    let rest = r#"<names><name language="russian" value="Сумма"/><name language="english" value="Sum"/>
        </names><tags><tag value="math"/></tags><statements>
        <statement language="russian" path="absent.tex" type="application/x-tex"/>
        <statement language="russian" path="ru.pdf" type="application/pdf"/>
        <statement language="english" path="en.html" type="text/html"/>
        <statement language="english" path="en.tex" type="application/x-tex"/></statements>"#;
    let files = ["ru.pdf", "en.html", "en.tex", "statements/english/example.01"];
    let tree = files.iter().fold(package("", ONE, rest), |tree, file| tree.with(file, ""));
    let problem = tree.load().unwrap();
    let shown = problem
        .info
        .statements
        .iter()
        .map(|it| (it.language.as_deref(), tree.relative(it.path.display())));
    assert_eq!(
        Vec::from_iter(shown),
        [(Some("en"), "en.tex".into()), (Some("ru"), "ru.pdf".into())]
    );
    assert_eq!(problem.info.title.as_str(), "Sum");
    assert_eq!(problem.info.tags.concat().as_str(), "math");
    assert_eq!(
        problem.info.examples.unwrap(),
        [Example::Files { input: tree.root.join(files[3]), answer: None }]
    );
}

#[test]
fn tests_of_the_checker_and_validator_become_tool_tests() {
    let tests = |verdict: &str| {
        format!(
            r#"<source path="files/a.cpp"/><testset><input-path-pattern>tests/%02d</input-path-pattern>
            <output-path-pattern>tests/%02d.a</output-path-pattern>
            <answer-path-pattern>tests/%02d.a</answer-path-pattern>
            <tests><test verdict="{verdict}"/></tests></testset>"#
        )
    };
    let (checker, validator) = (tests("presentation-error"), tests("invalid"));
    let tree = package(
        "",
        ONE,
        &format!(
            "<assets><checker>{checker}</checker><validators><validator>{validator}</validator></validators></assets>"
        ),
    );
    let expected = [
        ToolExpectation::RejectedOutput(tree.root.join("tests/01.a")),
        ToolExpectation::InvalidInput,
    ];
    let tool_tests = tree.load().unwrap().authoring.tool_tests;
    assert_eq!(Vec::from_iter(tool_tests.into_iter().map(|test| test.expectation)), expected);
}

#[test]
fn a_contest_is_its_problems_and_a_download_has_its_short_name() {
    let mut tree = Tree::of("contest.xml statements/english/statements.tex");
    for folder in ["problems/b", "problems/sum-7$linux"] {
        tree = tree.with(&format!("{folder}/problem.xml"), descriptor("", ONE, ""));
        tree = tree.with(&format!("{folder}/tests/01"), "");
    }
    let problems = crate::problem::discover(std::slice::from_ref(&tree.root), &tree.cache);
    assert_eq!(
        Vec::from_iter(problems.into_iter().map(|problem| problem.unwrap().info.id)),
        ["b", "sum"]
    );
}

#[test]
fn what_is_unsupported_or_broken_is_refused_by_name() {
    let circle = r#"<tests><test group="a"/></tests><groups><group name="a">
        <dependencies><dependency group="a"/></dependencies></group></groups>"#;
    let checker = |source: &str| format!("<assets><checker><source {source}/></checker></assets>");
    for (judging, tests, rest, message) in [
        (r#"run-count="2""#, ONE, "", "problem.xml:1: running a solution twice"),
        ("", ONE, "<assets><scorer/></assets>", "<scorer> is not supported"),
        ("", ONE, &checker(r#"path="files/a.cpp" type="pas.dpr""#), "`pas.dpr`"),
        ("", ONE, &checker(r#"path="../a.cpp""#), "not a path inside the package"),
        ("", circle, "", "form a circle"),
        ("", r#"<tests><test points="NaN"/></tests>"#, "", "`points` must be a number"),
        ("", "<test-count>99999999999</test-count>", "", "the most is 10000"),
        ("", "<test-count>5</test-count>", "", "tests/05 is missing"),
        ("", "<tests>", "", "not valid XML"),
    ] {
        assert_mentions(&package(judging, tests, rest).error(), &[message]);
    }
}

#[test]
fn an_interactive_sample_shows_its_example_and_never_its_input() {
    let rest = r#"<assets><interactor><source path="files/gen.cpp"/></interactor></assets>
        <statements><statement language="english" path="en.tex" type="application/x-tex"/></statements>"#;
    let tree = package("", r#"<tests><test sample="true"/></tests>"#, rest);
    let problem = tree.load().unwrap();
    assert_eq!((problem.spec.cases[0].sample, problem.info.examples), (false, Some(Vec::new())));
    let problem = tree.with("statements/english/example.01", "").load().unwrap();
    assert_eq!((problem.spec.cases[0].sample, problem.info.examples.unwrap().len()), (false, 1));
}

#[test]
fn only_a_checker_that_asks_for_its_group_is_given_it() {
    let rest = r#"<files><resources><file path="files/lib.h"/></resources></files><assets>
        <checker type="testlib"><source path="files/a.cpp" type="cpp.g++17"/></checker></assets>"#;
    for (source, is_given) in [
        ("if (checker.group() == \"a\")", true),
        ("auto name = getTestset();", true),
        ("strcmp(argv[i], \"--group\")", true),
        ("int group = ouf.readInt(1, n, \"group\"); sets.getGroup();", false),
    ] {
        let tree = package("", r#"<tests><test group="a"/></tests>"#, rest)
            .with("files/lib.h", "#define _TESTLIB_H_\n\"--group\"")
            .with("files/a.cpp", source);
        let expected = if is_given { "--testset tests --group a" } else { "" };
        assert_eq!(tree.load().unwrap().spec.cases[0].checker_args.join(" "), expected, "{source}");
    }
}
