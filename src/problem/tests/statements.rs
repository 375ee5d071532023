//! Which files are the statements of a problem in Tribunal's own format.

use super::{Tree, assert_mentions};

fn tree(manifest: &str, files: &str) -> Tree {
    Tree::of(&format!("cases/1.in cases/1.out {files}")).with("problem.toml", manifest)
}

/// Returns the paths of the statements, in order and separated by spaces.
fn found(manifest: &str, files: &str) -> String {
    let tree = tree(manifest, files);
    let problem = tree.load().unwrap();
    assert_eq!(problem.info.warnings, [""; 0]);
    let paths = problem.info.statements.iter().map(|file| tree.relative(file.path.display()));
    paths.collect::<Vec<_>>().join(" ")
}

#[test]
fn each_language_has_its_best_statement() {
    let files = "statement.md statement.pdf statement.sv.pdf";
    assert_eq!(found("", files), "statement.md statement.sv.pdf");
}

#[test]
fn a_readme_is_no_statement_unless_it_is_named() {
    assert_eq!(found("", "README.ko.md ReadMe.md"), "");
    assert_eq!(found("", "README.md statement.ko.md"), "statement.ko.md");
}

#[test]
fn a_readme_is_noted_only_where_there_is_no_statement() {
    let noted = |files| tree("", files).load().unwrap().info.unpublished_readme;
    assert_eq!(noted("README.ko.md ReadMe.md").as_deref(), Some("ReadMe.md"));
    assert_eq!(noted("README.ko.md").as_deref(), Some("README.ko.md"));
    assert_eq!(noted("README.md statement.txt"), None);
}

#[test]
fn a_named_statement_brings_its_translations_and_nothing_else() {
    let files = "README.md README.ko.md README.pt-BR.md README.staff.md README.old.md \
                 README.ko.old.md statement.md";
    assert_eq!(found("statement = 'README.md'", files), "README.md README.ko.md README.pt-BR.md");
    assert_eq!(found("statement = 'README.ko.md'", files), "README.ko.md");
}

#[test]
fn a_named_statement_may_lie_in_a_folder() {
    let files = "text/task.tex text/task.sv.tex task.de.tex";
    assert_eq!(found("statement = 'text/task.tex'", files), "text/task.tex text/task.sv.tex");
}

#[test]
fn a_named_statement_must_be_a_document_of_the_problem() {
    for (path, cause) in [
        ("readme.md", "did you mean `README.md`?"),
        ("../README.md", "must lie inside the problem"),
        ("cases/1.in", "cannot be shown as a statement"),
        ("cases", "cannot be shown as a statement"),
    ] {
        let error = tree(&format!("statement = '{path}'"), "README.md").error();
        assert_mentions(&error, &["problem.toml:1", cause]);
    }
}
