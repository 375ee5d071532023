//! A real contest of ICPC packages, from an empty cache. `TRIBUNAL_CONTEST` names its folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::fixture::Bench;
use crate::measure::run;
use crate::peers;
use crate::table::{Goal, Line};

/// The solutions that Tribunal ran in one package, and its time limit in seconds.
#[derive(Default)]
struct Package {
    solutions: Vec<String>,
    limit: f64,
}

pub fn against_verifyproblem(bench: &Bench) -> Result<Vec<Line>> {
    let (Some(contest), Some(verifyproblem)) =
        (std::env::var_os("TRIBUNAL_CONTEST"), peers::program("verifyproblem"))
    else {
        return Ok(vec![Line::skipped(
            "a whole contest",
            "problemtools, or a contest in TRIBUNAL_CONTEST,",
        )]);
    };
    let contest = Path::new(&contest).canonicalize()?;
    peers::use_our_toolchains(
        bench,
        if peers::on_path("pypy3").is_some() { "pypy3" } else { "python3" },
    )?;

    // Both then validate inputs with the same checktestdata.
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths(
        std::env::split_paths(&folders).chain(verifyproblem.parent().map(Into::into)),
    )?;
    let ours = run(bench
        .tribunal(&["verify", "-j", "2", "--format", "json"])
        .arg(&contest)
        .env("PATH", path))?;
    fs::remove_dir_all(bench.path("cache"))?;
    let report: Value = serde_json::from_str(&ours.stdout).context("Tribunal printed no report")?;
    let rows =
        report["results"].as_array().into_iter().flatten().filter(|row| row["verdict"] != "SKIP");
    let (mut packages, mut met) = (BTreeMap::<_, Package>::new(), 0);
    for row in rows {
        ensure!(row["verdict"] != "JE" && row["sandbox"] != "none", "{row}");
        let (folder, name) = row["submission"]
            .as_str()
            .and_then(|path| path.rsplit_once("/submissions/"))
            .context("not an ICPC package")?;
        let package = packages.entry(folder).or_default();
        package.solutions.push(regex::escape(name));
        package.limit = row["time_limit_ms"].as_f64().context("no time limit")? / 1e3;
        met += usize::from(row["as_expected"] == true);
    }

    let (mut theirs, mut tried, mut agreed) = (0.0, 0, 0);
    for (&folder, Package { solutions, limit }) in &packages {
        let mut command = bench.command(&verifyproblem);
        command.args([
            folder,
            "-j",
            "2",
            "-t",
            &limit.to_string(),
            "-s",
            &format!("^({})$", solutions.join("|")),
        ]);
        let finished = run(command
            .args(["-p", "data", "submissions"])
            .env("XDG_CONFIG_HOME", bench.path("xdg")))?;
        ensure!(
            finished.stdout.contains("Slowest AC runtime"),
            "verifyproblem stopped early:\n{}",
            finished.stdout
        );
        theirs += finished.seconds;
        tried += solutions.len();
        agreed += finished.stdout.matches(" OK: ").count();
    }
    let work = format!("{} packages, {tried} solutions, empty cache, -j 2", packages.len());
    let labels = Line {
        work: "solutions that get their labels".to_owned(),
        ours: met.to_string(),
        against: format!("verifyproblem: {agreed}"),
        ..Line::default()
    };
    Ok(vec![Line::timed(&work, ours.seconds, "verifyproblem", theirs, Goal::Faster(2.0)), labels])
}
