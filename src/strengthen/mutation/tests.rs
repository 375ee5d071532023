//! Which mutants a source has.

use super::mutations;
use crate::config::Config;
use crate::language::{Catalog, tokenize};

fn mutants(language: &str, text: &str) -> Vec<String> {
    let catalog = Catalog::new(&Config::default()).unwrap();
    let tokens = tokenize(text, catalog.named(language).unwrap());
    let mut all = Vec::from_iter(mutations(text, &tokens, 1).iter().map(|it| it.apply(text)));
    all.sort();
    all
}

#[test]
fn a_condition_loses_its_bounds_its_clauses_and_its_branch() {
    assert_eq!(
        mutants("c", "if (i<n && f(a, b)) g();"),
        [
            "if ( f(a, b)) g();",
            "if (0 == 1) g();",
            "if (i<=n && f(a, b)) g();",
            "if (i<n ) g();",
            "if (i<n || f(a, b)) g();"
        ]
    );
    assert!(
        mutants("python", "if (a) > b[i:j] or c: pass").contains(&"if 0 == 1: pass".to_owned())
    );
}

#[test]
fn comments_strings_imports_and_type_brackets_stay() {
    let text = "#include <bits/stdc++.h>\nmap<string, pair<char, bool>> m; // a < 1\nset<char> s = \"1 < 2\";";
    assert_eq!(mutants("cpp", text), [""; 0]);
}

#[test]
fn sizes_infinities_and_types_become_too_small() {
    let all = mutants("cpp", "long long a[1005]; long long best = LLONG_MAX;");
    for expected in [
        "long long a[1000]; long long best = LLONG_MAX;",
        "long long a[100]; long long best = LLONG_MAX;",
        "long long a[1005]; long long best = 1000000000;",
        "int a[1005]; int best = LLONG_MAX;",
        "long long a[1005]; int best = LLONG_MAX;",
    ] {
        assert!(all.contains(&expected.to_owned()), "{expected}: {all:#?}");
    }
}

#[test]
fn an_alias_of_a_type_is_narrowed() {
    assert_eq!(mutants("cpp", "using ll = long long;"), ["using ll = int;"]);
}

#[test]
fn rows_are_taken_for_columns() {
    let all = mutants("python", "n, m = read()\nok = y < m");
    assert!(all.contains(&"n, m = read()\nok = y < n".to_owned()), "{all:#?}");
}
