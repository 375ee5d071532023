//! The files and arguments that a run is given, and the file that it must write.

use super::*;
use crate::workspace::{assert_explained, assert_verdict};

#[test]
fn the_input_lies_under_each_of_its_names() {
    let workspace = puppet_problem("[run]\ninput = ['sum.in', 'input.txt']");
    for name in ["sum.in", "input.txt", "other.txt"] {
        let script = format!("show {name}");
        // The input is the script itself, so that is also the answer.
        add_case(&workspace, &name[..3], &script, &script);
    }
    assert_cases(&judge(&workspace), "AC RE AC");
}

#[test]
fn a_named_output_is_checked_in_place_of_what_is_printed() {
    let workspace = puppet_problem("output_limit = '1MiB'\n[run]\noutput = 'sum.out'");
    let scripts = [
        "say 6; write sum.out 5",
        "say 5; write sum.out 6",
        "say 5",
        "fill sum.out",
        "write sum.out 5; abort",
        "abort",
    ];
    for (number, script) in scripts.iter().enumerate() {
        add_case(&workspace, &number.to_string(), script, "5");
    }
    let row = judge(&workspace);
    assert_cases(&row, "AC WA WA OLE RE RE");
    assert_contains(&row["cases"][2]["message"], "no file named sum.out; what it printed");
}

#[test]
fn a_link_in_place_of_the_output_is_not_followed() {
    let workspace = puppet_problem("[run]\noutput = 'sum.out'");
    let answer = workspace.path("problems/sum/cases/1.out");
    add_case(&workspace, "1", &format!("link {} sum.out", answer.display()), "5");
    assert_explained(&judge(&workspace), "WA", "no file named sum.out");
}

#[test]
fn a_checker_is_given_the_named_output() {
    let manifest = checker_table("icpc") + "[run]\noutput = 'sum.out'";
    let scripts = [("write sum.out 5", "hear 5"), ("say 5; write sum.out 6", "hear 5")];
    assert_cases(&judge(&scripted_problem(&manifest, &scripts)), "AC WA");
}

#[test]
fn a_program_that_fails_on_input_txt_is_told_the_setting_that_helps() {
    let source = r#"#include <stdio.h>
int main(void) { int a, b; fscanf(fopen("input.txt", "r"), "%d %d", &a, &b); printf("%d", a + b); }"#;
    let advice = "input = \"input.txt\"";
    assert_explained(&Workspace::with_sum("").judge("sum.c", source), "RE", advice);
    let row = Workspace::with_sum(&format!("[run]\n{advice}")).judge("sum.c", source);
    assert_eq!([&row["verdict"], &row["message"]], ["AC", ""]);
}

#[test]
fn a_cases_files_replace_the_problems_which_replace_the_submissions() {
    let workspace = puppet_problem("[run]\nfiles = ['words.txt']");
    workspace.write("work/puppet.c", PUPPET_C);
    workspace.write("work/words.txt", "the submission's");
    workspace.write("work/data/table.txt", "its own");
    workspace.write("problems/sum/words.txt", "the problem's");
    workspace.write("problems/sum/cases/1.files/words.txt", "the case's");
    add_case(&workspace, "1", "show words.txt", "the case's");
    add_case(&workspace, "2", "show words.txt; write words.txt changed", "the problem's");
    add_case(&workspace, "3", "show words.txt", "the problem's");
    add_case(&workspace, "4", "show data/table.txt", "its own");
    let row = workspace.run(&["judge", "--format", "json", "-j", "1", "sum", "./work"]).row();
    assert_cases(&row, "AC AC AC AC");
    assert_eq!(workspace.read("problems/sum/words.txt"), "the problem's");
}

#[test]
fn an_output_file_that_was_handed_in_does_not_count() {
    let workspace = puppet_problem("[run]\noutput = 'result.dat'");
    workspace.write("work/puppet.c", PUPPET_C);
    workspace.write("work/result.dat", "5\n");
    add_case(&workspace, "1", "", "5");
    assert_verdict(&workspace.run(&["judge", "--format", "json", "sum", "./work"]).row(), "WA");
}

#[test]
fn a_cases_arguments_follow_the_problems() {
    let workspace = puppet_problem("[run]\nargs = ['--fast']");
    workspace.write("problems/sum/cases/1.args", "-n 'two words' $HOME\r\n");
    add_case(&workspace, "1", "args", "[--fast][-n][two words][$HOME]");
    add_case(&workspace, "2", "args", "[--fast]");
    assert_cases(&judge(&workspace), "AC AC");
}
