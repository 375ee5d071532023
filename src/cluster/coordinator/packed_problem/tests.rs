use std::fs;
use std::path::PathBuf;

use tempfile::{TempDir, tempdir};

use super::*;
use crate::cluster::blob::unpack;
use crate::cluster::manifest::ProblemCopy;
use crate::cluster::protocol::decode;
use crate::digest::Digester;
use crate::digest::tests::{changes, full_spec};
use crate::model::{Case, JobResult, Outcome, Verdict};
use crate::sandbox::{Isolation, Sandbox};

/// The blobs of a problem, unpacked as a worker has them.
struct Unpacked {
    cache: TempDir,
    /// The last folder holds the manifest.
    folders: Vec<PathBuf>,
}

impl Unpacked {
    fn of(problem: &Problem) -> Self {
        let cache = tempdir().unwrap();
        let mut folders = Vec::new();
        for (index, blob) in
            make_blobs(problem, &BlobIdCache::default()).unwrap().iter().enumerate()
        {
            let folder = cache.path().join(index.to_string());
            unpack(blob.to_file().unwrap(), &folder).unwrap();
            folders.push(folder);
        }
        Self { cache, folders }
    }

    fn copy_after(&self, edit: impl FnOnce(&mut ProblemManifest)) -> Option<ProblemCopy> {
        let manifest_folder = self.folders.last().unwrap();
        let mut manifest = decode(&fs::read(manifest_folder.join(MANIFEST_FILE)).unwrap()).unwrap();
        edit(&mut manifest);
        manifest.into_problem(&self.folders, manifest_folder, &Sandbox::without_isolation(1))
    }

    fn copy(&self) -> ProblemCopy {
        self.copy_after(|_| ()).unwrap()
    }

    /// Returns what the coordinator is told if a message on the worker names `path`.
    fn translate(&self, path: &Path) -> String {
        let copy = self.copy();
        let outcome = Outcome::without_cases(Verdict::JudgeError, path.display().to_string());
        let mut result = JobResult::new(&copy.problem, String::new(), Isolation::None, outcome);
        copy.translate_paths(&mut result, self.cache.path().to_str().unwrap());
        result.message().to_owned()
    }
}

/// Makes a problem whose cases have no files yet.
fn problem_with_cases(folder: &Path, names: &[&str]) -> Problem {
    let mut problem = Problem::default();
    for name in names {
        problem.spec.cases.push(Case {
            name: name.to_string(),
            input: folder.join(format!("{name}.in")),
            answer: folder.join(format!("{name}.out")),
            ..Case::default()
        });
    }
    problem
}

#[test]
fn cases_arrive_with_their_contents_their_missing_files_and_their_links() {
    let folder = tempdir().unwrap();
    let problem = problem_with_cases(folder.path(), &["small", "large", "link"]);
    let cases = &problem.spec.cases;
    fs::write(&cases[0].input, "2 3").unwrap();
    fs::write(&cases[0].answer, "5").unwrap();
    fs::write(&cases[1].input, vec![b'7'; SHARED_BLOB_SIZE as usize]).unwrap();
    std::os::unix::fs::symlink(&cases[0].input, &cases[2].input).unwrap();

    let unpacked = Unpacked::of(&problem);
    assert_eq!(unpacked.folders.len(), 3);
    let copy = unpacked.copy();
    let copies = &copy.problem.spec.cases;
    for (sent, arrived) in cases.iter().zip(copies) {
        assert_eq!(fs::read(&sent.input).ok(), fs::read(&arrived.input).ok());
        assert_eq!(fs::read(&sent.answer).ok(), fs::read(&arrived.answer).ok());
    }
    assert_eq!(copies[2].input, copies[0].input);
}

#[test]
fn messages_name_the_coordinators_paths_even_of_missing_files() {
    let folder = tempdir().unwrap();
    let names = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k"];
    let mut problem = problem_with_cases(folder.path(), &names);
    problem.info.path = "problems/sum".into();
    for case in &problem.spec.cases {
        fs::write(&case.input, "2 3").unwrap();
    }

    let unpacked = Unpacked::of(&problem);
    let copy = unpacked.copy();
    assert_eq!(unpacked.translate(&copy.problem.info.path), "problems/sum");
    for (sent, arrived) in problem.spec.cases.iter().zip(&copy.problem.spec.cases) {
        assert_eq!(unpacked.translate(&arrived.input), sent.input.to_str().unwrap());
        assert_eq!(unpacked.translate(&arrived.answer), sent.answer.to_str().unwrap());
    }
}

#[test]
fn every_part_of_a_spec_reaches_the_worker() {
    let digest = |spec: &JudgeSpec| Digester::default().of(spec).unwrap();
    for change in changes() {
        let (mut spec, _folder) = full_spec();
        (change.apply)(&mut spec);
        let problem = Problem { spec, ..Problem::default() };
        let unpacked = Unpacked::of(&problem);
        assert_eq!(digest(&unpacked.copy().problem.spec), digest(&problem.spec), "{}", change.part);
    }
}

#[test]
fn a_worker_refuses_a_spec_with_a_setting_that_it_does_not_know() {
    let unpacked = Unpacked::of(&Problem::default());
    assert!(unpacked.copy_after(|_| ()).is_some());
    let add_setting =
        |manifest: &mut ProblemManifest| manifest.settings.insert_str(1, "\"made_up\":true,");
    assert!(unpacked.copy_after(add_setting).is_none());
}

#[test]
fn an_edit_that_keeps_size_and_time_changes_the_blobs_id() {
    let folder = tempdir().unwrap();
    let problem = problem_with_cases(folder.path(), &["1"]);
    let blob_ids = BlobIdCache::default();
    let id_with = |answer: &str| {
        let path = &problem.spec.cases[0].answer;
        fs::write(path, answer).unwrap();
        fs::File::open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        make_blobs(&problem, &blob_ids).unwrap()[0].id
    };
    assert_ne!(id_with("5"), id_with("6"));
}
