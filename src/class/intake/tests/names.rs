//! Tests of matching files to problems by their names.

use super::*;

#[test]
fn titles_aliases_patterns_and_decorations_match() {
    let mut fixture = Fixture::new(&["snail", "square-snail"]);
    fixture.problems[0].info.title = "Slow Walk".to_owned();
    fixture.problems[1].info.aliases = vec!["Box".to_owned(), "q2*.py".to_owned()];
    let files: &Files = &[
        ("a/slow_walk.py", PY),
        ("a/BOX.py", PY),
        ("b/snail (1).py", PY),
        ("b/Q2b.py", PY),
        ("c/snail.py.txt", PY),
        ("c/hw3_SquareSnail.py", PY),
        ("d/snail/snail.py", PY),
        ("d/snail/box.py", PY),
    ];
    let expected = [
        "a: slow_walk.py, BOX.py",
        "b: snail (1).py, Q2b.py",
        "c: snail.py, hw3_SquareSnail.py",
        "d: snail.py, box.py",
    ];
    fixture.expect(files, &expected);
}

#[test]
fn only_a_star_is_special_in_an_alias() {
    let mut problem = Problem::default();
    problem.info.id = "sum".to_owned();
    problem.info.aliases = ["Q[1]?*", "{a}\\*-*z", "**/x"].map(String::from).into();
    let names = ProblemNames::new(&[problem], &[]);
    for name in ["q[1]?.py", "Q[1]? final.py", "{a}\\z.py", "{A}\\ to Z.py"] {
        assert_eq!(names.find(name, false), [0], "{name}");
    }
    for name in ["q1x.py", "q[1]x.py", "az.py", "{a}z.py", "x.py"] {
        assert!(names.find(name, false).is_empty(), "{name}");
    }
}

#[test]
fn helpers_go_only_with_the_files_that_need_them() {
    let files: &Files = &[
        ("a/sum.c", b"#include \"shared.h\"\nint main() {}"),
        ("a/shared.h", b""),
        ("a/shared.c", b""),
        ("a/robot.c", b"int main() {}"),
        ("b/sum.py", b"import shared"),
        ("b/robot.py", b"from shared import f\nprint(sum([]))"),
        ("b/shared.py", b""),
        ("b/test_sum.py", b"import sum"),
    ];
    let expected =
        ["a: shared.c+shared.h+sum.c, robot.c", "b: shared.py+sum.py, robot.py+shared.py"];
    Fixture::new(&["sum", "robot"]).expect(files, &expected);
}

#[test]
fn a_go_file_with_its_own_main_is_not_a_helper() {
    let files: &Files = &[
        ("a/sum.go", b"package main\nfunc main() { add(); solve() }\n"),
        ("a/add.go", b"package main\nfunc add() {}\n"),
        ("a/robot.go", b"package main\nfunc solve() {}\nfunc main() { solve() }\n"),
    ];
    Fixture::new(&["sum", "robot"]).expect_folder(files, &["a: add.go+sum.go, add.go+robot.go"]);
}

#[test]
fn a_name_that_only_starts_like_a_test_is_no_test() {
    let files: &Files =
        &[("a/Testa_sum.py", PY), ("a/sum_v2.py", OTHER_PY), ("b/Testa_hw1.py", PY)];
    let expected = ["a: ambiguous, nothing", "b: ambiguous, ambiguous"];
    Fixture::new(&["sum", "robot"]).expect_folder(files, &expected);
}

#[test]
fn an_unclear_submission_is_neither_guessed_nor_counted_as_missing() {
    let files: &Files = &[
        ("a/sum.py", PY),
        ("a/sum (1).py", OTHER_PY),
        ("b/sum.py", PY),
        ("b/second.py", PY),
        ("c/sum.py", PY),
        ("c/rest.rar", b""),
        ("d/sum.py", PY),
        ("d/sum (1).py", PY),
        ("d/report.pdf", b""),
    ];
    let expected = [
        "a: ambiguous, nothing",
        "b: sum.py, ambiguous",
        "c: sum.py, unreadable",
        "d: sum (1).py, nothing",
    ];
    Fixture::new(&["sum", "robot"]).expect(files, &expected);
}

#[test]
fn a_lone_problem_takes_any_source_but_another_problems() {
    let mut fixture = Fixture::new(&["sum"]);
    fixture.problems[0].info.path = fixture.home.path().join("sum");
    for id in ["sum", "robot"] {
        fs::create_dir_all(fixture.home.path().join(id).join("cases")).unwrap();
    }
    let files: &Files = &[
        ("a/mine.py", PY),
        ("b/robot.py", PY),
        ("b/broken.py", PY),
        ("c/one.py", PY),
        ("c/two.py", OTHER_PY),
    ];
    fixture.expect(files, &["a: mine.py", "b: nothing", "c: ambiguous"]);
}

#[test]
fn an_edited_file_is_staged_afresh() {
    let fixture = Fixture::new(&["sum"]);
    for contents in [PY, OTHER_PY] {
        let download = fixture.folder(&[("a/sum.py.txt", contents)]);
        let MatchedWork::Found { path, .. } = &download.hand_ins[0].attempts[0].work[0] else {
            panic!()
        };
        assert_eq!(fs::read(path).unwrap(), contents);
    }
}
