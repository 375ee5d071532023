//! Time limits that are inferred, and solutions that come close to a limit.

use super::icpc::{double, printing};
use crate::workspace::{Workspace, assert_verdict};

/// Returns a right solution that first uses up CPU time. `milliseconds` is a C expression in `n`.
fn burning(milliseconds: &str) -> String {
    let burn = format!("while (clock() < ({milliseconds}) * 1000L); printf");
    format!("#include <time.h>\n{}", printing("2 * n").replace("printf", &burn))
}

fn without_limit(yaml: &str) -> Workspace {
    let workspace = double(yaml);
    std::fs::remove_file(workspace.path("double/.timelimit")).unwrap();
    workspace
}

#[test]
fn a_missing_limit_is_inferred_by_the_formats_rule_shown_and_kept() {
    // The legacy format multiplies the slowest run by 5, and 2025-09 by 2.
    for (version, limit) in [("legacy", 800), ("2025-09", 400)] {
        let yaml = format!("problem_format_version: {version}\nlimits: {{time_resolution: 0.4}}\n");
        let workspace = without_limit(&yaml);
        workspace.write("double/submissions/accepted/slow.c", burning("n == 50 ? 90 : 0"));
        workspace.write("mine.c", printing("2 * n"));
        let verified = workspace.run(&["verify", "--format", "json", "double"]);
        assert_eq!(verified.row()["time_limit_ms"], limit, "{verified:?}");
        let judged = workspace.run(&["judge", "--format", "json", "double", "mine.c"]);
        let note = verified.stderr.lines().find(|line| line.contains("inferred from")).unwrap();
        assert!(judged.stderr.contains(note), "{judged:?}");
    }
}

#[test]
fn an_inferred_limit_can_be_scaled_or_replaced() {
    let workspace = without_limit("");
    let solution = "double/submissions/accepted/right.c";
    workspace.write(solution, printing("2 * n"));
    for (flag, value, limit) in [("--time-scale", "2", 2000), ("--time-limit", "7", 7000)] {
        let ran = workspace.run(&["judge", "--format", "json", flag, value, "double", solution]);
        assert_eq!(ran.row()["time_limit_ms"], limit, "{ran:?}");
    }
}

#[test]
fn without_a_solution_that_passes_no_limit_is_made_up() {
    let workspace = without_limit("");
    workspace.write("double/submissions/accepted/wrong.c", printing("n"));
    let ran = workspace.run(&["judge", "double", "double/submissions/accepted/wrong.c"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("give one with --time-limit"), "{ran:?}");
}

#[test]
fn solutions_close_to_the_limit_are_flagged_on_both_sides() {
    let workspace = double("limits: {time_safety_margin: 4}\n");
    workspace.write("double/.timelimit", "0.1\n");
    for (name, milliseconds) in [
        ("accepted/tight", "n == 50 ? 30 : 0"),
        ("time_limit_exceeded/barely", "n == 50 ? 200 : 0"),
        // Its first failure is close to the limit, but a later case is far beyond it.
        ("time_limit_exceeded/later", "n == 50 ? 9000 : n == 2 ? 200 : 0"),
    ] {
        workspace.write(format!("double/submissions/{name}.c"), burning(milliseconds));
    }
    let ran = workspace.run(&["verify", "double"]);
    let is_flagged = |name| ran.stderr.contains(&format!("{name}.c is close to the time limit"));
    assert_eq!(
        (ran.code, ["tight", "barely", "later"].map(is_flagged)),
        (Some(0), [true, true, false]),
        "{ran:?}"
    );
}

#[test]
fn a_case_that_is_linked_into_two_groups_runs_once() {
    let workspace = double("");
    for extension in ["in", "ans"] {
        let link = workspace.path(format!("double/data/secret/b/2.{extension}"));
        std::os::unix::fs::symlink(format!("../a/1.{extension}"), link).unwrap();
    }
    workspace.write("mine.c", burning("5"));
    let row = workspace.run(&["judge", "--format", "json", "double", "mine.c"]).row();
    assert_verdict(&row, "AC");
    let first = &row["cases"][1];
    let linked = &row["cases"][3];
    assert_eq!(linked["name"], "secret/b/2");
    assert_eq!([&first["cpu_ms"], &first["wall_ms"]], [&linked["cpu_ms"], &linked["wall_ms"]]);
}

#[test]
fn a_limit_is_inferred_again_when_an_included_file_changes() {
    let workspace = without_limit("limits: {time_multiplier: 15}\n");
    workspace.write(
        "double/submissions/accepted/a.c",
        format!("#include \"load.h\"\n{}", burning("n == 50 ? LOAD : 0")),
    );
    let limit = |load| {
        workspace.write("double/include/c/load.h", format!("#define LOAD {load}\n"));
        workspace.run(&["verify", "--format", "json", "double"]).row()["time_limit_ms"].take()
    };
    assert_eq!([limit(0), limit(70)], [1000, 2000]);
}

#[test]
fn a_limit_is_inferred_again_when_a_solution_moves_to_another_folder() {
    let workspace =
        without_limit("problem_format_version: 2025-09\nlimits: {time_multiplier: 15}\n");
    let slow = burning("n == 50 ? 70 : 0").replace("2 * n", "n");
    workspace.write("double/submissions/accepted/a.c", printing("2 * n"));
    workspace.write("mine.c", printing("2 * n"));
    let limit = |folder| {
        let solution = format!("double/submissions/{folder}/slow.c");
        workspace.write(&solution, &slow);
        let mut row = workspace.run(&["judge", "--format", "json", "double", "mine.c"]).row();
        std::fs::remove_file(workspace.path(solution)).unwrap();
        row["time_limit_ms"].take()
    };
    // Its time counts only where it is meant to be wrong.
    assert_eq!([limit("accepted"), limit("wrong_answer")], [1000, 2000]);
}

#[test]
fn running_on_past_the_limit_to_see_the_margin_does_not_change_a_verdict() {
    let workspace = double("limits: {time_safety_margin: 20, memory: 32}\n");
    workspace.write("double/.timelimit", "0.1\n");
    let hog = burning("n == 50 ? 200 : 0")
        .replace("printf(", "for (long i = 0; n == 50; i += 4096) hoard[i] = 1; printf(");
    workspace.write(
        "double/submissions/time_limit_exceeded/hog.c",
        format!("volatile char hoard[1 << 28];\n{hog}"),
    );
    assert_verdict(&workspace.run(&["verify", "--format", "json", "double"]).row(), "TLE");
}

#[test]
fn an_export_takes_a_stated_limit_along_and_refuses_to_guess_one() {
    let export = ["export", "gradescope", "--problems", "double", "--out", "out.zip"];
    let ran = double("").run(&export);
    assert_eq!(ran.code, Some(0), "{ran:?}");
    assert!(without_limit("").run(&export).stderr.contains("a file named .timelimit"));
}
