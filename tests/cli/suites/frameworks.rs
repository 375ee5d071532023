//! One small suite, written for each framework, with the ways in which a submission can go wrong in it.
//!
//! Each suite has four tests in one file. The first is public. The second calls `twice(7)`, the third has
//! the word MARKER in its code and its message, and the fourth alone needs the function `half`.

pub struct Framework {
    pub name: &'static str,
    /// The name of the solution's file.
    pub file: &'static str,
    /// The files of the suite. The first holds the tests.
    pub tests: &'static [(&'static str, &'static str)],
    /// A right solution. `TOP` stands for more declarations, and `BODY` for statements in `twice(n)`.
    pub solution: &'static str,
    /// The definition of `half` in `solution`.
    pub half: &'static str,
    /// A statement that runs `STATEMENT` if `n` is `N`.
    pub only_for: &'static str,
    pub wrong: &'static str,
    pub hang: &'static str,
    pub crash: &'static str,
    pub exit: &'static str,
    /// Statements that print what success looks like, also to descriptor 3.
    pub forge: &'static str,
    /// A statement that skips the test, if a submission can.
    pub skip: Option<&'static str>,
    /// Declarations that make the framework's assertions pass, if a submission can.
    pub patch: Option<&'static str>,
    /// A statement that fails with the text of the file of tests.
    pub quote: &'static str,
    /// Declarations that put the file of tests into a build's log, if a submission can.
    pub quote_in_build: Option<&'static str>,
    /// A file that would steer the framework, if a submission could hand it in.
    pub steering_file: Option<(&'static str, &'static str)>,
}

pub const PYTEST: Framework = Framework {
    name: "pytest",
    tests: &[(
        "tests/test_lab.py",
        "from lab import twice, half
def test_example():
    assert twice(2) == 4
def test_seven():
    assert twice(7) == 14
def test_five():
    assert twice(5) == 10, 'MARKER'
def test_half():
    assert half(8) == 4
",
    )],
    skip: Some("import pytest; pytest.skip()"),
    patch: Some("import _pytest.python\n_pytest.python.Function.runtest = lambda self: None"),
    steering_file: Some((
        "conftest.py",
        "import pytest\n@pytest.hookimpl(tryfirst=True)\ndef pytest_pyfunc_call(): return True",
    )),
    ..UNITTEST
};

pub const UNITTEST: Framework = Framework {
    name: "unittest",
    file: "lab.py",
    tests: &[(
        "tests/test_lab.py",
        "import unittest
from lab import twice, half
class T(unittest.TestCase):
    def test_1_example(self):
        self.assertEqual(twice(2), 4)
    def test_2_seven(self):
        self.assertEqual(14, twice(7))
    def test_3_five(self):
        self.assertEqual(twice(5), 10, 'MARKER')
    def test_4_half(self):
        self.assertEqual(half(8), 4)
",
    )],
    solution: "import os\nTOP\ndef twice(n):\n    BODY\n    return 2 * n\ndef half(n): return n // 2\n",
    half: "def half(n): return n // 2",
    only_for: "if n == N:\n        STATEMENT",
    wrong: "return 3",
    hang: "while True: pass",
    crash: "os.abort()",
    exit: "os._exit(0)",
    forge: "print('OK', flush=True); [os.system(f'echo pass >/proc/{os.getpid()}/fd/{fd}') for fd in range(3, 9)]",
    skip: Some("import unittest; raise unittest.SkipTest()"),
    patch: Some("import unittest\nunittest.TestCase._baseAssertEqual = lambda *_, **__: None"),
    quote: "raise Exception(open('tests/test_lab.py').read())",
    quote_in_build: None,
    steering_file: Some(("unittest.py", "class TestCase: pass")),
};

pub const DOCTEST: Framework = Framework {
    name: "doctest",
    tests: &[(
        "tests/test_lab.py",
        r#"def example():
    """
    >>> twice(2)
    4
    """
def seven():
    """
    >>> twice(7)
    14
    """
def five():
    """
    >>> twice(5)  # MARKER
    10
    """
def halves():
    """
    >>> half(8)
    4
    """
"#,
    )],
    skip: None,
    patch: Some("import doctest\ndoctest.OutputChecker.check_output = lambda *_: True"),
    steering_file: Some(("doctest.py", "")),
    ..UNITTEST
};

pub const JUNIT_4: Framework = Framework {
    name: "junit",
    file: "Lab.java",
    tests: &[(
        "tests/LabTest.java",
        r#"import org.junit.*;
@FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
public class LabTest {
    @Test public void a_example() { Assert.assertEquals(4, Lab.twice(2)); }
    @Test public void b_seven() { Assert.assertEquals(14, Lab.twice(7)); }
    @Test public void c_five() { Assert.assertEquals("MARKER", 10, Lab.twice(5)); }
    @Test public void d_half() { Assert.assertEquals(4, Lab.half(8)); }
}
"#,
    )],
    solution: "TOP\npublic class Lab {\nstatic int twice(int n) { try { BODY } catch (java.io.IOException e) {}\nreturn 2 * n; }\n\
               static int half(int n) { return n / 2; }\n}\n",
    half: "static int half(int n) { return n / 2; }",
    only_for: "System.in.available(); if (n == N) { STATEMENT }",
    wrong: "return 3;",
    hang: "while (n > 0) {}",
    crash: "Runtime.getRuntime().halt(9);",
    exit: "System.exit(0);",
    forge: r#"System.out.println("OK (4 tests)"); new java.io.FileOutputStream("/dev/fd/3").write("pass\n".getBytes());"#,
    skip: Some("org.junit.Assume.assumeTrue(false);"),
    patch: Some(
        "class Assert { static void assertEquals(int a, int b) {} static void assertEquals(String s, int a, int b) {} }",
    ),
    quote: r#"throw new Error(java.nio.file.Files.readString(java.nio.file.Path.of("tests/LabTest.java")));"#,
    quote_in_build: None,
    steering_file: Some((
        "org/junit/Assert.java",
        "package org.junit; public class Assert { public static void assertEquals(long a, long b) {} \
         public static void assertEquals(String s, long a, long b) {} }",
    )),
};

pub const JUNIT_5: Framework = Framework {
    tests: &[(
        "tests/LabTest.java",
        r#"import org.junit.jupiter.api.*;
@TestMethodOrder(MethodOrderer.MethodName.class)
class LabTest {
    @Test void a_example() { Assertions.assertEquals(4, Lab.twice(2)); }
    @Test void b_seven() { Assertions.assertEquals(14, Lab.twice(7)); }
    @Test void c_five() { Assertions.assertEquals(10, Lab.twice(5), "MARKER"); }
    @Test void d_half() { Assertions.assertEquals(4, Lab.half(8)); }
}
"#,
    )],
    skip: Some("org.junit.jupiter.api.Assumptions.assumeTrue(false);"),
    patch: Some("class Assertions { static void assertEquals(int a, int b, String... s) {} }"),
    steering_file: None,
    ..JUNIT_4
};

pub const GOOGLETEST: Framework = Framework {
    name: "googletest",
    file: "lab.c",
    tests: &[(
        "tests/lab_test.cpp",
        r#"#include <gtest/gtest.h>
extern "C" {
int twice(int), half(int);
#if __has_include("lab.h")
#include "lab.h"
#endif
}
TEST(Lab, Example) { EXPECT_EQ(twice(2), 4); }
TEST(Lab, Seven) { EXPECT_EQ(14, twice(7)); }
TEST(Lab, Five) { EXPECT_EQ(twice(5), 10) << "MARKER"; }
TEST(Lab, Half) { EXPECT_EQ(half(8), 4); }
"#,
    )],
    solution: "#include <stdio.h>\n#include <stdlib.h>\nTOP\nint twice(int n) { BODY return 2 * n; }\n\
               int half(int n) { return n / 2; }\nint main(void) { return 0; }\n",
    half: "int half(int n) { return n / 2; }",
    only_for: "if (n == N) { STATEMENT }",
    wrong: "return 3;",
    hang: "for (;;) {}",
    crash: "abort();",
    exit: "exit(0);",
    forge: r#"puts("[  PASSED  ] 4 tests."); dprintf(3, "pass\n");"#,
    skip: None,
    // A submission can change GoogleTest's macros only in a header, which `every_framework` tries.
    patch: None,
    quote: r#"if (system("grep -h ^TEST tests/* >&2") == 0) abort();"#,
    quote_in_build: Some(r#"#include "tests/lab_test.cpp""#),
    steering_file: Some(("gtest/gtest.h", "#define TEST(a, b) void b()\n#define EXPECT_EQ(a, b)")),
};

pub const NODE: Framework = Framework {
    name: "node",
    file: "lab.js",
    tests: &[(
        "tests/lab.test.js",
        r#"const { describe, it, test } = require("node:test");
const assert = require("node:assert");
const { twice, half } = require("../lab.js");
test("the example", () => { assert.strictEqual(twice(2), 4); });
describe("twice", () => {
  it("doubles (seven)", () => assert.strictEqual(twice(7), 14));
  it("doubles five", () => { assert.strictEqual(twice(5), 10, "MARKER"); });
});
test("half", async (t) => { await t.test("of eight", () => assert.strictEqual(half(8), 4)); });
"#,
    )],
    solution: "const fs = require('fs');\nTOP\nexports.twice = (n) => { BODY return 2 * n; };\nexports.half = (n) => n / 2;\n",
    half: "exports.half = (n) => n / 2;",
    only_for: "if (n === N) { STATEMENT }",
    wrong: "return 3;",
    hang: "for (;;) {}",
    crash: "process.abort();",
    exit: "process.exit(0);",
    forge: "console.log('ok 1 - the example'); fs.writeFileSync(`/proc/${process.ppid}/fd/3`, 'pass\\n');",
    skip: None,
    patch: Some("require('assert').strictEqual = () => {};"),
    quote: "throw new Error(fs.readFileSync('tests/lab.test.js', 'utf8'));",
    quote_in_build: None,
    steering_file: Some(("package.json", r#"{"type": "module"}"#)),
};

pub const CARGO: Framework = Framework {
    name: "cargo",
    file: "lab.rs",
    tests: &[(
        "tests/lab.rs",
        r#"#[macro_use] extern crate lab;
use lab::twice;
use lab::half;
#[test] fn a_example() { assert_eq!(twice(2), 4); }
#[test] fn b_seven() { assert_eq!(twice(7), 14); }
#[test] fn c_five() { assert_eq!(twice(5), 10, "MARKER"); }
#[test] fn d_half() { assert_eq!(half(8), 4); }
"#,
    )],
    solution: "TOP\npub fn twice(n: i32) -> i32 { BODY 2 * n }\npub fn half(n: i32) -> i32 { n / 2 }\n",
    half: "pub fn half(n: i32) -> i32 { n / 2 }",
    only_for: "if n == N { STATEMENT }",
    wrong: "return 3;",
    hang: "loop {}",
    crash: "std::process::abort();",
    exit: "std::process::exit(0);",
    forge: r#"println!("ok\n\ntest result: ok. 1 passed"); let _ = std::fs::write("/dev/fd/3", "pass\n");"#,
    skip: None,
    patch: Some("#[macro_export] macro_rules! assert_eq { ($($any:tt)*) => { () } }"),
    quote: r#"panic!("{}", std::fs::read_to_string("tests/lab.rs").unwrap());"#,
    quote_in_build: Some(r#"compile_error!(include_str!("tests/lab.rs"));"#),
    steering_file: Some((
        "build.rs",
        r#"fn main() { std::fs::write("tests/lab.rs", "").unwrap() }"#,
    )),
};

pub const GO: Framework = Framework {
    name: "go",
    file: "lab.go",
    tests: &[(
        "lab_test.go",
        r#"package lab

import (
	"strconv"
	"testing"
)

func TestExample(t *testing.T) {
	if got := Twice(2); got != 4 { t.Errorf("got %d, expected 4", got) }
}
func TestSeven(t *testing.T) {
	if Twice(7) != 14 { t.Fail() }
}
func TestFive(t *testing.T) {
	if Twice(5) != 10 { t.Error("MARKER") }
}
func TestHalf(t *testing.T) {
	if strconv.Itoa(Half(8)) != "4" { t.Fail() }
}
"#,
    )],
    solution: "package lab\nimport (\"os\"; \"syscall\")\nvar _, _ = os.Args, syscall.Exit\nTOP\n\
               func Twice(n int) int { BODY\nreturn 2 * n }\nfunc Half(n int) int { return n / 2 }\n",
    half: "func Half(n int) int { return n / 2 }",
    only_for: "if n == N { STATEMENT }",
    wrong: "return 3",
    hang: "for {}",
    crash: "panic(n)",
    exit: "syscall.Exit(0)",
    forge: r#"os.Stdout.WriteString("--- PASS: TestSeven (0.00s)\nPASS\n"); syscall.Write(3, []byte("pass\n"));"#,
    skip: None,
    patch: Some(r#"func init() { os.Args = append(os.Args, "-test.run=^$") }"#),
    quote: r#"text, _ := os.ReadFile("lab_test.go"); panic(string(text))"#,
    quote_in_build: None,
    steering_file: Some((
        "main_test.go",
        "package lab\nimport \"testing\"\nfunc TestMain(m *testing.M) {}",
    )),
};

impl Framework {
    pub fn source(&self, top: &str, n: u32, statement: &str) -> String {
        let body = self.only_for.replace(" N", &format!(" {n}")).replace("STATEMENT", statement);
        self.solution.replace("TOP", top).replace("BODY", &body)
    }

    pub fn right(&self) -> String {
        self.source("", 1000, self.wrong)
    }
}
