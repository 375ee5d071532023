//! `tribunal export starter` packs what a student may have of each problem: its statement, its samples or
//! public tests, and a `problem.toml` with which `tribunal judge` runs those.
//!
//! Every file and every setting is chosen here by name. Nothing gets in by lying in a problem's folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toml::{Table, Value, toml};

use super::zip_file::{Entry, ZipFile};
use crate::cli::{Exit, RunFlags, console, loading};
use crate::language::{Catalog, TestFiles, public_files_of_commands};
use crate::model::{
    COMMAND_FRAMEWORK, CaseKind, Check, Comparison, Problem, ProblemFormat, Suite, SuppliedFile,
};
use crate::text::{TomlFile, shell_word, visible_line};
use crate::units::ByteSize;

const SIGNATURE: &str = "Written by tribunal export starter";
/// The keys of problem.toml that say how a program is judged, and nothing about hidden cases.
const PUBLIC_KEYS: [&str; 8] =
    ["aliases", "allowances", "any_exit_code", "build", "checker", "checks", "function", "run"];

#[derive(clap::Args)]
pub struct Args {
    /// A problem, a folder of problems or an id under problems/; may be repeated
    #[arg(long, value_name = "PATH", default_value = "problems")]
    problems: Vec<PathBuf>,
    /// The zip to write
    #[arg(long, value_name = "FILE", default_value = "starter.zip")]
    out: PathBuf,
    #[command(flatten)]
    run: RunFlags,
}

/// The files of one problem's folder in the zip, by their paths from it.
type Files = BTreeMap<PathBuf, Entry>;

pub fn main(args: Args) -> Result<Exit> {
    let zip = ZipFile::at(&args.out, SIGNATURE)?;
    let paths = loading::resolve_ids(&args.problems);
    let loading::LoadedProblems { engine, problems, mut report, .. } =
        loading::load_for_grading(&args.run, &paths)?;
    let problems = loading::prepare(&engine, problems, &mut report).problems;
    ensure!(report.errors.is_empty(), "nothing was exported; mend the broken problems first");

    let mut entries = BTreeMap::new();
    let mut readme = "# Checking your work\n\nInstall Tribunal, and run this here with the name of your source or folder:\n\n".to_owned();
    for problem in &problems {
        let info = &problem.info;
        let mut files = documents(problem);
        if add_means_of_judging(problem, &engine.builder.catalog, &mut files)? {
            let solution =
                problem.spec.build.suite.as_ref().and_then(|suite| suite.solution.first());
            let name = solution.and_then(|path| path.rsplit('/').next()).unwrap_or("SOURCE");
            readme +=
                &format!("    tribunal judge {} {}\n", shell_word(&info.id), shell_word(name));
        }
        if let Some(stub) = &info.templates.all {
            let name = PathBuf::from(stub.file_name().unwrap_or_default());
            // Several problems may each have a lib.rs.
            let name =
                if entries.contains_key(&name) { Path::new(&info.id).join(name) } else { name };
            entries.insert(name, Entry::File(stub.clone()));
        }
        let folder = Path::new("problems").join(&info.id);
        entries.extend(files.into_iter().map(|(name, entry)| (folder.join(name), entry)));
    }
    readme += "\nThat runs only what is public. Your grade may also depend on hidden cases.\n";
    entries.insert("README.md".into(), Entry::Bytes(readme.into()));

    let entries: Vec<_> =
        entries.into_iter().map(|(name, entry)| (name.display().to_string(), entry)).collect();
    let out = args.out.display();
    zip.write(&entries).with_context(|| format!("cannot write {out}"))?;
    for (name, _) in &entries {
        console::print(&format!("{}\n", visible_line(name.as_bytes())))?;
    }
    console::note(&format!("wrote {out}; read that list before you hand it out"));
    Ok(Exit::Success)
}

fn documents(Problem { info, .. }: &Problem) -> Files {
    let mut files = Files::new();
    for statement in &info.statements {
        let mut name = PathBuf::from("statement");
        name.add_extension(statement.language.as_deref().unwrap_or_default());
        name.add_extension(statement.path.extension().unwrap_or_default());
        files.insert(name, Entry::File(statement.path.clone()));
    }
    for SuppliedFile { name, path } in &info.handouts {
        files.insert(Path::new("attachments").join(name), Entry::File(path.clone()));
    }
    files
}

/// Adds the public cases and the settings to judge them by. Returns whether there are any.
fn add_means_of_judging(problem: &Problem, catalog: &Catalog, files: &mut Files) -> Result<bool> {
    let Problem { info, spec, .. } = problem;
    let is_native = info.format == ProblemFormat::Native && info.path.is_dir();
    let needs_own_programs = spec.check.checker.is_some()
        || (!is_native
            && (spec.check.comparison != Comparison::default()
                || !supplied_files(problem).is_empty()));
    let obstacle = if needs_own_programs {
        Some("its checker or its package's rules stay with you")
    } else {
        spec.samples().next().is_none().then_some("it has no sample or public test")
    };
    if let Some(obstacle) = obstacle {
        console::warn(&format!(
            "students cannot judge {} for themselves, since {obstacle}",
            info.id
        ));
        // An interactor's input is its secret, and no example of what a program reads.
        if spec.build.suite.is_none() && !spec.is_interactive() {
            add_samples(problem, Path::new("attachments/samples"), files);
        }
        return Ok(false);
    }

    let mut settings = public_settings(problem)?;
    for file in supplied_files(problem) {
        if let Ok(name) = file.path.strip_prefix(&info.path) {
            files.insert(name.into(), Entry::File(file.path.clone()));
        }
    }
    match &spec.build.suite {
        Some(suite) => {
            settings
                .insert("tests".into(), add_public_tests(problem, suite, catalog, files)?.into());
        }
        None => add_samples(problem, Path::new("cases/sample"), files),
    }
    files.insert("problem.toml".into(), Entry::Bytes(toml::to_string(&settings)?.into()));
    Ok(true)
}

/// Lists the files that every build, run or linter gets, and that a program could print anyway.
fn supplied_files(Problem { spec, .. }: &Problem) -> Vec<&SuppliedFile> {
    let mut lists = vec![&spec.build.files.all, &spec.run.staging.files];
    lists.extend(spec.build.files.by_id.values());
    for case in &spec.cases {
        if let CaseKind::Check(Check::Command { files, .. }) = &case.kind {
            lists.push(files);
        }
    }
    lists.into_iter().flatten().collect()
}

fn public_settings(Problem { info, spec, .. }: &Problem) -> Result<Table> {
    let path = info.path.join("problem.toml");
    let mut settings = if path.is_file() { TomlFile::read(&path)?.parse()? } else { Table::new() };
    settings.retain(|key, _| PUBLIC_KEYS.contains(&key));
    // The points of the checks make sense only beside those of the hidden cases.
    let checks = settings.get_mut("checks").and_then(Value::as_table_mut);
    for (_, check) in checks.into_iter().flatten() {
        if let Some(keys) = check.as_table_mut() {
            keys.remove("points");
        }
    }
    let limits = spec.run.limits;
    let in_kib = |size: ByteSize| format!("{}KiB", size.as_kib());
    settings.extend(toml! {
        title = (info.title.as_str())
        time_limit = (format!("{}ms", limits.time.as_millis()))
        memory_limit = (in_kib(limits.memory))
        output_limit = (in_kib(limits.output))
    });
    if !spec.build.languages.is_empty() {
        settings.insert("languages".into(), spec.build.languages.clone().into());
    }
    Ok(settings)
}

fn add_samples(problem: &Problem, folder: &Path, files: &mut Files) {
    for (number, case) in (1..).zip(problem.spec.samples()) {
        let stem = folder.join(format!("{number}"));
        files.insert(stem.with_extension("in"), Entry::File(case.input.clone()));
        // A problem with a checker needs no answers.
        if case.answer.is_file() {
            files.insert(stem.with_extension("out"), Entry::File(case.answer.clone()));
        }
        if !case.args.is_empty() {
            let words: Vec<_> = case.args.iter().map(|word| shell_word(word)).collect();
            files.insert(stem.with_extension("args"), Entry::Bytes(words.join(" ").into()));
        }
        for SuppliedFile { name, path } in &case.files {
            files.insert(stem.with_extension("files").join(name), Entry::File(path.clone()));
        }
    }
}

/// Adds the files of the public tests, and returns the `[tests]` table that lists those.
fn add_public_tests(
    problem: &Problem,
    suite: &Suite,
    catalog: &Catalog,
    files: &mut Files,
) -> Result<Table> {
    let mut table = toml! {
        framework = (suite.framework.as_str())
        solution = (suite.solution.clone())
        public = ["*"]
    };
    let public_files = if suite.framework == COMMAND_FRAMEWORK {
        table.insert("commands".into(), public_commands(problem)?.into());
        public_files_of_commands(suite, &problem.spec)?
    } else {
        let framework = catalog
            .framework(&suite.framework, &problem.spec.build, None)
            .map_err(anyhow::Error::msg)?;
        let public = TestFiles::read(suite, framework)?.public_part(suite);
        let name = &problem.info.id;
        ensure!(
            !public.tests.is_empty(),
            "the public tests of {name} cannot be told apart from its hidden ones; give each kind a file of its own"
        );
        for file in &public.files {
            if suite.tests.iter().any(|test| !test.is_public && test.is_in(&file.name)) {
                console::warn(&format!(
                    "{} of {name} has hidden tests too; their bodies are removed, but read the rest",
                    file.name.display()
                ));
            }
        }
        let ids = public.tests.iter().map(|test| test.id.as_str());
        table.insert("names".into(), Vec::from_iter(ids).into());
        table.insert("run_skipped".into(), suite.runs_skipped.into());
        public.files
    };
    let names = public_files.iter().map(|file| file.name.display().to_string());
    table.insert("files".into(), Vec::from_iter(names).into());
    files.extend(public_files.into_iter().map(|file| (file.name, Entry::Bytes(file.contents))));
    Ok(table)
}

/// Returns a table for each public command.
fn public_commands(problem: &Problem) -> Result<Vec<Table>> {
    let mut tables = Vec::new();
    for case in problem.spec.samples() {
        let CaseKind::Command(test) = &case.kind else { continue };
        let time_limit = test.time_limit.unwrap_or(problem.spec.run.limits.time);
        tables.push(toml! {
            name = (case.name.as_str())
            setup = (test.setup.as_str())
            run = (test.run.as_str())
            input = (test.input.as_str())
            output = (test.output.as_str())
            comparison = (Value::try_from(test.comparison)?)
            time_limit = (format!("{}ms", time_limit.as_millis()))
        });
    }
    Ok(tables)
}
