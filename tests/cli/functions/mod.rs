//! Function-style problems: drivers and starter code.

mod faults;
mod round_trip;
mod sources;
mod starters;

use serde_json::Value;

use crate::workspace::Workspace;

/// A problem with one case, under the id that [`Workspace::judge`] uses.
fn problem(params: &[&str], returns: &str, input: &str, answer: &str) -> Workspace {
    let manifest = format!("[function]\nparams = {params:?}\nreturns = '{returns}'\n");
    let workspace = Workspace::with_sum(&manifest);
    workspace.write("problems/sum/cases/1.in", input);
    workspace.write("problems/sum/cases/1.out", answer);
    workspace
}

/// `solution(2, 3)` is `[2, 3]`.
fn pair() -> Workspace {
    problem(&["a: int", "b: int"], "int[]", "2\n3\n", "[2, 3]\n")
}

fn judge_folder(files: &[(&str, &str)]) -> Value {
    let pair = pair();
    for (name, source) in files {
        pair.write(format!("work/{name}"), source);
    }
    pair.run(&["judge", "--format", "json", "sum", "work"]).row()
}
