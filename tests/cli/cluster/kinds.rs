//! Every kind of problem and of submission gives the same rows on a worker as on one machine.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use super::*;
use crate::workspace::assert_explained;

/// A program that carries out the commands in its input. See [`crate::kinds`].
const PUPPET_C: &str = include_str!("../kinds/puppet.c");

fn lay_out(files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    for (name, text) in files {
        workspace.write(name, text);
    }
    workspace
}

/// Runs a command on this machine and through a worker, and asserts that the reports agree. It also
/// asserts the verdicts, so that both cannot fail alike, and returns the report through the worker.
#[track_caller]
fn assert_same_on_worker(workspace: &Workspace, arguments: &[&str], verdicts: &str) -> Ran {
    let nats = Nats::start();
    let worker = Worker::with(&nats.url, "lab-1", &["--languages", "c,shell"]);
    let here = start(workspace, &[arguments, &["--no-cache"]].concat());
    let there = coordinate(workspace, &nats, arguments).finish();
    let here = here.finish();
    assert_eq!(column(&here, "verdict"), verdicts, "{}\n{}", here.stdout, here.stderr);
    assert_same(&here, &there);
    assert!(
        !worker.judged_jobs().is_empty() && column(&there, "worker").contains("lab-1"),
        "{there:?}"
    );
    there
}

fn sum(formula: &str) -> String {
    SUM_C.replace("a + b", formula)
}

#[test]
#[ignore = "needs nats-server"]
fn checkers_interactors_and_passes_judge_alike() {
    let workspace = Workspace::new();
    let add = |id: &str, keys: &str, cases: &[&str]| {
        let manifest = format!("[checker]\nprogram = 'check.c'\n{keys}");
        workspace.write(format!("problems/{id}/problem.toml"), manifest);
        workspace.write(format!("problems/{id}/check.c"), "#include \"testlib.h\"\n");
        workspace.write(format!("problems/{id}/testlib.h"), PUPPET_C);
        workspace.write(format!("submissions/student-a/{id}.c"), PUPPET_C);
        for (number, commands) in cases.iter().enumerate() {
            workspace.write(format!("problems/{id}/cases/{number}.in"), format!("{commands}\n"));
        }
    };
    let testlib = "protocol = 'testlib'\nargs = ['x y']\n";
    let icpc = "protocol = 'icpc'\n";
    add("a", testlib, &["say 5\nhear 5", "\nlog points 0.1; exit 7", "\nargs; exit 1"]);
    add("b", icpc, &["\nwrite feedback/teammessage.txt close; write feedback/score.txt 33.3"]);
    let talks = ["say 1; listen; say 2", "say 1; listen; say 3"]
        .map(|commands| format!("{commands}\nbrief; hear 1; say more; hear 2"));
    add("c", &format!("{icpc}interactive = true"), &[&talks[0], &talks[1]]);
    add("d", &format!("{icpc}passes = 2"), &["say 1\nhear 1; next\nsay 2\nhear 3"]);
    assert_same_on_worker(&workspace, &["grade"], "WA AC WA WA");
}

#[test]
#[ignore = "needs nats-server"]
fn a_broken_checker_is_named_by_the_coordinators_path() {
    let workspace = Workspace::new();
    for (id, checker) in [("a", "int main(void) { __builtin_abort(); }"), ("b", "nonsense")] {
        let manifest = "[checker]\nprogram = 'check.c'\nprotocol = 'icpc'";
        workspace.write(format!("problems/{id}/problem.toml"), manifest);
        workspace.write(format!("problems/{id}/check.c"), checker);
        workspace.write(format!("problems/{id}/cases/1.in"), "2 3");
        workspace.write(format!("submissions/student-a/{id}.c"), SUM_C);
    }
    let report = assert_same_on_worker(&workspace, &["grade"], "JE JE").stdout;
    assert!(["a", "b"].iter().all(|id| report.contains(&format!("problems/{id}/check.c"))));
}

#[test]
#[ignore = "needs nats-server"]
fn a_message_names_the_problem_by_the_path_that_the_user_gave() {
    let workspace = one_student();
    workspace.write("problems/sum/problem.toml", "[allowances.made-up]\ntime_factor = 2");
    let row = assert_same_on_worker(&workspace, &["grade", "--problems", "problems"], "JE").row();
    assert_explained(&row, "JE", "[allowances.made-up] in problems/sum names no language");
}

#[test]
#[ignore = "needs nats-server"]
fn named_and_supplied_files_and_arguments_arrive() {
    let manifest = "[run]\ninput = 'in.txt'\noutput = 'out.txt'\nfiles = ['words', 'data']\n\
        args = ['-v']\n[build]\nfiles = ['puppet.h']\nflags = ['-DINCLUDED=\"puppet.h\"']";
    let source = "#include <stdio.h>\n#include INCLUDED\n\
        __attribute__((constructor)) void divert(void) { freopen(\"out.txt\", \"w\", stdout); }";
    let workspace = lay_out(&[
        ("problems/p/problem.toml", manifest),
        ("problems/p/puppet.h", PUPPET_C),
        ("problems/p/words", "the problem's"),
        ("problems/p/data/deep/table", "a table"),
        ("problems/p/cases/1.files/words", "the case's"),
        ("problems/p/cases/4.args", "'two words'"),
        ("submissions/student-a/p/main.c", source),
        ("submissions/student-a/p/own.dat", "its own"),
    ]);
    let cases = [
        ("show words", "the problem's"),
        ("show words", "the case's"),
        ("show deep/table", "a table"),
        ("show in.txt", "show in.txt"),
        ("args", "[-v][two words]"),
        ("show own.dat", "its own"),
    ];
    for (number, (commands, answer)) in cases.iter().enumerate() {
        workspace.write(format!("problems/p/cases/{number}.in"), commands);
        workspace.write(format!("problems/p/cases/{number}.out"), answer);
    }
    assert_same_on_worker(&workspace, &["grade"], "AC");
}

#[test]
#[ignore = "needs nats-server"]
fn a_courses_language_and_its_driver_for_functions_reach_the_worker() {
    let driver = "[languages.shell.function]\ndefines = '^{name}\\(\\)'\nsignature = '{name}() {'\n\
        starter = '{signature} }'\nentry = 'driver.sh'\n\
        files.'driver.sh' = '. \"$(dirname $0)/\"{source}; {name} $(cat) >&3'";
    let function = "[function]\nname = 'add'\nparams = ['a: int', 'b: int']\nreturns = 'int[]'";
    let workspace = lay_out(&[
        ("tribunal.toml", &format!("{SHELL}{driver}")),
        ("problems/add/problem.toml", function),
        ("problems/add/cases/1.in", "2\n3\n"),
        ("problems/add/cases/1.out", "[5]\n"),
        ("submissions/student-a/add.sh", "add() { echo \"[ $(($1 + $2)) ]\"; }"),
        ("submissions/student-b/add.sh", "add() { echo \"[$1, $2]\"; }"),
        ("submissions/student-c/add.c", &SUM_C.replace("\"%d\\n", "\"[%d]\\n")),
    ]);
    assert_same_on_worker(&workspace, &["grade"], "AC WA AC");
}

#[test]
#[ignore = "needs nats-server"]
fn odd_submissions_get_the_same_verdicts_and_messages() {
    let workspace = Workspace::with_sum("languages = ['c']");
    for (name, text) in [
        ("a/sum.c", ""),
        ("b/sum.c", &format!("\u{FEFF}{}", SUM_C.replace('\n', "\r\n"))),
        ("c/sum/README.md", "I ran out of time."),
        ("d/sum/one.c", SUM_C),
        ("d/sum/two.c", SUM_C),
        ("e/sum.py", "print(5)"),
        ("f/sum/로봇 (2).c", SUM_C),
    ] {
        workspace
            .write(format!("problems/sum/solutions/accepted/{}", name.replacen('/', "-", 1)), text);
    }
    assert_same_on_worker(&workspace, &["verify"], "CE AC - AC CE AC");
}

#[test]
#[ignore = "needs nats-server"]
fn built_in_solvers_and_ready_made_executables_run_on_workers() {
    let manifest = "reference = 'builtin:robot'\n[checker]\nprogram = 'check'\nprotocol = 'icpc'";
    let workspace = lay_out(&[
        ("problems/robot/problem.toml", manifest),
        ("problems/robot/cases/1.in", "2 2\n0 0\n0 0\n1 1 2\n2 2 4\n"),
        ("check.c", "#include <stdio.h>\nint main(void) { return getchar() == '5' ? 42 : 43; }"),
        ("problems/robot/solutions/wrong_answer/sum.c", SUM_C),
    ]);
    let mut compiler = Command::new("cc");
    compiler.args(["check.c", "-o", "problems/robot/check"]).current_dir(workspace.path(""));
    assert!(compiler.status().unwrap().success());
    let executable =
        workspace.write("problems/robot/solutions/wrong_answer/tool", "#!/bin/sh\necho 6");
    fs::set_permissions(executable, PermissionsExt::from_mode(0o755)).unwrap();
    let elf = fs::read(workspace.path("problems/robot/check")).unwrap();
    workspace.write("problems/robot/solutions/run_time_error/elf", elf);
    assert_same_on_worker(&workspace, &["verify"], "AC WA WA RE");
}

#[test]
#[ignore = "needs nats-server"]
fn declared_cases_are_made_here_and_judged_there() {
    let tables = "reference = 'sum.c'\ngenerator = 'gen.c'\n[[cases]]\nname = 'big/x'\ncount = 2\n";
    let workspace = Workspace::with_sum(tables);
    let generator = "#include <stdio.h>\nint main(int n, char **v) { printf(\"9 %s\", v[n - 1]); }";
    workspace.write("problems/sum/gen.c", generator);
    workspace.write("problems/sum/sum.c", SUM_C);
    workspace.write("submissions/student-a/sum.c", sum("b == 1 ? 0 : a + b"));
    let row = assert_same_on_worker(&workspace, &["grade"], "WA").row();
    assert_eq!(row["cases"].as_array().unwrap().len(), 3);
}

/// Makes an ICPC package without a time limit.
fn package(yaml: &str) -> Workspace {
    let workspace = lay_out(&[("sum/problem.yaml", yaml), ("sum/submissions/accepted/a.c", SUM_C)]);
    for (case, a) in [("sample/1", 1), ("secret/a/1", 2), ("secret/b/1", 50)] {
        workspace.write(format!("sum/data/{case}.in"), format!("{a} 2\n"));
        workspace.write(format!("sum/data/{case}.ans"), format!("{}\n", a + 2));
    }
    workspace
}

#[test]
#[ignore = "needs nats-server"]
fn a_package_has_its_limit_inferred_and_its_linked_cases_run_once() {
    let workspace = package("problem_format_version: 2025-09\nconstants: {k: 2}\n");
    workspace.write("sum/include/c/k.h", "#define K {{k}}\n");
    let wrong = format!("#include \"k.h\"\n{}", sum("K * a + {{k}} - b"));
    workspace.write("sum/submissions/wrong_answer/b.c", wrong);
    for end in ["in", "ans"] {
        let link = workspace.path(format!("sum/data/secret/b/2.{end}"));
        symlink(format!("../a/1.{end}"), link).unwrap();
    }
    let ran = assert_same_on_worker(&workspace, &["verify", "sum"], "AC WA");
    assert_exits_with(&ran, 0, "inferred from");
    let [first, linked] = [1, 3].map(|index| ran.row()["cases"][index].take());
    assert_eq!(linked["name"], "secret/b/2");
    assert_eq!([&first["cpu_ms"], &first["wall_ms"]], [&linked["cpu_ms"], &linked["wall_ms"]]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_validator_with_its_own_scripts_and_a_header_linked_from_outside_is_built() {
    let workspace = package("validation: custom\n");
    let folder = "sum/output_validators/check";
    let check = "#include <stdio.h>\n#include \"shared.h\"\n\
        int main(void) { return getchar() == '0' ? WRONG : RIGHT; }";
    workspace.write(format!("{folder}/check.c"), check);
    workspace.write("shared.h", "enum { RIGHT = 42, WRONG = 43 };\n");
    symlink("../../../shared.h", workspace.path(format!("{folder}/shared.h"))).unwrap();
    workspace.write("sum/submissions/wrong_answer/b.c", sum("0"));
    assert_same_on_worker(&workspace, &["verify", "sum"], "AC WA");

    let build = workspace.write(format!("{folder}/build"), "#!/bin/sh\ncc check.c -o run\n");
    fs::set_permissions(build, PermissionsExt::from_mode(0o755)).unwrap();
    assert_same_on_worker(&workspace, &["verify", "sum"], "AC WA");
}

#[test]
#[ignore = "needs nats-server"]
fn a_zipped_package_with_a_grader_and_unbounded_scores_is_graded_alike() {
    let scorer = "#include <stdio.h>\nint main(void) { int n = 0; scanf(\"%d\", &n); \
        fprintf(fopen(\"feedback/score.txt\", \"w\"), \"%d.1\", n); return 42; }";
    let grader = "#include <stdio.h>\nint main(void) { double x; scanf(\"%*s %lf\", &x); \
        printf(\"AC %f\\n\", 3 * x); }";
    let workspace = package("type: scoring\nvalidation: custom score\n");
    workspace.write("sum/output_validators/score.c", scorer);
    workspace.write("sum/graders/grader.c", grader);
    workspace.write("sum/data/testdata.yaml", "grader_flags: ignore_sample\nrange: -inf +inf\n");
    workspace.write("sum/data/secret/b/testdata.yaml", "grading: custom\n");
    workspace.write("class/student-a/sum.c", sum("a"));

    let mut zip = zip::ZipWriter::new(fs::File::create(workspace.path("sum.zip")).unwrap());
    for entry in walkdir::WalkDir::new(workspace.path("sum")).into_iter().flatten() {
        if let Ok(bytes) = fs::read(entry.path()) {
            let name = entry.path().strip_prefix(workspace.path("sum")).unwrap().to_str().unwrap();
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(&bytes).unwrap();
        }
    }
    zip.finish().unwrap();
    fs::remove_dir_all(workspace.path("sum")).unwrap();
    let row =
        assert_same_on_worker(&workspace, &["grade", "class", "--problems", "sum.zip"], "AC").row();
    assert_eq!(["score", "max_score"].map(|key| row[key].as_f64().unwrap().floor()), [152., 160.]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_on_the_coordinators_machine_hides_the_other_submissions() {
    let workspace = Workspace::with_sum("");
    let nats = Nats::start();
    let shown = workspace.path("shared");
    workspace.write("tribunal.toml", format!("[languages.c]\npaths = [{shown:?}]"));
    for (student, source) in [
        ("a", SUM_C.to_owned()),
        ("b", format!("#include {:?}", workspace.path("shared/class/student-a/sum.c"))),
        ("c", format!("#include {:?}", workspace.write("shared/given.h", SUM_C))),
    ] {
        workspace.write(format!("shared/class/student-{student}/sum.c"), source);
    }
    let _worker = Worker::start(&nats, "lab-1");
    let ran = coordinate(&workspace, &nats, &["grade", "shared/class"]).finish();
    assert_eq!(column(&ran, "verdict"), "AC CE AC");
}

#[test]
#[ignore = "needs nats-server"]
fn workers_measure_a_limit_again_when_the_languages_change() {
    let workspace = untimed_package();
    let nats = Nats::start();
    let burning = SUM_C.replace("printf", "while (clock() < LOAD * 1000L); printf");
    workspace
        .write("problems/sum/submissions/accepted/a.c", format!("#include <time.h>\n{burning}"));
    let _worker = Worker::with(&nats.url, "lab-1", &["--languages", "c,shell"]);
    let limit = |load| {
        workspace
            .write("tribunal.toml", format!("{SHELL}[languages.c]\nflags = ['-DLOAD={load}']"));
        coordinate(&workspace, &nats, &["verify"]).finish().row()["time_limit_ms"].take()
    };
    assert_eq!([limit(0), limit(250)], [1000, 2000]);
}

#[test]
#[ignore = "needs nats-server and python3"]
fn unit_tests_and_checks_judge_alike() {
    let workspace =
        crate::suites::python_problem("public = ['*example']\n[checks.forbid]\nnames = ['abs']");
    workspace.write("submissions/student-a/lab.py", "def twice(n): return abs(n + 2)");
    let nats = Nats::start();
    let _worker = Worker::with(&nats.url, "lab-1", &["--languages", "python"]);
    let there = coordinate(&workspace, &nats, &["grade"]).finish();
    assert_eq!([column(&there, "verdict"), column(&there, "worker")], ["WA", "lab-1"]);
    assert_same(&start(&workspace, &["grade", "--no-cache"]).finish(), &there);
}
