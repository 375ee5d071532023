//! Small ICPC packages, verified from end to end.

use std::os::unix::fs::symlink;

use crate::workspace::Workspace;

/// Returns a C program that reads `n` and prints `expression`.
pub fn printing(expression: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n); printf(\"%d\\n\", {expression}); }}\n"
    )
}

/// Makes the package `double`, whose answer is twice the input. Its inputs are 1 in the sample, 2 in
/// the group `a` and 50 in the group `b`.
pub fn double(yaml: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("double/problem.yaml", yaml);
    workspace.write("double/.timelimit", "5\n");
    for (case, n) in [("sample/1", 1), ("secret/a/1", 2), ("secret/b/1", 50)] {
        workspace.write(format!("double/data/{case}.in"), format!("{n}\n"));
        workspace.write(format!("double/data/{case}.ans"), format!("{}\n", 2 * n));
    }
    workspace
}

#[track_caller]
pub fn assert_verifies(workspace: &Workspace, code: i32, output: &str) {
    let ran = workspace.run(&["verify", "double"]);
    assert!(ran.code == Some(code) && ran.stdout.contains(output), "{ran:?}");
}

#[test]
fn a_legacy_validator_is_built_with_a_header_linked_from_outside() {
    let workspace = double("validation: custom\n");
    workspace.write("shared.h", "enum { RIGHT = 42, WRONG = 43 };\n");
    workspace.write(
        "double/output_validators/check/check.c",
        "#include <stdio.h>\n#include \"shared.h\"\nint main(int count, char **words) {\n\
         int n, got = 0; fscanf(fopen(words[1], \"r\"), \"%d\", &n); scanf(\"%d\", &got);\n\
         return got == 2 * n || got == -2 * n ? RIGHT : WRONG; }\n",
    );
    symlink("../../../shared.h", workspace.path("double/output_validators/check/shared.h"))
        .unwrap();
    workspace.write("double/submissions/accepted/minus.c", printing("-2 * n"));
    workspace.write("double/submissions/wrong_answer/square.c", printing("n * n"));
    assert_verifies(&workspace, 0, "square.c");
    workspace.write("double/submissions/run_time_error/square.c", printing("n * n"));
    assert_verifies(&workspace, 1, "but got WA");
}

#[test]
fn a_current_package_scores_groups_and_fills_in_constants() {
    let workspace = double("problem_format_version: 2025-09\ntype: scoring\nconstants: {k: 2}\n");
    workspace.write("double/data/secret/a/test_group.yaml", "max_score: 30\n");
    workspace.write("double/data/secret/b/test_group.yaml", "max_score: 70\n");
    workspace.write("double/include/c/factor.h", "#define FACTOR {{k}}\n");
    let included = format!("#include \"factor.h\"\n{}", printing("FACTOR * n"));
    workspace.write("double/submissions/accepted/right.c", included);
    workspace.write("double/submissions/rejected/small.c", printing("{{k}} * n % 10"));
    workspace.write("double/submissions/submissions.yaml", "rejected/*: {score: 30}\n");
    assert_verifies(&workspace, 0, "small.c");
    workspace.write("double/submissions/submissions.yaml", "rejected/*: {score: 70}\n");
    assert_verifies(&workspace, 1, "expected a score of 70, but got 30");
}

#[test]
fn a_pattern_with_spaces_in_its_braces_reaches_every_alternative() {
    let workspace = double("problem_format_version: 2025-09\n");
    workspace.write("double/submissions/accepted/right.c", printing("2 * n"));
    workspace.write("double/submissions/rejected/square.c", printing("n * n"));
    let yaml = "rejected/{other, square}.c:\n  secret/{a, b}: {permitted: [AC]}\n";
    workspace.write("double/submissions/submissions.yaml", yaml);
    assert_verifies(&workspace, 1, "but secret/b/1 got WA");
}
