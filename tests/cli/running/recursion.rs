//! The stack follows the memory limit, not the shell that started Tribunal.

use crate::workspace::{Workspace, assert_verdict};

/// Its frames take over 50 MB, and no optimiser can remove them.
pub const DEEP_C: &str = r#"#include <stdio.h>
int down(int n) { volatile int pad[25]; pad[0] = 5; if (n) down(n - 1); return pad[0]; }
int main() { printf("%d\n", down(500000)); }"#;
pub const DEEP_RUST: &str = r#"use std::hint::black_box;
        fn down(n: u32) -> u32 {
            let pad = [5; 25]; black_box(&pad); if n > 0 { down(n - 1); } black_box(&pad)[0] }
        fn main() { println!("{}", down(500_000)); }"#;
pub const DEEP_JAVA: &str =
    "class Main { static int down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }
        public static void main(String[] a) { System.out.println(down(500000) / 100000); } }";
pub const DEEP_JAVASCRIPT: &str =
    "const down = n => n && down(n - 1) + 1; console.log(down(1e5) / 2e4);";

#[track_caller]
fn assert_accepted(name: &str, source: &str) {
    assert_verdict(&Workspace::with_sum("time_limit = 10").judge(name, source), "AC");
}

#[test]
fn c_recurses_500_000_deep() {
    assert_accepted("deep.c", DEEP_C);
}

#[test]
#[ignore = "needs g++"]
fn cpp_recurses_500_000_deep() {
    assert_accepted("deep.cpp", DEEP_C);
}

#[test]
fn rust_recurses_500_000_deep() {
    assert_accepted("deep.rs", DEEP_RUST);
}

#[test]
#[ignore = "needs a JDK"]
fn java_recurses_500_000_deep() {
    assert_accepted("Main.java", DEEP_JAVA);
}

#[test]
#[ignore = "needs node"]
fn javascript_recurses_100_000_deep() {
    assert_accepted("deep.js", DEEP_JAVASCRIPT);
}

#[test]
#[ignore = "needs python3"]
fn python_recurses_100_000_deep_also_through_lru_cache() {
    for decorator in ["", "@functools.lru_cache(None)"] {
        let source = format!(
            "import functools, sys\nsys.setrecursionlimit(10**6)\n{decorator}\n\
             def down(n): return n and down(n - 1) + 1\nprint(down(100000) // 20000)"
        );
        assert_accepted("deep.py", &source);
    }
}
