//! Tests of reading sheets, matching them to a download, and filling them.

use std::fs;
use std::path::Path;

use encoding_rs::{EUC_KR, WINDOWS_1252};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::class_list::ClassList;
use super::table::Table;
use super::*;
use crate::class::enrolment::enrol;
use crate::class::policy::Policy;
use crate::class::questions::gather;
use crate::class::review::Review;
use crate::class::stored::WrittenCells;
use crate::class::systems::detect_sheet;
use crate::config::Config;
use crate::model::{Attempt, Class, CourseSystem, Download, GradedStudent, HandIn, Student};

fn roster(bytes: impl AsRef<[u8]>) -> Result<ClassList, String> {
    let table = Table::parse(bytes.as_ref().to_vec())?;
    let roster = Roster::from_table(Path::new("class.csv"), &table, &detect_sheet(&table))?;
    Ok(ClassList::new(roster.system, roster.entries))
}

fn labels(bytes: impl AsRef<[u8]>) -> Vec<String> {
    roster(bytes).unwrap().entries.into_iter().map(|entry| entry.label).collect()
}

fn book(bytes: impl AsRef<[u8]>, requested: Option<&str>) -> Result<Gradebook, String> {
    let choice =
        ColumnChoice { requested, title: "HW 3", out_of: None, written: &WrittenCells::new() };
    Gradebook::from_table(Path::new("book.csv"), Table::parse(bytes.as_ref().to_vec())?, &choice)
}

/// Builds a download with one attempt for each student, who is written `name` or `name#id`.
fn download(system: CourseSystem, students: &[&str]) -> Download {
    let hand_in = |text: &&str| {
        let mut parts = text.split('#').map(str::to_owned);
        let name = parts.next().unwrap();
        let student =
            Student { key: text.to_string(), name, ids: parts.collect(), on_roster: None };
        let download_keys = vec![student.key.clone()];
        HandIn { student, download_keys, attempts: vec![Attempt::default()], ..HandIn::default() }
    };
    Download { system, hand_ins: students.iter().map(hand_in).collect(), ..Download::default() }
}

/// Enrols the download's students, and returns the texts of the questions.
fn enrol_in(listed: &ClassList, download: &mut Download) -> Vec<String> {
    let policy = Policy::new(&Config::default(), None, Path::new("hw"), &[], &[]).unwrap();
    enrol(download, listed, &mut Review::default(), &policy, &mut Vec::new()).unwrap();
    gather(download).iter().map(|open| open.question.text.clone()).collect()
}

/// Enrols the students, and returns `key=name` for each, with the questions. The name of a student
/// who is not on the roster is `?`.
fn enrolled(sheet: &str, system: CourseSystem, students: &[&str]) -> (Vec<String>, String) {
    let mut download = download(system, students);
    let questions = enrol_in(&roster(sheet).unwrap(), &mut download);
    let show = |HandIn { student, .. }: &HandIn| {
        let name = if student.on_roster == Some(true) { &student.name } else { "?" };
        format!("{}={name}", student.key)
    };
    (download.hand_ins.iter().map(show).collect(), questions.join("\n"))
}

/// Returns the filled sheet, and the questions and warnings. Those who handed in get `total` of 200,
/// and the others 0.
fn filled(book: &Gradebook, mut download: Download, total: Option<f64>) -> (Vec<u8>, String) {
    let listed = &ClassList::new(book.roster.system, book.roster.entries.clone());
    let mut messages = enrol_in(listed, &mut download);
    let graded = |hand_in: &HandIn| GradedStudent {
        total: if hand_in.attempts.is_empty() { Some(0.0) } else { total }
            .filter(|_| hand_in.no_total.is_none()),
        ..GradedStudent::default()
    };
    let students = download.hand_ins.iter().map(graded).collect();
    let filling = Filling {
        class: &Class { students, max_total: 200.0, ..Class::default() },
        download: &download,
        listed,
        review: &Review::default(),
        allows_above_maximum: false,
        feedback: &|_| "=1<2\nok".to_owned(),
    };
    let sheet = book.fill(&filling, WrittenCells::new(), &mut messages);
    (sheet.bytes, messages.join("\n"))
}

fn filled_text(
    sheet: &str,
    system: CourseSystem,
    students: &[&str],
    total: Option<f64>,
) -> (String, String) {
    let (bytes, messages) = filled(&book(sheet, None).unwrap(), download(system, students), total);
    (String::from_utf8(bytes).unwrap(), messages)
}

fn with_mark(text: &str) -> String {
    format!("\u{FEFF}{text}")
}

/// Returns the error from reading a file with these bytes as a roster. It must name the file.
fn read_error(bytes: impl AsRef<[u8]>) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(file.path(), bytes).unwrap();
    let error = Roster::read(file.path()).err().unwrap().to_string();
    assert!(error.contains(file.path().to_str().unwrap()), "{error}");
    error
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

/// Puts texts into the two cells that a sheet marks with `{a}` and `{b}`.
fn with_cells(sheet: &str, a: &str, b: &str) -> String {
    sheet.replace("{a}", a).replace("{b}", b)
}

const CANVAS: &str = "Student,ID,SIS Login ID,Section,HW 2 (7),HW 3 (8),Final Score (2026)\r\n\
    ,,,,,Manual Posting,\r\n    Points Possible,,,,5.00,10.00,(read only)\r\n\
    \"Alpha, Student\",101,student-a,S1,5.00,{a},1\r\n\"Beta, Student\",102,student-b,S1,,{b},1\r\n\
    \"Student, Test\",999,f00d,S1,,,\r\n";
const MOODLE: &str = "Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Grade can be changed\",\
    \"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"\n\
    \"Participant 11\",\"Student Alpha\",Submitted,{a},100.00,Yes,\"Friday, 6 March 2026, 12:05 AM\",-,{b}\n";

mod reading {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_students() {
        for sheet in [
            "Name,ID\n\"Alpha, Sam\",00417\n",
            "\u{FEFF}Name;ID\r\nAlpha, Sam;00417\r\n;\r\n",
            "sep=;\nID;Name\n=\"00417\";Alpha, Sam",
            "Course 1, spring\r\rStudent ID\tFull name\r\r00417\t Alpha, Sam \r",
            "Students;\nMatrikelnummer;Name\n00417;Alpha, Sam\n00417;Alpha, Sam\n",
            "Azonosító;Név\n00417;Alpha, Sam\n",
        ] {
            let marked = with_mark(sheet);
            for bytes in
                [sheet.into(), utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)]
            {
                assert_eq!(labels(bytes), ["Alpha, Sam (00417)"], "{sheet}");
            }
        }
    }

    #[test]
    fn legacy_encodings_and_other_languages_are_read() {
        assert_eq!(labels(EUC_KR.encode("학번,이름\n1,학생가\n").0), ["학생가 (1)"]);
        assert_eq!(labels(WINDOWS_1252.encode("Nom;Prénom\nBêta;Élève\n").0), ["Élève Bêta"]);
    }

    #[test]
    fn a_bare_list_loses_nobody_to_a_header() {
        assert_eq!(labels("student-a\nstudent-b\n"), ["student-a", "student-b"]);
        assert_eq!(labels("Alpha, Sam\nSam Beta\n"), ["Alpha Sam", "Sam Beta"]);
    }

    #[test]
    fn what_cannot_be_read_is_named_with_a_remedy() {
        for (sheet, cause) in [
            ("PK\x03\x04", "save it as UTF-8 CSV"),
            ("Name,ID\n", "no students"),
            ("Name,ID\n\"Alpha,1\nBeta,2\n", "line 2 is never closed"),
            ("ID\n2.02E+09\n", "rounded ids"),
        ] {
            let error = read_error(sheet);
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn utf16_without_a_mark_is_refused_with_a_remedy() {
        for sheet in ["Name,ID\nSam,1\n", "학번,이름\n1,학생나\n"] {
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let error = read_error(utf16(sheet, order));
                assert!(error.contains("UTF-16 without a byte-order mark"), "{error}");
                assert!(error.ends_with("save it as UTF-8 CSV"), "{error}");
            }
        }
    }
}

mod enrolling {
    use super::*;

    #[test]
    fn ids_logins_and_names_in_either_order_match() {
        let sheet = "First name,Last name,ID,Email\nSam,Álpha,417.0,student-a@example.org\n";
        for name in ["00417", "Student-A", "alphasam", "Alpha, Sam", "sam_alpha", "hw3 417"] {
            let expected = (vec![format!("{name}=Sam Álpha")], String::new());
            assert_eq!(enrolled(sheet, CourseSystem::Plain, &[name]), expected);
        }
    }

    #[test]
    fn odd_spaces_and_rows_of_marks_change_nothing() {
        let sheet = "Name,ID\nSam\u{A0}Alpha,1\n```\n";
        assert_eq!(enrolled(sheet, CourseSystem::Plain, &["1"]).0, ["1=Sam Alpha"]);
    }

    #[test]
    fn a_gradebooks_headings_may_be_in_capitals() {
        let sheet = CANVAS.replacen("ID,SIS Login ID,Section", "id,sis login id,SECTION", 1);
        let students = ["alphastudent#101", "betastudent#102"];
        let (text, _) =
            filled_text(&with_cells(&sheet, "", ""), CourseSystem::Canvas, &students, Some(100.0));
        assert_eq!(text, with_cells(&sheet, "5", "5"));
    }

    #[test]
    fn the_absent_are_added_and_the_unlisted_flagged() {
        let (students, warnings) =
            enrolled("Name,ID\nSam,1\nSam,2\n", CourseSystem::Plain, &["other"]);
        assert_eq!(students, ["other=?", "Sam (1)=Sam", "Sam (2)=Sam"]);
        assert!(warnings.contains("Whose work is `other`?"));
    }

    #[test]
    fn two_candidates_are_never_told_apart_by_guess() {
        for (sheet, system, keys) in [
            ("Name,ID\nSam,1\nSam,2\n", CourseSystem::Plain, &["Sam"][..]),
            ("ID\n0417\n00417\n", CourseSystem::Plain, &["417"]),
            ("Name,ID\nSam,1\n", CourseSystem::Plain, &["1", "Sam"]),
            ("Name,ID\nSam,1\nKit,2\n", CourseSystem::Canvas, &["kit#1"]),
        ] {
            let (students, questions) = enrolled(sheet, system, keys);
            assert!(keys.iter().all(|key| students.contains(&format!("{key}=?"))), "{students:?}");
            assert!(keys.iter().all(|key| questions.contains(key)), "{questions}");
        }
    }

    #[test]
    fn a_participant_number_is_not_a_student_number() {
        assert_eq!(
            enrolled("Name,ID\nSam,1\n", CourseSystem::Moodle, &["Kit#1"]).0,
            ["Kit#1=?", "Sam=Sam"]
        );
    }
}

mod filling {
    use super::*;

    #[test]
    fn canvas_gets_scaled_totals_and_nothing_else_changes() {
        let students = ["alphastudent#101", "betastudent#102"];
        let result =
            filled_text(&with_cells(CANVAS, "", ""), CourseSystem::Canvas, &students, Some(155.0));
        assert_eq!(result, (with_cells(CANVAS, "7.75", "7.75"), String::new()));
    }

    #[test]
    fn a_possible_member_of_a_group_gets_no_zero() {
        let (text, questions) = filled_text(
            &with_cells(CANVAS, "", ""),
            CourseSystem::Canvas,
            &["team1#101"],
            Some(200.0),
        );
        assert_eq!(text, with_cells(CANVAS, "10", ""));
        assert!(questions.starts_with("Who else is in `team1#101`?"), "{questions}");
    }

    #[test]
    fn unknown_totals_and_excused_students_are_left_alone() {
        let sheet = with_cells(CANVAS, "", "EX");
        let (text, warnings) =
            filled_text(&sheet, CourseSystem::Canvas, &["alphastudent#101"], None);
        assert_eq!(text, sheet);
        assert!(warnings.contains("excused"));
    }

    #[test]
    fn no_zero_goes_to_a_row_that_an_unmatched_hand_in_may_own() {
        let blank = with_cells(CANVAS, "", "");
        let fill = |system, students: &[&str]| filled_text(&blank, system, students, Some(200.0)).0;
        assert_eq!(
            fill(CourseSystem::Plain, &["student-a", "mystery"]),
            with_cells(CANVAS, "10", "")
        );
        assert_eq!(
            fill(CourseSystem::Canvas, &["alphastudent#101", "dropped#5"]),
            with_cells(CANVAS, "10", "0")
        );
        assert_eq!(fill(CourseSystem::Canvas, &["other#5"]), blank);
    }

    #[test]
    fn moodle_gets_comments_that_are_neither_markup_nor_formula() {
        let sheet = with_cells(MOODLE, "", "");
        let (text, _) =
            filled_text(&sheet, CourseSystem::Moodle, &["Student Alpha#11"], Some(300.0));
        assert_eq!(text, with_cells(MOODLE, "100", "<pre>=1&lt;2<br>ok</pre>"));
    }

    #[test]
    fn moodles_worksheet_gives_submission_times() {
        let sheet = with_cells(MOODLE, "", "");
        let mut download = download(CourseSystem::Moodle, &["Student Alpha#11"]);
        enrol_in(&roster(&sheet).unwrap(), &mut download);
        assert_eq!(
            download.hand_ins[0].attempts[0].time.unwrap().to_string(),
            "2026-03-06T00:05:00"
        );
    }

    #[test]
    fn a_row_of_averages_below_a_worksheet_is_left_alone() {
        let sheet = format!("{MOODLE}Average,,,50,,,,,\n");
        let (text, warnings) = filled_text(
            &with_cells(&sheet, "", ""),
            CourseSystem::Moodle,
            &["Student Alpha#11"],
            Some(150.0),
        );
        assert_eq!(
            (text, warnings),
            (with_cells(&sheet, "75", "<pre>=1&lt;2<br>ok</pre>"), String::new())
        );
    }

    #[test]
    fn one_login_that_ends_in_a_digit_does_not_make_a_worksheet() {
        let sheet = "Username,Name,Grade,Maximum grade\nalpha,A A,{a},100\ngamma2,C C,{b},100\n";
        let (text, _) = filled_text(
            &with_cells(sheet, "", ""),
            CourseSystem::Plain,
            &["alpha", "gamma2"],
            Some(100.0),
        );
        assert_eq!(text, with_cells(sheet, "50", "50"));
    }

    #[test]
    fn canvas_points_are_found_after_columns_have_moved() {
        let sheet = "ID,Student,HW 3 (8)\n,Points Possible,10\n101,Alpha Student,{a}\n";
        let (text, _) = filled_text(
            &with_cells(sheet, "", ""),
            CourseSystem::Canvas,
            &["alphastudent#101"],
            Some(100.0),
        );
        assert_eq!(text, with_cells(sheet, "5", ""));
    }

    #[test]
    fn a_submission_that_the_download_lacks_is_not_a_zero() {
        let sheet = with_cells(MOODLE, "", "");
        let (text, warnings) = filled_text(&sheet, CourseSystem::Moodle, &[], None);
        assert!(text == sheet && warnings.contains("shows that they submitted"), "{warnings}");
    }

    #[test]
    fn a_worksheet_in_an_unknown_language_is_known_by_its_shape() {
        let sheet = "Tunniste;Koko nimi;Tila;Arvosana;Enintään;Voi muuttaa;Aika (a);Aika (b);Palaute\n\
                     Osallistuja 11;Student Alpha;-;{a};10,00;Kyllä;-;-;{b}\n";
        let (text, _) = filled_text(
            &with_cells(sheet, "", ""),
            CourseSystem::Moodle,
            &["Student Alpha#11"],
            Some(150.0),
        );
        assert_eq!(text, with_cells(sheet, "7,5", "\"<pre>=1&lt;2<br>ok</pre>\""));
    }

    #[test]
    fn blackboard_keeps_its_encoding_and_quotes() {
        let sheet = "\u{FEFF}\"Last Name\"\t\"First Name\"\t\"Username\"\t\
            \"Total [Total Pts: up to 5 Score] |1\"\t\"Lab [Total Pts: 1,000 Score] |2\"\r\n\
            \"Ĉ\"\t\"Sam\"\t\"student-a\"\t\"\"\t\"{a}\"\r\n";
        let saved = |a| utf16(&with_cells(sheet, a, ""), u16::to_le_bytes);
        let download = download(CourseSystem::Blackboard, &["x#student-a"]);
        let book = book(saved("Needs Grading"), None).unwrap();
        assert_eq!(filled(&book, download, Some(150.0)).0, saved("750"));
    }

    #[test]
    fn filling_keeps_the_encoding_and_the_mark() {
        let encoders: [fn(&str) -> Vec<u8>; 4] = [
            |text| with_mark(text).into_bytes(),
            |text| utf16(&with_mark(text), u16::to_le_bytes),
            |text| utf16(&with_mark(text), u16::to_be_bytes),
            |text| EUC_KR.encode(text).0.into_owned(),
        ];
        for encode in encoders {
            let saved =
                |grade| encode(&with_cells("학번,이름,HW 3\r\n1,학생가,{a}\r\n", grade, ""));
            let book = book(saved(""), None).unwrap();
            assert_eq!(
                filled(&book, download(CourseSystem::Plain, &["학생가"]), Some(7.0)).0,
                saved("7")
            );
        }
    }

    #[test]
    fn a_short_row_is_lengthened() {
        let (text, _) =
            filled_text("Name,Note,HW 3\nSam\n", CourseSystem::Plain, &["sam"], Some(1.5));
        assert_eq!(text, "Name,Note,HW 3\nSam,,1.5\n");
    }

    #[test]
    fn the_column_is_chosen_by_name_or_id() {
        for word in ["hw2", "7", "HW 2 (7)"] {
            assert_eq!(book(CANVAS, Some(word)).unwrap().grade_column.index, 4);
        }
    }

    #[test]
    fn a_column_name_that_fits_none_or_several_is_an_error() {
        assert!(
            book(CANVAS, Some("Final Score")).err().unwrap().ends_with(": `HW 2 (7)`, `HW 3 (8)`")
        );
        assert!(book(CANVAS.replace("HW 2", "hw3"), None).err().unwrap().contains("several"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_damage_panics_and_filling_adds_no_line(
        sheet in prop::sample::select(vec![CANVAS, MOODLE, "Name;HW 3\nx", "A [Total Pts: 1] |1\n", ""]),
        damage in prop::collection::vec((any::<usize>(), prop::sample::select(b",;\t\"\n\r =(1\0\xFF\xB0".to_vec())), 0..8),
        is_utf16: bool,
    ) {
        let mut bytes = if is_utf16 { utf16(&with_mark(sheet), u16::to_be_bytes) } else { sheet.into() };
        for (offset, byte) in damage {
            bytes.insert(offset % (bytes.len() + 1), byte);
        }
        if let Ok(book) = book(&bytes, None) {
            let download = download(CourseSystem::Canvas, &["alphastudent#101", "Student Alpha"]);
            let (after, _) = filled(&book, download, Some(1.0));
            let breaks = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'\n').count();
            prop_assert!(breaks(&after) <= breaks(&bytes));
            prop_assert_eq!(book.table.with_edits(&Default::default()), bytes);
        }
    }
}
