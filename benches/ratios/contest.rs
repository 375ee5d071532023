//! Times `verify` against problemtools' `verifyproblem` on a real contest of ICPC packages, from an
//! empty cache. `TRIBUNAL_CONTEST` names the contest's folder.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::fixture::Bench;
use crate::measure::{Finished, run};
use crate::peers;
use crate::table::{Goal, Line};

/// What Tribunal did in one package, which `verifyproblem` is then told to do too.
#[derive(Default)]
struct Package {
    /// The solutions that ran, as paths under `submissions/`.
    solutions: Vec<String>,
    /// How many of them got the verdict of their label.
    as_expected: usize,
    time_limit_seconds: f64,
}

pub fn against_verifyproblem(bench: &Bench) -> Result<Vec<Line>> {
    let (Some(contest), Some(verifyproblem)) =
        (env::var_os("TRIBUNAL_CONTEST"), peers::program("verifyproblem"))
    else {
        let absent = "problemtools, or a contest in TRIBUNAL_CONTEST,";
        return Ok(vec![Line::skipped("a whole contest", absent)]);
    };
    let contest = Path::new(&contest).canonicalize()?;
    let python = if peers::on_path("pypy3").is_some() { "pypy3" } else { "python3" };
    peers::use_our_toolchains(bench, python)?;

    let ours = run_tribunal(bench, &contest, &verifyproblem)?;
    let packages = packages_by_folder(&ours.stdout)?;

    let mut their_seconds = 0.0;
    let mut their_as_expected = 0;
    for (folder, package) in &packages {
        let finished = run_verifyproblem(bench, &verifyproblem, folder, package)?;
        their_seconds += finished.seconds;
        their_as_expected += finished.stdout.matches(" OK: ").count();
    }

    let solutions: usize = packages.values().map(|package| package.solutions.len()).sum();
    let as_expected: usize = packages.values().map(|package| package.as_expected).sum();
    let work = format!("{} packages, {solutions} solutions, empty cache, -j 2", packages.len());
    let time = Line::timed(&work, ours.seconds, "verifyproblem", their_seconds, Goal::Faster(2.0));
    let labels = Line {
        work: "solutions that get their labels".to_owned(),
        ours: as_expected.to_string(),
        against: format!("verifyproblem: {their_as_expected}"),
        ..Line::default()
    };
    Ok(vec![time, labels])
}

fn run_tribunal(bench: &Bench, contest: &Path, verifyproblem: &Path) -> Result<Finished> {
    // With the peer's folder on the PATH, both validate inputs with the same checktestdata.
    let mut folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders.push(verifyproblem.parent().context("a program has a folder")?.to_owned());

    let mut command = bench.tribunal(&["verify", "-j", "2", "--format", "json"]);
    command.arg(contest).env("PATH", env::join_paths(folders)?);
    let finished = run(&mut command)?;
    fs::remove_dir_all(bench.path("cache"))?;
    Ok(finished)
}

/// Reads Tribunal's JSON report.
fn packages_by_folder(report: &str) -> Result<BTreeMap<String, Package>> {
    let report: Value = serde_json::from_str(report).context("Tribunal printed no report")?;
    let rows = report["results"].as_array().context("the report has no results")?;
    let mut packages = BTreeMap::<String, Package>::new();
    for row in rows.iter().filter(|row| row["verdict"] != "SKIP") {
        ensure!(row["verdict"] != "JE" && row["sandbox"] != "none", "{row}");
        let path = row["submission"].as_str().unwrap_or_default();
        let (folder, solution) =
            path.rsplit_once("/submissions/").context("not an ICPC package")?;

        let package = packages.entry(folder.to_owned()).or_default();
        package.solutions.push(solution.to_owned());
        package.as_expected += usize::from(row["as_expected"] == true);
        package.time_limit_seconds = row["time_limit_ms"].as_f64().context("no time limit")? / 1e3;
    }
    Ok(packages)
}

fn run_verifyproblem(
    bench: &Bench,
    verifyproblem: &Path,
    folder: &str,
    package: &Package,
) -> Result<Finished> {
    let solutions: Vec<_> = package.solutions.iter().map(|name| regex::escape(name)).collect();
    let mut command = bench.command(verifyproblem);
    command.args([folder, "-j", "2", "-t", &package.time_limit_seconds.to_string()]);
    command.args(["-s", &format!("^({})$", solutions.join("|"))]);
    command.args(["-p", "data", "submissions"]);
    command.env("XDG_CONFIG_HOME", bench.path("xdg"));

    let finished = run(&mut command)?;
    let is_complete = finished.stdout.contains("Slowest AC runtime");
    ensure!(is_complete, "verifyproblem stopped early:\n{}", finished.stdout);
    Ok(finished)
}
