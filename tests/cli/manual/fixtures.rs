//! Writes the files that a page assumes its reader has, into the folder where its tour runs.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::Command;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::page::repository_path;
use crate::banks;
use crate::workspace::{BINARY, Ran, SUM_C, Workspace};

const RIGHT_SUM: &str = "print(sum(map(int, input().split())))\n";
const RIGHT_UNLESS_NEGATIVE: &str = "print(abs(sum(map(int, input().split()))))\n";

const GRADEBOOK: &str = r#"Student,ID,SIS User ID,SIS Login ID,Section,hw3 (7)
    Points Possible,,,,,10
"A, Student",101,,sa,One,
"B, Student",102,,sb,One,
"C, Student",103,,sc,One,
"#;

/// The students' rows of `GRADEBOOK` after grading. One student is right, one passes half of the
/// hidden cases, and one hands in nothing.
pub const FILLED_GRADEBOOK: &str = r#"
"A, Student",101,,sa,One,10
"B, Student",102,,sb,One,5
"C, Student",103,,sc,One,0
"#;

/// Copies the bundled problems and class.
pub fn checkout(folder: &Workspace) {
    copy_from_repository(folder, "problems");
    copy_from_repository(folder, "submissions");
}

/// Copies one bundled problem and one student's C program, for pages that need only some problem
/// and some class.
pub fn class_of_one(folder: &Workspace) {
    copy_from_repository(folder, "problems/robot");
    copy_from_repository(folder, "submissions/student-e/robot.c");
}

fn copy_from_repository(folder: &Workspace, file_or_folder: &str) {
    for entry in walkdir::WalkDir::new(repository_path(file_or_folder)) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let name = path.strip_prefix(repository_path("")).unwrap();
            folder.write(name, fs::read(&path).unwrap());
        }
    }
}

/// Writes `hw3/` as the teacher's guide starts with it: inputs and a solution.
pub fn unanswered_assignment(folder: &Workspace) {
    folder.write("hw3/sum/solutions/accepted/sum.py", RIGHT_SUM);
    folder.write("hw3/sum/cases/sample/1.in", "1 1\n");
    folder.write("hw3/sum/cases/1.in", "2 3\n");
    folder.write("hw3/sum/cases/2.in", "-9 2\n");
}

/// Writes `hw3/` as the first step of the teacher's guide leaves it.
pub fn assignment(folder: &Workspace) {
    unanswered_assignment(folder);
    folder.write("hw3/sum/cases/sample/1.out", "2\n");
    folder.write("hw3/sum/cases/1.out", "5\n");
    folder.write("hw3/sum/cases/2.out", "-7\n");
}

/// Writes the download, roster and gradebook of a class on Canvas.
pub fn canvas_class(folder: &Workspace) {
    let submissions = [
        ("astudent_101_9001_sum.py", RIGHT_SUM),
        ("bstudent_102_9002_sum.py", RIGHT_UNLESS_NEGATIVE),
    ];
    write_canvas_class(folder, submissions, "hw3");
}

/// Writes the same class, with its work for the problem that `new --kind tests` makes.
pub fn class_with_stacks(folder: &Workspace) {
    let right = include_str!("../../../src/cli/templates/unit_tests/stack.py");
    let first_out =
        "class Stack(list):\n    push = list.append\n    pop = lambda it: list.pop(it, 0)\n";
    let submissions =
        [("astudent_101_9001_stack.py", right), ("bstudent_102_9002_stack.py", first_out)];
    write_canvas_class(folder, submissions, "hw4");
}

fn write_canvas_class(folder: &Workspace, submissions: [(&str, &str); 2], title: &str) {
    let mut zip = ZipWriter::new(File::create(folder.path("submissions.zip")).unwrap());
    for (name, source) in submissions {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(source.as_bytes()).unwrap();
    }
    zip.finish().unwrap();

    folder.write("class.csv", "Name,ID\nStudent A,101\nStudent B,102\nStudent C,103\n");
    folder.write("export.csv", GRADEBOOK.replace("hw3", title));
}

/// Writes an archive and its checksum, named and laid out as `.ci/release` does it. The archive
/// holds only a link to this build's binary, which is quicker to pack than the binary.
pub fn release_archive(folder: &Workspace) {
    let name = concat!("tribunal-", env!("CARGO_PKG_VERSION"), "-x86_64-linux");
    let unpacked = folder.path(name);
    fs::create_dir_all(unpacked.join("bin")).unwrap();
    symlink(BINARY, unpacked.join("bin/tribunal")).unwrap();

    let script = "tar -czf $0.tar.gz $0 && sha256sum $0.tar.gz >$0.tar.gz.sha256";
    let ran = Ran::of(Command::new("sh").args(["-c", script, name]).current_dir(folder.path("")));
    assert_eq!(ran.code, Some(0), "{ran:?}");
    fs::remove_dir_all(unpacked).unwrap();
}

/// Writes a made-up bank and a learner's repository in place of the real ones, and a program to judge.
pub fn two_clones(folder: &Workspace) {
    banks::fixture::write_bank(folder);
    banks::fixture::write_solved_sum(folder);
    folder.write("sum.c", SUM_C);
}
