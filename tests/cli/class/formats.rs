//! Archives, notebooks and workbooks are taken as they come.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use sevenz_rust2::{ArchiveEntry, ArchiveWriter};

use super::course::Course;
use super::{RIGHT, column, zip_of};

/// Returns a tar with one file, whose header gives `size`. Its name is not checked.
fn tar_of(name: &str, contents: &str, size: usize) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_size(size as u64);
    header.set_cksum();
    let mut tar = tar::Builder::new(Vec::new());
    tar.append(&header, contents.as_bytes()).unwrap();
    tar.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn seven_zip_of(name: &str) -> Vec<u8> {
    let mut writer = ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    writer.push_archive_entry(ArchiveEntry::new_file(name), Some(RIGHT.as_bytes())).unwrap();
    writer.finish().unwrap().into_inner()
}

#[test]
fn tar_and_7z_archives_are_opened_by_grade_and_by_judge() {
    let tar = tar_of("./hw/sum.c", RIGHT, RIGHT.len());
    let archives = [
        ("s1.tar", tar.clone()),
        ("s2.tar.gz", gzip(&tar)),
        ("s3/SUM.TGZ", gzip(&tar)),
        ("s4.7z", seven_zip_of("hw/sum.c")),
    ];
    let course = archives
        .iter()
        .fold(Course::plain(&[""; 4]), |course, (name, bytes)| course.hand_in(name, bytes));
    course.expect(&["100"; 4], &[]);
    for (name, _) in archives {
        assert_eq!(
            course.run(&["judge", "sum", &format!("submissions/{name}")]).code,
            Some(0),
            "{name}"
        );
    }
}

#[test]
fn a_bad_tar_or_7z_costs_only_its_owner() {
    let whole = gzip(&tar_of("sum.c", RIGHT, RIGHT.len()));
    for (name, bytes, cause) in [
        ("s2.tar", tar_of("../sum.c", RIGHT, RIGHT.len()), "points outside"),
        ("s2.7z", seven_zip_of("../sum.c"), "points outside"),
        ("s2.tar.gz", gzip(&tar_of("sum.c", RIGHT, 1 << 30)), "more than 256 MiB"),
        ("s2.tar.gz", whole[..whole.len() - 9].to_vec(), "damaged"),
        ("s2.7z", seven_zip_of("sum.c")[..60].to_vec(), "damaged"),
    ] {
        let report = Course::plain(&["", ""])
            .with_right(&["s1.c"])
            .hand_in(name, bytes)
            .expect(&["100", ""], &["program"]);
        assert!(report["questions"][0]["text"].as_str().unwrap().contains(cause), "{report:#}");
    }
}

#[test]
#[ignore = "needs python3"]
fn a_notebook_is_judged_by_its_code_cells() {
    let notebook = r#"{"cells": [{"cell_type": "markdown", "source": ["Sum"]},
        {"cell_type": "code", "source": ["%time\n", "a, b = map(int, input().split())"]},
        {"cell_type": "code", "source": ["print(a + b)"]}]}"#;
    let course = Course::plain(&[""; 3])
        .hand_in("s1/sum.ipynb", notebook)
        .hand_in("s2.ipynb", notebook)
        .hand_in("s3/sum.py", notebook);
    course.answer(&course.expect(&["100", "100", ""], &["program"]), "read as");
    course.expect(&["100"; 3], &[]);
    assert_eq!(course.run(&["judge", "sum", "submissions/s1/sum.ipynb"]).code, Some(0));
}

/// Returns an `.ods` workbook. Each worksheet is a name and its rows, with commas between the cells.
fn ods_of(worksheets: &[(&str, &str)]) -> Vec<u8> {
    let cell = |text: &str| match text.parse::<f64>() {
        Ok(_) => format!(r#"<table:table-cell office:value-type="float" office:value="{text}"/>"#),
        Err(_) => format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        ),
    };
    let row = |line: &str| {
        format!(
            "<table:table-row>{}</table:table-row>",
            String::from_iter(line.split(',').map(cell))
        )
    };
    let table = |(name, rows): &(&str, &str)| {
        format!(
            r#"<table:table table:name="{name}">{}</table:table>"#,
            String::from_iter(rows.lines().map(row))
        )
    };
    let content = format!(
        "<office:document-content>{}</office:document-content>",
        String::from_iter(worksheets.iter().map(table))
    );
    zip_of(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ])
}

/// Returns an `.xlsx` workbook with these cells, each of which is a reference and its text.
fn xlsx_of(cells: &[(&str, &str)]) -> Vec<u8> {
    let cell = |(at, text): &(&str, &str)| {
        format!(r#"<row><c r="{at}" t="inlineStr"><is><t>{text}</t></is></c></row>"#)
    };
    let sheet = format!(
        "<worksheet><sheetData>{}</sheetData></worksheet>",
        String::from_iter(cells.iter().map(cell))
    );
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |to: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="a" Type="{kind}/{to}" Target="{target}"/></Relationships>"#
        )
    };
    zip_of(&[
        ("_rels/.rels", &*link("officeDocument", "xl/workbook.xml")),
        (
            "xl/workbook.xml",
            r#"<workbook><sheets><sheet name="Class" r:id="a"/></sheets></workbook>"#,
        ),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/1.xml")),
        ("xl/worksheets/1.xml", &sheet),
    ])
}

#[test]
fn a_workbook_is_filled_as_csv_in_which_text_stays_text() {
    let ods = ods_of(&[("Notes", "Read me"), ("Class", "ID,Name,Points\n417,=Alpha,")]);
    let xlsx =
        xlsx_of(&[("A1", "ID"), ("B1", "Name"), ("C1", "Points"), ("A2", "417"), ("B2", "=Alpha")]);
    for workbook in [ods, xlsx] {
        let course = Course::new("Points", workbook).with_right(&["417/sum.c"]);
        course.expect(&["100"], &[]);
        assert_eq!(column(&course, "out/gradebook.csv", "Name"), ["'=Alpha"]);
    }
}

#[test]
fn a_workbook_that_is_unclear_or_huge_is_refused() {
    for (workbook, cause) in [
        (
            ods_of(&[("Autumn", "ID,Points\n417,"), ("Spring", "ID,Points\n418,")]),
            "`Autumn`, `Spring`",
        ),
        (xlsx_of(&[("A1", "ID"), ("CA1000000", "far")]), "spans more than"),
    ] {
        Course::new("Points", workbook).with_right(&["417/sum.c"]).expect_error(cause);
    }
}
