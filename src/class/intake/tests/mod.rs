//! Tests of reading a download. Each builds its own, and reads it as a folder, as a zip or as both.

mod bad_files;
mod layouts;
mod names;

use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use tempfile::TempDir;
use unicode_normalization::UnicodeNormalization;
use zip::write::SimpleFileOptions;

use super::*;
use crate::cache::Cache;
use crate::class::file_names;
use crate::class::problem_names::ProblemNames;
use crate::class::review::Review;
use crate::class::sheets::class_list::ClassList;
use crate::config::Config;
use crate::language::Catalog;
use crate::model::{MatchedWork, Problem};

type Files<'a> = [(&'a str, &'a [u8])];

const PY: &[u8] = b"print(5)\n";
const OTHER_PY: &[u8] = b"print(6)\n";

fn pack(files: &Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, contents) in files {
        zip.start_file(*name, stored).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Replaces every `old` in `bytes` with `new`, which has the same length.
fn overwrite(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(start) = memchr::memmem::find(&bytes, old) {
        bytes[start..start + old.len()].copy_from_slice(new);
    }
    bytes
}

/// A temporary folder with a cache, and the problems that its downloads are matched to.
struct Fixture {
    home: TempDir,
    cache: Cache,
    problems: Vec<Problem>,
}

impl Fixture {
    fn new(ids: &[&str]) -> Self {
        let home = TempDir::new().unwrap();
        let cache = Cache::open(&home.path().join("cache")).unwrap();
        let problem = |id: &&str| {
            let mut problem = Problem::default();
            problem.info.id = (*id).to_owned();
            problem
        };
        Self { home, cache, problems: ids.iter().map(problem).collect() }
    }

    fn read(&self, name: &str) -> Download {
        let context = IntakeContext {
            problems: &self.problems,
            names: &ProblemNames::new(&self.problems, &["broken"]),
            catalog: &Catalog::new(&Config::default()).unwrap(),
            cache: &self.cache,
            layout: None,
            listed: &ClassList::default(),
            review: &Review::default(),
        };
        read(&self.home.path().join(name), &context).unwrap()
    }

    /// Adds the files to the folder `class`, and reads that as a download.
    fn folder(&self, files: &Files) -> Download {
        for (name, contents) in files {
            let path = self.home.path().join("class").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, contents).unwrap();
        }
        self.read("class")
    }

    fn zip(&self, bytes: &[u8]) -> Download {
        fs::write(self.home.path().join("class.zip"), bytes).unwrap();
        self.read("class.zip")
    }

    #[track_caller]
    fn expect_folder(&self, files: &Files, expected: &[&str]) {
        assert_eq!(rows(&self.folder(files)), expected);
    }

    /// Checks the rows as a folder, as a zip, and as a zip with a wrapper folder.
    #[track_caller]
    fn expect(&self, files: &Files, expected: &[&str]) -> Download {
        let names: Vec<_> = files.iter().map(|(name, _)| format!("week 3/{name}")).collect();
        let wrapped: Vec<_> =
            names.iter().zip(files).map(|(name, file)| (&**name, file.1)).collect();
        assert_eq!(rows(&self.zip(&pack(files))), expected, "zipped");
        assert_eq!(rows(&self.zip(&pack(&wrapped))), expected, "wrapped");
        let download = self.folder(files);
        assert_eq!(rows(&download), expected);
        download
    }
}

/// Returns the names of a submission's files joined by `+`, or a word for why there are none.
fn cell(handed: &MatchedWork) -> String {
    match handed {
        MatchedWork::Found { program_files, .. } if !program_files.is_empty() => {
            let mut paths = program_files.clone();
            paths.sort();
            let names = paths.iter().map(|path| file_names::file_name(path));
            names.collect::<Vec<_>>().join("+")
        }
        MatchedWork::Found { path, .. } => file_names::file_name(path).into_owned(),
        MatchedWork::Missing(_) => "nothing".to_owned(),
        MatchedWork::Ambiguous(_) => "ambiguous".to_owned(),
        MatchedWork::Unreadable(_) => "unreadable".to_owned(),
    }
}

/// Returns a line for each attempt: the student's key, and what is there for each problem.
fn rows(download: &Download) -> Vec<String> {
    let mut rows = Vec::new();
    for HandIn { student, attempts, .. } in &download.hand_ins {
        for attempt in attempts {
            assert!(
                attempt.files.iter().all(|file| file.used_for.is_empty() == file.ignored.is_some())
            );
            let cells: Vec<_> = attempt.work.iter().map(cell).collect();
            rows.push(format!("{}: {}", student.key, cells.join(", ")));
        }
    }
    rows
}

#[track_caller]
fn assert_unreadable(download: &Download, student: usize, cause: &str) {
    let handed = &download.hand_ins[student].attempts[0].work[0];
    assert!(matches!(handed, MatchedWork::Unreadable(why) if why.contains(cause)), "{handed:?}");
}
