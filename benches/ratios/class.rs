//! Times `verify` against problemtools' `verifyproblem`, on a class's worth of distinct sources in
//! four languages. Tribunal starts from an empty cache.

use std::fs;

use anyhow::{Result, ensure};

use crate::fixture::Bench;
use crate::measure::{medians, succeed};
use crate::peers;
use crate::table::{Goal, Line};

/// Each language's extension, number of students, and source. `@` stands for the student's number.
pub const SOURCES: [(&str, usize, &str); 4] = [
    (
        "c",
        25,
        r#"#include <stdio.h>
int main(void) { long a@, b; scanf("%ld %ld", &a@, &b); printf("%ld\n", a@ + b); }
"#,
    ),
    (
        "cpp",
        35,
        r#"#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long> v@(2);
    for (auto &x : v@) cin >> x;
    cout << accumulate(v@.begin(), v@.end(), 0L) << endl;
}
"#,
    ),
    (
        "java",
        20,
        "import java.util.*;
public class Sum@ {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.println(in.nextLong() + in.nextLong());
    }
}
",
    ),
    ("py", 20, "a@, b = map(int, input().split())\nprint(a@ + b)\n"),
];

/// Writes the same problem twice: as Tribunal's `problems/sum`, and as the ICPC package `package`.
fn write_problems(bench: &Bench, cases: usize) -> Result<()> {
    bench.sum_problem("sum", cases)?;
    bench.write_sum_cases("package/data/secret", "ans", cases)?;
    fs::create_dir(bench.path("package/data/sample"))?;
    bench.write("package/problem.yaml", "name: Sum\nlimits:\n  memory: 1024\n")?;
    bench.write("package/problem_statement/problem.en.tex", "\\problemname{Sum}\n")
}

/// Writes the class's sources as accepted solutions of both problems, and returns their number.
fn write_sources(bench: &Bench) -> Result<usize> {
    let mut sources = 0;
    for (extension, count, template) in SOURCES {
        for _ in 0..bench.size(count, 1) {
            sources += 1;
            let source = template.replace('@', &sources.to_string());
            for folder in ["problems/sum/solutions", "package/submissions"] {
                bench.write(format!("{folder}/accepted/Sum{sources}.{extension}"), &source)?;
            }
        }
    }
    Ok(sources)
}

pub fn against_verifyproblem(bench: &Bench) -> Result<Vec<Line>> {
    let cases = bench.size(20, 2);
    write_problems(bench, cases)?;
    let sources = write_sources(bench)?;

    let work = format!("{sources} sources, {cases} cases, empty cache, -j 2");
    let Some(verifyproblem) = peers::program("verifyproblem") else {
        return Ok(vec![Line::skipped(&work, "problemtools")]);
    };
    peers::use_our_toolchains(bench, "python3")?;

    let ours = || {
        let seconds = bench.accept(&["verify", "-j", "2", "sum"], sources * cases)?;
        fs::remove_dir_all(bench.path("cache"))?;
        Ok(seconds)
    };
    let theirs = || {
        let mut command = bench.command(&verifyproblem);
        command.args(["package", "-j", "2", "-t", "2", "-p", "submissions"]);
        let finished = succeed(command.env("XDG_CONFIG_HOME", bench.path("xdg")))?;
        let accepted = finished.stdout.matches("OK: AC").count();
        ensure!(accepted == sources, "verifyproblem accepted {accepted}:\n{}", finished.stdout);
        Ok(finished.seconds)
    };
    let [ours, theirs] = medians(bench.rounds, [&ours, &theirs])?;
    Ok(vec![Line::timed(&work, ours, "verifyproblem", theirs, Goal::Faster(2.5))])
}
