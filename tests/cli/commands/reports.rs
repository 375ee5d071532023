//! Whatever a program prints stays visible text in every report.

use quick_xml::events::Event;

use super::expect::Expect;
use super::fixtures::five_sums;
use crate::workspace::{Workspace, assert_verdict};

const CONTROL_BYTES_C: &str = r#"#include <stdio.h>
int main(void) {
    const char text[] = "<b>\0\xFE\033[31m]]>&\",|```\n";
    fwrite(text, 1, sizeof text - 1, stdout);
    fwrite(text, 1, sizeof text - 1, stderr);
}
"#;
const SHOWN: &str = r"<b>\x00\xFE\x1B[31m]]>&";

/// Grades a student who hands in that program, and returns the report file `name`.
fn graded(name: &str) -> String {
    let workspace = Workspace::with_sum("");
    workspace.write("submissions/=student-a/sum.c", CONTROL_BYTES_C);
    workspace.run(&["grade", "--report", name]).exits(0);
    let report = workspace.read(name);
    assert_printable(&report.replace("\r\n", "\n"));
    report
}

#[track_caller]
fn assert_printable(text: &str) {
    assert!(!text.contains(|c: char| c == '\u{FFFD}' || c.is_control() && c != '\n'), "{text:?}");
}

#[test]
fn the_terminal_shows_escapes() {
    let workspace = Workspace::with_sum("");
    workspace.write("control.c", CONTROL_BYTES_C);
    let ran = workspace.run(&["judge", "sum", "control.c"]);
    assert_printable(&ran.exits(1).prints(SHOWN).stdout);
}

#[test]
fn json_parses() {
    let report: serde_json::Value = graded("report.json").parse().unwrap();
    let case = &report["results"][0]["cases"][0];
    assert_verdict(case, "WA");
    assert!(case["message"].as_str().unwrap().contains(r"<b>\x00\xFE"), "{case:#}");
}

#[test]
fn junit_parses_and_gains_no_element() {
    let xml = graded("report.xml");
    assert!(xml.contains(r"&lt;b&gt;\x00\xFE"), "{xml}");
    let mut reader = quick_xml::Reader::from_str(&xml);
    let mut elements = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                assert!(tag.attributes().all(|attribute| attribute.is_ok()), "{xml}");
                elements.push(String::from_utf8(tag.name().0.to_vec()).unwrap());
            }
            Event::Eof => break,
            _ => {}
        }
    }
    assert!(elements.contains(&"failure".into()) && !elements.contains(&"b".into()), "{xml}");
}

#[test]
fn csv_keeps_its_columns_and_holds_no_formula() {
    let text = graded("report.csv");
    let records = csv::Reader::from_reader(text.as_bytes()).into_records();
    let records: Vec<_> = records.map(Result::unwrap).collect();
    assert_eq!((records.len(), &records[0][0]), (1, "'=student-a"));
    assert!(records[0].iter().any(|cell| cell.contains(r"<b>\x00\xFE")), "{text}");
}

#[test]
fn markdown_holds_no_live_html() {
    let markdown = graded("report.md");
    assert!(markdown.contains("x00"), "{markdown}");
    let mut fence = None;
    for line in markdown.lines().map(str::trim) {
        let ticks = line.len() - line.trim_start_matches('`').len();
        match fence {
            Some(open) if ticks >= open && ticks == line.len() => fence = None,
            Some(_) => {}
            None if ticks >= 3 => fence = Some(ticks),
            None => assert!(!line.replace(r"\<", "").contains("<b"), "{markdown}"),
        }
    }
    assert_eq!(fence, None, "{markdown}");
}

#[test]
fn a_report_that_cannot_be_written_is_refused_before_judging() {
    let workspace = five_sums();
    for name in ["report.txt", "sum.c/report.json"] {
        let ran = workspace.run(&["judge", "sum", "sum.c", "--report", name]);
        assert_eq!(ran.exits(2).prints_stderr(name).stdout, "");
    }
}

#[test]
fn a_report_is_replaced_only_while_it_is_unedited() {
    let workspace = five_sums();
    for name in ["marks.csv", "marks.json", "marks.md", "marks.html", "marks.xml"] {
        let judge = ["judge", "sum", "sum.c", "--report", name];
        workspace.run(&judge).exits(0);
        workspace.run(&judge).exits(0);
        let edited = workspace.read(name).replacen("sum", "Sum", 1);
        workspace.write(name, &edited);
        workspace.run(&judge).exits(2).prints_stderr("has been edited");
        assert_eq!(workspace.read(name), edited);
    }
}
