//! Decides which local files a statement may publish. Every test is on the canonical path, so
//! neither `..` nor a link leads out of the problem's folder or to its secrets.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::Attachment;
use crate::model::Problem;

/// Extensions with their media types.
pub type Types = &'static [(&'static str, &'static str)];

pub const PDF: Types = &[("pdf", "application/pdf")];
pub const IMAGES: Types = &[
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("svg", "image/svg+xml"),
];

pub struct Attachments<'a> {
    problem: &'a Problem,
    base_url: &'a str,
    /// The statement's folder, where relative links start.
    folder: PathBuf,
    root: PathBuf,
    /// Files and folders that students may not see.
    secrets: OnceCell<HashSet<PathBuf>>,
    files: BTreeMap<String, Attachment>,
}

impl<'a> Attachments<'a> {
    pub fn new(problem: &'a Problem, statement: &Path, base_url: &'a str) -> io::Result<Self> {
        let folder = Path::new(".").join(statement.parent().unwrap_or(statement)).canonicalize()?;
        let root = problem.path.canonicalize().ok().filter(|root| folder.starts_with(root));
        let root = root.unwrap_or_else(|| folder.clone());
        let (secrets, files) = Default::default();
        Ok(Self { problem, base_url, folder, root, secrets, files })
    }

    /// The URL of the file that a relative link names, if it is of these types and public.
    pub fn link(&mut self, target: &str, types: Types) -> Option<String> {
        let bare = target.split(['?', '#']).next().unwrap_or(target);
        // A name may hold a literal `%` or `#`.
        let names = [&*percent_decode_str(bare).decode_utf8_lossy(), target].map(str::to_owned);
        names.iter().find_map(|name| self.add(&self.folder.join(name.replace('\\', "/")), types))
    }

    pub fn add(&mut self, path: &Path, types: Types) -> Option<String> {
        let path = path.canonicalize().ok().filter(|path| path.is_file())?;
        let inner = path.strip_prefix(&self.root).ok()?;
        let found = path.extension()?;
        let &(extension, media_type) = types.iter().find(|(e, _)| found.eq_ignore_ascii_case(e))?;
        let secrets = self.secrets.get_or_init(|| self.find_secrets());
        if path.ancestors().any(|part| secrets.contains(part)) {
            return None;
        }
        let hash = blake3::hash(inner.as_os_str().as_encoded_bytes()).to_hex();
        let name = format!("{}.{extension}", &hash[..24]);
        let url = format!("{}/{name}", self.base_url);
        self.files.insert(name.clone(), Attachment { name, path, media_type });
        Some(url)
    }

    pub fn into_files(self) -> Vec<Attachment> {
        self.files.into_values().collect()
    }

    fn find_secrets(&self) -> HashSet<PathBuf> {
        let mut secrets = Vec::new();
        for case in self.problem.cases.iter().filter(|case| !case.sample) {
            secrets.extend([case.input.clone(), case.answer.clone()]);
            secrets.extend(case.files.iter().map(|file| file.path.clone()));
        }
        let entries = self.root.read_dir().into_iter().flatten().flatten();
        let solutions = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case("solutions"));
        secrets.extend(solutions.map(|entry| entry.path()));
        secrets.iter().filter_map(|path| path.canonicalize().ok()).collect()
    }
}
