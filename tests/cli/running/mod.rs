//! Limits, measurements and streams.
//!
//! Programs burn time by their own CPU clock, so no verdict here depends on the machine's load.

mod disturbances;
mod host_limits;
mod memory;
mod processes;
mod recursion;
mod streams;
mod time;
mod verdicts;

use std::path::PathBuf;
use std::process::Command;

use crate::workspace::Workspace;

const C_PRELUDE: &str = r#"#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#define MIB (1L << 20)
void *burn(void *ms) {
    struct timespec t;
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    while (t.tv_sec * 1000 + t.tv_nsec / 1000000 < (long) ms);
    return 0;
}
void touch(volatile char *bytes, long mib) { for (long i = 0; i < mib * MIB; i += 4096) bytes[i] = 1; }
void *hog(void *mib) { touch(malloc((long) mib * MIB), (long) mib); return 0; }
"#;

/// Returns a C program whose `main` has this body. It may call `burn(ms)`, `hog(mib)` and `touch`.
fn c(body: &str) -> String {
    format!("{C_PRELUDE}int main(int argc, char **argv) {{ {body} }}\n")
}

fn java(body: &str) -> String {
    format!("class Main {{ public static void main(String[] args) {{ {body} }} }}")
}

fn go(body: &str) -> String {
    format!("package main\nimport \"fmt\"\nfunc main() {{ {body} }}\n")
}

/// Compiles C without Tribunal.
fn compile(workspace: &Workspace, name: &str, source: &str, flags: &[&str]) -> PathBuf {
    let source = workspace.write(format!("{name}.c"), source);
    let output = workspace.path(name);
    let mut cc = Command::new("cc");
    cc.args(["-w", "-pthread"]).args(flags).arg(source).arg("-o").arg(&output);
    assert!(cc.status().unwrap().success());
    output
}
