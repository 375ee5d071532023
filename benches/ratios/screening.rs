//! How many inputs `stress` tries in a second where both programs are in a language that starts slowly.

use anyhow::{Result, ensure};

use crate::fixture::Bench;
use crate::measure::{medians, succeed};
use crate::stress::{GENERATOR_C, search};
use crate::table::{Goal, Line};

const SUM_PYTHON: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
const SUM_JAVA: &str = "import java.util.Scanner;
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long a = in.nextLong(), b = in.nextLong();
        System.out.println(a + b);
    }
}
";

pub fn python(bench: &Bench) -> Result<Vec<Line>> {
    // A version manager's shim would slow the loop down.
    let found =
        succeed(bench.command("python3").args(["-c", "import sys; print(sys.executable)"]))?;
    let command = format!("'{}' Main.py", found.stdout.trim());
    rate(bench, "Python", "Main.py", SUM_PYTHON, &command)
}

pub fn java(bench: &Bench) -> Result<Vec<Line>> {
    bench.write("Main.java", SUM_JAVA)?;
    succeed(bench.command("javac").arg("Main.java"))?;
    rate(bench, "Java", "Main.java", SUM_JAVA, "java -cp . Main")
}

/// `command` starts the built `source`, which is both the reference and the submission.
fn rate(
    bench: &Bench,
    language: &str,
    file: &str,
    source: &str,
    command: &str,
) -> Result<Vec<Line>> {
    bench.sum_problem("sum", 1)?;
    bench.write(
        "problems/sum/problem.toml",
        format!("reference = '{file}'\nshape = 'a, b: 0..10^9'"),
    )?;
    bench.write(format!("problems/sum/{file}"), source)?;
    bench.write(file, source)?;
    bench.write(format!("wrong/{file}"), source.replace("a + b", "a - b"))?;
    bench.compile("generator", GENERATOR_C)?;
    let inputs = bench.size(50, 2);
    let script = format!(
        "set -e; for i in $(seq {inputs}); do ./generator $i > input
         {command} < input > answer; {command} < input > output; cmp -s answer output; done"
    );

    let stress =
        |source: &str| search(bench, "sum".as_ref(), source.as_ref(), 1, bench.size(10, 1), &[]);
    // A search that compared nothing could pass as speed.
    ensure!(
        stress(&format!("wrong/{file}"))?.failing_input.is_some(),
        "a wrong program was not caught"
    );
    let ours = || {
        let search = stress(file)?;
        ensure!(search.failing_input.is_none(), "a right program was reported");
        Ok(search.seconds / search.tried as f64)
    };
    let shell = || Ok(succeed(bench.command("sh").args(["-c", &script]))?.seconds / inputs as f64);
    let [ours, shell] = medians(bench.rounds, [&ours, &shell])?;
    Ok(vec![Line {
        ours: format!("{:.0} inputs/s", ours.recip()),
        against: format!("shell loop: {:.1} inputs/s", shell.recip()),
        ..Line::timed(
            &format!("a sum in {language}"),
            ours,
            "shell loop",
            shell,
            Goal::Faster(10.0),
        )
    }])
}
