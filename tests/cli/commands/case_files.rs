//! Programs get the end of a case file as it is, apart from a final Ctrl-Z.

use std::fs::File;

use super::expect::{Expect, column};
use super::fixtures::ECHO_C;
use crate::workspace::{Ran, SUM_C, Workspace, assert_verdict};

const COUNT_BYTES_C: &str = r#"#include <stdio.h>
int main(void) { int n = 0; while (getchar() != EOF) n++; printf("%d\n", n); }
"#;

/// Returns the problem `sum` with one case.
fn with_case(manifest: &str, input: &str, answer: &str) -> Workspace {
    let workspace = Workspace::with_sum(manifest);
    workspace.write("problems/sum/cases/1.in", input);
    workspace.write("problems/sum/cases/1.out", answer);
    workspace
}

#[test]
fn a_program_gets_an_input_without_a_final_newline_as_it_is() {
    assert_verdict(&with_case("", "ab", "2\n").judge("count.c", COUNT_BYTES_C), "AC");
}

#[test]
fn a_loop_that_waits_for_a_missing_newline_never_ends() {
    let source = r#"#include <stdio.h>
int main(void) { unsigned n = 0; while (getchar() != '\n') n++; printf("%u\n", n); }"#;
    let workspace = with_case("time_limit = '100ms'", "ab", "2\n");
    assert_verdict(&workspace.judge("line.c", source), "TLE");
}

#[test]
fn a_checker_and_an_interactor_get_both_files_as_they_end() {
    let checker = r#"#include <sys/stat.h>
long size(char *path) { struct stat file; stat(path, &file); return file.st_size; }
int main(int n, char **v) { return size(v[1]) == 2 && size(v[2]) == 1 ? 42 : 43; }"#;
    for interactive in [false, true] {
        let manifest = format!(
            "[checker]\nprogram = 'check.c'\nprotocol = 'icpc'\ninteractive = {interactive}"
        );
        let workspace = with_case(&manifest, "ab", "2");
        workspace.write("problems/sum/check.c", checker);
        assert_verdict(&workspace.judge("nothing.c", "int main(void) {}"), "AC");
    }
}

#[test]
fn run_adds_no_final_newline() {
    let workspace = Workspace::new();
    workspace.write("count.c", COUNT_BYTES_C);
    let input = File::open(workspace.write("input.txt", "ab")).unwrap();
    assert_eq!(workspace.run(&["run", "count.c", "--input", "input.txt"]).stdout, "2\n");
    assert_eq!(Ran::of(workspace.command(&["run", "count.c"]).stdin(input)).stdout, "2\n");
}

#[test]
fn a_shape_and_a_strict_validator_accept_an_input_without_a_final_newline() {
    let validator = r#"#include <stdio.h>
int main(void) { int a, b; return scanf("%d %d", &a, &b) != 2 || getchar() != '\n'; }"#;
    let manifest = "reference = 'sum.c'\nvalidator = 'validate.c'\nshape = 'a, b: 2..3'";
    let workspace = with_case(manifest, "2 3", "5");
    workspace.write("problems/sum/sum.c", SUM_C);
    workspace.write("problems/sum/validate.c", validator);
    workspace.run(&["verify"]).exits(0);
}

#[test]
fn a_generated_input_and_its_answer_agree_about_the_final_newline() {
    let manifest = "reference = 'count.c'\ngenerator = 'gen.c'\n[[cases]]\nname = 'made'";
    let workspace = with_case(manifest, "ab", "2\n");
    workspace.write("problems/sum/count.c", COUNT_BYTES_C);
    workspace.write("problems/sum/gen.c", "#include <stdio.h>\nint main(void) { printf(\"cd\"); }");
    let row = workspace.judge("two.c", "#include <stdio.h>\nint main(void) { puts(\"2\"); }");
    assert_eq!(column(&row["cases"], "verdict"), "AC AC");
}

#[test]
fn a_final_ctrl_z_in_an_input_is_ignored() {
    for input in ["ab\r\n\x1A", "ab\x1A\r\n", "ab\r\n\x1A\r\n"] {
        assert_verdict(&with_case("", input, "3\n").judge("count.c", COUNT_BYTES_C), "AC");
    }
}

#[test]
fn a_final_ctrl_z_in_an_answer_is_ignored() {
    assert_verdict(&with_case("", "2 3\n", "5\r\n\x1A").judge("sum.c", SUM_C), "AC");
}

#[test]
fn in_mode_exact_a_final_ctrl_z_is_data() {
    let exact = "[checker]\nmode = 'exact'";
    assert_verdict(&with_case(exact, "a\x1A", "2\n").judge("count.c", COUNT_BYTES_C), "AC");
    assert_verdict(&with_case(exact, "a", "a\x1A").judge("echo.c", ECHO_C), "WA");
}
