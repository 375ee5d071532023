//! Proving that a problem's cases are strong: `strengthen`, the checks of `verify`, and screening.

mod baseline;
mod checks;
mod screening;
mod sources;
mod strengthening;

use crate::workspace::{SUM_C, Workspace};

/// Returns a C program that reads `a` and `b`, and prints this expression.
fn printing(expression: &str) -> String {
    SUM_C.replace("a + b", expression)
}

/// Returns the problem `sum` with a reference in C and these further settings.
fn sum_with(settings: &str) -> Workspace {
    let workspace = Workspace::with_sum(&format!("reference = 'ref.c'\n{settings}"));
    workspace.write("problems/sum/ref.c", SUM_C);
    workspace
}

fn add_case(workspace: &Workspace, name: &str, input: &str, answer: &str) {
    workspace.write(format!("problems/sum/cases/{name}.in"), format!("{input}\n"));
    workspace.write(format!("problems/sum/cases/{name}.out"), format!("{answer}\n"));
}

fn remove_case(workspace: &Workspace, name: &str) {
    for extension in ["in", "out"] {
        std::fs::remove_file(workspace.path(format!("problems/sum/cases/{name}.{extension}")))
            .unwrap();
    }
}
