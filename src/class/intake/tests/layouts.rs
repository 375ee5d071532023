//! Tests of finding the students and their attempts in each layout of a download.

use super::*;

#[test]
fn canvas_files_get_their_real_names_back() {
    let files: &Files = &[
        ("studenta_101_9001_Adder-2.java", b"class Adder { static void main() { Util.f(); } }"),
        ("studenta_101_9002_Util-1.java", b"class Util {}"),
        ("student_b_LATE_102_9003_lab-1.c", b"#include \"util.h\"\nint main() {}"),
        ("student_b_LATE_102_9004_util-1.h", b""),
        ("student_b_LATE_102_9005_Makefile-1", b""),
        ("studentc_103_link.html", b""),
    ];
    let expected = [
        "student_b_102: lab.c+util.h",
        "studenta_101: Adder.java+Util.java",
        "studentc_103: unreadable",
    ];
    let fixture = Fixture::new(&["sum"]);
    let download = fixture.expect(files, &expected);
    let [late, timely, _] = &download.hand_ins[..] else { panic!() };
    assert_eq!(download.system, CourseSystem::Canvas);
    assert!(late.attempts[0].marked_late && !timely.attempts[0].marked_late);
    assert_eq!(timely.feedback_name.as_deref(), Some("studenta_101_9001_feedback.txt"));
}

#[test]
fn a_number_in_a_problems_name_is_not_an_upload_number() {
    let files: &Files = &[("a_1_7_lab-1.py", PY), ("a_1_8_lab-2-1.py", PY), ("b_2_9_lab-1.py", PY)];
    Fixture::new(&["lab-1", "lab-2"])
        .expect(files, &["a_1: lab-1.py, lab-2.py", "b_2: lab-1.py, nothing"]);
}

/// Returns the students that files of these names are taken to be by.
fn students(names: &[&str]) -> Vec<String> {
    let download =
        Fixture::new(&["sum", "max"]).folder(&Vec::from_iter(names.iter().map(|name| (*name, PY))));
    download.hand_ins.into_iter().map(|hand_in| hand_in.student.key).collect()
}

#[test]
fn names_that_canvas_would_not_write_merge_no_students() {
    for keys in [
        ["alpha_2026_101", "beta_2026_102"],
        ["CS_101_7001", "CS_101_7002"],
        ["cs_101_7001", "cs_101_7002"],
    ] {
        let names = keys.map(|key| format!("{key}_sum.c"));
        assert_eq!(students(&[&names[0], &names[1]]), keys);
    }
}

#[test]
fn a_number_in_a_canvas_groups_name_is_no_id() {
    let keys =
        students(&["team_1_101_9001_sum.c", "team_2_103_9002_sum.c", "ash_104_9003_2_sum.c"]);
    assert_eq!(keys, ["ash_104", "team_1_101", "team_2_103"]);
}

#[test]
fn brightspace_may_add_a_student_number_or_a_group() {
    let files: &Files = &[
        ("401-77 - Student A-Z - Mar 5, 2026 926 PM/sum.py", PY),
        ("402-77 - 20261002 - Student B- 5 March 2026 2126 - my - sum.py", PY),
        ("403-77 - Team 3 - Student C - 2026-03-05 926 PM/sum.py", PY),
        ("index.html", b""),
    ];
    let expected = ["Student A-Z_401: sum.py", "Student B_402: my - sum.py", "Team 3_403: sum.py"];
    let download = Fixture::new(&["sum"]).expect(files, &expected);
    assert_eq!(download.hand_ins[1].student.ids, ["402", "20261002"]);
    for hand_in in download.hand_ins {
        assert_eq!(hand_in.attempts[0].time, "2026-03-05T21:26".parse().ok());
    }
}

#[test]
fn a_students_loose_files_stay_together() {
    for (names, key) in [
        (["sa_max.c", "sa_sum (1).c"], "sa"),
        (["sa-max.c", "sa-sum.c"], "sa"),
        (["max sa.c", "sum sa(2).c"], "sa"),
        (["sa_mxa.c", "sa_sum_v2.c"], "sa"),
        (["Sa_sum.c", "sa_max.c"], "Sa"),
    ] {
        assert_eq!(students(&names), [key]);
    }
}

#[test]
fn a_lone_letter_after_a_hyphen_is_part_of_the_students_name() {
    let files: &Files = &[("student-a.py", PY), ("student-b-p1.py", PY)];
    let download = Fixture::new(&["a", "p1"]).folder(files);
    let keys = download.hand_ins.iter().map(|hand_in| &hand_in.student.key);
    assert_eq!(Vec::from_iter(keys), ["student-a", "student-b"]);
}

#[test]
fn moodle_may_use_folders_or_not() {
    let files: &Files = &[
        ("Student\u{2005}A_11_assignsubmission_file_/sum.py", PY),
        ("Student B_12_assignsubmission_file/sum.py", PY),
        ("Student C_13_assignsubmission_file_sum.py", PY),
    ];
    let expected = ["Student A_11: sum.py", "Student B_12: sum.py", "Student C_13: sum.py"];
    let fixture = Fixture::new(&["sum"]);
    let download = fixture.expect(files, &expected);
    let name = download.hand_ins[1].feedback_name.as_deref();
    assert_eq!(name, Some("Student B_12_assignsubmission_file_feedback.txt"));
}

#[test]
fn blackboard_attempts_stay_apart() {
    let files: &Files = &[
        ("HW_3_s_a_attempt_2026-03-01-10-00-00_sum.py", PY),
        ("HW_3_s_a_attempt_2026-03-01-10-00-00.txt", b"Name: Student A (s_a)\n"),
        ("HW_3_s_a_attempt_2026-03-02-10-00-00_robot.py", PY),
        ("HW_3_sb_attempt_2026-03-01-11-00-00_sum.py", PY),
    ];
    let expected = ["s_a: sum.py, nothing", "s_a: nothing, robot.py", "sb: sum.py, nothing"];
    let first = &Fixture::new(&["sum", "robot"]).expect(files, &expected).hand_ins[0];
    assert_eq!(first.student.name, "Student A");
    assert_eq!(first.attempts[1].time.unwrap().to_string(), "2026-03-02T10:00:00");
}

#[test]
fn a_checkout_is_used_in_place_and_tells_its_login() {
    let fixture = Fixture::new(&["sum"]);
    let files: &Files = &[
        ("hw-3-one/sum.py", PY),
        ("hw-3-one/.git/HEAD", b""),
        ("hw-3-one/.git/config", b""),
        ("hw-3-six/sum.py", PY),
        ("hw-3-two/README.md", b""),
    ];
    let expected = ["hw-3-one: sum.py", "hw-3-six: sum.py", "hw-3-two: nothing"];
    let first = &fixture.expect(files, &expected).hand_ins[0];
    assert!(first.student.ids.contains(&"one".to_owned()));
    assert_eq!(first.attempts[0].files.len(), 2);
    let path = fixture.home.path().join("class/hw-3-one/sum.py");
    let [MatchedWork::Found { path: found, shown, .. }] = &first.attempts[0].work[..] else {
        panic!()
    };
    assert_eq!((found, &**shown), (&path, "hw-3-one/sum.py"));
}

#[test]
fn a_student_may_be_one_file_or_one_zip() {
    let zip = pack(&[("work/main.py", PY)]);
    let files: &Files = &[
        ("student-a.py", PY),
        ("student-b.zip", &zip),
        ("student-c_sum.py", PY),
        ("list.csv", b""),
    ];
    let expected = ["student-a: student-a.py", "student-b: main.py", "student-c: student-c_sum.py"];
    assert_eq!(Fixture::new(&["sum"]).expect(files, &expected).unowned_files.len(), 1);
}

#[test]
fn the_only_student_is_not_a_wrapper() {
    let files: &Files = &[("student-a/sum/main.py", PY), ("student-a/robot/main.py", PY)];
    let fixture = Fixture::new(&["sum", "robot"]);
    let download = fixture.folder(files);
    assert_eq!(rows(&download), ["student-a: main.py, main.py"]);
}

#[test]
fn the_only_students_own_folders_are_not_students() {
    for [one, other] in [["part1", "Part 2"], ["code", "docs"], ["q1", "mine"]] {
        let sum = format!("student-a/{one}/sum.py");
        let robot = format!("student-a/{other}/robot.py");
        Fixture::new(&["sum", "robot"])
            .expect_folder(&[(&sum, PY), (&robot, PY)], &["student-a: sum.py, robot.py"]);
    }
    let files: &Files = &[("hw/q1234567/sum.py", PY), ("hw/q7654321/sum.py", PY)];
    Fixture::new(&["sum"]).expect_folder(files, &["q1234567: sum.py", "q7654321: sum.py"]);
}

#[test]
fn folders_are_students_only_if_two_have_one_problem() {
    let fixture = Fixture::new(&["sum", "robot"]);
    let files: &Files = &[("outer/easy/sum.py", PY), ("outer/hard/robot.py", PY)];
    fixture.expect_folder(files, &["outer: sum.py, robot.py"]);
    fixture.expect_folder(
        &[("outer/hard/sum.py", PY)],
        &["easy: sum.py, nothing", "hard: sum.py, robot.py"],
    );
}

#[test]
fn one_file_each_may_lie_in_a_wrapper() {
    let expected = ["student-a: student-a.py", "student-b: student-b.py"];
    let wrapped: &Files = &[("week 3/student-a.py", PY), ("week 3/student-b.py", PY)];
    assert_eq!(rows(&Fixture::new(&["sum"]).zip(&pack(wrapped))), expected);
    let named: &Files =
        &[("hw3 submissions/student-a.py", PY), ("hw3 submissions/student-b.py", PY)];
    Fixture::new(&["sum"]).expect_folder(named, &expected);
}

#[test]
fn korean_names_are_read_in_any_form() {
    let fixture = Fixture::new(&["달팽이문제"]);
    let name: String = "학생가/달팽이문제.py".nfd().collect();
    fixture.expect(&[(&name, PY), ("학생나/x.py", PY)], &["학생가: 달팽이문제.py", "학생나: x.py"]);
    let korean = encoding_rs::EUC_KR.encode("달팽이문제").0;
    let zip = overwrite(pack(&[("a/XXXXXXXXXX.py", PY)]), b"XXXXXXXXXX", &korean);
    assert_eq!(rows(&fixture.zip(&zip)), ["a: 달팽이문제.py"]);
}
