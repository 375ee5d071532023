//! Tests that every case under problems/ is valid, is no duplicate, and has the right answer.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use tribunal::cache::Cache;
use tribunal::{problem, solvers};
use walkdir::WalkDir;

use crate::naive;

/// Returns the path and text of each of a problem's inputs.
fn inputs(problem: &str) -> Vec<(PathBuf, String)> {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("problems").join(problem).join("cases");
    let inputs: Vec<_> = WalkDir::new(cases)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "in"))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect();
    assert!(inputs.len() >= 20, "{problem} has only {} cases", inputs.len());
    inputs
}

#[test]
fn every_answer_file_matches_the_naive_method_and_the_solver() {
    for solver in solvers::ALL {
        for (path, input) in inputs(solver.name) {
            let path = path.with_extension("out");
            let answer = fs::read_to_string(&path).unwrap();
            let output = (solver.solve)(&input).unwrap_or_else(|error| panic!("{path:?}: {error}"));
            assert!(answer == naive::answer(solver.name, &input), "{path:?}: naive method differs");
            assert!(answer == output, "{path:?}: solver differs");
        }
    }
}

#[test]
fn the_snails_pins_are_those_of_the_naive_answers() {
    let short_hash = |text: &str| blake3::hash(text.as_bytes()).to_hex()[..16].to_owned();
    for name in ["square-snail", "triangle-snail"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("problems").join(name);
        let problem = problem::load(&path, &Cache::temporary().unwrap()).unwrap();
        let pins =
            problem.authoring.declarations.iter().map(|declared| declared.pin.unwrap().to_string());
        let naive = ["999\n", "1000\n"].map(|input| {
            format!("{}-{}", short_hash(input), short_hash(&naive::answer(name, input)))
        });
        assert_eq!(pins.collect::<Vec<_>>(), naive, "{name}");
    }
}

#[test]
fn no_problem_has_the_same_input_twice() {
    for solver in solvers::ALL {
        let mut seen = HashMap::new();
        for (path, input) in inputs(solver.name) {
            assert_eq!(seen.insert(input, path.clone()), None, "{path:?} repeats a case");
        }
    }
}
