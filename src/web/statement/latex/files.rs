//! The commands that name a file: images, and text to include.

use std::io;

use super::Converter;
use super::lexer::Token;
use crate::web::links::encoded;
use crate::web::statement::attachments::{IMAGES, PDF};
use crate::web::statement::read;
use crate::web::statement::tags::escape;

/// Each use looks for several files.
const MOST_FILES: usize = 1000;

impl Converter<'_, '_> {
    fn file_name(&mut self) -> io::Result<String> {
        self.files_named += 1;
        if self.files_named > MOST_FILES {
            return Err(io::Error::other(format!(
                "a statement may name at most {MOST_FILES} files; see that none includes itself"
            )));
        }
        Ok(self.input.word().replace(['{', '}', '"'], ""))
    }

    pub(super) fn image(&mut self) -> io::Result<()> {
        self.input.accept(&Token::Char('*'));
        self.input.skip_spaces();
        let options = self.input.option().unwrap_or_default();
        let (options, name) = (self.input.plain(&options), self.file_name()?);
        let find = |types: &[(&str, &str)]| {
            let extensions: Vec<_> = types.iter().map(|(extension, _)| *extension).collect();
            self.files.locate(&name, &extensions).map(|(name, _)| encoded(&name))
        };
        match (find(IMAGES), find(PDF)) {
            (Some(url), _) => {
                let width = width(&options).map(|width| format!(" width=\"{width}\""));
                let (alt, width) = (escape(&name), width.unwrap_or_default());
                self.page.inline(&format!("<img src=\"{url}\" alt=\"{alt}\"{width}>"));
            }
            (_, Some(url)) => {
                self.page.inline(&format!(
                    "<a href=\"{url}\">Open the figure {} (PDF)</a>",
                    escape(&name)
                ));
            }
            _ => self.page.notice(&format!("The image {name} cannot be shown.")),
        }
        Ok(())
    }

    pub(super) fn include(&mut self, is_verbatim: bool) -> io::Result<()> {
        self.input.option();
        let name = self.file_name()?;
        let extensions: &[_] = if is_verbatim { &["txt", "in", "ans", "out"] } else { &["tex"] };
        match self.files.locate(&name, extensions) {
            Some((_, path)) if is_verbatim => {
                self.input.push(&[Token::Listing(read(&path)?.into())])
            }
            Some((_, path)) => self.push_source(&read(&path)?),
            None => self.page.notice(&format!("The file {name} cannot be shown.")),
        }
        Ok(())
    }
}

/// The `width` among an image's options, as HTML has it.
fn width(options: &str) -> Option<String> {
    let options = options.replace(' ', "");
    let width = options.split(',').find_map(|option| option.strip_prefix("width="))?;
    let (number, unit) = width.split_at(width.find(|c: char| c != '.' && !c.is_ascii_digit())?);
    let (factor, suffix) = match unit {
        "\\textwidth" | "\\linewidth" | "\\columnwidth" => (100.0, "%"),
        "in" => (96.0, ""),
        "cm" => (96.0 / 2.54, ""),
        "mm" => (96.0 / 25.4, ""),
        "pt" => (96.0 / 72.0, ""),
        "px" => (1.0, ""),
        _ => return None,
    };
    Some(format!("{:.0}{suffix}", number.parse().unwrap_or(1.0_f64) * factor))
}
