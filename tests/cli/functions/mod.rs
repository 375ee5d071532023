//! Tests of function-style problems: their drivers and their starter code.

mod errors;
mod round_trip;
mod sources;
mod starters;

use serde_json::Value;

use crate::workspace::Workspace;

/// Makes a function-style problem with one case, under the id that [`Workspace::judge`] uses.
fn problem(params: &[&str], returns: &str, input: &str, answer: &str) -> Workspace {
    let manifest = format!("[function]\nparams = {params:?}\nreturns = '{returns}'\n");
    let workspace = Workspace::with_sum(&manifest);
    workspace.write("problems/sum/cases/1.in", input);
    workspace.write("problems/sum/cases/1.out", answer);
    workspace
}

/// Makes a problem in which `solution(2, 3)` must return `[2, 3]`.
fn pair() -> Workspace {
    problem(&["a: int", "b: int"], "int[]", "2\n3\n", "[2, 3]\n")
}

/// Judges a folder of these files, given by name and text, on the problem of [`pair`].
fn judge_folder(files: &[(&str, &str)]) -> Value {
    let pair = pair();
    for (name, source) in files {
        pair.write(format!("work/{name}"), source);
    }
    pair.run(&["judge", "--format", "json", "sum", "work"]).row()
}
