//! Reads values from `problem.xml`, the descriptor of a Polygon package.
//!
//! An error names the line of its element. A written path is relative and has no `..`, so by itself
//! it never leads out of the package.

use std::fmt::Display;
use std::path::{Component, Path, PathBuf};

use roxmltree::Node;

use crate::problem::{LoadError, Notes, Result, read_start};
use crate::text::decode;
use crate::units::ByteSize;

/// The name of the testset that submissions are judged on.
pub const TESTSET: &str = "tests";
const MAX_SIZE: ByteSize = ByteSize::mib(4);
const MAX_POINTS: f64 = 1e9;

/// Reads the descriptor's text, in whatever encoding it has.
pub fn read(path: &Path) -> Result<String> {
    let bytes = read_start(path, MAX_SIZE.0 + 1)?;
    if bytes.len() as u64 > MAX_SIZE.0 {
        let message =
            format!("{} is larger than {MAX_SIZE}, the most that is read", path.display());
        return Err(LoadError::Package(message));
    }
    Ok(decode(&bytes).into_owned())
}

/// An XML element of the descriptor.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    /// The descriptor's path, for errors.
    pub file: &'a Path,
    /// The package's folder, from which paths start.
    pub folder: &'a Path,
    pub node: Node<'a, 'a>,
}

impl<'a> Element<'a> {
    /// Yields the elements at a path of names under this one, such as `tests/test`.
    pub fn all(self, path: &str) -> impl Iterator<Item = Self> + use<'a> {
        let mut nodes = vec![self.node];
        for name in path.split('/') {
            let children = nodes.iter().flat_map(Node::children);
            nodes = children.filter(|child| child.has_tag_name(name)).collect();
        }
        nodes.into_iter().map(move |node| Self { node, ..self })
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).next()
    }

    pub fn required(self, name: &str) -> Result<Self> {
        self.first(name).ok_or_else(|| self.missing(format!("<{name}>")))
    }

    /// Returns an attribute without the white space around it. An empty one counts as absent.
    pub fn attribute(self, key: &str) -> Option<&'a str> {
        self.node.attribute(key).map(str::trim).filter(|value| !value.is_empty())
    }

    pub fn required_attribute(self, key: &str) -> Result<&'a str> {
        self.attribute(key).ok_or_else(|| self.missing(format!("`{key}`")))
    }

    /// Whether the attribute `key` has this value.
    pub fn has(self, key: &str, value: &str) -> bool {
        self.attribute(key) == Some(value)
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// Reads the element's text as a whole number from 1 to `max`.
    pub fn positive_number(self, max: u64) -> Result<u64> {
        match self.text().parse() {
            Ok(number) if (1..=max).contains(&number) => Ok(number),
            _ => {
                Err(self.error(format!("<{}> must be a whole number from 1 to {max}", self.name())))
            }
        }
    }

    /// Reads the attribute `points`, if there is one.
    pub fn points(self) -> Result<Option<f64>> {
        match self.attribute("points").map(str::parse) {
            None => Ok(None),
            Some(Ok(points @ 0.0..=MAX_POINTS)) => Ok(Some(points)),
            _ => Err(self.error(format!("`points` must be a number from 0 to {MAX_POINTS}"))),
        }
    }

    /// Checks a path that is written in this element, perhaps with Windows' backslashes.
    pub fn relative_path(self, written: &str) -> Result<PathBuf> {
        let path = PathBuf::from(written.replace('\\', "/"));
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if path.components().all(stays_inside) && path.file_name().is_some() {
            return Ok(path);
        }
        Err(self.error(format!("`{written}` is not a path inside the package; remove `..` or `/`")))
    }

    /// Returns where a written path leads in the package. The file need not exist.
    pub fn package_path(self, written: &str) -> Result<PathBuf> {
        Ok(self.folder.join(self.relative_path(written)?))
    }

    /// Returns where the attribute `path` leads.
    pub fn path(self) -> Result<PathBuf> {
        self.package_path(self.required_attribute("path")?)
    }

    /// Returns the path of a test's file. The element's text is a pattern such as `tests/%02d`.
    pub fn numbered_path(self, number: usize) -> Result<PathBuf> {
        if let Some((before, rest)) = self.text().split_once('%')
            && let Some((width, after)) = rest.split_once('d')
            && let Ok(width @ ..100) = format!("0{width}").parse::<usize>()
        {
            return self.package_path(&format!("{before}{number:0width$}{after}"));
        }
        Err(self.error(format!("<{}> must be like `tests/%02d`", self.name())))
    }

    /// Makes an error that starts with the descriptor's path and the element's line.
    pub fn error(self, message: impl Display) -> LoadError {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        LoadError::Package(format!("{}:{line}: {message}", self.file.display()))
    }

    /// Adds a remark for the setter, which also starts with the descriptor's path and the line.
    pub fn remark(self, notes: &mut Notes, message: impl Display) {
        notes.remarks.push(self.error(message).to_string());
    }

    pub fn unsupported(self, feature: impl Display) -> LoadError {
        self.error(format!("{feature} is not supported, and verdicts would be wrong without it"))
    }

    fn missing(self, part: String) -> LoadError {
        self.error(format!("<{}> has no {part}, which a Polygon package needs", self.name()))
    }

    /// Returns the element's tag name, such as `test`.
    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }
}
