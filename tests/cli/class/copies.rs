//! `tribunal similarity`, and `--archive` there and in `grade`.

use std::io::Write;

use serde_json::{Value, json};

use crate::commands::expect::Expect;
use crate::workspace::{SUM_C, Workspace};

const OTHER_C: &str = "int puts(const char *); int main(void) { puts(\"5\"); }";

fn class() -> Workspace {
    let workspace = Workspace::with_sum("");
    workspace.write("submissions/student-a/sum.c", SUM_C);
    workspace.write("submissions/student-b/sum.c", format!("// mine\n{}", SUM_C.replace('b', "c")));
    workspace.write("submissions/student-c/sum.c", OTHER_C);
    workspace
}

fn pairs(report: &Value) -> Vec<Value> {
    let pairs = report["similar"].as_array().unwrap().iter();
    pairs.map(|pair| json!([pair["problem"], pair["students"], pair["kind"]])).collect()
}

#[test]
fn similarity_runs_alone_with_or_without_problems() {
    let workspace = class();
    let run = |flags: &[&str]| {
        workspace
            .run(&[&["similarity", "submissions", "--format", "json"], flags].concat())
            .exits(0)
            .json()
    };
    let copy_in = |problem| [json!([problem, ["student-a", "student-b"], "trivially-changed"])];
    assert_eq!(pairs(&run(&[])), copy_in(""));
    assert_eq!(pairs(&run(&["--problems", "problems"])), copy_in("sum"));
    assert_eq!(pairs(&run(&["--min-score", "0"])).len(), 3);
    assert_eq!(pairs(&run(&["--starter", "submissions/student-a"])).len(), 0);

    let reports = ["similarity", "submissions", "--report", "a.html", "--report", "a.csv"];
    workspace.run(&reports).exits(0).prints("100% trivially changed · student-a, student-b");
    workspace.run(&reports).exits(0);
    assert!(workspace.read("a.html").contains("Side by side"));
    assert!(workspace.read("a.csv").contains(",student-a,student-b,trivially-changed,1"));
}

#[test]
fn an_archive_is_compared_and_never_graded() {
    let workspace = class();
    let mut zip =
        zip::ZipWriter::new(std::fs::File::create(workspace.path("last-year.zip")).unwrap());
    zip.start_file("student-z/work.c", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(OTHER_C.as_bytes()).unwrap();
    zip.finish().unwrap();

    let report = workspace.run(&["grade", "--archive", "last-year.zip", "--format", "json"]).json();
    assert_eq!(report["students"].as_array().unwrap().len(), 3);
    assert!(pairs(&report).contains(&json!([
        "sum",
        ["student-c", "last-year.zip/student-z/work.c"],
        "identical"
    ])));
    // A folder that holds the download does not make everybody a copy of themselves.
    let report =
        workspace.run(&["similarity", "submissions", "--archive", ".", "--format", "json"]).json();
    assert_eq!(pairs(&report).len(), 2);
    workspace.run(&["grade", "--archive", "problems"]).exits(2).prints_stderr("holds no source");
}
