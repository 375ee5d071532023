//! [`Code`] is what a user hands in as one program.

use std::fs;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::language::{Language, SourceFile};

pub enum Code {
    /// The text of the editor, which is never empty. It has no name, and is judged in the language that
    /// the user chose.
    Source(String),
    /// Uploaded files, under relative paths. They are judged as a folder is.
    Files(Vec<SourceFile>),
}

impl Code {
    /// Returns the name under which a source in this language is judged and downloaded.
    pub fn source_name(language: Option<&Language>) -> String {
        let extension = language.and_then(|language| language.extensions().first());
        format!("solution.{}", extension.map_or("txt", String::as_str))
    }

    /// Writes the code into `folder`, and returns the path of its source or of its own folder.
    pub fn write(&self, folder: &Path, language: Option<&Language>) -> io::Result<PathBuf> {
        match self {
            Self::Source(text) => {
                let path = folder.join(Self::source_name(language));
                fs::write(&path, text)?;
                Ok(path)
            }
            Self::Files(files) => {
                let own_folder = folder.join("solution");
                for file in files {
                    let path = own_folder.join(&file.name);
                    fs::create_dir_all(path.parent().unwrap_or(folder))?;
                    fs::write(path, &file.contents)?;
                }
                Ok(own_folder)
            }
        }
    }

    /// Returns the language to judge in. The files of a folder tell it by themselves.
    pub fn stated_language<'a>(&self, language: &'a str) -> Option<&'a str> {
        matches!(self, Self::Source(_)).then_some(language)
    }

    pub fn zip(files: &[SourceFile]) -> io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for file in files {
            zip.start_file(file.name.to_string_lossy(), SimpleFileOptions::default())?;
            zip.write_all(&file.contents)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}
