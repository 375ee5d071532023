//! Standard Polygon packages, whose generated tests and answers have to be made.

use std::path::PathBuf;

use crate::workspace::{Ran, SUM_C, Workspace, assert_verdict};

const GENERATOR: &str = r#"#include <stdio.h>
#include "pair.h"
int main(int count, char **words) {
    if (count == 3) return printf(PAIR, words[1], words[2]) < 0;
    fprintf(fopen("3", "w"), PAIR, "30", "3");
    fprintf(fopen("4", "w"), PAIR, "40", "4");
}"#;
const CHECKER: &str = r#"#include <stdio.h>
int main(int count, char **files) {
    int output = -1, answer = -2;
    fscanf(fopen(files[2], "r"), "%d", &output);
    fscanf(fopen(files[3], "r"), "%d", &answer);
    fprintf(stderr, "wanted %d", answer);
    return output != answer;
}"#;
const INTERACTOR: &str = r#"#include <stdio.h>
int main(int count, char **files) {
    int a, b, sum;
    fscanf(fopen(files[1], "r"), "%d %d", &a, &b);
    printf("%d %d\n", a, b), fflush(stdout);
    if (scanf("%d", &sum) != 1) return 1;
    fprintf(fopen(files[2], "w"), "%d\n", 1000 + sum);
}"#;

/// Makes the package `sum`, saved with Windows' line endings. Only its first input is there.
fn package(assets: &str) -> Workspace {
    let workspace = Workspace::new();
    let descriptor = format!(
        r#"<problem short-name="sum"><judging><testset name="tests">
<time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern>
<answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test sample="true"/><test cmd="gen 20 2"/>
<test cmd="gen" from-file="3"/><test cmd="gen" from-file="4"/></tests></testset></judging>
<files><resources><file path="files/pair.h"/></resources>
<executables><executable><source path="files/gen.c" type="c.gcc"/></executable></executables></files>
<assets><checker type="testlib"><source path="files/check.c" type="c.gcc"/></checker>{assets}<solutions>
<solution tag="main"><source path="solutions/sum.c" type="c.gcc"/></solution>
<solution tag="wrong-answer"><source path="solutions/zero.c" type="c.gcc"/></solution>
</solutions></assets></problem>"#
    );
    for (name, text) in [
        ("problem.xml", descriptor.as_str()),
        ("tests/01", "10 1\n"),
        ("files/pair.h", "#define PAIR \"%s %s\\n\"\n"),
        ("files/gen.c", GENERATOR),
        ("files/check.c", CHECKER),
        ("files/talk.c", INTERACTOR),
        ("solutions/sum.c", SUM_C),
        ("solutions/zero.c", "#include <stdio.h>\nint main(void) { puts(\"0\"); }"),
    ] {
        workspace.write(format!("sum/{name}"), text.replace('\n', "\r\n"));
    }
    workspace
}

fn judge_zero(workspace: &Workspace) -> Ran {
    workspace.run(&["judge", "--format", "json", "./sum", "sum/solutions/zero.c"])
}

/// Returns each case's answer, as the checker's messages quote it.
fn answers(workspace: &Workspace) -> String {
    let row = judge_zero(workspace).row();
    assert_verdict(&row, "WA");
    let messages = row["cases"].as_array().unwrap().iter().map(|case| &case["message"]);
    messages.map(|message| message.as_str().unwrap().replace("wanted", "")).collect()
}

fn listing(workspace: &Workspace) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(workspace.path("sum")).sort_by_file_name();
    walk.into_iter().map(|entry| entry.unwrap().into_path()).collect()
}

#[test]
fn a_standard_package_verifies_and_is_not_written_to() {
    let workspace = package("");
    let before = listing(&workspace);
    let ran = workspace.run(&["verify", "./sum"]);
    assert_eq!(ran.code, Some(0), "{ran:?}");
    assert_eq!(answers(&workspace), " 11 22 33 44");
    assert_eq!(listing(&workspace), before);
}

#[test]
fn cases_are_made_again_when_what_made_them_changes() {
    let workspace = package("");
    assert_eq!(answers(&workspace), " 11 22 33 44");
    workspace.write("sum/files/pair.h", "#define PAIR \"%s0 %s\\n\"\n");
    assert_eq!(answers(&workspace), " 11 202 303 404");
    workspace.write("sum/solutions/sum.c", SUM_C.replace("a + b", "a - b"));
    assert_eq!(answers(&workspace), " 9 198 297 396");
}

#[test]
fn cases_are_made_only_once() {
    let workspace = package("");
    let by_the_clock = r#"#include <stdio.h>
#include <time.h>
int main(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    printf("%ld\n", now.tv_nsec + 1);
}"#;
    workspace.write("sum/solutions/sum.c", by_the_clock);
    assert_eq!(answers(&workspace), answers(&workspace));
}

#[test]
fn an_interactive_answer_is_what_the_interactor_leaves() {
    let workspace =
        package(r#"<interactor><source path="files/talk.c" type="c.gcc"/></interactor>"#);
    assert_eq!(answers(&workspace), " 1011 1022 1033 1044");
}

#[test]
fn a_program_that_fails_to_make_a_case_is_named() {
    for (file, status, message) in [
        ("files/gen.c", 5, "the input of case 2: `gen.c 20 2` failed"),
        ("files/gen.c", 0, "the input of case 3: `gen.c` wrote no file named 3"),
        ("solutions/sum.c", 5, "the answer of case 1: the solution solutions/sum.c failed"),
    ] {
        let workspace = package("");
        workspace.write(format!("sum/{file}"), format!("int main(void) {{ return {status}; }}"));
        let ran = judge_zero(&workspace);
        assert!(ran.code != Some(0) && format!("{ran:?}").contains(message), "{ran:?}");
    }
}

#[test]
fn a_validator_is_run_on_its_own_tests_but_not_on_those_of_the_checker() {
    let workspace = package(
        r#"<validators><validator><source path="files/valid.c"/><testset>
<input-path-pattern>v/%d</input-path-pattern><tests><test verdict="valid"/><test verdict="invalid"/></tests>
</testset></validator></validators>"#,
    );
    let checker_tests = r#"<testset><input-path-pattern>c/%d</input-path-pattern>
<output-path-pattern>v/%d</output-path-pattern><answer-path-pattern>v/%d</answer-path-pattern>
<tests><test verdict="ok"/></tests></testset></checker>"#;
    let descriptor = workspace.read("sum/problem.xml").replace("</checker>", checker_tests);
    workspace.write("sum/problem.xml", descriptor);
    let validator = "#include <stdio.h>\nint main(void) { int a; return scanf(\"%d\", &a) != 1; }";
    for (name, text) in [("files/valid.c", validator), ("v/1", "1"), ("v/2", "x"), ("c/1", "x")] {
        workspace.write(format!("sum/{name}"), text);
    }
    let ran = workspace.run(&["verify", "./sum"]);
    assert_eq!(ran.code, Some(0), "{ran:?}");

    workspace.write("sum/v/1", "x");
    let ran = workspace.run(&["verify", "./sum"]);
    assert!(
        ran.code != Some(0) && format!("{ran:?}").contains("is invalid, says valid"),
        "{ran:?}"
    );
}

#[test]
#[ignore = "needs g++"]
fn a_package_is_stressed_from_its_validator_unless_its_checker_gives_points() {
    let workspace = package(
        r#"<validators><validator><source path="files/val.cpp" type="cpp.g++17"/></validator></validators>"#,
    );
    let body =
        r#"inf.readInt(1, 50, "a"); inf.readSpace(); inf.readInt(1, 50, "b"); inf.readEoln();"#;
    workspace.write("sum/files/val.cpp", crate::banks::fixture::validator(body));
    workspace.write("testlib.h", include_str!("../banks/testlib.h"));
    let stress = || workspace.run(&["stress", "sum", "sum/solutions/zero.c", "--seed", "1"]);
    let found = stress();
    assert!(found.code == Some(1) && found.stdout.contains("input     1 1"), "{found:?}");

    workspace.write("sum/files/check.c", format!("{CHECKER} // quitp"));
    assert!(stress().stderr.contains("scores in points"));
}
