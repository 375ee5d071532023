//! What programs take for granted on a desktop works under each kind of isolation: a user, temporary
//! files, local sockets and sanitizers. Where the fallback cannot give it, a failure is JE.

use serde_json::Value;

use super::fixture::{Fixture, User};
use super::host::{CONFINED, Host};
use crate::workspace::{assert_explained, assert_verdict};

for_each_user!(
    a_program_has_a_user_and_sees_no_other,
    a_nameless_temporary_file_changes_no_verdict,
    a_file_in_a_temporary_folder_can_be_written_moved_read_and_removed,
    a_program_that_looks_for_its_file_in_tmp_is_accepted_or_je,
    a_link_in_tmp_leads_to_no_file_of_the_host,
    a_program_that_connects_to_itself_is_accepted_or_je,
    a_program_that_passes_without_its_socket_is_accepted,
    a_correct_program_passes_the_address_sanitizer,
    a_leak_is_reported_with_its_line,
);

const PRELUDE: &str = "#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#define NEED(condition) if (!(condition)) return perror(#condition), 1
";
const SANITIZED: &str =
    "time_limit = 30\nmemory_limit = 128\n[build]\nflags = ['-fsanitize=address', '-g']";
const REMEDY: &str = "allow user namespaces";

/// Judges a source under each kind of isolation, on one case whose answer is `5`.
fn judge_confined(fixture: &Fixture, name: &str, source: &str) -> [Value; 2] {
    fixture.write("problems/sum/cases/1.in", "2 3\n");
    fixture.write("problems/sum/cases/1.out", "5\n");
    fixture.write(name, source);
    CONFINED.map(|host: Host| fixture.tribunal(host, &["judge", "sum", name]).row())
}

fn judge_c(fixture: &Fixture, body: &str) -> [Value; 2] {
    judge_confined(fixture, "sum.c", &format!("{PRELUDE}int main(void) {{ {body} }}"))
}

#[track_caller]
fn assert_both(rows: [Value; 2], verdict: &str) {
    for row in rows {
        assert_verdict(&row, verdict);
    }
}

#[track_caller]
fn assert_accepted_with_namespaces_and_else_je(rows: [Value; 2]) {
    for row in rows {
        if row["sandbox"] == "namespaces" {
            assert_verdict(&row, "AC");
        } else {
            assert_explained(&row, "JE", REMEDY);
        }
    }
}

fn a_program_has_a_user_and_sees_no_other(fixture: &Fixture) {
    let body = r#"struct passwd *me = getpwuid(getuid());
        NEED(me && !strcmp(me->pw_name, getenv("USER")) && !strcmp(me->pw_dir, getenv("HOME")));
        NEED(getpwent() && !getpwent()); puts("5");"#;
    assert_both(judge_c(fixture, body), "AC");
}

fn a_nameless_temporary_file_changes_no_verdict(fixture: &Fixture) {
    for (digit, verdict) in [('5', "AC"), ('6', "WA")] {
        let body = format!(
            "FILE *file = tmpfile(); fputc('{digit}', file); rewind(file); putchar(fgetc(file));"
        );
        assert_both(judge_c(fixture, &body), verdict);
    }
}

fn a_file_in_a_temporary_folder_can_be_written_moved_read_and_removed(fixture: &Fixture) {
    let body = r#"NEED(!mkdir("/tmp/own-work", 0700));
        NEED(write(creat("/tmp/own-work/a", 0600), "5", 1) == 1);
        NEED(!rename("/tmp/own-work/a", "/dev/shm/own-b") && !rmdir("/tmp/own-work"));
        putchar(fgetc(fopen("/dev/shm/own-b", "r")));
        NEED(!unlink("/dev/shm/own-b") && !fopen("/dev/shm/own-b", "r"));"#;
    assert_both(judge_c(fixture, body), "AC");
}

fn a_program_that_looks_for_its_file_in_tmp_is_accepted_or_je(fixture: &Fixture) {
    let body = r#"creat("/tmp/own-file", 0600); puts(access("/tmp/own-file", F_OK) ? "6" : "5");"#;
    assert_accepted_with_namespaces_and_else_je(judge_c(fixture, body));
}

fn a_link_in_tmp_leads_to_no_file_of_the_host(fixture: &Fixture) {
    let file = fixture.file("home/notes");
    let folder = fixture.path("home");
    let body = format!(
        r#"NEED(!symlink({file:?}, "file") && !symlink({folder:?}, "folder"));
        NEED(open("/tmp/file", O_RDWR) < 0 && open("/tmp/folder/notes", O_RDWR) < 0);
        NEED(unlink("/tmp/folder/notes") && creat("/tmp/../escaped", 0600) < 0); puts("5");"#
    );
    assert_both(judge_c(fixture, &body), "AC");
    assert_eq!(fixture.read("home/notes"), "5\n");
}

fn a_program_that_connects_to_itself_is_accepted_or_je(fixture: &Fixture) {
    for name in ["/tmp/socket", "socket", r"\0abstract"] {
        let body = format!(
            r#"struct sockaddr_un address = {{AF_UNIX, "{name}"}}; char digit = 0;
            int server = socket(AF_UNIX, SOCK_STREAM, 0), client = socket(AF_UNIX, SOCK_STREAM, 0);
            NEED(!bind(server, (void *) &address, sizeof address) && !listen(server, 1));
            NEED(!connect(client, (void *) &address, sizeof address) && write(client, "5", 1));
            NEED(read(accept(server, 0, 0), &digit, 1)); putchar(digit);"#
        );
        assert_accepted_with_namespaces_and_else_je(judge_c(fixture, &body));
    }
}

fn a_program_that_passes_without_its_socket_is_accepted(fixture: &Fixture) {
    let body = r#"struct sockaddr_un address = {AF_UNIX, "socket"};
        bind(socket(AF_UNIX, SOCK_STREAM, 0), (void *) &address, sizeof address); puts("5");"#;
    assert_both(judge_c(fixture, body), "AC");
}

/// The leak check shares the program's memory, which would exceed the limit if it counted twice.
fn a_correct_program_passes_the_address_sanitizer(fixture: &Fixture) {
    fixture.write("problems/sum/problem.toml", SANITIZED);
    let body =
        r#"static char *volatile kept; kept = memset(malloc(70 << 20), 1, 70 << 20); puts("5");"#;
    assert_both(judge_c(fixture, body), "AC");
}

fn a_leak_is_reported_with_its_line(fixture: &Fixture) {
    fixture.write("problems/sum/problem.toml", SANITIZED);
    let source = "#include <stdlib.h>\nchar *volatile lost;\nint main(void) {
        for (int i = 0; i < 9; i++) lost = malloc(40);\n}";
    for row in judge_confined(fixture, "sum.c", source) {
        assert_verdict(&row, "RE");
        let report = row["cases"][0]["evidence"]["stderr"].as_str().unwrap();
        assert!(report.contains("leak") && report.contains("sum.c:4"), "{report}");
    }
}

/// With more random bits in addresses than this host may have, older sanitizers crash at random.
#[test]
#[ignore = "needs a host that allows fixed addresses, which Docker does not"]
fn only_a_program_with_a_sanitizer_gets_fixed_addresses() {
    let fixture = Fixture::new(User::Current);
    let body = r#"puts(personality(0xffffffff) & ADDR_NO_RANDOMIZE ? "5" : "random");"#;
    assert_both(judge_c(&fixture, body), "WA");
    fixture.write("problems/sum/problem.toml", SANITIZED);
    assert_both(judge_c(&fixture, body), "AC");
}

#[test]
#[ignore = "needs python3 and node"]
fn python_and_node_find_their_user() {
    let fixture = Fixture::with_shared_cache();
    let python = "import getpass; print(getpass.getuser() and 5)";
    assert_both(judge_confined(&fixture, "sum.py", python), "AC");
    let node = "console.log(require('os').userInfo().username && 5)";
    assert_both(judge_confined(&fixture, "sum.js", node), "AC");
}

#[test]
#[ignore = "needs a JDK"]
fn java_uses_a_temporary_file() {
    let source = r#"import java.nio.file.*;
        class Main { public static void main(String[] args) throws Exception {
            Path path = java.io.File.createTempFile("sum", ".txt").toPath();
            System.out.println(Files.readString(Files.writeString(path, "5"))); } }"#;
    assert_both(judge_confined(&Fixture::with_shared_cache(), "Main.java", source), "AC");
}

fn judge_multiprocessing(statement: &str) -> [Value; 2] {
    let source = format!("import multiprocessing as mp\nif __name__ == '__main__':\n {statement}");
    judge_confined(&Fixture::with_shared_cache(), "sum.py", &source)
}

#[test]
#[ignore = "needs python3"]
fn a_pool_of_python_processes_changes_no_verdict() {
    for (method, numbers, verdict) in [("fork", "2, -3", "AC"), ("spawn", "2, -4", "WA")] {
        let statement = format!(
            "with mp.get_context('{method}').Pool(2) as p: print(sum(p.map(abs, [{numbers}])))"
        );
        assert_both(judge_multiprocessing(&statement), verdict);
    }
}

#[test]
#[ignore = "needs python3"]
fn pythons_manager_and_fork_server_are_accepted_or_je() {
    for statement in [
        "with mp.Manager() as manager: print(sum(manager.list([2, 3])))",
        "with mp.get_context('forkserver').Pool(2) as p: print(sum(p.map(abs, [2, -3])))",
    ] {
        assert_accepted_with_namespaces_and_else_je(judge_multiprocessing(statement));
    }
}
