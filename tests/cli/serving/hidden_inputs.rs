//! Under the default settings, a student learns nothing of a hidden case but its verdict.
//!
//! The student's programs try to spell out the hidden input in everything that a program controls.
//! Two servers differ only in that input, and all that the student can fetch from them must be
//! equal. The routes come from the route table and whole replies are compared, so a new route or
//! field is covered without an edit here.

use std::collections::BTreeMap;

use regex::Regex;
use serde_json::json;
use tribunal::web::all_routes;

use super::scene::*;
use super::server::{Answer, Client, Server};
use crate::workspace::{Workspace, assert_verdict};

/// The two hidden inputs. One is odd and one is even, so that a program can branch on them.
const SECRETS: [u32; 2] = [7, 42];

/// Each is a verdict, and the statements with which a C program earns it after reading `n`. The
/// right answer is twice `n`.
const C_TRICKS: &[(&str, &str)] = &[
    // The exit code and the signal.
    ("RE", "return n;"),
    ("RE", r#"printf("%d\n", 2 * n); return n % 2 ? n : *(volatile int *)0;"#),
    ("RE", "raise(n % 2 ? SIGFPE : SIGABRT);"),
    // CPU time, waiting time and memory, with a right answer and with a wrong one.
    ("AC", r#"spend(n); printf("%d\n", 2 * n);"#),
    ("WA", "spend(n);"),
    // The text and the length of both outputs.
    ("WA", r#"for (int i = 0; i < n; i++) { printf("%d\n", n); fprintf(stderr, "%d\n", n); }"#),
    // The kind of mistake.
    ("WA", r#"if (n % 2) printf("Enter a number: %d\n", 2 * n);"#),
    // A forged report of a sanitizer, and a true crash, each on a line that the input chooses.
    (
        "RE",
        r#"fprintf(stderr, "solution.c:%d:1: runtime error: signed integer overflow\n"
            "==1==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x1\n"
            "    #0 0x1 in main solution.c:%d\n"
            "SUMMARY: AddressSanitizer: heap-buffer-overflow solution.c:%d in main\n",
            __LINE__ - n % 2, __LINE__ - n % 2, n);
        abort();"#,
    ),
    ("RE", "if (n % 2) *(volatile int *)0 = 1;\nelse *(volatile int *)8 = 2;"),
];

/// Like [`C_TRICKS`], in Python.
const PYTHON_TRICKS: &[(&str, &str)] = &[
    ("RE", "if n % 2: [][n]\nelse: n // 0"),
    ("RE", "print(2 * n)\nif n % 2: input()\nelse: sys.exit(str(n))"),
    ("RE", "exec(compile('\\n' * n + 'raise ValueError(n)', __file__, 'exec'))"),
    (
        "RE",
        r#"sys.exit(f'Traceback (most recent call last):\n  File "{__file__}", line {1 + n % 2}, in <module>\nEOFError: {n}')"#,
    ),
];

fn c_source(statements: &str) -> String {
    let headers =
        ["signal", "stdio", "stdlib", "unistd"].map(|name| format!("#include <{name}.h>\n"));
    let spend = "void spend(int n) { volatile char *bytes = malloc(n << 20); \
        for (int i = 0; i < n << 20; i += 64) bytes[i] = 1; usleep(n * 1000); }";
    let main = format!("int main(void) {{ int n = 0; scanf(\"%d\", &n);\n{statements}\n}}");
    format!("{}{spend}\n{main}\n", headers.concat())
}

fn python_source(statements: &str) -> String {
    format!("import sys\nn = int(input())\n{statements}\n")
}

/// Returns a workspace whose problem `twice` has `secret` as its one hidden input. It has no sample,
/// whose times would differ from run to run.
fn course(secret: u32) -> Workspace {
    let workspace = Workspace::new();
    add_case(&workspace, "twice", "1", &format!("{secret}\n"), &format!("{}\n", 2 * secret));
    workspace.write("problems/twice/problem.toml", "reference = 'reference.c'\nshape = 'n: 1..99'");
    workspace.write("problems/twice/reference.c", c_source(r#"printf("%d\n", 2 * n);"#));
    let past =
        "[contests.past]\nproblems = ['twice']\nstart = 2020-01-01T00:00:00Z\nduration = '1h'";
    workspace.write("tribunal.toml", past);
    workspace
}

/// Posts to every route that acts on the problem or on the first submission, and waits for the work
/// that this starts. Returns each path with its answer.
fn post_everywhere(student: &Client, language: &str, source: &str) -> Vec<(String, Answer)> {
    let mut answers = Vec::new();
    for route in all_routes() {
        if route.method != "POST" || !route.path.contains('{') {
            continue;
        }
        let path = route.path.replace("{problem}", "twice").replace("{id}", "1");
        let answer =
            student.form(&path, &[("language", language), ("source", source), ("input", "3")]);
        let panel = format!("{}/panel", answer.header("location"));
        if answer.status == 303 && student.get(&panel).status == 200 {
            until("the work ends", || student.get(&panel).text.contains(" data-done"));
        }
        answers.push((path, answer));
    }
    answers
}

/// Returns an answer's status, headers and body as one text.
fn whole_text(answer: &Answer) -> String {
    let mut headers = answer.headers.clone();
    headers.remove("date");
    headers.remove("content-length");
    format!("{} {headers:?}\n{}", answer.status, answer.text)
}

/// Replaces what differs between any two servers: the present time, and the times at which the
/// student joined and submitted. Any other time stays, so the end of judging would show.
fn without_known_times(student: &Client) -> impl Fn(&str) -> String {
    let submissions = student.get(SUBMISSIONS).json();
    let times = submissions.as_array().unwrap().iter().map(|one| one["submitted_at"].as_str());
    let submitted = times.map(|time| regex::escape(time.unwrap())).collect::<Vec<_>>().join("|");
    let pattern = format!(r#"data-now="[^"]*"|data-draft="[^"]*"|({submitted})(">[^<]*</time>)?"#);
    let known_times = Regex::new(&pattern).unwrap();
    move |text| known_times.replace_all(text, "TIME").into_owned()
}

/// Has a student submit `programs`, each with the verdict that it must get. Returns all that the
/// student can then fetch, by path.
fn all_that_is_shown(
    workspace: &Workspace,
    language: &str,
    programs: &[(&str, String)],
) -> BTreeMap<String, String> {
    let server = Server::start(workspace, CLASS);
    let student = server.student("student-a");
    let mut ids = vec!["twice".to_owned(), "past".to_owned()];
    for (verdict, source) in programs {
        let body = json!({ "problem": "twice", "language": language, "source": source });
        let id = student.post(SUBMISSIONS, &body).json()["id"].as_i64().unwrap();
        assert_verdict(&student.result(id), verdict);
        ids.push(id.to_string());
    }
    // After a rejudge, the page also shows the earlier result.
    server.teacher().form("/submissions/1/rejudge", &[]).assert(303, "");
    student.result(1);

    let mut answers = post_everywhere(&student, language, &programs[0].1);
    let locations = answers.iter().map(|(_, answer)| answer.header("location"));
    let runs: Vec<_> =
        locations.filter_map(|path| path.strip_prefix("/runs/")).map(String::from).collect();
    let parts: Vec<_> = ids.iter().chain(&runs).map(String::as_str).collect();
    answers.extend(student.crawl(&parts, &["1.in", "cases/1.in"], ""));

    // A run's id comes from the clock. Its measurements, and the course of a search, are those of
    // inputs that the student sees.
    let run_figures = Regex::new(r"<small>[^<]*</small>|found in \d+ input[^<]*").unwrap();
    let form_keys = Regex::new(r"once=\w+").unwrap();
    let without_times = without_known_times(&student);
    let mut shown = BTreeMap::new();
    for (mut path, answer) in answers {
        let mut text = form_keys.replace_all(&without_times(&whole_text(&answer)), "").into_owned();
        if path.starts_with("/runs/") {
            text = run_figures.replace_all(&text, "FIGURES").into_owned();
        }
        for (index, run) in runs.iter().enumerate() {
            path = path.replace(run, &format!("run-{index}"));
            text = text.replace(run, &format!("run-{index}"));
        }
        shown.insert(path, text);
    }
    shown
}

#[track_caller]
fn assert_indistinguishable(courses: [Workspace; 2], language: &str, programs: &[(&str, String)]) {
    let [first, second] = courses.map(|course| all_that_is_shown(&course, language, programs));
    assert!(first["/submissions/1"].starts_with("200") && first["/runs/run-0"].starts_with("200"));
    assert!(first.keys().eq(second.keys()));
    for (path, text) in &first {
        assert_eq!(text, &second[path], "{path}");
    }
}

#[test]
fn a_c_program_cannot_tell_its_author_a_hidden_input() {
    let programs: Vec<_> =
        C_TRICKS.iter().map(|&(verdict, trick)| (verdict, c_source(trick))).collect();
    assert_indistinguishable(SECRETS.map(course), "c", &programs);
}

#[test]
#[ignore = "needs python3"]
fn a_python_program_cannot_tell_its_author_a_hidden_input() {
    let programs: Vec<_> =
        PYTHON_TRICKS.iter().map(|&(verdict, trick)| (verdict, python_source(trick))).collect();
    assert_indistinguishable(SECRETS.map(course), "python", &programs);
}

#[test]
fn partial_credit_shows_only_in_the_scores_of_groups() {
    let checker = r#"#include <stdio.h>
        int main(int count, char **paths) { int n = 0; fscanf(fopen(paths[2], "r"), "%d", &n);
            fprintf(stderr, "points %.2f", n / 100.0); return 7; }"#;
    let courses = [25, 75].map(|secret| {
        let workspace = course(secret);
        add_case(&workspace, "twice", "2", &format!("{}\n", 100 - secret), "0\n");
        let manifest = "[checker]\nprogram = 'check.c'\nprotocol = 'testlib'";
        workspace.write("problems/twice/problem.toml", manifest);
        workspace.write("problems/twice/check.c", checker);
        workspace
    });
    assert_indistinguishable(courses, "c", &[("WA", c_source(r#"printf("%d", n);"#))]);
}

/// Follows the panel of a submission as its page does, and returns each state before the result.
/// The program ends at once on the sample and on the first hidden case, and waits on the second.
fn states_while_judging(settings: &str) -> Vec<Answer> {
    let workspace = course(1);
    add_case(&workspace, "twice", "sample/1", "0\n", "0\n");
    add_case(&workspace, "twice", "2", "2\n", "4\n");
    workspace.write("tribunal.toml", settings);
    let server = Server::start(&workspace, CLASS);
    let student = server.student("student-a");
    student.submit("twice", &c_source(r#"if (n == 2) sleep(2); puts(n ? "wrong" : "0");"#));

    let mut states = Vec::new();
    let mut state = student.get("/submissions/1/panel");
    while !state.text.contains(" data-done") {
        let path = format!("/submissions/1/panel?seen={}", state.between("data-version=\"", "\""));
        states.push(state);
        state = student.get(&path);
    }
    states
}

#[test]
fn progress_does_not_show_when_a_hidden_case_ends() {
    let states = states_while_judging("");
    assert!(states.iter().all(|state| !state.text.contains("WA")), "{states:?}");
    // The only changes are the start of judging and the end of the sample.
    let last = states.last().unwrap();
    assert!(last.text.contains("data-version=\"2\"") && last.text.contains('✓'), "{states:?}");
}

#[test]
fn progress_shows_each_hidden_case_where_students_may_see_its_time() {
    let states = states_while_judging("[serve]\nfeedback = 'message'");
    assert!(states.iter().any(|state| state.text.contains("WA")), "{states:?}");
}
