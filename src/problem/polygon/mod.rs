//! Loads a Polygon package from its `problem.xml`.
//!
//! Only files that the descriptor names are used, apart from the statements' examples. What a
//! package lacks but can make is recorded on its cases. What would change verdicts and is not
//! supported is refused by name.

mod cases;
mod descriptor;
mod groups;
mod programs;
mod solutions;
mod statements;

use std::path::PathBuf;
use std::time::Duration;

use super::discovery::Site;
use super::fault::Fault;
use super::folder::{Folder, Kind};
use super::layout::POLYGON_MANIFESTS;
use crate::model::{Limits, Problem, ProblemError, ProblemFormat, ProblemInfo, TimeLimitRules};
use crate::units::{ByteSize, MAX_DURATION, MAX_SIZE};
use descriptor::{Descriptor, Element, Outcome};
use programs::Resources;

/// The testset that submissions are judged on.
const TESTSET: &str = "tests";
/// Polygon warns of right solutions above half the limit, and of slow ones below twice it.
const TIMING: TimeLimitRules =
    TimeLimitRules { factor: 2.0, margin: 2.0, resolution: None, scale: 1.0 };
/// Polygon has no limit on output.
const OUTPUT_LIMIT: ByteSize = ByteSize::mib(256);

pub fn load(site: &Site) -> Result<Problem, ProblemError> {
    let folder = Folder::read(&site.folder).map_err(|fault| site.error(fault))?;
    let named = |key: &&str| folder.entries.iter().find(|entry| entry.key == *key);
    let file = POLYGON_MANIFESTS.iter().find_map(named).filter(|file| file.kind == Kind::File);
    let descriptor = &file.ok_or_else(|| site.error(Fault::NoProblem(site.path.clone())))?.path;
    let load = || {
        let text = descriptor::read(descriptor)?;
        assemble(site, Descriptor::parse(descriptor, &site.folder, &text)?.root())
    };
    load().map_err(|message| ProblemError {
        problem: site.id.clone(),
        path: site.path.clone(),
        message: site.present(&message),
    })
}

/// Whether `name` is what Polygon calls a download of the problem, such as `sum-7$linux`.
pub fn is_download_of(name: &str, short_name: &str) -> bool {
    let name = name.split_once('$').map_or(name, |(name, _platform)| name);
    name.rsplit_once('-')
        .is_some_and(|(stem, revision)| stem == short_name && revision.parse::<u32>().is_ok())
}

fn assemble(site: &Site, root: Element<'_>) -> Outcome<Problem> {
    let short_name = root.get("short-name").filter(|name| is_download_of(&site.id, name));
    let info = ProblemInfo {
        id: short_name.unwrap_or(&site.id).to_owned(),
        path: site.path.clone(),
        format: ProblemFormat::Polygon,
        tags: root.all("tags/tag").filter_map(|tag| tag.get("value")).map(String::from).collect(),
        ..ProblemInfo::default()
    };
    let mut problem = Problem { info, ..Problem::default() };
    problem.authoring.time_limit_rules = Some(TIMING);
    let judging = root.required("judging")?;
    refuse_unsupported(root, judging)?;
    let testset = testset(judging, &mut problem.authoring.remarks)?;
    problem.spec.run.limits = limits(testset)?;

    let resources = Resources::read(root)?;
    problem.spec.check.checker = programs::checker(root, judging, &resources)?;
    resources.supply(&mut problem);
    if !problem.spec.is_interactive() {
        problem.spec.run.staging.input_names.extend(stream_file(judging, "input-file", "stdin")?);
        problem.spec.run.staging.output_name = stream_file(judging, "output-file", "stdout")?;
    }
    problem.spec.cases = cases::read(root, testset, &resources)?;
    groups::arrange(testset, &mut problem)?;
    programs::add_validators(root, &resources, &mut problem)?;
    cases::add_probes(root, &mut problem)?;
    solutions::add(root, site, &mut problem)?;
    statements::add(root, &mut problem)?;
    if problem.spec.is_interactive() {
        // An interactor's input holds what the program has to find out.
        problem.spec.cases.iter_mut().for_each(|case| case.sample = false);
        problem.info.examples.get_or_insert_default();
    }
    problem.authoring.remarks =
        problem.authoring.remarks.iter().map(|remark| site.present(remark)).collect();
    Ok(problem)
}

fn refuse_unsupported(root: Element<'_>, judging: Element<'_>) -> Outcome<()> {
    if let Some(count) = judging.get("run-count").filter(|count| *count != "1") {
        return Err(
            judging.unsupported(&format!("running a solution twice (run-count=\"{count}\")"))
        );
    }
    for name in ["scorer", "arbiter", "strategy", "programs"] {
        if let Some(asset) = root.first(&format!("assets/{name}")) {
            return Err(asset.unsupported(&format!("<{name}>")));
        }
    }
    Ok(())
}

/// The one named `tests`, or the only one.
fn testset<'a>(judging: Element<'a>, remarks: &mut Vec<String>) -> Outcome<Element<'a>> {
    let mut all: Vec<_> = judging.all("testset").collect();
    let place = all.iter().position(|testset| testset.get("name") == Some(TESTSET));
    let place = place.or((all.len() == 1).then_some(0));
    let chosen =
        all.remove(place.ok_or_else(|| judging.fault("no testset is named `tests`; rename one"))?);
    remarks.extend(all.iter().map(|other| {
        let name = other.get("name").unwrap_or_default();
        other.fault(&format!("the testset `{name}` is not used; only `{TESTSET}` is"))
    }));
    Ok(chosen)
}

fn limits(testset: Element<'_>) -> Outcome<Limits> {
    let time = testset.required("time-limit")?.count(MAX_DURATION.as_secs() * 1000)?;
    let memory = testset.required("memory-limit")?.count(MAX_SIZE.0)?;
    Ok(Limits { time: Duration::from_millis(time), memory: ByteSize(memory), output: OUTPUT_LIMIT })
}

/// The file that takes the place of a standard stream.
fn stream_file(judging: Element<'_>, key: &str, standard: &str) -> Outcome<Option<PathBuf>> {
    judging.get(key).filter(|name| *name != standard).map(|name| judging.relative(name)).transpose()
}
