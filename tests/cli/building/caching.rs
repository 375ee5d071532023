//! Tests that a build is reused exactly when its sources, toolchain and flags are the same.

use std::fs::File;

use super::write_script;
use crate::workspace::{Ran, Workspace, assert_verdict};

/// Adds a language in which every build makes a program that prints a different stamp.
fn add_stamp_language(workspace: &Workspace, flag: &str) {
    let tool = workspace.path("kit/bin/stamp");
    let table = format!(
        "[languages.stamp]\nextensions = ['st']\ntool = [{tool:?}]\nflags = ['{flag}']
        build = ['{{tool}}', '{{flags}}']\nrun = ['cat', '{{program}}/stamp']"
    );
    workspace.write("tribunal.toml", table);
}

#[test]
fn a_build_is_reused_until_its_source_flags_or_compiler_change() {
    const COMPILER: &str = "od -An -N12 -tx1 /dev/urandom > stamp";
    let workspace = Workspace::new();
    let stamp = |arguments: &[&str]| {
        let mut tribunal = workspace.command(&["run", "--config", "tribunal.toml"]);
        let ran = Ran::of(tribunal.args(arguments).env("TRIBUNAL_CACHE", workspace.path("cache")));
        assert_eq!(ran.code, Some(0), "{ran:?}");
        ran.stdout
    };
    write_script(&workspace, "kit/bin/stamp", COMPILER);
    add_stamp_language(&workspace, "-a");
    workspace.write("a.st", "one");
    workspace.write("copy/a.st", "one");
    let first = stamp(&["a.st"]);
    assert_eq!(stamp(&["a.st"]), first);
    assert_eq!(stamp(&["copy/a.st"]), first);
    assert_ne!(stamp(&["--no-cache", "a.st"]), first);

    let modified = workspace.path("a.st").metadata().unwrap().modified().unwrap();
    File::open(workspace.write("a.st", "two")).unwrap().set_modified(modified).unwrap();
    assert_ne!(stamp(&["a.st"]), first);

    add_stamp_language(&workspace, "-b");
    assert_ne!(stamp(&["copy/a.st"]), first);
    add_stamp_language(&workspace, "-a");
    assert_eq!(stamp(&["copy/a.st"]), first);

    write_script(&workspace, "kit/bin/stamp", &format!("{COMPILER} # a newer release"));
    assert_ne!(stamp(&["copy/a.st"]), first);
}

#[test]
fn overriding_the_flags_of_a_built_in_language_gives_no_stale_result() {
    let sum = Workspace::with_sum("");
    let source = "#include <stdio.h>\nint main() { printf(\"%d\", N); }";
    assert_verdict(&sum.judge("sum.c", source), "CE");
    for (value, verdict) in [(5, "AC"), (6, "WA")] {
        sum.write("tribunal.toml", format!("[languages.c]\nflags = ['-DN={value}']"));
        assert_verdict(&sum.judge("sum.c", source), verdict);
    }
}

#[test]
fn a_changed_header_gives_no_stale_result() {
    let sum = Workspace::with_sum("");
    sum.write("work/main.c", "#include <stdio.h>\n#include \"n.h\"\nint main() { puts(N); }");
    for (value, verdict) in [(5, "AC"), (6, "WA")] {
        sum.write("work/n.h", format!("#define N \"{value}\""));
        assert_verdict(&sum.run(&["judge", "--format", "json", "sum", "work"]).row(), verdict);
    }
}

#[test]
fn a_header_under_paths_is_read_again_once_it_changes() {
    let sum = Workspace::with_sum("");
    let folder = sum.write("course/inc/other.h", "").with_file_name("");
    let table = format!("[languages.c]\npaths = [{folder:?}]\nflags = ['-I', {folder:?}]");
    sum.write("tribunal.toml", table);
    let source = "#include <stdio.h>\n#include <n.h>\nint main() { printf(\"%d\", N); }";
    assert_verdict(&sum.judge("sum.c", source), "CE");
    for (value, verdict) in [(5, "AC"), (6, "WA")] {
        sum.write("course/inc/n.h", format!("#define N {value}"));
        assert_verdict(&sum.judge("sum.c", source), verdict);
    }
}

#[test]
fn a_regrade_runs_again_once_a_missing_library_is_installed() {
    let sum = Workspace::with_sum("");
    let (tool, site) = (sum.path("kit/bin/kit"), sum.path("kit/lib/v3/site"));
    write_script(&sum, "kit/bin/kit", &format!("cat {site:?}/five"));
    sum.write("kit/lib/v3/site/other", "");
    let table = format!(
        "[languages.kit]\nextensions = ['kit']\ntool = [{tool:?}]\nrun = ['{{tool}}']
        libraries = ['lib/v*/site']"
    );
    sum.write("tribunal.toml", table);
    sum.write("submissions/student-a/sum.kit", "five");
    let grade = || sum.run(&["grade", "--format", "json"]).row();
    assert_verdict(&grade(), "RE");
    assert_eq!(grade()["cases"][0]["reused"], true);
    sum.write("kit/lib/v3/site/five", "5");
    assert_verdict(&grade(), "AC");
}
