//! How files become cases.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use super::{Tree, assert_mentions, names};
use crate::archive::tests::pack;
use crate::problem::{load, load_unanswered};

/// An input, its answer, and the name of their case.
const NAMINGS: [(&str, &str, &str); 17] = [
    ("1.in", "1.out", "1"),
    ("1.in", "1.ans", "1"),
    ("T1.IN", "t1.Out", "T1"),
    ("1.in.txt", "1.out.txt", "1"),
    ("1.in.txt", "1.out", "1"),
    ("01", "01.a", "01"),
    ("input1.txt", "output1.txt", "1"),
    ("input.1.txt", "output.1.txt", "1"),
    ("input.txt", "output.txt", "input.txt"),
    ("input_1.txt", "expected_output_1.txt", "1"),
    ("test1_in.txt", "test1_out.txt", "test1"),
    ("input/input00.txt", "output/output00.txt", "00"),
    ("in/big", "out/big", "big"),
    ("In/1.in", "Out/1.out", "1"),
    ("1.in", "expected/1.out", "1"),
    ("tests/1.in", "tests/1.out", "1"),
    ("Cases/small/5.in", "Cases/small/5.out", "small/5"),
];

#[test]
fn every_common_naming_pairs_amid_sources_and_unrelated_files() {
    for (input, answer, name) in NAMINGS {
        let tree = Tree::of("sum.c Makefile notes.txt README.md .DS_Store __MACOSX/._1.in")
            .with("a.out", b"\x7FELF")
            .with(input, "")
            .with(answer, "");
        let problem = tree.load().unwrap();
        assert_eq!(names(&problem), name);
        assert_eq!(problem.spec.cases[0].input, tree.root.join(input));
        assert_eq!(problem.spec.cases[0].answer, tree.root.join(answer));
        assert_eq!(problem.info.warnings, [""; 0]);
    }
}

#[test]
fn a_zip_of_any_naming_loads_under_the_name_of_the_zip() {
    for (input, answer, name) in NAMINGS {
        for wrapper in ["", "wrapper/"] {
            let zip = pack(&[&format!("{wrapper}{input}"), &format!("{wrapper}{answer}")]);
            let tree = Tree::of("").with("Sum.ZIP", zip);
            let problem = load(&tree.root.join("Sum.ZIP"), &tree.cache).unwrap();
            assert_eq!(problem.info.id.as_str(), "Sum");
            assert_eq!(names(&problem).as_str(), name);
            assert_eq!(fs::read(&problem.spec.cases[0].answer).unwrap(), b"content");
        }
    }
}

#[test]
fn errors_in_a_zip_name_the_zip_not_the_cache() {
    let tree = Tree::of("").with("sum.zip", pack(&["1.in"]));
    assert_mentions(&tree.error(), &["\n  sum.zip/1.in has no answer"]);
    let error = load_unanswered(&tree.root.join("sum.zip"), &tree.cache).unwrap_err();
    assert_mentions(&error.message, &["unpack it"]);
}

#[test]
fn cases_are_in_natural_order() {
    let tree = Tree::of("t10.in t10.out t2.in t2.out t1.in t1.out");
    assert_eq!(names(&tree.load().unwrap()), "t1 t2 t10");
}

#[test]
fn names_that_differ_only_in_case_stay_apart() {
    assert_eq!(names(&Tree::of("a.in a.out A.in A.out").load().unwrap()), "A a");
}

#[test]
fn unpaired_files_are_each_named_with_the_command_that_makes_answers() {
    let error = Tree::of("a.in a.out b.in c.out").error();
    let parts =
        ["b.in has no answer", "c.out has no input", "tribunal generate", "--from SOLUTION"];
    assert_mentions(&error, &parts);
    assert_mentions(&Tree::of("01 01.a 02").error(), &["02 has no answer"]);
    assert_mentions(&Tree::of("in/a in/b out/a").error(), &["in/b has no answer"]);
}

#[test]
fn conflicting_files_for_one_case_are_an_error() {
    assert_mentions(&Tree::of("1.in 1.out 1.ans").error(), &["1.ans and 1.out answer one input"]);
    assert_mentions(&Tree::of("1.in input1.txt 1.out").error(), &["inputs of one case"]);
    let twice = Tree::of("cases/1.in cases/1.out cases/main/1.in cases/main/1.out");
    assert_mentions(&twice.error(), &["cases/1.in", "cases/main/1.in"]);
}

#[test]
fn no_cases_is_an_error() {
    assert_mentions(&Tree::of("problem.toml").error(), &["has no cases"]);
    assert_mentions(&Tree::of("sum.py").error(), &["holds no problem"]);
}

#[test]
fn pipes_dangling_links_and_loops_are_errors() {
    let tree = Tree::of("1.in 2.out").link("1.out", "gone");
    rustix::fs::mkfifoat(rustix::fs::CWD, tree.root.join("2.in"), rustix::fs::Mode::RWXU).unwrap();
    assert_mentions(&tree.error(), &["1.out is a link to nothing", "2.in is not a regular file"]);
    let tree = Tree::of("cases/1.in cases/1.out").link("cases/again", ".");
    assert_mentions(&tree.error(), &["cases/again leads back"]);
}

#[test]
fn files_that_may_be_cases_are_never_dropped_in_silence() {
    for (files, unused) in [
        ("1.in 1.out input_big.txt", "input_big.txt"),
        ("cases/1.in cases/1.out cases/2.inn", "cases/2.inn"),
        ("cases/1.in cases/1.out sample/1.in sample/1.out", "sample/1.in"),
        ("1.in 1.out tricky/1.in tricky/1.out", "tricky"),
    ] {
        let tree = Tree::of(files);
        let problem = tree.load().unwrap();
        assert_eq!(names(&problem), "1");
        assert_mentions(&tree.relative(problem.info.warnings.concat()), &[unused]);
    }
}

#[test]
fn missing_answers_follow_the_naming_of_the_folder() {
    for (files, answer) in [
        ("1.in", "1.out"),
        ("1.IN", "1.OUT"),
        ("1.in 1.ans 2.in", "2.ans"),
        ("1.in.txt", "1.out.txt"),
        ("01 02", "02.a"),
        ("input.txt", "output.txt"),
        ("input1.txt expected1.txt input2.txt", "expected2.txt"),
        ("input/input00.txt", "output/output00.txt"),
        ("in/big", "out/big"),
    ] {
        let tree = Tree::of(files);
        let cases = load_unanswered(&tree.root, &tree.cache).unwrap().spec.cases;
        assert_eq!(cases.last().unwrap().answer, tree.root.join(answer));
        let answered =
            cases.iter().fold(tree, |tree, case| tree.with(case.answer.to_str().unwrap(), ""));
        assert_eq!(answered.load().unwrap().spec.cases, cases);
    }
}

#[test]
fn names_that_are_not_utf8_pair_by_their_bytes() {
    let tree = Tree::of("");
    for name in [b"\xFE.in".as_slice(), b"\xFE.out", b"\xFD.in"] {
        fs::write(tree.root.join(OsStr::from_bytes(name)), "").unwrap();
    }
    let problem = load_unanswered(&tree.root, &tree.cache).unwrap();
    assert_eq!(names(&problem), "\\xFD \\xFE");
    assert_eq!(problem.spec.cases[0].answer, tree.root.join(OsStr::from_bytes(b"\xFD.out")));
}
