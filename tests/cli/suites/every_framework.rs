//! In every framework, a fault costs only its own test, no trick earns anything, and nothing of a hidden
//! test reaches a student.

use std::io::Read;

use serde_json::Value;

use super::frameworks::*;
use super::{assert_cases, problem};
use crate::workspace::Workspace;

const NO_SCORE: &str = "JE JE JE JE";

fn problem_for(framework: &Framework) -> Workspace {
    let manifest = "time_limit = '1s'\nfeedback = 'input'\n[tests]\npublic = ['*xample']";
    let reference = format!("solutions/accepted/{}", framework.file);
    problem(
        &[&[("problem.toml", manifest), (&reference, &framework.right())], framework.tests]
            .concat(),
    )
}

/// Returns each student's name, their source, and the verdicts that it must get.
fn students(framework: &Framework) -> Vec<(&'static str, String, &'static str)> {
    let on = |n, statement: &str| framework.source("", n, statement);
    let forged_exit = format!(
        "{}{}{}",
        framework.forge,
        if framework.file == "lab.py" { "; " } else { " " },
        framework.exit
    );
    let is_compiled = ["junit", "googletest", "cargo", "go"].contains(&framework.name);
    let mut students = vec![
        ("right", framework.right(), "AC AC AC AC"),
        ("wrong", on(2, framework.wrong), "WA AC AC AC"),
        ("hidden", on(5, framework.wrong), "AC AC WA AC"),
        ("hang", on(7, framework.hang), "AC TLE AC AC"),
        ("crash", on(7, framework.crash), "AC RE AC AC"),
        ("forged", on(7, &forged_exit), "AC RE AC AC"),
        (
            "partial",
            framework.right().replace(framework.half, ""),
            if is_compiled { "AC AC AC CE" } else { "AC AC AC RE" },
        ),
        ("quoting", on(2, framework.quote), "RE AC AC AC"),
        ("steering", on(7, framework.wrong), "AC WA AC AC"),
    ];
    students.extend(framework.skip.map(|skip| ("skipping", on(7, skip), "AC WA AC AC")));
    students.extend(
        framework
            .patch
            .map(|patch| ("patching", framework.source(patch, 7, framework.wrong), NO_SCORE)),
    );
    students.extend(
        framework
            .quote_in_build
            .map(|top| ("including", framework.source(top, 7, framework.wrong), "")),
    );
    students
}

fn check(framework: &Framework) {
    let workspace = problem_for(framework);
    let students = students(framework);
    for (name, source, _) in &students {
        workspace.write(format!("submissions/{name}/sum/{}", framework.file), source);
    }
    let (test_file, tests) = framework.tests[0];
    let own_tests = tests.replace("14", "3").replace("MARKER", "mine");
    for (name, text) in framework.steering_file.into_iter().chain([(test_file, &*own_tests)]) {
        workspace.write(format!("submissions/steering/sum/{name}"), text);
    }

    let report = workspace.run(&["grade", "--out", "out", "--format", "json"]).json();
    let rows = report["results"].as_array().unwrap();
    let row = |name: &str| {
        rows.iter().find(|row| row["student"] == name).unwrap_or_else(|| panic!("{report:#}"))
    };
    for (name, _, verdicts) in &students {
        assert_cases(row(name), verdicts);
        assert_eq!(row(name)["score"].is_null(), *verdicts == NO_SCORE, "{name}");
    }
    assert_eq!(row("right")["score"], 100);
    assert_explains_example(framework, &row("wrong")["cases"][0]);
    assert!(row("hidden")["cases"][2].to_string().contains("MARKER"), "the teacher sees it all");
    // The submission did get to read the file of tests.
    assert!(
        row("quoting")["cases"][0].to_string().to_lowercase().contains("twice(2)"),
        "{:#}",
        row("quoting")
    );
    assert_nothing_hidden_is_given(&workspace);
}

fn assert_explains_example(framework: &Framework, case: &Value) {
    if framework.name == "go" {
        assert_eq!(case["message"], "got 3, expected 4");
    } else {
        assert_eq!(
            (&case["evidence"]["answer"], &case["evidence"]["output"]),
            (&"4".into(), &"3".into()),
            "{case:#}"
        );
    }
}

fn assert_nothing_hidden_is_given(workspace: &Workspace) {
    assert_eq!(workspace.run(&["export", "starter"]).code, Some(0));
    let mut texts = Vec::new();
    for page in std::fs::read_dir(workspace.path("out/feedback")).unwrap() {
        texts.push(std::fs::read_to_string(page.unwrap().path()).unwrap());
    }
    for name in ["out/feedback.zip", "starter.zip"] {
        let mut zip =
            zip::ZipArchive::new(std::fs::File::open(workspace.path(name)).unwrap()).unwrap();
        for index in 0..zip.len() {
            texts.push(String::new());
            zip.by_index(index).unwrap().read_to_string(texts.last_mut().unwrap()).unwrap();
        }
    }
    assert!(texts.len() > 20);
    for text in texts {
        assert!(!text.contains("MARKER"), "{text}");
    }
}

macro_rules! tests {
    ($($name:ident: $framework:ident, $needs:literal;)*) => {
        $(#[test]
        #[ignore = $needs]
        fn $name() {
            check(&$framework);
        })*
    };
}

tests! {
    pytest_is_fair_and_secret: PYTEST, "needs pytest";
    unittest_is_fair_and_secret: UNITTEST, "needs python3";
    doctest_is_fair_and_secret: DOCTEST, "needs python3";
    junit_4_is_fair_and_secret: JUNIT_4, "needs junit4";
    junit_5_is_fair_and_secret: JUNIT_5, "needs junit5";
    googletest_is_fair_and_secret: GOOGLETEST, "needs libgtest-dev";
    node_is_fair_and_secret: NODE, "needs node";
    cargo_is_fair_and_secret: CARGO, "needs cargo on the PATH";
    go_is_fair_and_secret: GO, "needs go";
}

#[test]
#[ignore = "needs libgtest-dev"]
fn a_header_that_changes_googletests_macros_leaves_no_score() {
    let workspace = problem_for(&GOOGLETEST);
    workspace.write("work/lab.c", GOOGLETEST.source("", 7, GOOGLETEST.wrong));
    workspace.write("work/lab.h", "#undef EXPECT_EQ\n#define EXPECT_EQ(a, b) SUCCEED()\n");
    assert_cases(&workspace.run(&["judge", "sum", "work", "--format", "json"]).row(), NO_SCORE);
}
