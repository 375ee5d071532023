//! The keys for checker programs, functions, builds, named files, allowances and requirements.

use std::time::Duration;

use super::{Tree, assert_mentions};
use crate::model::{CheckerProtocol, Limits, Problem, ScoreUnit, SuppliedFile};
use crate::units::ByteSize;

const ICPC: &str = "[checker]\nprogram = 'check.c'\nprotocol = 'icpc'\n";
const TESTLIB: &str = "[checker]\nprogram = 'check.c'\nprotocol = 'testlib'\n";
const FUNCTION: &str = "[function]\nreturns = 'int[]'\n";

fn tree(manifest: &str) -> Tree {
    let cases = ["sample", "a", "b", "c"].map(|g| format!("cases/{g}/1.in cases/{g}/1.out"));
    let files = "testlib.h own.h tools/talk.cpp tools/own.h lib/grader.c lib/inc/g.h";
    let checker = if manifest.contains("[checker]") { "check.c" } else { "" };
    Tree::of(&format!("{} {files} {checker}", cases.join(" "))).with("problem.toml", manifest)
}

fn load(manifest: &str) -> Problem {
    tree(manifest).load().unwrap()
}

fn staged(files: &[SuppliedFile]) -> Vec<&str> {
    files.iter().map(|file| file.name.to_str().unwrap()).collect()
}

/// Appends each mistake to `start`, and asserts that the error names the last line and the remedy.
#[track_caller]
fn assert_refused(start: &str, mistakes: &[(&str, &str)]) {
    for (rest, remedy) in mistakes {
        let manifest = format!("{start}{rest}");
        let position = format!("problem.toml:{}:", manifest.lines().count());
        assert_mentions(&tree(&manifest).error(), &[&position, remedy]);
    }
}

#[test]
fn a_checker_program_gets_its_settings_and_the_nearest_headers() {
    let tree = tree(
        "[checker]\nprogram = 'tools/talk.cpp'\nprotocol = 'testlib'\ninteractive = true\n\
         args = '-e \"1 2\"'\nscore_unit = 'percent'\nresult_checker = 'check.c'\ntime_limit = 3",
    );
    let checker = tree.load().unwrap().spec.check.checker.unwrap();
    let headers = |paths: &[std::path::PathBuf]| -> Vec<_> {
        paths.iter().map(|path| tree.relative(path.display())).collect()
    };
    assert_eq!(headers(&checker.program.headers), ["testlib.h", "tools/own.h"]);
    assert_eq!(headers(&checker.result_checker.unwrap().headers), ["own.h", "testlib.h"]);
    assert_eq!((checker.protocol, checker.interactive), (CheckerProtocol::Testlib, true));
    assert_eq!(checker.passes, 1);
    assert_eq!(checker.score_unit, Some(ScoreUnit::Percent));
    assert_eq!(checker.args, ["-e", "1 2"]);
    assert_eq!(checker.limits.time, Duration::from_secs(3));
    assert_eq!(checker.limits.memory, ByteSize::mib(1024));
    assert_eq!(load(&format!("{ICPC}passes = 2")).spec.check.checker.unwrap().passes, 2);
}

#[test]
fn checker_settings_that_nothing_would_use_are_refused() {
    assert_refused(
        "[checker]\n",
        &[
            ("program = 'check.c'", "has no protocol"),
            ("protocol = 'icpc'\nprogram = 'chek.c'", "did you mean `check.c`?"),
            ("protocol = 'icpc'\nprogram = '../check.c'", "inside the problem"),
            ("protocol = 'icpc'\nprogram = '/bin/true'", "inside the problem"),
            ("interactive = true", "add `program"),
            ("time_limit = 3", "add `program"),
        ],
    );
    assert_refused(
        ICPC,
        &[
            ("abs_tolerance = 1e-6", "would do nothing"),
            ("mode = 'tokens'", "would do nothing"),
            ("ignore_order = true", "would do nothing"),
            ("decimal_comma = true", "would do nothing"),
            ("extract = 'is (.*)'", "would do nothing"),
            ("passes = 0", "from 1 to 100"),
            ("interactive = true\nresult_checker = 'check.c'", "only a testlib interactor"),
            ("interactive = true\n[run]\ninput = 'a.in'", "standard input and output"),
        ],
    );
    assert_refused(TESTLIB, &[("passes = 2", "another pass"), ("ignore_case = true", "nothing")]);
}

#[test]
fn a_comparison_setting_that_cannot_work_is_refused_at_its_line() {
    assert_refused(
        "[checker]\n",
        &[
            ("mode = 'numbers'\nignore_order = true", "use `lines` or `tokens`"),
            ("mode = 'exact'\ndecimal_comma = true", "compares bytes"),
            ("ignore_order = true\nextract = '(a'", "unclosed group"),
        ],
    );
}

#[test]
fn a_testlib_interactors_result_may_be_compared_with_a_tolerance() {
    let problem = load(&format!("{TESTLIB}interactive = true\nabs_tolerance = 0.5"));
    assert_eq!(problem.spec.check.comparison.abs_tolerance, Some(0.5));
}

#[test]
fn a_checker_needs_every_answer_or_none_and_an_interactor_needs_none() {
    let with = |files: &str, manifest: &str| Tree::of(files).with("problem.toml", manifest);
    assert!(with("check.c 1.in 2.in", ICPC).load().unwrap().spec.check.answers_optional);
    assert!(!with("check.c 1.in 1.out", ICPC).load().unwrap().spec.check.answers_optional);
    assert_mentions(&with("check.c 1.in 1.out 2.in", ICPC).error(), &["2.in has no answer"]);
    let interactive = with("check.c 1.in 1.out 2.in", &format!("{ICPC}interactive = true"));
    assert!(interactive.load().unwrap().spec.check.answers_optional);
}

#[test]
fn a_signature_is_read_with_its_tolerance_and_order() {
    let manifest = "[checker]\nabs_tolerance = 0.1\nignore_order = true\n\
                    [function]\nparams = ['n:int', ' grid : String[][] ']\nreturns = 'float[]'";
    let tree = Tree::of("").with("1.in", "1\n[]\n").with("1.out", "[0.5]");
    let signature =
        tree.with("problem.toml", manifest).load().unwrap().spec.build.function.unwrap();
    assert_eq!(signature.to_string(), "solution(n: int, grid: string[][]) -> float[]");
    assert!(signature.ignore_order);
}

#[test]
fn cases_that_do_not_fit_the_signature_are_each_named() {
    let tree = Tree::of("")
        .with("problem.toml", format!("{FUNCTION}params = ['n: int']"))
        .with("1.in", "\u{FEFF}1\r\n")
        .with("1.out", "1 2 3")
        .with("2.in", "3000000000")
        .with("2.out", "[]");
    let error = tree.error();
    assert_mentions(&error, &["1.out does not fit", "2.in does not fit", "`n: int`"]);
    assert!(!error.contains("1.in") && !error.contains("2.out"), "{error}");
    let tree = tree.with("2.in", "2");
    assert_eq!(
        crate::problem::load_unanswered(&tree.root, &tree.cache).unwrap().spec.cases.len(),
        2
    );
}

#[test]
fn a_signature_must_be_valid_in_every_language() {
    assert_refused(
        FUNCTION,
        &[
            ("name = 'two words'", "not an identifier"),
            ("name = 'main'", "another name"),
            ("name = 'delete'", "reserved word in C++"),
            ("params = ['from: int']", "reserved word in Python"),
            ("params = ['final: int']", "reserved word in Java"),
            ("params = ['var: int']", "reserved word in JavaScript"),
            ("params = ['1st: int']", "not an identifier"),
            ("params = ['int n']", "\"name: type\""),
            ("params = ['n: double']", "invalid type `double`"),
            ("params = ['n: int',\n'n: long']", "two parameters"),
            ("[checker]\nmode = 'tokens'", "as a value"),
            ("[checker]\nextract = 'is (.*)'", "as a value"),
            ("[checker]\ndecimal_comma = true", "as a value"),
            ("[run]\noutput = 'a.out'", "no file names"),
            (&format!("{ICPC}interactive = true"), "cannot be interactive"),
            (&format!("{ICPC}ignore_order = true"), "would do nothing"),
        ],
    );
    let scalar = "returns = 'int'\n[checker]\nignore_order = true";
    assert_refused(
        "[function]\nreturns = 'int[]'\n",
        &[("ignore_order = true", "move it under [checker]")],
    );
    assert_refused("[function]\n", &[(scalar, "has no order"), ("", "missing key `returns`")]);
}

#[test]
fn build_and_run_keys_reach_the_problem() {
    let spec = load(
        "languages = ['c', 'java']\n[build]\nflags = '-Wall -O1'\nrename = 'robot'\n\
         entry = { c = './main.c', java = 'app.Main' }\nfiles.c = ['lib', 'tools/own.h']\n\
         command = ['make', 'a b']\nexecutable = 'bin/robot'\n\
         [run]\ninput = ['a.in', 'input.txt']\noutput = 'a.txt'\nfiles = 'own.h'\nargs = ['-x']",
    )
    .spec;
    let build = spec.build;
    let staging = spec.run.staging;
    assert_eq!(build.languages, ["c", "java"]);
    assert_eq!(build.flags.of("java"), &["-Wall", "-O1"]);
    assert_eq!(["c", "java", "go"].map(|id| build.entry.of(id)), ["main.c", "app.Main", ""]);
    assert_eq!(staged(build.files.of("c")), ["grader.c", "inc/g.h", "own.h"]);
    assert!(build.files.of("java").is_empty());
    assert_eq!(build.command, ["make", "a b"]);
    assert_eq!((build.rename, build.executable), (Some("robot".into()), Some("bin/robot".into())));
    assert_eq!(staging.input_names, ["a.in", "input.txt"].map(std::path::PathBuf::from));
    assert_eq!(
        (staging.output_name, staged(&staging.files)),
        (Some("a.txt".into()), vec!["own.h"])
    );
    assert_eq!(staging.args, ["-x"]);
}

#[test]
fn a_command_goes_through_the_shell_only_if_it_has_shell_syntax() {
    let command = |text: &str| load(&format!("[build]\ncommand = '{text}'")).spec.build.command;
    assert_eq!(command("make CC=cc \"a b\""), ["make", "CC=cc", "a b"]);
    for text in ["cc *.c", "make a && make b", "CC=cc make"] {
        assert_eq!(command(text), ["/bin/sh", "-c", text]);
    }
}

#[test]
fn bad_build_and_run_keys_point_at_their_line() {
    assert_refused(
        "",
        &[
            ("languages = []", "no language"),
            ("[build]\nfiles = ['own.h',\n'tools']", "two supplied files are named own.h"),
            ("[build.files]\nc = ['own.h',\n'absent.h']", "no file absent.h"),
            ("[build]\nflags = 3", "text in quotes"),
            ("[build]\nflags = '\"-D'", "left open"),
            ("[build]\nentry = ['a.c', 'b.c']", "one entry point"),
            ("[build]\nrename = 'robot.py'", "without a folder or an extension"),
            ("[build]\ncommand = ' '", "empty"),
            ("[build]\nexecutable = 'a'", "add `command"),
            ("[run]\noutput = '../a'", "without `..`"),
            ("[run]\ninput = 'a'\noutput = './a'", "twice"),
            ("[run]\nargs = [\"\\u0000\"]", "NUL"),
            ("[run]\nargs = { c = 'x' }", "unexpected table"),
        ],
    );
}

#[test]
fn allowances_are_off_unless_asked_for_and_tables_stand_alone() {
    let limits = |manifest: &str, id: &str| {
        let run = load(manifest).spec.run;
        let allowance = run.allowances.get(id).copied().unwrap_or_default();
        let Limits { time, memory, .. } = allowance.apply(run.limits);
        (time.as_secs_f64(), memory.as_mib())
    };
    assert_eq!(limits("", "python"), (2.0, 256));
    let usual = ["c", "java", "python"].map(|id| limits("allowances = true", id));
    assert_eq!(usual, [(2.0, 256), (5.0, 512), (8.0, 512)]);
    let listed = "[allowances.python]\ntime_factor = 1.5\nextra_memory = 32";
    assert_eq!(["python", "java"].map(|id| limits(listed, id)), [(3.0, 288), (2.0, 256)]);
    assert_refused(
        "[allowances.python]\n",
        &[
            ("time_factor = 0", "from 1 to 100"),
            ("memory_factor = nan", "from 1 to 100"),
            ("time_facter = 2", "did you mean `time_factor`?"),
        ],
    );
}

#[test]
fn requirements_name_real_groups_and_form_no_circle() {
    let start = "[groups.a]\nrequires = 'b'\n[groups.b]\nrequires = ['C', 'samples']\n[groups.c]\n";
    assert_eq!(load(start).spec.scoring.root.find("b").unwrap().requires, ["c", "sample"]);
    assert_refused(
        start,
        &[
            ("requires = ['a']", "closes a circle"),
            ("requires = ['c']", "requires itself"),
            ("requires = ['sampel']", "did you mean `sample`?"),
        ],
    );
}
