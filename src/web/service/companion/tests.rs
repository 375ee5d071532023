use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::error::CompanionError;
use super::save::{Saved, save_problem};
use crate::cache::Cache;
use crate::model::Problem;
use crate::units::ByteSize;

/// A temporary folder, with a folder of problems and a cache in it.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn folder(&self) -> PathBuf {
        self.0.path().join("problems")
    }

    /// Sends an ordinary problem, with `changes` to its keys.
    fn send(&self, changes: Value) -> Result<Saved, CompanionError> {
        let mut task = json!({
            "name": "A. 두 수의 합", "group": "Judge - Round 1", "url": "https://judge.example/1",
            "interactive": false, "memoryLimit": 128, "timeLimit": 1500,
            "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "", "output": "0\n"}],
            "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"size": 1},
        });
        task.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        save_problem(&self.folder(), task.to_string().as_bytes())
    }

    fn load(&self, changes: Value) -> (Problem, String) {
        let cache = Cache::open(&self.0.path().join("cache")).unwrap();
        let problem = crate::problem::load(&self.send(changes).unwrap().path, &cache).unwrap();
        assert_eq!(problem.info.warnings, [""; 0]);
        let statement = fs::read_to_string(&problem.info.statements[0].path).unwrap();
        (problem, statement)
    }

    fn count(&self) -> usize {
        fs::read_dir(self.folder()).map_or(0, Iterator::count)
    }
}

#[test]
fn a_saved_problem_loads_with_its_limits_and_samples() {
    let home = Home::new();
    let (problem, statement) = home.load(json!({}));
    assert_eq!((&*problem.info.id, &*problem.info.title), ("a-두-수의-합", "A. 두 수의 합"));
    assert_eq!(problem.info.tags, ["Judge", "Round 1"]);
    assert_eq!(problem.spec.run.limits.time, Duration::from_millis(1500));
    assert_eq!(problem.spec.run.limits.memory, ByteSize::mib(128));
    assert_eq!(problem.spec.cases.iter().filter(|case| case.sample).count(), 2);
    assert_eq!(fs::read(&problem.spec.cases[0].answer).unwrap(), b"3\n");
    assert!(problem.spec.scoring.root.max_score() > 0.0);
    assert!(statement.contains("<https://judge.example/1>"));
    assert_eq!(home.count(), 1);
}

#[test]
fn named_files_are_kept_and_a_pattern_becomes_standard_streams() {
    let file = |name| json!({"type": "file", "fileName": name});
    let (named, _) = Home::new().load(json!({"input": file("a.in"), "output": file("a.out")}));
    assert_eq!(named.spec.run.staging.input_names, [Path::new("a.in")]);
    assert_eq!(named.spec.run.staging.output_name, Some("a.out".into()));
    let pattern = json!({"type": "regex", "pattern": "a_.*[.]txt"});
    let (plain, statement) = Home::new().load(json!({"input": pattern, "output": file("a.out")}));
    assert!(
        plain.spec.run.staging.input_names.is_empty()
            && plain.spec.run.staging.output_name.is_none()
    );
    assert!(statement.contains("standard input"));
}

#[test]
fn an_unreadable_limit_is_the_default_and_the_statement_says_so() {
    let (problem, statement) = Home::new().load(json!({"timeLimit": null, "memoryLimit": 0}));
    assert_eq!(problem.spec.run.limits, Default::default());
    assert_eq!(statement.matches("is not known").count(), 2);
}

#[test]
fn any_name_gives_a_safe_id_and_stays_text() {
    let long = "가".repeat(500);
    for (name, id) in
        [("../../x", "x"), ("?!", "problem"), ("a\"\n[run]", "a-run"), (&long, &long[..180])]
    {
        assert_eq!(Home::new().load(json!({"name": name})).0.info.id, id);
    }
    let (_, statement) = Home::new().load(json!({"name": "<b>$x$"}));
    assert!(statement.starts_with("# \\<b\\>\\$x\\$\n"), "{statement}");
}

#[test]
fn the_same_problem_again_changes_nothing_even_after_a_rename() {
    let home = Home::new();
    let path = home.folder().join("mine");
    fs::rename(home.send(json!({})).unwrap().path, &path).unwrap();
    fs::write(path.join("statement.md"), "notes").unwrap();
    for changes in [json!({}), json!({"name": "A. Sum of Two"})] {
        assert_eq!(home.send(changes).unwrap(), Saved { path: path.clone(), is_new: false });
    }
    assert_eq!((fs::read(path.join("statement.md")).unwrap(), home.count()), (b"notes".into(), 1));
}

#[test]
fn other_problems_of_one_name_or_one_page_get_folders_of_their_own() {
    let home = Home::new();
    fs::create_dir_all(home.folder().join("Two_Sum")).unwrap();
    let id = |changes| home.load(changes).0.info.id;
    assert_eq!(id(json!({"name": "Two Sum"})), "two-sum-2");
    assert_eq!(id(json!({"name": "Two Sum", "url": "https://judge.example/2"})), "two-sum-3");
    assert_eq!(id(json!({"name": "B", "tests": [{"input": "5\n", "output": "6\n"}]})), "b");
}

#[test]
fn what_cannot_be_judged_is_refused_and_leaves_nothing() {
    let home = Home::new();
    let file = |name| json!({"type": "file", "fileName": name});
    for (changes, message) in [
        (json!({"interactive": true}), "is interactive"),
        (json!({"tests": []}), "without samples"),
        (json!({"tests": vec![json!({"input": "", "output": ""}); 201]}), "more than 200"),
        (json!({"tests": 3}), "not a problem from"),
        (json!({"url": "javascript:void(0)"}), "web address"),
        (json!({"input": file("../a")}), "plain file name"),
        (json!({"input": file("a"), "output": file("a")}), "same file"),
    ] {
        let error = home.send(changes).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert_eq!(home.count(), 0);
}

#[test]
fn nothing_is_saved_inside_a_problem() {
    let home = Home::new();
    fs::create_dir_all(home.folder().join("cases")).unwrap();
    assert!(matches!(home.send(json!({})), Err(CompanionError::InsideProblem(_))));
}
