//! Checks source files against the two tables of docs/architecture.md.
//!
//! A *layer* is a top-level module. The first table lists every layer, and an import must lead to
//! a later row. The second keeps some names, such as `tokio`, to some modules.

use std::collections::BTreeSet;
use std::path::Path;

use crate::scan::{Mention, SourceFile, Sources};
use crate::tables::{self, LayerRow, Restriction};

/// Returns a sentence for each way in which the sources break the page's tables.
pub fn violations(page: &str, sources: &Sources) -> Vec<String> {
    let rows = tables::layer_rows(page);
    let restrictions = tables::restrictions(page);

    let mut found = mistakes_in_table(&rows, sources);
    for file in &sources.files {
        found.extend(forbidden_imports(file, &rows, sources));
        for restriction in &restrictions {
            found.extend(forbidden_names(file, restriction));
        }
    }
    found
}

/// Checks that the first table lists each layer once, and nothing else.
fn mistakes_in_table(rows: &[LayerRow<'_>], sources: &Sources) -> Vec<String> {
    let present: BTreeSet<_> = sources.files.iter().map(SourceFile::layer).collect();
    let mut listed = BTreeSet::new();
    let mut found = Vec::new();
    for &layer in rows.iter().flat_map(|row| &row.modules) {
        if !listed.insert(layer) {
            found.push(format!("`{layer}` is in the table twice"));
        } else if !present.contains(layer) {
            found.push(format!("`{layer}` is in the table, but not in src/"));
        }
    }
    for layer in present.difference(&listed) {
        found.push(format!("`{layer}` is in src/, but not in the table"));
    }
    found
}

fn forbidden_imports(file: &SourceFile, rows: &[LayerRow<'_>], sources: &Sources) -> Vec<String> {
    let row_of = |layer| rows.iter().position(|row| row.modules.contains(&layer));
    let Some(own_row) = row_of(file.layer()) else { return Vec::new() };

    let mut found = Vec::new();
    for layer in imported_layers(file, sources) {
        let reason = match row_of(layer) {
            None => "is no layer",
            Some(row) if row < own_row => "is above it",
            Some(row) if row == own_row => "is in its own row",
            Some(_) if rows[own_row].imports_nothing => "its row forbids",
            Some(_) => continue,
        };
        found.push(format!("{} imports `{layer}`, which {reason}", file.name));
    }
    found
}

/// Returns the other layers whose items or templates a file uses.
fn imported_layers<'a>(file: &'a SourceFile, sources: &'a Sources) -> BTreeSet<&'a str> {
    let mut layers: BTreeSet<_> = file.mentions.iter().filter_map(layer_through_root).collect();
    for template in &file.templates {
        let owners =
            sources.files.iter().filter(|other| Path::new(&other.name).ends_with(template));
        layers.extend(owners.map(SourceFile::layer));
    }
    layers.remove(file.layer());
    layers
}

/// Returns the layer that a path enters from the crate's root, if it goes up that far. A path that
/// ends at the root gives `*`, since it opens every layer.
fn layer_through_root(mention: &Mention) -> Option<&str> {
    let mut depth = mention.module.len();
    for segment in &mention.segments {
        match segment.as_str() {
            "self" => {}
            "crate" => depth = 0,
            "super" => depth = depth.saturating_sub(1),
            layer => return (depth == 0).then_some(layer),
        }
    }
    (depth == 0).then_some("*")
}

fn forbidden_names(file: &SourceFile, restriction: &Restriction<'_>) -> Vec<String> {
    let stem = Path::new(&file.name).with_extension("");
    if restriction.modules.iter().any(|module| stem.starts_with(module)) {
        return Vec::new();
    }

    let mut found = Vec::new();
    for name in &restriction.names {
        let segments: Vec<_> = name.split("::").collect();
        let is_forbidden = |mention: &Mention| {
            let is_exempt = restriction.exempts_tests && mention.is_in_test;
            !is_exempt && mention.segments.windows(segments.len()).any(|part| part == segments)
        };
        if file.mentions.iter().any(is_forbidden) {
            found.push(format!("{} uses `{name}`", file.name));
        }
    }
    found
}

mod tests {
    use super::*;

    const PAGE: &str = "
| In `src/` | Its job |
| --- | --- |
| `top` | Calls `left`. |
| `left`, `right` | Work. |
| `low` | Helps. |

| This | Is only in | Why |
| --- | --- | --- |
| `tokio`, `println!`, `io::stdout` | `top` | So `right` never waits. |
| `unsafe` | `low` | |
| `libc` | `low`, outside tests | |
| `axum` | `top/http` | |
";

    const NONE: [&str; 0] = [];

    /// Returns the violations of a project with these files, and an empty one for each layer.
    fn violations_of(files: &[(&str, &str)]) -> Vec<String> {
        let empty = [("top/page.html", ""), ("left/mod.rs", ""), ("right.rs", ""), ("low.rs", "")];
        violations(PAGE, &Sources::scan(&[&empty, files].concat()))
    }

    #[test]
    fn an_import_that_goes_up_is_found_however_it_is_written() {
        for (file, text) in [
            ("left/a.rs", "use crate::top::Thing;"),
            ("left/a.rs", "use crate::{low::{a, b as c}, top};"),
            ("left/a.rs", "use {std::fmt, crate::top::*};"),
            ("left/a.rs", "fn f(x: crate::top::List<u8>) {}"),
            ("left/a.rs", "fn f() { crate::top::make::<u8>() }"),
            ("left/a.rs", "fn f() -> impl Sized + use<> { crate::top::make() }"),
            ("left/a.rs", "struct S(pub (crate::top::A, u8));"),
            ("left/a.rs", "fn f() { format!(\"{}\", crate::top::NAME) }"),
            ("left/a.rs", "macro_rules! m { () => { $crate::top::f() } }"),
            ("left/a.rs", "use super::super::top;"),
            ("left/a.rs", "use super::{b, super::top};"),
            ("left/mod.rs", "use super::top;"),
            ("left/mod.rs", "#[cfg(test)] mod tests { use super::super::top; }"),
            ("left/a.rs", "#[serde(with = \"crate::top::form\")] struct S;"),
            ("left/a.rs", "#[template(source = \"{{ crate::top::f() }}\")] struct S;"),
            ("left/a.rs", "#[template(path = \"page.html\")] struct S;"),
            ("left/a.html", "<p>{{ crate::top::f() }}</p>"),
            ("left/a.html", "{% include \"page.html\" %}"),
        ] {
            let expected = format!("{file} imports `top`, which is above it");
            assert_eq!(violations_of(&[(file, text)]), [expected], "{text}");
        }
    }

    #[test]
    fn imports_that_go_down_or_stay_inside_a_layer_pass() {
        for (file, text) in [
            ("left/a.rs", "use crate::{left::b, low::{self, top}};"),
            ("left/a.rs", "use super::top; use self::right::*; use crate::{low as top};"),
            ("left/mod.rs", "mod tests { use super::*; use super::top; }"),
            ("left/mod.rs", "pub(crate) struct S(pub(super) u8);"),
            ("top/a.rs", "fn f() { crate::right::f() }"),
        ] {
            assert_eq!(violations_of(&[(file, text)]), NONE, "{text}");
        }
    }

    #[test]
    fn comments_and_strings_do_not_count() {
        for text in [
            "//! crate::top\n/// [`crate::top`]\nfn f() {} // unsafe crate::top",
            "const S: &str = \"crate::top unsafe println!()\";",
        ] {
            assert_eq!(violations_of(&[("left/a.rs", text)]), NONE, "{text}");
        }
    }

    #[test]
    fn layers_of_one_row_may_not_import_each_other() {
        assert_eq!(
            violations_of(&[("left/a.rs", "use crate::right;"), ("right.rs", "use crate::left;")]),
            [
                "left/a.rs imports `right`, which is in its own row",
                "right.rs imports `left`, which is in its own row"
            ]
        );
    }

    #[test]
    fn of_a_circle_across_rows_the_step_that_goes_up_is_named() {
        let files = [
            ("top/a.rs", "use crate::right;"),
            ("right.rs", "use crate::low;"),
            ("low.rs", "use crate::top;"),
        ];
        assert_eq!(violations_of(&files), ["low.rs imports `top`, which is above it"]);
    }

    #[test]
    fn importing_the_crates_root_is_forbidden() {
        for text in
            ["use crate::*;", "use super::*;", "use crate as all;", "use crate::{self as all};"]
        {
            let found = violations_of(&[("low.rs", text)]);
            assert_eq!(found, ["low.rs imports `*`, which is no layer"], "{text}");
        }
    }

    #[test]
    fn a_restricted_name_is_found_outside_its_modules() {
        for (file, text, name) in [
            ("right.rs", "use tokio::sync;", "tokio"),
            ("right.rs", "#[tokio::main] fn f() {}", "tokio"),
            ("right.rs", "#[cfg(test)] mod tests { use tokio::sync; }", "tokio"),
            ("right.rs", "fn f() { std::println!(\"x\") }", "println!"),
            ("right.rs", "use std::io::{self, stdout};", "io::stdout"),
            ("right.rs", "fn f() { unsafe { g() } }", "unsafe"),
            ("top/mod.rs", "use axum::Router;", "axum"),
            ("top/https.rs", "use axum::Router;", "axum"),
        ] {
            assert_eq!(violations_of(&[(file, text)]), [format!("{file} uses `{name}`")]);
        }
    }

    #[test]
    fn a_restricted_name_passes_inside_its_modules() {
        for (file, text) in [
            ("top/a.rs", "fn f() { tokio::spawn(println!()) }"),
            ("low.rs", "unsafe fn f() {}"),
            ("top/http.rs", "use axum::Router;"),
            ("top/http/pages/a.rs", "use axum::Router;"),
        ] {
            assert_eq!(violations_of(&[(file, text)]), NONE, "{file}");
        }
    }

    #[test]
    fn a_row_may_exempt_tests() {
        let files = [
            ("left/a.rs", "#[cfg(test)] mod tests { use libc::kill; }"),
            ("left/b.rs", "#[cfg(all(test, unix))] #[inline] pub fn f() { libc::kill() }"),
            ("left/c.rs", "#[cfg(test)] pub mod checks;"),
            ("left/c/checks/deep.rs", "use libc::kill;"),
        ];
        assert_eq!(violations_of(&files), NONE);
    }

    #[test]
    fn code_beside_tests_is_not_exempt() {
        for text in [
            "#[cfg(test)] mod tests {} use libc::kill;",
            "#[cfg(test)] use std::fs; fn f() { libc::kill() }",
            "#[cfg(not(test))] use libc::kill;",
            "#[cfg(any(test, unix))] use libc::kill;",
        ] {
            assert_eq!(violations_of(&[("right.rs", text)]), ["right.rs uses `libc`"], "{text}");
        }
    }

    #[test]
    fn the_table_lists_each_layer_once_and_no_other() {
        let found = violations_of(&[("new/mod.rs", "")]);
        assert_eq!(found, ["`new` is in src/, but not in the table"]);

        let sources = Sources::scan(&[("top.rs", ""), ("left.rs", ""), ("low.rs", "")]);
        assert_eq!(violations(PAGE, &sources), ["`right` is in the table, but not in src/"]);

        let page = PAGE.replace("`right`", "`top`");
        assert_eq!(violations(&page, &sources), ["`top` is in the table twice"]);
    }
}
