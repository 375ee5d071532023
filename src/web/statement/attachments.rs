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

/// The files by which the top of an unpacked problem is known.
const MANIFESTS: [&str; 4] =
    ["problem.yaml", "problem.xml", "problem.toml", "domjudge-problem.ini"];
/// What packages keep from students at their top, besides all that is named for a validator.
#[rustfmt::skip]
const PRIVATE: [&str; 9] = [
    "solutions", "solution", "submissions", "generators", "graders", "include", "problem_slide",
    "scripts", "stresses",
];

pub struct Attachments<'a> {
    problem: &'a Problem,
    base_url: &'a str,
    /// Where relative links start: the statement's folder, then the one that it may be a copy of.
    folders: Vec<PathBuf>,
    /// No file outside these is public.
    roots: Vec<PathBuf>,
    /// Files and folders that students may not see.
    secrets: OnceCell<HashSet<PathBuf>>,
    files: BTreeMap<String, Attachment>,
}

impl<'a> Attachments<'a> {
    pub fn new(problem: &'a Problem, statement: &Path, base_url: &'a str) -> io::Result<Self> {
        let folder = Path::new(".").join(statement.parent().unwrap_or(statement)).canonicalize()?;
        let home = problem.path.canonicalize().ok().filter(|home| home.is_dir());
        let (mut folders, mut roots) = (vec![folder.clone()], Vec::from_iter(home.clone()));
        if !home.as_ref().is_some_and(|home| folder.starts_with(home)) {
            // The deepest statement is Polygon's, in `statements/.html/english`.
            let is_top = |top: &&Path| MANIFESTS.iter().any(|name| top.join(name).is_file());
            roots.push(folder.ancestors().take(4).find(is_top).unwrap_or(&folder).to_owned());
            folders.extend(
                home.iter().flat_map(|home| {
                    ["statement", "problem_statement"].map(|name| home.join(name))
                }),
            );
        }
        let (secrets, files) = Default::default();
        Ok(Self { problem, base_url, folders, roots, secrets, files })
    }

    /// The URL of the file that a relative link names, if it is of these types and public.
    pub fn link(&mut self, target: &str, types: Types) -> Option<String> {
        let bare = target.split(['?', '#']).next().unwrap_or(target);
        // A name may hold a literal `%` or `#`.
        let names = [&*percent_decode_str(bare).decode_utf8_lossy(), target].map(str::to_owned);
        let folders = self.folders.clone();
        names.iter().find_map(|name| {
            folders.iter().find_map(|folder| self.add(&folder.join(name.replace('\\', "/")), types))
        })
    }

    /// The full name and the path of a public file, where `name` may lack its extension.
    pub fn locate(&self, name: &str, extensions: &[&str]) -> Option<(String, PathBuf)> {
        let completed = extensions.iter().map(|extension| format!("{name}.{extension}"));
        std::iter::once(name.to_owned()).chain(completed).find_map(|name| {
            let path = self.folders.iter().find_map(|folder| self.public(&folder.join(&name)))?;
            let found = path.extension()?;
            extensions.iter().any(|e| found.eq_ignore_ascii_case(e)).then_some((name, path))
        })
    }

    /// The canonical path of a file that students may see.
    fn public(&self, path: &Path) -> Option<PathBuf> {
        let path = path.canonicalize().ok().filter(|path| path.is_file())?;
        let secrets = self.secrets.get_or_init(|| self.find_secrets());
        let is_inside = self.roots.iter().any(|root| path.starts_with(root));
        (is_inside && !path.ancestors().any(|part| secrets.contains(part))).then_some(path)
    }

    pub fn add(&mut self, path: &Path, types: Types) -> Option<String> {
        let path = self.public(path)?;
        let inner = self.roots.iter().find_map(|root| path.strip_prefix(root).ok())?;
        let found = path.extension()?;
        let &(extension, media_type) = types.iter().find(|(e, _)| found.eq_ignore_ascii_case(e))?;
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
        let checker = self.problem.checker.iter().map(|checker| &checker.program);
        let validators = self.problem.validators.iter().map(|validator| &validator.tool);
        secrets.extend(
            checker.chain(validators).chain(&self.problem.grader).map(|tool| tool.path.clone()),
        );
        let mut hide = |folder: &Path, is_private: fn(&str) -> bool| {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let private = entries
                .filter(|entry| is_private(&entry.file_name().to_string_lossy().to_lowercase()));
            secrets.extend(private.map(|entry| entry.path()).filter(|path| path.is_dir()));
        };
        for root in &self.roots {
            hide(root, |name| PRIVATE.contains(&name) || name.contains("validator"));
            hide(&root.join("data"), |name| name == "secret" || name.contains("valid_"));
            if root.join("problem.xml").is_file() {
                hide(root, |name| !name.starts_with("statement"));
            }
        }
        secrets.iter().filter_map(|path| path.canonicalize().ok()).collect()
    }
}
