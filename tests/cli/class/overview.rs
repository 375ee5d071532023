//! What the teacher's page and the feedback say about lateness, moves, names and missing work.

use crate::commands::expect::Expect;
use crate::workspace::{SUM_C, Workspace};

const LATE_RULES: &str = "[assignments.hw]\nweights = { sum = 40 }\ndeadline = 2020-01-01T12:00:00Z\nlate = { per_day = 10 }\n";

fn index(workspace: &Workspace, flags: &[&str]) -> String {
    workspace.run(&[&["grade", "--out", "out"], flags].concat());
    workspace.read("out/index.html")
}

#[test]
fn moved_names_an_extension_and_a_smaller_penalty_and_outlasts_another_run() {
    let workspace = Workspace::with_sum("");
    workspace.write("tribunal.toml", LATE_RULES);
    workspace.write("submissions/a/sum.c", SUM_C);
    workspace.write("submissions/b/sum.c", "int main(void) {}");
    workspace.write("out/review.toml", "[[decision]]\nabout = ['a', 'b']\nlate = '3 days'");
    let page = index(&workspace, &[]);
    // Student b has no points to lose, and the grid is weighted.
    assert_eq!(page.matches(r#"data-tags="late""#).count(), 2);
    assert!(page.contains(r#"<td data-score="40">40 <abbr"#));

    workspace.write("tribunal.toml", format!("{LATE_RULES}extensions = {{ a = '2 days' }}"));
    let reasons = "has an extension until 2020-01-03 12:00; -4 points instead of -12: 1 day late";
    assert!(index(&workspace, &[]).contains(reasons));
    assert!(index(&workspace, &[]).contains(reasons));
}

#[test]
fn namesakes_are_told_apart_and_the_mean_owns_up_to_absent_students() {
    let workspace = Workspace::with_sum("");
    workspace.write("class.csv", "Name,ID\nStudent A,101\nStudent A,102\nStudent B,103\n");
    workspace.write("submissions/101/sum.c", SUM_C);
    workspace.write("submissions/102/sum.c", SUM_C);
    let page = index(&workspace, &["--roster", "class.csv", "--report", "class.html"]);
    for expected in [
        ">Student A (101)<",
        ">Student A (102)<",
        "with 1 who handed in nothing",
        "feedback/101.html",
    ] {
        assert!(page.contains(expected), "{expected}");
    }
    assert!(!workspace.read("class.html").contains("feedback/"));
}

#[test]
fn one_unreadable_archive_is_one_question_and_other_work_is_not_called_nothing() {
    let workspace = Workspace::with_sum("");
    workspace.write("problems/max/cases/1.in", "");
    workspace.write("problems/max/cases/1.out", "1");
    workspace.write("submissions/a/sum.c", SUM_C);
    workspace.write("submissions/b/work.zip", b"PK\x03\x04 cut short");
    let report = workspace.run(&["grade", "--out", "out", "--format", "json"]).exits(1).json();
    assert!(!workspace.read("out/feedback/a.html").contains("othing was handed in"));
    let [question] = &report["questions"].as_array().unwrap()[..] else { panic!("{report:#}") };
    workspace.write("out/review.toml", question["answers"][0]["lines"].as_str().unwrap());
    workspace.run(&["grade", "--out", "out"]).exits(0);
}

#[test]
fn the_page_of_verify_shows_the_case_that_missed_the_label() {
    let workspace = Workspace::with_sum("");
    for number in 2..=13 {
        workspace.write(format!("problems/sum/cases/{number}.in"), format!("{number} 1"));
        workspace.write(format!("problems/sum/cases/{number}.out"), format!("{}", number + 1));
    }
    let source = SUM_C.replace("printf", "if (a == 13) return 7; b = 0; printf");
    workspace.write("problems/sum/solutions/wrong_answer/a.c", source);
    workspace.run(&["verify", "--report", "page.html"]).exits(1);
    assert!(
        workspace.read("page.html").contains(r#"<details class="failure" open><summary>13: run"#)
    );
}
