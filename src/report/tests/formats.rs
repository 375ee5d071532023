//! The formats of report files, and how each keeps users' text harmless.

use insta::assert_snapshot;

use super::fixture::{self, AWKWARD};
use crate::model::{Report, Workflow};
use crate::report::{ReportFormat, problems_json};

fn written(format: ReportFormat, report: &Report) -> String {
    String::from_utf8(format.render(report).unwrap()).unwrap()
}

#[test]
fn a_class_in_every_format() {
    let report = fixture::class();
    assert_snapshot!("class_json", written(ReportFormat::Json, &report));
    assert_snapshot!("class_junit", written(ReportFormat::Junit, &report));
    assert_snapshot!("class_markdown", written(ReportFormat::Markdown, &report));
    let csv = written(ReportFormat::Csv, &report);
    assert_snapshot!("class_csv", csv.strip_prefix('\u{FEFF}').unwrap().replace("\r\n", "\n"));
}

#[test]
fn under_verify_only_a_missed_label_is_a_failure() {
    let report = fixture::verification();
    assert_snapshot!("verification_junit", written(ReportFormat::Junit, &report));
    assert_snapshot!("verification_markdown", written(ReportFormat::Markdown, &report));
}

#[test]
fn the_listing_holds_problems_and_errors() {
    let errors = fixture::verification().errors;
    assert_snapshot!("listing_json", problems_json(&[fixture::problem("robot", "Robot")], &errors));
}

#[test]
fn no_format_passes_a_control_character_on() {
    for format in
        [ReportFormat::Json, ReportFormat::Junit, ReportFormat::Csv, ReportFormat::Markdown]
    {
        let text = written(format, &fixture::awkward());
        assert!(!text.contains(['\0', '\x1b', '\u{9B}']), "{format:?}");
        assert!(text.contains("x1B[31m"), "{format:?}");
    }
}

#[test]
fn json_keeps_names_exact() {
    let text = written(ReportFormat::Json, &fixture::awkward());
    let document: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(document["results"][0]["student"], AWKWARD);
}

#[test]
fn users_text_is_never_markup() {
    let xml = written(ReportFormat::Junit, &fixture::awkward());
    assert!(!xml.contains("<b>") && !xml.contains("]]>"));
    let markdown = written(ReportFormat::Markdown, &fixture::awkward());
    // Every other piece lies inside a fence that the text's own three backticks cannot close.
    let prose: String = markdown.split("````").step_by(2).collect();
    assert!(!prose.contains("<b>") && !prose.contains(['`', '\\']) && !prose.contains("\n# y"));
    let rows: Vec<_> = prose.lines().filter(|line| line.starts_with('|')).collect();
    assert_eq!(rows.iter().map(|row| row.matches('|').count()).collect::<Vec<_>>(), [10; 4]);
}

#[test]
fn no_cell_is_a_formula() {
    for (name, cell) in [
        ("=1+1", "'=1+1"),
        (" @a", "' @a"),
        ("-x.c", "'-x.c"),
        ("a;+1", "a;'+1"),
        ("\t=1", "\\t=1"),
        ("Student, A", "Student, A"),
    ] {
        let mut report = fixture::class();
        report.rows[0].workflow = Workflow::Grade { student: name.to_owned() };
        let text = written(ReportFormat::Csv, &report);
        let record = csv::Reader::from_reader(text.as_bytes()).into_records().next().unwrap();
        assert_eq!(&record.unwrap()[0], cell);
    }
}

#[test]
fn json_holds_the_entry_point_the_students_message_and_the_transcript() {
    let report = Report { rows: vec![fixture::checked()], ..Report::default() };
    assert_snapshot!("checked_json", written(ReportFormat::Json, &report));
}
