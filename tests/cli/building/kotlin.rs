//! Tests of Kotlin. Its compiler is slow, so each source tries several things.

use crate::workspace::{Workspace, assert_explained, assert_verdict};

#[test]
#[ignore = "needs kotlinc"]
fn kotlin_may_have_any_name_a_package_utf_8_and_deep_recursion() {
    let source = "package a.b\nfun f(n: Int): Int = if (n == 0) 0 else 1 + f(n - 1)
        fun main() = println(f(1000000) / 1000000 + String(\"덧셈\".toByteArray()).length + 2)";
    assert_verdict(&Workspace::with_sum("time_limit = 10").judge("1 my-sum.kt", source), "AC");
}

#[test]
#[ignore = "needs kotlinc"]
fn a_supplied_main_kt_starts_the_program_and_refused_memory_is_mle() {
    let sum = Workspace::with_sum("time_limit = 10\n[build]\nfiles = ['main.kt']");
    sum.write("problems/sum/main.kt", "fun main() = println(table().size)");
    let source = "fun table() = LongArray(1 shl 30)\nfun main(args: Array<String>) = println(5)";
    assert_verdict(&sum.judge("sum.kt", source), "MLE");
}

#[test]
#[ignore = "needs kotlinc"]
fn a_kotlin_log_starts_with_the_error() {
    let row = Workspace::with_sum("").judge("a.kt", "fun main() = println(missing)");
    assert_explained(&row, "CE", "unresolved reference");
    assert!(row["message"].as_str().unwrap().starts_with("a.kt:1:"), "{row}");
}
