//! Holds the code in `src/` to the two tables in docs/architecture.md, and keeps it free of import
//! circles.
//!
//! `tokens` and `scan` find the paths that each file names. `rules` checks them against the tables.
//! `resolve` follows each path to the file that defines its item, and `circles` searches those
//! imports. The tests in this file run on the real project, and the others on made-up files.

mod circles;
mod resolve;
mod rules;
mod scan;
mod tables;
mod tokens;

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use walkdir::WalkDir;

use scan::Sources;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

static PROJECT: LazyLock<Sources> = LazyLock::new(|| Sources::scan(&project_files()));

fn architecture_page() -> String {
    fs::read_to_string(Path::new(REPOSITORY).join("docs/architecture.md")).unwrap()
}

/// Returns each Rust source and template with its path under `src/`. The crate's two roots are
/// left out, because they belong to no layer, and so are the adapters, which are programs of their own.
fn project_files() -> Vec<(String, String)> {
    let src = Path::new(REPOSITORY).join("src");
    let mut files = Vec::new();
    for entry in WalkDir::new(&src) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&src).unwrap().display().to_string();
        let is_code = name.ends_with(".rs") || name.ends_with(".html");
        if is_code
            && name != "lib.rs"
            && name != "main.rs"
            && !name.starts_with("language/adapters/")
        {
            files.push((name, fs::read_to_string(&path).unwrap()));
        }
    }
    files
}

#[test]
fn the_code_keeps_to_the_architecture_page() {
    let found = rules::violations(&architecture_page(), &PROJECT);
    assert!(found.is_empty(), "mend the code or docs/architecture.md:\n{}", found.join("\n"));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let found = circles::find(&PROJECT);
    assert!(
        found.is_empty(),
        "move what these files share into a file of its own:\n\n{}",
        found.join("\n\n")
    );
}

#[test]
fn the_real_page_forbids_what_the_design_rests_on() {
    let sources = Sources::scan(&[
        ("judge/a.rs", "use crate::cli; fn f() { unsafe { tokio::spawn(println!()) } }"),
        ("judge/b.rs", "use {libc, rustix, landlock, seccompiler};"),
        ("web/a.rs", "use {axum, hyper};"),
        ("shape/a.rs", "use crate::units;"),
    ]);
    let found = rules::violations(&architecture_page(), &sources);
    for expected in [
        "judge/a.rs imports `cli`, which is above it",
        "judge/a.rs uses `tokio`",
        "judge/a.rs uses `unsafe`",
        "judge/a.rs uses `println!`",
        "judge/b.rs uses `libc`",
        "judge/b.rs uses `rustix`",
        "judge/b.rs uses `landlock`",
        "judge/b.rs uses `seccompiler`",
        "web/a.rs uses `axum`",
        "web/a.rs uses `hyper`",
        "shape/a.rs imports `units`, which its row forbids",
    ] {
        assert!(found.contains(&expected.to_owned()), "no {expected:?} in {found:#?}");
    }
}
