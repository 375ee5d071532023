//! One made-up class of 300, with every mess, gets the same grades from every kind of download.

use super::{Files, HALF, RIGHT, assignment, column, zip_of};
use crate::workspace::Workspace;

const STUDENTS: usize = 300;
const USES_HEADER: &str = "#include \"util.h\"\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", add(a, b)); }";
const HEADER: &str = "#include <stdio.h>\nstatic long add(long a, long b) { return a + b; }";

/// What a student handed in, and the total that it deserves. An unknown one is empty.
fn work(student: usize) -> (Files, &'static str) {
    let file = |name: &str, contents: &[u8]| (name.to_owned(), contents.to_vec());
    let right = RIGHT.as_bytes();
    let litter =
        [("lab/sum.c", right), ("__MACOSX/lab/._sum.c", b"\0\x05"), ("lab/.DS_Store", b"\0")];
    let whole = zip_of(&litter);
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
        12 if student == 12 => (vec![file("sum.c", b"int main(void) { for (;;); }")], "0"),
        13 => (vec![file("sum.c.txt", right)], "100"),
        _ => (vec![file("sum.c", right)], "100"),
    }
}

/// Letters alone, as a name has.
fn name(student: usize) -> String {
    format!("{student:03}").bytes().map(|digit| char::from(digit - b'0' + b'a')).collect()
}

/// Grades the class, with `place` naming each file, and checks one column of the result.
fn check(
    place: impl Fn(usize, &str) -> String,
    extra: Files,
    sheet: Option<String>,
    heading: &str,
) -> Workspace {
    let workspace = assignment();
    let own = |student| {
        work(student)
            .0
            .into_iter()
            .map(|(file, bytes)| (place(student, &file), bytes))
            .collect::<Files>()
    };
    workspace.write(
        "download.zip",
        zip_of(&(0..STUDENTS).flat_map(own).chain(extra).collect::<Files>()),
    );
    let roster: String = (0..STUDENTS)
        .map(|student| format!("student-{};=Student, {0}\r\n", name(student)))
        .collect();
    workspace
        .write("sheet.csv", sheet.clone().unwrap_or(format!("\u{FEFF}login;name\r\n{roster}")));
    let (flag, result) = if sheet.is_some() {
        ("--gradebook", "out/gradebook.csv")
    } else {
        ("--roster", "out/grades.csv")
    };
    let ran = workspace.run(&["grade", "download.zip", flag, "sheet.csv", "--out", "out"]);
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);

    let mut totals = column(&workspace, result, heading);
    if sheet.is_none() {
        let mut rows: Vec<_> = column(&workspace, result, "name").into_iter().zip(totals).collect();
        rows.sort();
        totals = rows.into_iter().map(|(_, total)| total).collect();
    }
    let expected: Vec<_> = (0..STUDENTS).map(|student| work(student).1).collect();
    assert_eq!(totals[totals.len() - STUDENTS..], expected, "{}", ran.stdout);
    let mut left: Vec<_> = std::fs::read_dir(workspace.path(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    left.sort();
    assert_eq!(left, ["download.zip", "out", "problems", "sheet.csv"]);
    workspace
}

fn sheet(start: &str, row: impl Fn(usize) -> String) -> Option<String> {
    Some((0..STUDENTS).fold(start.to_owned(), |text, student| text + &row(student) + "\r\n"))
}

#[test]
fn canvas() {
    let place = |student: usize, file: &str| {
        let late = if student % 7 == 3 { "_LATE" } else { "" };
        format!(
            "{}student{late}_{}_{}_{}",
            name(student),
            1000 + student,
            9000 + file.len(),
            file.replace("util.h", "util-1.h")
        )
    };
    let start = "Student,ID,Section,Homework (7)\r\n    Points Possible,,,100.00\r\n";
    check(
        place,
        Vec::new(),
        sheet(start, |student| format!("\"{}, Student\",{},S1,", name(student), 1000 + student)),
        "Homework (7)",
    );
}

#[test]
fn moodle() {
    let place = |student: usize, file: &str| {
        format!("Student {}_{}_assignsubmission_file/{file}", name(student), 1000 + student)
    };
    let start = "Identifier,\"Full name\",Grade,\"Maximum Grade\",\"Feedback comments\"\r\n";
    check(
        place,
        Vec::new(),
        sheet(start, |student| {
            format!("\"Participant {}\",\"Student {}\",,100.00,", 1000 + student, name(student))
        }),
        "Grade",
    );
}

#[test]
fn blackboard_counts_one_attempt_and_names_it() {
    let attempt = |student: usize, day: u8, file: &str| {
        format!("Homework_{}_attempt_2026-03-0{day}-12-00-00_{file}", name(student))
    };
    let earlier =
        vec![(attempt(14, 1, "sum.c"), HALF.into()), (attempt(14, 1, "other.c"), HALF.into())];
    let heading = "Homework [Total Pts: 100 Score] |123";
    let start = format!("Last Name,First Name,Username,{heading}\r\n");
    let rows = sheet(&start, |student| format!("{0},Student,{0},", name(student)));
    let workspace = check(|student, file| attempt(student, 2, file), earlier, rows, heading);
    assert!(column(&workspace, "out/grades.csv", "attempt")[14].contains("2026-03-02"));
}

#[test]
fn a_checkout_for_each_student_with_a_roster() {
    let place = |student: usize, file: &str| format!("class/student-{}/{file}", name(student));
    let workspace = check(place, vec![(place(0, ".git/HEAD"), b"ref".to_vec())], None, "total");
    assert!(
        column(&workspace, "out/grades.csv", "name")
            .iter()
            .all(|name| name.contains("Student, ") && !name.starts_with('='))
    );
}
