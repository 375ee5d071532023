//! Reads values from `problem.xml`. A fault names its line, and no path leads out of the package.

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use roxmltree::{Document, Node};

use crate::text::decode;
use crate::units::ByteSize;

const MAX_SIZE: ByteSize = ByteSize::mib(4);
const MAX_POINTS: f64 = 1e9;

/// The error is a whole message.
pub type Outcome<T> = Result<T, String>;

pub struct Descriptor<'a> {
    path: &'a Path,
    folder: &'a Path,
    document: Document<'a>,
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    descriptor: &'a Descriptor<'a>,
    node: Node<'a, 'a>,
}

pub fn read(path: &Path) -> Outcome<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_SIZE.0 + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    if bytes.len() as u64 > MAX_SIZE.0 {
        return Err(format!("{} is larger than {MAX_SIZE}, the most that is read", path.display()));
    }
    Ok(decode(&bytes).into_owned())
}

impl<'a> Descriptor<'a> {
    pub fn parse(path: &'a Path, folder: &'a Path, text: &'a str) -> Outcome<Self> {
        let document = Document::parse(text).map_err(|error| {
            format!("{} is not valid XML: {error}; download the package again", path.display())
        })?;
        Ok(Self { path, folder, document })
    }

    pub fn root(&'a self) -> Element<'a> {
        Element { descriptor: self, node: self.document.root_element() }
    }
}

impl<'a> Element<'a> {
    /// The elements at a path of names, such as `tests/test`.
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

    pub fn required(self, name: &str) -> Outcome<Self> {
        self.first(name).ok_or_else(|| self.lacks(&format!("<{name}>")))
    }

    /// An attribute, unless it is empty.
    pub fn get(self, key: &str) -> Option<&'a str> {
        self.node.attribute(key).map(str::trim).filter(|value| !value.is_empty())
    }

    pub fn need(self, key: &str) -> Outcome<&'a str> {
        self.get(key).ok_or_else(|| self.lacks(&format!("`{key}`")))
    }

    pub fn is(self, key: &str) -> bool {
        self.get(key) == Some("true")
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// Its text as a number from 1 to `most`.
    pub fn count(self, most: u64) -> Outcome<u64> {
        let count = self.text().parse().ok().filter(|count| (1..=most).contains(count));
        count.ok_or_else(|| {
            self.fault(&format!("<{}> must be a whole number from 1 to {most}", self.name()))
        })
    }

    pub fn points(self) -> Outcome<Option<f64>> {
        let parse = |text: &str| {
            let points = text.parse().ok().filter(|points| (0.0..=MAX_POINTS).contains(points));
            points.ok_or_else(|| {
                self.fault(&format!("`points` must be a number from 0 to {MAX_POINTS}"))
            })
        };
        self.get("points").map(parse).transpose()
    }

    pub fn relative(self, written: &str) -> Outcome<PathBuf> {
        let path = PathBuf::from(written.replace('\\', "/"));
        let is_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if path.components().all(is_inside) && path.file_name().is_some() {
            return Ok(path);
        }
        Err(self
            .fault(&format!("`{written}` is not a path inside the package; remove `..` or `/`")))
    }

    /// A path in the package, which need not exist.
    pub fn place(self, written: &str) -> Outcome<PathBuf> {
        Ok(self.descriptor.folder.join(self.relative(written)?))
    }

    /// Where its `path` leads.
    pub fn path(self) -> Outcome<PathBuf> {
        self.place(self.need("path")?)
    }

    /// Fills `number` into its text, a pattern such as `tests/%02d`.
    pub fn numbered(self, number: usize) -> Outcome<PathBuf> {
        let filled = self.text().split_once('%').and_then(|(before, rest)| {
            let (width, after) = rest.split_once('d')?;
            let width: usize = format!("0{width}").parse().ok().filter(|width| *width < 100)?;
            Some(format!("{before}{number:0width$}{after}"))
        });
        let fault = || self.fault(&format!("<{}> must be like `tests/%02d`", self.name()));
        self.place(&filled.ok_or_else(fault)?)
    }

    pub fn fault(self, message: &str) -> String {
        let line = self.descriptor.document.text_pos_at(self.node.range().start).row;
        format!("{}:{line}: {message}", self.descriptor.path.display())
    }

    pub fn unsupported(self, feature: &str) -> String {
        self.fault(&format!("{feature} is not supported, and verdicts would be wrong without it"))
    }

    fn lacks(self, part: &str) -> String {
        self.fault(&format!("<{}> has no {part}, which a Polygon package needs", self.name()))
    }

    fn name(self) -> &'a str {
        self.node.tag_name().name()
    }
}
