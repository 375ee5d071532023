//! A case's own arguments and files.

use super::{Tree, assert_mentions, names};
use crate::problem::discover;

#[test]
fn arguments_are_split_like_a_shells_words_however_the_file_was_saved() {
    let tree = Tree::of("cases/1.in cases/1.out cases/2.in cases/2.out cases/3.in cases/3.out")
        .with("cases/1.args", "\u{FEFF}-n 3 'two words'\r\n$HOME\r\n")
        .with("cases/3.ARGS.txt", b"\xFF\xFEa\0 \0b\0");
    let problem = tree.load().unwrap();
    let args: Vec<_> = problem.spec.cases.iter().map(|case| case.args.join("|")).collect();
    assert_eq!(args, ["-n|3|two words|$HOME", "", "a|b"]);
    assert_eq!(problem.info.warnings, [""; 0]);
}

#[test]
fn a_cases_files_are_never_a_group_or_another_problem() {
    for (input, answer, stem) in [
        ("cases/1.in", "cases/1.out", "cases/1"),
        ("1.in", "1.out", "1"),
        ("in/1", "out/1", "in/1"),
        ("input1.txt", "output1.txt", "input1"),
    ] {
        let files = ["7.in", "7.out", "deep/words.csv", ".DS_Store"];
        let files = files.map(|name| format!("{stem}.files/{name}")).join(" ");
        let tree =
            Tree::of(&format!("{input} {answer} {files}")).with(&format!("{stem}.args"), "x");
        let mut found = discover(std::slice::from_ref(&tree.root), &tree.cache);
        assert_eq!(found.len(), 1, "{input}");
        let problem = found.remove(0).unwrap();
        assert_eq!((names(&problem), &problem.info.warnings), ("1".to_owned(), &Vec::new()));
        let case = &problem.spec.cases[0];
        let staged: Vec<_> = case.files.iter().map(|file| file.name.to_str().unwrap()).collect();
        assert_eq!(staged, ["7.in", "7.out", "deep/words.csv"]);
        assert_eq!(case.args, ["x"]);
    }
}

#[test]
fn attachments_of_no_case_get_a_warning() {
    let problem = Tree::of("1.in 1.out 2.args 3.files/a.txt").load().unwrap();
    assert_mentions(
        &problem.info.warnings.concat(),
        &["2.args is not used", "3.files is not used"],
    );
}

#[test]
fn unusable_attachments_are_errors_that_name_them() {
    let case = || Tree::of("1.in 1.out");
    assert_mentions(&case().with("1.args", "it's").error(), &["1.args", "left open"]);
    assert_mentions(&case().with("1.args", "a ".repeat(40_000)).error(), &["1.args", "64 KiB"]);
    assert_mentions(&case().link("1.args", "absent").error(), &["1.args", "regular file"]);
    assert_mentions(&Tree::of("1.in 1.out 1.args 1.args.txt").error(), &["only one", "1.args.txt"]);
    let looped = case().with("1.files/a", "").link("1.files/again", ".");
    assert_mentions(&looped.error(), &["1.files/again", "remove the link"]);
}
