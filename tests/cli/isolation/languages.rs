//! Every built-in language works under each kind of isolation.

use super::fixture::{Fixture, User};
use super::host::Host;
use crate::workspace::{SUM_C, assert_verdict};

const C: (&str, &str) = ("sum.c", SUM_C);
const CPP: (&str, &str) = (
    "sum.cpp",
    "#include <cstdio>\nint main() { int a, b; std::scanf(\"%d %d\", &a, &b); std::printf(\"%d\", a + b); }",
);
const JAVA: (&str, &str) = (
    "Main.java",
    "class Main { public static void main(String[] args) {
        var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }",
);
const PYTHON: (&str, &str) = ("sum.py", "print(sum(map(int, open('/dev/stdin').read().split())))");
const JAVASCRIPT: (&str, &str) = (
    "sum.js",
    "const [a, b] = require('fs').readFileSync('dev/stdin', 'utf8').split(' '); console.log(+a + +b);",
);
const GO: (&str, &str) = (
    "sum.go",
    "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }",
);
const RUST: (&str, &str) = (
    "sum.rs",
    r#"fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
        println!("{}", text.split_whitespace().flat_map(str::parse::<i32>).sum::<i32>()); }"#,
);

fn assert_accepted(fixture: &Fixture, hosts: &[Host], sources: &[(&str, &str)]) {
    fixture.write("problems/sum/cases/1.in", "2 3\n");
    fixture.write("problems/sum/cases/1.out", "5\n");
    for (name, source) in sources {
        for (number, &host) in hosts.iter().enumerate() {
            // The blank lines make each host build it anew.
            fixture.write(name, format!("{source}{}", "\n".repeat(number)));
            assert_verdict(&fixture.tribunal(host, &["judge", "sum", name]).row(), "AC");
        }
    }
}

#[test]
#[ignore = "needs g++, a JDK, python3, node and go"]
fn sum_is_accepted_in_every_language_under_the_fallback() {
    let sources = [C, CPP, JAVA, PYTHON, JAVASCRIPT, GO, RUST];
    assert_accepted(&Fixture::with_shared_cache(), &[Host::WithoutUserNamespaces], &sources);
}

/// Rust is left out, since rustup installs it in a home folder that other users cannot enter.
#[test]
#[ignore = "needs root, and g++, a JDK, python3, node and go in /usr/bin or /usr/local/bin"]
fn sum_is_accepted_for_an_ordinary_user_in_the_languages_of_the_system() {
    // The fallback comes first, so that it is the one that prepares each toolchain.
    let hosts = [Host::WithoutUserNamespaces, Host::AsItIs];
    let sources = [C, CPP, JAVA, PYTHON, JAVASCRIPT, GO];
    assert_accepted(&Fixture::new(User::Ordinary), &hosts, &sources);
}
