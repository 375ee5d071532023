//! Finds files that import each other in a circle.
//!
//! A file *imports* another if, outside its tests, it names an item which the other defines. It
//! makes no difference through which re-exports the name passes. A `mod` line or a `pub use` is no
//! import. Templates are not searched.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::resolve::Resolver;
use crate::scan::{Mention, MentionKind, Sources};

/// For each file, the files that it imports and the names that it takes from each.
type Imports<'a> = BTreeMap<&'a str, BTreeMap<&'a str, BTreeSet<&'a str>>>;

/// Describes the shortest circle through each file that is on one, with a line for each import.
pub fn find(sources: &Sources) -> Vec<String> {
    let imports = imports_between_files(sources);
    let mut circles = BTreeSet::new();
    for file in imports.keys() {
        if let Some(mut circle) = shortest_circle(file, &imports) {
            // Starting at its first file by name, a circle is the same whichever file found it.
            let first = (0..circle.len()).min_by_key(|&index| circle[index]).unwrap();
            circle.rotate_left(first);
            circles.insert(circle);
        }
    }
    circles.iter().map(|circle| describe(circle, &imports)).collect()
}

fn imports_between_files(sources: &Sources) -> Imports<'_> {
    let resolver = Resolver::new(sources);
    let mut imports = Imports::new();
    for file in &sources.files {
        let by_file = imports.entry(&file.name).or_default();
        for mention in file.mentions.iter().filter(|mention| can_import(mention)) {
            if let Some(definition) = resolver.definition(mention)
                && definition.file != file.name
            {
                by_file.entry(definition.file).or_default().insert(definition.name);
            }
        }
    }
    imports
}

fn can_import(mention: &Mention) -> bool {
    match mention.kind {
        _ if mention.is_in_test => false,
        MentionKind::Use { is_reexport, .. } => !is_reexport,
        MentionKind::Code => true,
        MentionKind::LocalName => false,
    }
}

/// Searches breadth first for a way from `start` back to itself, and returns the files on it.
fn shortest_circle<'a>(start: &'a str, imports: &Imports<'a>) -> Option<Vec<&'a str>> {
    let mut seen = BTreeSet::new();
    let mut ways = VecDeque::from([vec![start]]);
    while let Some(way) = ways.pop_front() {
        for &next in imports[way[way.len() - 1]].keys() {
            if next == start {
                return Some(way);
            }
            if seen.insert(next) {
                ways.push_back([&way[..], &[next]].concat());
            }
        }
    }
    None
}

fn describe(circle: &[&str], imports: &Imports<'_>) -> String {
    let mut lines = Vec::new();
    for (index, file) in circle.iter().enumerate() {
        let next = circle[(index + 1) % circle.len()];
        let names: Vec<_> = imports[file][next].iter().copied().collect();
        lines.push(format!("{file} uses {} of {next}", names.join(", ")));
    }
    lines.join("\n")
}

mod tests {
    use super::*;

    const NONE: [&str; 0] = [];

    fn circles_of(files: &[(&str, &str)]) -> Vec<String> {
        find(&Sources::scan(files))
    }

    /// Returns the circles of a module `m` whose `b.rs` defines `B` and `make`, and uses `a.rs`.
    fn circles_with(parent: &str, a: &str) -> Vec<String> {
        circles_of(&[
            ("m/mod.rs", &format!("mod a; mod b; {parent}")),
            ("m/a.rs", &format!("pub struct A; {a}")),
            ("m/b.rs", "use super::a::A; pub enum B {} pub const fn make() {}"),
        ])
    }

    #[test]
    fn a_circle_of_siblings_is_found_however_the_import_is_written() {
        for (parent, a) in [
            ("", "use super::b::B;"),
            ("", "use crate::m::{b::{B as Other}};"),
            ("", "use super::b; fn f() { b::B::new() }"),
            ("", "use super::b::{self as other}; fn f(_: other::B) {}"),
            ("", "use super::b::*; fn f(_: B) {}"),
            ("", "use super::b::B::*;"),
            ("", "fn f() { format!(\"{}\", super::b::B::NAME) }"),
            ("", "mod inner { use super::super::b::B; }"),
            ("", "#[serde(from = \"super::b::B\")] struct S;"),
            ("pub use b::B;", "use super::B;"),
            ("pub use b::B;", "use crate::m::B;"),
            ("pub use b::B;", "use super::*; fn f(_: B) {}"),
            ("pub(crate) use self::b::B as Other;", "use super::Other;"),
            ("pub use a::*; pub use b::*;", "use super::B;"),
            ("use b::B;", "use super::B;"),
        ] {
            let expected = "m/a.rs uses B of m/b.rs\nm/b.rs uses A of m/a.rs";
            assert_eq!(circles_with(parent, a), [expected], "{parent} {a}");
        }
    }

    #[test]
    fn what_only_looks_like_an_import_closes_no_circle() {
        for (parent, a) in [
            ("pub use a::A; pub use b::B;", ""),
            ("", "pub use super::b::B;"),
            ("", "/// See [`super::b::B`].\nconst S: &str = \"super::b::B\";"),
            ("", "#[cfg(test)] mod tests { use crate::m::b::B; }"),
            ("", "use super::b::*; fn f(make: u8) { make.make() }"),
            ("", "use super::b::*; use other::B; fn f(_: B) {}"),
            ("pub use other::B; pub use b::*;", "use super::B;"),
            ("pub use a::*;", "pub use super::*; use anyhow::anyhow; fn f(_: Unknown) {}"),
        ] {
            assert_eq!(circles_with(parent, a), NONE, "{parent} {a}");
        }
    }

    #[test]
    fn a_parent_may_not_use_a_child_that_uses_its_items() {
        for parent in [
            "use child::run;",
            "fn f() { child::run() }",
            "pub use child::run; fn f() { run() }",
            "pub use child::*; fn f() { run::<u8>() }",
        ] {
            let found = circles_of(&[
                ("m/mod.rs", &format!("mod child; struct Shared; {parent}")),
                ("m/child.rs", "use super::Shared; pub fn run() {}"),
            ]);
            let expected = "m/child.rs uses Shared of m/mod.rs\nm/mod.rs uses run of m/child.rs";
            assert_eq!(found, [expected], "{parent}");
        }
    }

    #[test]
    fn a_parent_may_declare_and_reexport_a_child_that_uses_its_items() {
        let found = circles_of(&[
            ("m/mod.rs", "mod child; pub use child::run; struct Shared { run: u8 }"),
            ("m/child.rs", "use super::Shared; pub fn run() {}"),
        ]);
        assert_eq!(found, NONE);
    }

    #[test]
    fn a_file_of_tests_is_on_no_circle() {
        let found = circles_of(&[
            ("m/mod.rs", "#[cfg(test)] mod checks;"),
            ("m/checks/mod.rs", "mod a; struct Shared; fn f() { a::run() }"),
            ("m/checks/a.rs", "use super::Shared; pub fn run() {}"),
        ]);
        assert_eq!(found, NONE);
    }

    #[test]
    fn a_function_is_told_from_the_module_of_the_same_name() {
        let found = circles_of(&[
            ("m/mod.rs", "mod a; mod load; pub use load::load;"),
            ("m/a.rs", "use super::load; pub struct A;"),
            ("m/load.rs", "use super::a::A; pub fn load() {}"),
        ]);
        assert_eq!(found, ["m/a.rs uses load of m/load.rs\nm/load.rs uses A of m/a.rs"]);
    }

    #[test]
    fn an_item_that_a_macro_makes_belongs_to_the_file_that_calls_the_macro() {
        let found = circles_of(&[
            ("a.rs", "use crate::b::B; item!(A);"),
            ("b.rs", "use crate::a::A; item!(B);"),
        ]);
        assert_eq!(found, ["a.rs uses B of b.rs\nb.rs uses A of a.rs"]);
    }

    #[test]
    fn each_circle_is_shown_once_with_all_its_files_and_names() {
        let found = circles_of(&[
            ("a.rs", "use crate::b::{B, make}; pub struct A;"),
            ("b.rs", "use crate::c::C; pub struct B; pub fn make() {}"),
            ("c.rs", "use crate::{a::A, d::D}; pub struct C;"),
            ("d.rs", "use crate::c::C; pub struct D;"),
            ("outside.rs", "use crate::a::A;"),
        ]);
        let expected = [
            "a.rs uses B, make of b.rs\nb.rs uses C of c.rs\nc.rs uses A of a.rs",
            "c.rs uses D of d.rs\nd.rs uses C of c.rs",
        ];
        assert_eq!(found, expected);
    }
}
