//! Converts the LaTeX commands that name a file: images, included LaTeX and included listings.
//!
//! Only files that are public (see `statement/attachments.rs`) are used. Any other name leaves a
//! notice.

use std::io;

use super::converter::Converter;
use super::lexer::Token;
use crate::web::links::encode;
use crate::web::statement::attachments::{Attachments, FileTypes, IMAGES, PDF};
use crate::web::statement::html_tokens::escape;
use crate::web::statement::source::read_source;

/// The most commands that may name a file. Each one costs several look-ups on disk.
const MAX_FILES: usize = 1000;
const PIXELS_PER_INCH: f64 = 96.0;

impl Converter {
    /// Converts `\includegraphics[options]{name}`. A PDF cannot be an image, so it becomes a link.
    /// The URL is relative, and the file is attached when the draft is embedded.
    pub fn include_image(&mut self, attachments: &Attachments) -> io::Result<()> {
        self.input.take_char('*');
        self.input.skip_spaces();
        let options = self.input.optional_argument().unwrap_or_default();
        let options = self.input.expand_to_text(&options);
        let name = self.file_name_argument()?;

        let label = escape(&name);
        if let Some(url) = relative_url(&name, IMAGES, attachments) {
            let width = width_attribute(&options).unwrap_or_default();
            self.writer.inline(&format!("<img src=\"{url}\" alt=\"{label}\"{width}>"));
        } else if let Some(url) = relative_url(&name, PDF, attachments) {
            self.writer.inline(&format!("<a href=\"{url}\">Open the figure {label} (PDF)</a>"));
        } else {
            self.writer.notice(&format!("The image {name} cannot be shown."));
        }
        Ok(())
    }

    /// Converts `\input{name}`, whose file is read next as LaTeX.
    pub fn include_latex(&mut self, attachments: &Attachments) -> io::Result<()> {
        if let Some(source) = self.read_named_file(&["tex"], attachments)? {
            self.input.push_source(&source);
        }
        Ok(())
    }

    /// Converts `\verbatiminput{name}`, whose file is shown as a block of code.
    pub fn include_listing(&mut self, attachments: &Attachments) -> io::Result<()> {
        if let Some(text) = self.read_named_file(&["txt", "in", "ans", "out"], attachments)? {
            self.input.push(&[Token::Listing(text.into())]);
        }
        Ok(())
    }

    /// Returns the text of the file that the next argument names, or else writes a notice.
    fn read_named_file(
        &mut self,
        extensions: &[&str],
        attachments: &Attachments,
    ) -> io::Result<Option<String>> {
        self.input.optional_argument();
        let name = self.file_name_argument()?;
        let Some((_, path)) = attachments.find_public(&name, extensions) else {
            self.writer.notice(&format!("The file {name} cannot be shown."));
            return Ok(None);
        };
        read_source(&path).map(Some)
    }

    /// Takes a file name, without the braces or quotes that protect its dots and spaces.
    fn file_name_argument(&mut self) -> io::Result<String> {
        self.file_count += 1;
        if self.file_count > MAX_FILES {
            return Err(io::Error::other(format!(
                "a statement may name at most {MAX_FILES} files; see that none includes itself"
            )));
        }
        Ok(self.input.text_argument().replace(['{', '}', '"'], ""))
    }
}

/// Returns the link to a public file of one of these types, whose extension `name` may leave out.
fn relative_url(name: &str, types: FileTypes, attachments: &Attachments) -> Option<String> {
    let extensions: Vec<_> = types.iter().map(|(extension, _)| *extension).collect();
    let (full_name, _) = attachments.find_public(name, &extensions)?;
    Some(encode(&full_name).to_string())
}

/// Turns the `width` among an image's options into an HTML attribute, in pixels or per cent.
fn width_attribute(options: &str) -> Option<String> {
    let options = options.replace(' ', "");
    let width = options.split(',').find_map(|option| option.strip_prefix("width="))?;
    let (number, unit) = width.split_at(width.find(|c: char| c != '.' && !c.is_ascii_digit())?);
    let (factor, suffix) = match unit {
        "\\textwidth" | "\\linewidth" | "\\columnwidth" => (100.0, "%"),
        "in" => (PIXELS_PER_INCH, ""),
        "cm" => (PIXELS_PER_INCH / 2.54, ""),
        "mm" => (PIXELS_PER_INCH / 25.4, ""),
        "pt" => (PIXELS_PER_INCH / 72.0, ""),
        "px" => (1.0, ""),
        _ => return None,
    };
    let value = number.parse().unwrap_or(1.0) * factor;
    Some(format!(" width=\"{value:.0}{suffix}\""))
}
