//! Cases that problem.toml declares are made on demand, and never change unseen.

use std::sync::LazyLock;

use super::expect::{Expect, column};
use crate::workspace::{SUM_C, Workspace};

const MANIFEST: &str = "problems/sum/problem.toml";
const TABLES: &str = "reference = 'sum.c'\ngenerator = 'gen.c'\n\n[[cases]]\nname = 'big/x'\ncount = 2\nargs = '40' # why\n";
/// Prints its argument and the seed.
const GEN_C: &str =
    "#include <stdio.h>\nint main(int n, char **v) { printf(\"%s %s\\n\", v[1], v[n - 1]); }";

fn declaring(manifest: &str) -> Workspace {
    let workspace = Workspace::with_sum(manifest);
    workspace.write("problems/sum/gen.c", GEN_C);
    workspace.write("problems/sum/sum.c", SUM_C);
    workspace
}

/// Returns the problem of `TABLES` with its cases pinned.
fn pinned() -> Workspace {
    // Pinning waits for a second, so the tests share one result.
    static PINNED_MANIFEST: LazyLock<String> = LazyLock::new(|| {
        let workspace = declaring(TABLES);
        workspace.run(&["generate", "sum"]).exits(0).prints("pins: 2 added");
        workspace.read(MANIFEST)
    });
    declaring(&PINNED_MANIFEST)
}

#[test]
fn an_unpinned_case_is_judged_and_earns_points_but_verify_warns() {
    let workspace = declaring(TABLES);
    let row = workspace.judge("a.c", SUM_C.replace("a + b", "b == 1 ? 0 : a + b"));
    assert_eq!(column(&row["cases"], "name"), "big/x-1 big/x-2 1");
    assert_eq!(column(&row["cases"], "verdict"), "WA AC AC");
    assert_eq!(row["score"].as_f64().unwrap().round(), 67.0);
    workspace
        .run(&["verify", "sum"])
        .exits(0)
        .prints_stderr("without a pin")
        .prints_stderr("big/x-2");
    assert_eq!(workspace.read(MANIFEST), TABLES);
    assert!(!workspace.path("problems/sum/cases/big").exists());
}

#[test]
fn pinned_cases_verify_without_a_warning() {
    pinned().run(&["verify", "--strict", "sum"]).exits(0);
}

#[test]
fn a_changed_reference_stops_every_command_until_it_is_pinned_anew() {
    let workspace = pinned();
    let before = workspace.read(MANIFEST);
    workspace.write("problems/sum/sum.c", SUM_C.replace("a + b", "b == 2 ? 0 : a + b"));
    workspace.write("class/student-a/sum.c", SUM_C);
    for command in [
        &["judge", "sum", "class/student-a/sum.c"][..],
        &["verify", "sum"],
        &["grade", "class"],
        &["generate", "sum"],
        &["export", "gradescope"],
    ] {
        let ran = workspace.run(command);
        ran.exits(2)
            .prints_stderr("the answer of case big/x-2 has changed")
            .prints_stderr("sum --update");
        assert!(!ran.stderr.contains("x-1"), "{ran:?}");
    }
    let ran = workspace.run(&["generate", "sum", "--update", "--write-cases"]);
    ran.exits(1).prints("1 would change");
    assert_eq!(workspace.read(MANIFEST), before);
    assert!(!workspace.path("problems/sum/cases/big").exists());
    workspace.run(&["generate", "sum", "--update", "--yes"]).exits(0).prints("1 replaced");
    workspace.run(&["verify", "--strict", "sum"]).exits(0);
}

#[test]
fn a_changed_generator_is_distinguished_from_a_changed_reference() {
    let workspace = pinned();
    workspace.write("problems/sum/gen.c", GEN_C.replace("%s %s", "%s 1%s"));
    workspace
        .run(&["verify", "sum"])
        .exits(2)
        .prints_stderr("the input of case big/x-1 has changed");
}

#[test]
fn a_pin_is_never_replaced_by_that_of_an_empty_answer() {
    let workspace = pinned();
    let before = workspace.read(MANIFEST);
    workspace.write("problems/sum/sum.c", SUM_C.replace("printf", "if (a < 9) printf"));
    workspace
        .run(&["generate", "sum", "--update", "--yes"])
        .exits(1)
        .prints_stderr("printed nothing");
    assert_eq!(workspace.read(MANIFEST), before);
}

#[test]
fn written_files_take_the_place_of_the_declaration() {
    let workspace = pinned();
    workspace.run(&["generate", "sum", "--write-cases"]).exits(0).prints("cases/big/x-2.out");
    let files =
        ["in", "out"].map(|end| workspace.read(format!("problems/sum/cases/big/x-2.{end}")));
    assert_eq!(files, ["40 2\n", "42\n"]);
    workspace.write("problems/sum/gen.c", "broken");
    let row = workspace.judge("a.c", SUM_C);
    assert_eq!(column(&row["cases"], "name"), "big/x-1 big/x-2 1");
}

#[test]
fn further_seeds_are_tried_until_the_validator_accepts() {
    let workspace = declaring(&format!("validator = 'valid.c'\n{TABLES}"));
    let validator = |test: &str| {
        let source = format!(
            "#include <stdio.h>\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); puts(\"too low\"); return {test}; }}"
        );
        workspace.write("problems/sum/valid.c", source);
    };
    validator("1");
    workspace
        .run(&["generate", "sum"])
        .exits(2)
        .prints_stderr("none of 100 seeds")
        .prints_stderr("too low");
    validator("b < 1500");
    workspace.run(&["generate", "sum", "--write-cases"]).exits(0);
    assert_eq!(workspace.read("problems/sum/cases/big/x-1.in"), "40 2001\n");
}

#[test]
fn an_input_that_a_built_in_reference_refuses_is_passed_over() {
    let workspace = Workspace::new();
    workspace.write("p/gen.c", "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **v) { printf(\"%d\\n\", atoi(v[1]) / 1000); }");
    workspace.write(
        "p/problem.toml",
        "reference = 'builtin:square-snail'\ncases = [{ name = 'a', program = 'gen.c' }]",
    );
    workspace.run(&["generate", "p", "--write-cases"]).exits(0);
    assert_eq!([workspace.read("p/cases/a.in"), workspace.read("p/cases/a.out")], ["1\n", "[1]\n"]);
}

#[test]
fn a_failing_generator_is_named_with_its_seed_by_the_commands_that_run_it() {
    let workspace = declaring(TABLES);
    workspace.write("problems/sum/gen.c", "int main(void) { return 3; }");
    workspace.write("class/student-a/sum.c", SUM_C);
    workspace.run(&["verify", "sum"]).exits(2).prints_stderr("case big/x-1: `gen.c 40 1` failed");
    workspace.run(&["list"]).exits(0).prints("sum");
    workspace.run(&["grade", "class", "--dry-run"]).exits(0);
}

#[test]
fn an_export_holds_what_makes_the_cases() {
    let workspace = declaring(&TABLES.replace("gen.c", "solutions/gen.c"));
    workspace.write("problems/sum/solutions/gen.c", GEN_C);
    workspace.run(&["export", "gradescope"]).exits(0);
    let zip = std::fs::File::open(workspace.path("autograder.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(zip).unwrap();
    assert!(zip.by_name("problems/sum/solutions/gen.c").is_ok());
}

#[cfg(feature = "web")]
#[test]
fn the_server_makes_the_cases_and_shows_a_declared_sample() {
    let workspace = declaring(&TABLES.replace("big/x", "sample/x").replace("40", "7310"));
    let server = crate::serving::server::Server::start(&workspace, &[]);
    server.client().get("/problems/sum").assert(200, "7312");
    let wrong = SUM_C.replace("a + b", "b == 2 ? 0 : a + b");
    assert_eq!(server.client().judged("sum", &wrong)["verdict"], "WA");
}

#[test]
fn a_generator_that_ignores_its_seed_is_not_pinned() {
    let workspace = declaring(TABLES);
    workspace.write(
        "problems/sum/gen.c",
        "#include <stdio.h>\n#include <time.h>\nint main(void) { printf(\"%ld 1\\n\", time(0) % 1000); }",
    );
    workspace.run(&["generate", "sum"]).exits(2).prints_stderr("another input each time");
    assert_eq!(workspace.read(MANIFEST), TABLES);
}

#[test]
fn pins_hold_when_a_checkers_cases_get_their_first_answers() {
    let workspace = Workspace::new();
    workspace.run(&["new", "sum", "--kind", "checker"]).exits(0);
    workspace
        .write(MANIFEST, workspace.read(MANIFEST) + "[[cases]]\nname = 'a'\nbounds = 'n = 99'\n");
    workspace.run(&["generate", "sum"]).exits(0).prints("4 written").prints("1 added");
    workspace.run(&["verify", "--strict"]).exits(0);
}

#[test]
fn without_a_reference_a_checkers_cases_stay_unanswered_beside_declared_ones() {
    let workspace = Workspace::new();
    workspace.run(&["new", "sum", "--kind", "checker"]).exits(0);
    let manifest = workspace.read(MANIFEST).replace("reference", "# reference");
    workspace.write(MANIFEST, manifest + "[[cases]]\nname = 'a'\nbounds = 'n = 99'\n");
    workspace.run(&["generate", "sum"]).exits(0).prints("1 added");
    assert!(!workspace.path("problems/sum/cases/1.out").exists());
}
