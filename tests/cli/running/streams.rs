//! Standard input, output and error, at any size and however they are reached.

use super::c;
use crate::workspace::{Workspace, assert_verdict};

/// Returns a problem whose answer is its input: 4 MiB of lines.
fn large_echo() -> Workspace {
    let echo = Workspace::with_sum("");
    let text = format!("{}\n", "x".repeat(1023)).repeat(4096);
    echo.write("problems/sum/cases/1.in", &text);
    echo.write("problems/sum/cases/1.out", &text);
    echo
}

#[test]
fn echoing_4_mib_is_accepted() {
    let body = "for (int x; (x = getchar()) != EOF;) putchar(x);";
    assert_verdict(&large_echo().judge("echo.c", c(body)), "AC");
}

#[test]
fn a_mib_of_error_output_first_is_accepted() {
    let body = r#"fprintf(stderr, "%1048576d", 0); puts("5");"#;
    assert_verdict(&Workspace::with_sum("").judge("sum.c", c(body)), "AC");
}

#[test]
fn leaving_4_mib_of_input_unread_is_accepted() {
    let sum = large_echo();
    sum.write("problems/sum/cases/1.out", "5\n");
    assert_verdict(&sum.judge("sum.c", c(r#"puts("5");"#)), "AC");
}

#[test]
fn printing_forever_is_stopped_and_the_reports_stay_small() {
    let sum = Workspace::with_sum("time_limit = '200ms'\noutput_limit = '1MiB'");
    for (stream, verdict) in [("stdout", "OLE"), ("stderr", "TLE")] {
        sum.write("sum.c", c(&format!(r#"for (;;) fprintf({stream}, "%999d\n", 5);"#)));
        let ran = sum.run(&["judge", "--report", "r.json", "--report", "r.xml", "sum", "sum.c"]);
        let [json, xml] = ["r.json", "r.xml"].map(|name| sum.read(name));
        let report: serde_json::Value = serde_json::from_str(&json).unwrap();
        assert_verdict(&report["results"][0], verdict);
        for text in [ran.stdout, ran.stderr, json, xml] {
            assert!(text.len() < 64 << 10, "{} bytes", text.len());
        }
    }
}

#[test]
fn input_can_be_opened_by_name_with_or_without_the_slash() {
    let body = r#"int a, b; fscanf(fopen("/dev/stdin", "r"), "%d", &a);
        fscanf(fopen("dev/stdin", "r"), "%*d %d", &b); printf("%d\n", a + b);"#;
    assert_verdict(&Workspace::with_sum("").judge("sum.c", c(body)), "AC");
}

#[test]
fn writing_to_the_input_leaves_the_case_file_unchanged() {
    let sum = Workspace::with_sum("");
    let body = r#"write(open("/dev/stdin", O_WRONLY), "9", 1);
        open("/dev/stdin", O_WRONLY | O_TRUNC); puts("5");"#;
    assert_verdict(&sum.judge("sum.c", c(body)), "AC");
    assert_eq!(sum.read("problems/sum/cases/1.in"), "2 3\n");
}

#[test]
#[ignore = "needs node"]
fn node_reads_input_by_name_with_or_without_the_slash() {
    for path in ["/dev/stdin", "dev/stdin", "./dev/stdin"] {
        let source = format!(
            "const [a, b] = require('fs').readFileSync('{path}', 'utf8').split(' ');
            console.log(+a + +b);"
        );
        assert_verdict(&Workspace::with_sum("").judge("sum.js", source), "AC");
    }
}

#[test]
#[ignore = "needs node"]
fn node_loses_no_output_to_process_exit() {
    let source = "console.log(require('fs').readFileSync(0, 'utf8')); process.exit();";
    assert_verdict(&large_echo().judge("echo.js", source), "AC");
}
