//! What a gradebook tells about the class, and which of its cells are filled.

use super::{HALF, RIGHT, assignment, column};
use crate::workspace::Workspace;

const GRADE: [&str; 5] = ["grade", "--gradebook", "book.csv", "--out", "out"];

/// Returns a workspace with the gradebook, and a correct program handed in under each name.
fn class(book: &str, names: &[&str]) -> Workspace {
    let workspace = assignment();
    workspace.write("book.csv", book);
    for name in names {
        workspace.write(format!("submissions/{name}"), RIGHT);
    }
    workspace
}

#[test]
fn a_second_version_among_loose_files_leaves_only_its_students_cell_unfilled() {
    let names = ["sa_sum.c", "sa_sum_v2.c", "sb_sum.c", "sb_add.c", "sc_add.c"];
    let workspace = class("Login,Points\nsa,\nsb,\nsc,\n", &names);
    workspace.write("submissions/sa_sum_v2.c", HALF);
    workspace.write("problems/add/cases/1.in", "1 2");
    workspace.write("problems/add/cases/1.out", "3");
    let ran = workspace.run(&GRADE);
    assert_eq!(column(&workspace, "out/gradebook.csv", "Points"), ["", "200", "100"]);
    assert!(ran.stdout.contains("sa_sum_v2.c"), "{ran:?}");
}

/// Returns a Moodle worksheet with a row for each status. The participants are numbered from 1, and
/// all submitted on 15 March.
fn worksheet(statuses: &[&str]) -> String {
    let header = "Identifier,Full name,Status,Grade,Maximum Grade,\
                  Last modified (submission),Last modified (grade)\n";
    let row = |(status, id)| {
        format!(
            "Participant {id},S{id},\"{status}\",,100.00,\"Sunday, 15 March 2026, 1:00 AM\",-\n"
        )
    };
    header.to_owned() + &statuses.iter().zip(1..).map(row).collect::<String>()
}

#[test]
fn a_submission_that_the_download_lacks_has_no_total_in_any_output() {
    let workspace = class(&worksheet(&["Submitted"; 2]), &["S1_1_assignsubmission_file/sum.c"]);
    let preview = workspace.run(&[&GRADE[..], &["--dry-run"]].concat());
    assert!(preview.stdout.contains("but the download lacks it"), "{preview:?}");
    assert!(preview.stdout.contains("`S2 (2)`") && !preview.stderr.contains("handed in nothing"));
    workspace.run(&GRADE);
    assert_eq!(column(&workspace, "out/grades.csv", "total"), ["100", ""]);
    assert_eq!(column(&workspace, "out/gradebook.csv", "Grade"), ["100", ""]);
    let feedback = std::fs::read_to_string(workspace.path("out/feedback/S2.html")).unwrap();
    assert!(feedback.contains("not known yet") && !feedback.contains("nothing was handed in"));
}

#[test]
fn moodles_extension_applies_unless_the_assignment_has_its_own() {
    let dates = ["20 March 2026", "13 March 2026", "20 March 2026", "3/4/26", "1 March 2026"];
    let statuses = dates.map(|day| format!("Submitted - Extension granted until: {day}, 11:59 PM"));
    let names = [1, 2, 3, 4, 5].map(|id| format!("S{id}_{id}_assignsubmission_file/sum.c"));
    let workspace = class(
        &worksheet(&statuses.each_ref().map(String::as_str)),
        &names.each_ref().map(String::as_str),
    );
    workspace.write(
        "tribunal.toml",
        "[assignments.hw]\ndeadline = 2026-03-10T23:59:59Z\nlate.per_day = 10\nextensions.S3 = '1 day'",
    );
    let ran = workspace.run(&GRADE);
    assert_eq!(column(&workspace, "out/gradebook.csv", "Grade"), ["100", "80", "60", "", "50"]);
    assert!(ran.stdout.contains("How late was the work of S4_4?"), "{ran:?}");
}

#[test]
fn canvas_test_student_is_not_graded_and_causes_no_warning() {
    let book = "Student,ID,HW (7)\nPoints Possible,,100\n\"A, Student\",1,\n\"Student, Test\",9,\n";
    let workspace = class(book, &["astudent_1_71_sum.c", "studenttest_9_72_sum.c"]);
    let ran = workspace.run(&GRADE);
    assert_eq!(column(&workspace, "out/grades.csv", "student"), ["astudent_1"]);
    assert!(ran.stdout.contains("test student") && !ran.stderr.contains("book.csv"), "{ran:?}");
}
