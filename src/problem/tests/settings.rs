//! What `problem.toml` and the other parts of a problem's folder mean.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{Tree, assert_mentions, names};
use crate::model::{ComparisonMode, Limits, Problem, ScoreRule, Submission};
use crate::units::ByteSize;

fn grouped(manifest: &str) -> Tree {
    let cases = ["sample/1", "small/1", "small/2", "small/3", "large/1"];
    let files = cases.map(|case| format!("cases/{case}.in cases/{case}.out"));
    Tree::of(&files.join(" ")).with("problem.toml", manifest)
}

fn points(problem: &Problem) -> Vec<(&str, f64)> {
    problem
        .spec
        .scoring
        .root
        .groups
        .iter()
        .map(|group| (group.name.as_str(), group.points))
        .collect()
}

#[test]
fn a_long_time_limit_gets_a_warning_only_without_a_unit() {
    let warning_count =
        |limit| grouped(&format!("time_limit = {limit}")).load().unwrap().info.warnings.len();
    assert_eq!(["2", "2000", "'2000'", "'2000s'", "'10m'"].map(warning_count), [0, 1, 1, 0, 0]);
}

#[test]
fn every_key_reaches_the_problem() {
    let manifest = r#"
        title = "로봇"
        source = "A book"
        tags = ["graphs"]
        aliases = ["Walker", "q1*"]
        time_limit = 1.5
        memory_limit = 128
        output_limit = "1 KiB"
        reference = "builtin:robot"
        any_exit_code = true
        [checker]
        ignore = ['a+', 'b']
        ignore_case = true
        abs_tolerance = 1
        rel_tolerance = 1e-6
    "#;
    let problem = grouped(&format!("\u{FEFF}{}", manifest.replace('\n', "\r\n"))).load().unwrap();
    assert_eq!(problem.info.title.as_str(), "로봇");
    assert_eq!(problem.info.source.as_deref(), Some("A book"));
    assert_eq!(problem.info.tags, ["graphs"]);
    assert_eq!(problem.info.aliases, ["Walker", "q1*"]);
    let time = Duration::from_millis(1500);
    let memory = ByteSize::mib(128);
    assert_eq!(problem.spec.run.limits, Limits { time, memory, output: ByteSize::kib(1) });
    assert_eq!(problem.authoring.reference, Some(Submission::Builtin("robot".into())));
    let comparison = problem.spec.check.comparison;
    assert!(problem.spec.run.any_exit_code && comparison.ignore_case);
    assert_eq!(
        (comparison.mode, comparison.ignore),
        (ComparisonMode::Tokens, vec!["a+".into(), "b".into()])
    );
    assert_eq!(comparison.abs_tolerance, Some(1.0));
    assert_eq!(comparison.rel_tolerance, Some(1e-6));
}

#[test]
fn bad_settings_point_at_their_line() {
    for (manifest, line, remedy) in [
        ("time_limt = 2", 1, "did you mean `time_limit`?"),
        ("time_limit = 'fast'", 1, "such as \"2s\""),
        ("time_limit = [2]", 1, "its unit"),
        ("memory_limit = 268435456", 1, "counts MiB"),
        ("reference = 'builtin:robo'", 1, "did you mean `builtin:robot`?"),
        ("reference = '../x.py'", 1, "inside the problem"),
        ("reference = 'x.py'", 1, "no file x.py"),
        ("[checker]\nmode = 'token'", 2, "did you mean `tokens`?"),
        ("[checker]\nignore = [\n'(',\n'a']", 3, "invalid checker setting"),
        ("[checker]\nabs_tolerance = -1", 2, "invalid checker setting"),
        ("[groups.small]\npoints = nan", 2, "from 0 to"),
        ("[groups.small]\n[groups.larg]", 2, "did you mean `large`?"),
        ("[groups.small]", 1, "add [groups.large]"),
        ("[groups.sample]\npoints = 5", 1, "worth no points"),
        ("[groups.small]\npoints = 100\n[groups.large]", 3, "`large` has no points"),
    ] {
        assert_mentions(&grouped(manifest).error(), &[&format!("problem.toml:{line}:"), remedy]);
    }
}

#[test]
fn without_groups_every_hidden_case_is_worth_the_same() {
    let problem = grouped("").load().unwrap();
    assert_eq!(points(&problem), [("sample", 0.0), ("large", 25.0), ("small", 75.0)]);
    assert_eq!(names(&problem), "sample/1 large/1 small/1 small/2 small/3");
    assert_eq!(problem.spec.scoring.root.groups[2].cases, [2, 3, 4]);
    assert!(problem.spec.cases.iter().all(|case| case.sample == (case.group == "sample")));
}

#[test]
fn shares_add_up_to_exactly_one_hundred() {
    for count in 1..=15 {
        let files: String =
            (0..count).map(|n| format!("cases/{n}/1.in cases/{n}/1.out ")).collect();
        assert_eq!(Tree::of(&files).load().unwrap().spec.scoring.root.max_score(), 100.0);
    }
}

#[test]
fn listed_groups_keep_their_order_and_those_without_points_share_the_rest() {
    let tree = grouped("[groups.small]\npoints = 30\nscoring = 'all'\n[groups.large]");
    let problem = tree.load().unwrap();
    assert_eq!(points(&problem), [("sample", 0.0), ("small", 30.0), ("large", 70.0)]);
    assert_eq!(problem.spec.scoring.root.groups[1].score_rule, ScoreRule::All);
}

#[test]
fn samples_alone_share_the_points() {
    let problem = Tree::of("Samples/1.in Samples/1.out").load().unwrap();
    assert_eq!(points(&problem), [("sample", 100.0)]);
}

#[test]
fn solutions_take_the_label_of_their_folder_and_statements_their_language() {
    let tree = Tree::of(
        "1.in 1.out statement.ko.md statement.md solutions/wrong_answer/b.c solutions/acepted/c.c
         solutions/accepted/a/main.c solutions/accepted/README.md solutions/accepted/.keep",
    );
    let problem = tree.load().unwrap();
    let solutions =
        problem.authoring.solutions.iter().map(|s| (tree.relative(&s.submission), &*s.label.name));
    let expected =
        [("solutions/accepted/a", "accepted"), ("solutions/wrong_answer/b.c", "wrong_answer")];
    assert_eq!(solutions.collect::<Vec<_>>(), expected.map(|(path, label)| (path.into(), label)));
    assert_mentions(&problem.authoring.mistakes.concat(), &["acepted", "did you mean `accepted`?"]);
    let languages: Vec<_> = problem.info.statements.iter().map(|s| s.language.as_deref()).collect();
    assert_eq!(languages, [None, Some("ko")]);
}

#[test]
fn any_manifest_loads_or_gets_a_printable_error_naming_it() {
    let key =
        "title|tags|time_limit|memory_limit|reference|mode|ignore|abs_tolerance|points|groups";
    let value =
        r#"-?[0-9]{1,25}|nan|inf|1e30[89]|true|\{\}|\[\]|\['.{0,4}'\]|".{0,6}"|.{0,6}|.{200}"#;
    let line =
        format!(r"\[(checker|groups\.(small|large|sample|.))\]|({key}) ?[=:] ?({value})|.{{0,9}}");
    let lines = prop::collection::vec(prop::string::string_regex(&line).unwrap(), 0..4);
    let seeded =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let tree = grouped("");
    let outcome = TestRunner::new(Config { cases: 300, ..seeded }).run(&lines, |lines| {
        std::fs::write(tree.root.join("problem.toml"), lines.join("\n")).unwrap();
        match tree.load() {
            Ok(problem) => prop_assert!(problem.spec.scoring.root.max_score().is_finite()),
            Err(error) => {
                prop_assert!(error.message.contains("problem.toml"), "{error}");
                prop_assert!(
                    !error.message.contains(|c: char| c.is_control() && !"\n\t".contains(c))
                );
            }
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_lone_string_is_a_list_of_one() {
    let problem = grouped("tags = 'dp'\naliases = 'q1'\nchecker.ignore = 'a b'").load().unwrap();
    assert_eq!(
        [problem.info.tags, problem.info.aliases, problem.spec.check.comparison.ignore],
        [["dp"], ["q1"], ["a b"]]
    );
}

#[test]
fn a_real_setting_in_the_wrong_place_or_form_is_told_where_it_belongs() {
    for (manifest, line, remedy) in [
        ("[checker]\nvalidator = 'v.py'", 2, "above the first"),
        ("[groups.small]\n[groups.large]\ntime_limit = 1", 3, "above the first"),
        ("[[cases]]\nname = 'a'\nshape = 'N: 1..2'", 3, "above the first"),
        ("[validator]\nshape = 'N: 1..2'", 2, "above the first"),
        ("interactive = true", 1, "under [checker]"),
        ("bounds = 'N = 1'", 1, "under [groups.NAME] or [[cases]]"),
        ("checker = 'check.cpp'", 1, "`program = ...`"),
        ("[[groups]]", 1, "[groups.small]"),
        ("[cases]\nname = 'a'", 1, "double brackets"),
        ("name = 'Sum'", 1, "`title`"),
        ("[checker]\ncolour = 1", 2, "unknown key `colour`"),
    ] {
        assert_mentions(&grouped(manifest).error(), &[&format!("problem.toml:{line}:"), remedy]);
    }
}
