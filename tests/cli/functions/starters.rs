//! Tests of `tribunal starter`, and of drivers that a course adds.

use super::{pair, problem};
use crate::workspace::{Workspace, assert_explained, assert_verdict};

#[test]
#[ignore = "needs python3, node, a JDK and g++"]
fn every_starter_builds_and_runs() {
    let params = ["a: long[][]", "b: string", "c: float", "d: bool"];
    for (returns, answer) in [("string[][]", "[]"), ("bool", "false")] {
        let workspace = problem(&params, returns, "[[1]]\n\"x\"\n2\ntrue\n", answer);
        for extension in ["py", "js", "java", "cpp"] {
            let starter = workspace.run(&["starter", "sum", "--language", extension]).stdout;
            assert_verdict(&workspace.judge(&format!("start.{extension}"), starter), "AC");
        }
    }
}

#[test]
fn a_starter_has_the_signature_in_its_languages_words() {
    let starter = pair().run(&["starter", "sum", "--language", "python"]).stdout;
    assert_eq!(starter, "def solution(a: int, b: int) -> list[int]:\n    return []\n");
}

#[test]
fn a_missing_starter_is_explained() {
    for (workspace, message) in [(pair(), "cpp, java"), (Workspace::with_sum(""), "[function]")] {
        let ran = workspace.run(&["starter", "sum", "--language", "c"]);
        assert!(ran.code == Some(2) && ran.stderr.contains(message), "{ran:?}");
    }
}

#[test]
fn a_course_adds_a_driver_with_data_alone() {
    let pair = pair();
    pair.write(
        "tribunal.toml",
        r#"
[languages.shell]
extensions = ["sh"]
tool = ["sh"]
run = ["{tool}", "{program}/{entry}"]

[languages.shell.function]
defines = '^{name}\(\)'
reads_input = '\bread\b'
lists.params = { each = "{name}", between = " " }
signature = "{name}() # {params}"
starter = "{signature}\n{ :; }\n"
entry = "driver.sh"
files."driver.sh" = '''
. "${0%/*}"/{source}
{name} $(cat /dev/stdin) >&3
'''
"#,
    );
    let starter = pair.run(&["starter", "sum", "--language", "shell"]).stdout;
    assert_eq!(starter, "solution() # a b\n{ :; }\n");
    assert_verdict(&pair.judge("a.sh", "echo debug\nsolution() { echo \"[$1,$2]\"; }"), "AC");
    assert_explained(&pair.judge("a.sh", "solve() { :; }"), "CE", "solution() # a b");
}

#[test]
fn a_parameter_named_like_one_of_a_starters_types_is_renamed() {
    let workspace = problem(&["string: string", "n: int"], "int", "\"x\"\n1\n", "0");
    let starter = workspace.run(&["starter", "sum", "--language", "cpp"]).stdout;
    assert!(starter.contains("int solution(string string_, int n)"), "{starter}");
}
