//! Decides which local files a statement may publish, and collects those that it links to.
//!
//! A file is *public* if it lies inside the problem and is not one of the files that `secrets.rs`
//! lists, such as a hidden case. Every test is made on the canonical path, so neither `..` nor a
//! symbolic link gets around it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::secrets::find_secrets;
use crate::model::Problem;

/// A list of file extensions, each with its media type.
pub type FileTypes = &'static [(&'static str, &'static str)];

pub const PDF: FileTypes = &[("pdf", "application/pdf")];
pub const IMAGES: FileTypes = &[
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("svg", "image/svg+xml"),
];

/// A file that a statement shows or links to, and that anyone who sees the statement may read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// The last segment of the file's URL: a hash of its path within the problem, and its
    /// extension.
    pub name: String,
    pub path: PathBuf,
    pub media_type: &'static str,
}

/// The files that one statement has attached so far, and the rules for attaching more.
pub struct Attachments<'a> {
    problem: &'a Problem,
    base_url: &'a str,
    /// The folders from which a relative link is tried, in order.
    link_bases: Vec<PathBuf>,
    /// The folders that hold the problem's files. Nothing outside them is public.
    roots: Vec<PathBuf>,
    /// The secrets are found on first use, since most statements link to nothing.
    secrets: OnceCell<HashSet<PathBuf>>,
    by_name: BTreeMap<String, Attachment>,
    /// The links to pictures that could not be attached.
    pub missing_pictures: Vec<String>,
}

impl<'a> Attachments<'a> {
    /// Starts an empty collection for the statement file at `statement`.
    pub fn new(problem: &'a Problem, statement: &Path, base_url: &'a str) -> io::Result<Self> {
        // The parent of a bare file name is empty, which could not be made canonical.
        let folder = Path::new(".").join(statement.parent().unwrap_or(statement)).canonicalize()?;
        let mut link_bases = vec![folder.clone()];
        let roots = match problem.info.path.canonicalize().ok().filter(|path| path.is_dir()) {
            Some(problem_folder) if folder.starts_with(&problem_folder) => vec![problem_folder],
            // The statement is a copy, and its links still mean the files beside the original.
            Some(problem_folder) => {
                link_bases.push(problem_folder.join("statement"));
                link_bases.push(problem_folder.join("problem_statement"));
                vec![problem_folder, package_root(&folder)]
            }
            // The problem is an archive, and the statement lies where that was unpacked.
            None => vec![package_root(&folder)],
        };
        let secrets = OnceCell::new();
        Ok(Self {
            problem,
            base_url,
            link_bases,
            roots,
            secrets,
            by_name: BTreeMap::new(),
            missing_pictures: Vec::new(),
        })
    }

    /// Attaches the file at `path` and returns its URL, if it is public and of one of these types.
    pub fn attach(&mut self, path: &Path, types: FileTypes) -> Option<String> {
        let path = self.canonical_if_public(path)?;
        let &(extension, media_type) =
            types.iter().find(|(extension, _)| has_extension(&path, extension))?;
        let relative_path = self.roots.iter().find_map(|root| path.strip_prefix(root).ok())?;
        let hash = blake3::hash(relative_path.as_os_str().as_encoded_bytes()).to_hex();
        let name = format!("{}.{extension}", &hash[..24]);
        let url = format!("{}/{name}", self.base_url);
        self.by_name.insert(name.clone(), Attachment { name, path, media_type });
        Some(url)
    }

    /// Like [`Self::attach`], but for the file that the relative `link` names.
    pub fn attach_link(&mut self, link: &str, types: FileTypes) -> Option<String> {
        let url_path = link.split(['?', '#']).next().unwrap_or(link);
        // The link is also tried as it stands, since a file's name may hold a `%` or a `#`.
        for name in [&percent_decode_str(url_path).decode_utf8_lossy(), link] {
            for base in self.link_bases.clone() {
                if let Some(url) = self.attach(&base.join(name.replace('\\', "/")), types) {
                    return Some(url);
                }
            }
        }
        None
    }

    /// Finds a public file that has one of `extensions`, which `name` may leave out as in LaTeX.
    /// Returns its full name and its path, without attaching it.
    pub fn find_public(&self, name: &str, extensions: &[&str]) -> Option<(String, PathBuf)> {
        let completed_names = extensions.iter().map(|extension| format!("{name}.{extension}"));
        std::iter::once(name.to_owned()).chain(completed_names).find_map(|name| {
            let mut bases = self.link_bases.iter();
            let path = bases.find_map(|base| self.canonical_if_public(&base.join(&name)))?;
            let is_wanted = extensions.iter().any(|extension| has_extension(&path, extension));
            is_wanted.then_some((name, path))
        })
    }

    pub fn into_files(self) -> Vec<Attachment> {
        self.by_name.into_values().collect()
    }

    fn canonical_if_public(&self, path: &Path) -> Option<PathBuf> {
        let path = path.canonicalize().ok().filter(|path| path.is_file())?;
        let secrets = self.secrets.get_or_init(|| find_secrets(self.problem, &self.roots));
        let is_inside = self.roots.iter().any(|root| path.starts_with(root));
        let is_secret = path.ancestors().any(|ancestor| secrets.contains(ancestor));
        (is_inside && !is_secret).then_some(path)
    }
}

/// Returns the top of the problem that holds a statement's `folder`, or else that folder itself.
fn package_root(folder: &Path) -> PathBuf {
    let manifests = ["problem.yaml", "problem.xml", "problem.toml", "domjudge-problem.ini"];
    let has_manifest = |root: &&Path| manifests.iter().any(|name| root.join(name).is_file());
    // The deepest statement is Polygon's, three levels down in `statements/.html/english`.
    folder.ancestors().take(4).find(has_manifest).unwrap_or(folder).to_owned()
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
