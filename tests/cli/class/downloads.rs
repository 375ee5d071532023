//! One made-up class, with every kind of messy hand-in, gets the same grades from every kind of
//! download.

use super::{Files, HALF, RIGHT, assignment, column, zip_of};
use crate::workspace::Workspace;

/// There is a student for each kind of hand-in in `work`, and a second one for the first two kinds,
/// so that some students hand in identical files.
const STUDENTS: usize = 17;
const USES_HEADER: &str = "#include \"util.h\"\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", add(a, b)); }";
const HEADER: &str = "#include <stdio.h>\nstatic long add(long a, long b) { return a + b; }";

/// Returns what a student handed in, and the total that it deserves. An unknown total is empty.
fn work(student: usize) -> (Files, &'static str) {
    let file = |name: &str, contents: &[u8]| (name.to_owned(), contents.to_vec());
    let right = RIGHT.as_bytes();
    let with_desktop_files =
        [("lab/sum.c", right), ("__MACOSX/lab/._sum.c", b"\0\x05"), ("lab/.DS_Store", b"\0")];
    let whole = zip_of(&with_desktop_files);
    let windows = [b"\xEF\xBB\xBF", RIGHT.replace('\n', "\r\n").as_bytes()].concat();
    match student % 15 {
        0 => (vec![file("sum.c", HALF.as_bytes())], "50"),
        1 => (vec![file("lab.zip", &zip_of(&[("inner.zip", &whole)]))], "100"),
        2 => (vec![file("lab.zip", &whole[..whole.len() / 2])], ""),
        3 => (vec![file("lab.zip", &zip_of(&[("report.pdf", "%PDF")]))], ""),
        4 => {
            (vec![file("sum.c", USES_HEADER.as_bytes()), file("util.h", HEADER.as_bytes())], "100")
        }
        5 => (vec![file("SUM.C", &windows), file("notes.txt", b"hello")], "100"),
        6 => (
            vec![file("\u{1112}\u{1161}\u{11B8}\u{2005}1.c", &[b"// \xC7\xD5\n", right].concat())],
            "100",
        ),
        7 => (vec![file("sum.c", b"int main( {")], "0"),
        8 => (vec![file("sum.c", b"int main(void) { return *(volatile int *) 0; }")], "0"),
        9 => (vec![file("first.c", right), file("second.c", HALF.as_bytes())], ""),
        10 => (Vec::new(), "0"),
        11 => (vec![file("lab.zip", &zip_of(&[("../../sum.c", right)]))], ""),
        12 => (vec![file("sum.c", b"int main(void) { for (;;); }")], "0"),
        13 => (vec![file("sum.c.txt", right)], "100"),
        _ => (vec![file("sum.c", right)], "100"),
    }
}

/// Returns a name made of letters alone. The names sort as the students' numbers do.
fn name(student: usize) -> String {
    format!("{student:03}").bytes().map(|digit| char::from(digit - b'0' + b'a')).collect()
}

fn expected_totals() -> Vec<&'static str> {
    (0..STUDENTS).map(|student| work(student).1).collect()
}

/// Returns every student's files, each under the path that `path_in_download` gives it.
fn class_files(path_in_download: impl Fn(usize, &str) -> String) -> Files {
    let mut files = Files::new();
    for student in 0..STUDENTS {
        for (file, bytes) in work(student).0 {
            files.push((path_in_download(student, &file), bytes));
        }
    }
    files
}

/// Returns a sheet that has `header`, and then a row for each student.
fn sheet(header: &str, row: impl Fn(usize) -> String) -> String {
    (0..STUDENTS).fold(header.to_owned(), |text, student| text + &row(student) + "\r\n")
}

/// Grades a zip of the files, with the sheet passed to `sheet_flag`. The run must ask about the
/// unclear hand-ins, and write nothing beside the out folder.
fn grade(files: &Files, sheet_flag: &str, sheet: &str) -> Workspace {
    let workspace = assignment();
    workspace.write("download.zip", zip_of(files));
    workspace.write("sheet.csv", sheet);
    let ran = workspace.run(&["grade", "download.zip", sheet_flag, "sheet.csv", "--out", "out"]);
    assert_eq!(ran.code, Some(1), "{}", ran.stderr);
    assert!(workspace.read("out/questions.txt").starts_with("# 4 open questions"));

    let entries = std::fs::read_dir(workspace.path("")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["download.zip", "out", "problems", "sheet.csv"]);
    workspace
}

#[test]
fn a_canvas_download_fills_its_gradebook() {
    let files = class_files(|student, file| {
        let late = if student % 7 == 3 { "_LATE" } else { "" };
        let attachment = 9000 + file.len();
        let file = file.replace("util.h", "util-1.h");
        format!("{}student{late}_{}_{attachment}_{file}", name(student), 1000 + student)
    });
    let header = "Student,ID,Section,Homework (7)\r\n    Points Possible,,,100.00\r\n";
    let gradebook =
        sheet(header, |student| format!("\"{}, Student\",{},S1,", name(student), 1000 + student));

    let workspace = grade(&files, "--gradebook", &gradebook);
    // The first row holds the points possible.
    assert_eq!(column(&workspace, "out/gradebook.csv", "Homework (7)")[1..], expected_totals());
}

#[test]
fn a_moodle_download_fills_its_worksheet() {
    let files = class_files(|student, file| {
        format!("Student {}_{}_assignsubmission_file/{file}", name(student), 1000 + student)
    });
    let header = "Identifier,\"Full name\",Grade,\"Maximum Grade\",\"Feedback comments\"\r\n";
    let worksheet = sheet(header, |student| {
        format!("\"Participant {}\",\"Student {}\",,100.00,", 1000 + student, name(student))
    });

    let workspace = grade(&files, "--gradebook", &worksheet);
    assert_eq!(column(&workspace, "out/gradebook.csv", "Grade"), expected_totals());
}

#[test]
fn a_blackboard_download_fills_its_gradebook_from_the_last_attempt() {
    let path_on_day = |student: usize, day: u8, file: &str| {
        format!("Homework_{}_attempt_2026-03-0{day}-12-00-00_{file}", name(student))
    };
    let mut files = class_files(|student, file| path_on_day(student, 2, file));
    files.push((path_on_day(14, 1, "sum.c"), HALF.into()));
    files.push((path_on_day(14, 1, "other.c"), HALF.into()));
    let heading = "Homework [Total Pts: 100 Score] |123";
    let header = format!("Last Name,First Name,Username,{heading}\r\n");
    let gradebook = sheet(&header, |student| format!("{0},Student,{0},", name(student)));

    let workspace = grade(&files, "--gradebook", &gradebook);
    assert_eq!(column(&workspace, "out/gradebook.csv", heading), expected_totals());
    assert!(column(&workspace, "out/grades.csv", "attempt")[14].contains("2026-03-02"));
}

#[test]
fn checkouts_are_graded_under_the_rosters_names() {
    let path = |student: usize, file: &str| format!("class/student-{}/{file}", name(student));
    let mut files = class_files(path);
    files.push((path(0, ".git/HEAD"), b"ref".to_vec()));
    let roster = sheet("\u{FEFF}login;name\r\n", |student| {
        format!("student-{0};=Student, {0}", name(student))
    });

    let workspace = grade(&files, "--roster", &roster);
    let names = column(&workspace, "out/grades.csv", "name");
    assert!(names.iter().all(|name| name.contains("Student, ") && !name.starts_with('=')));

    let mut rows: Vec<_> =
        names.iter().zip(column(&workspace, "out/grades.csv", "total")).collect();
    rows.sort();
    let totals: Vec<_> = rows.into_iter().map(|(_, total)| total).collect();
    assert_eq!(totals, expected_totals());
}
