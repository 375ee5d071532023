//! Stages files for a build, which means giving them an encoding and names that a toolchain
//! accepts.
//!
//! Each change of name is recorded, so that logs and error output can show the author's own names.

use encoding_rs::Encoding;

use super::Language;
use super::definition::is_match;
use super::sources::SourceFile;
use super::tokens::split;
use crate::config::{EntryKind, Syntax};
use crate::model::TokenKind;
use crate::text::{decode, is_invisible, legacy_encoding, visible};

const CTRL_Z: u8 = 0x1A;

/// The name that a file was built under, and the name that its author gave it.
#[derive(Clone, Debug)]
pub struct Rename {
    pub staged: String,
    pub original: String,
}

/// Converts sources and headers to UTF-8, and removes the Ctrl-Z with which DOS ended a file. With
/// `keeps_legacy_bytes`, a file in a legacy encoding is not converted. Returns that encoding, if any
/// file has one.
pub fn convert_code(
    files: &mut [SourceFile],
    language: &Language,
    keeps_legacy_bytes: bool,
) -> Option<&'static Encoding> {
    let mut found_encoding = None;
    for file in files.iter_mut().filter(|file| language.is_code(&file.name)) {
        let encoding = legacy_encoding(&file.contents);
        found_encoding = found_encoding.or(encoding);
        let keeps_bytes =
            encoding.is_some() && (keeps_legacy_bytes || keeps_its_encoding(file, language));
        if !keeps_bytes {
            file.contents = decode(&file.contents).into_owned().into();
        }
        if let [text @ .., CTRL_Z] = file.contents.trim_ascii_end() {
            let length = text.iter().rposition(|&byte| byte != CTRL_Z).map_or(0, |last| last + 1);
            file.contents.truncate(length);
        }
    }
    found_encoding
}

/// Gives the sources names that their toolchain accepts. `new_stem` is the index of one source, with
/// a name to give it in front of its extension.
pub fn rename_sources(
    files: &mut [SourceFile],
    language: &Language,
    new_stem: Option<(usize, &str)>,
) -> Vec<Rename> {
    let mut renames = Vec::new();
    for index in 0..files.len() {
        let file = &files[index];
        if !language.is_source(&file.name) {
            continue;
        }
        let stem = new_stem.filter(|&(renamed, _)| renamed == index).map(|(_, stem)| stem);
        let staged = file.name.with_file_name(staged_name(file, language, stem));
        let original = file.name.display().to_string();
        // The file's own name counts as taken, so an unchanged name records no rename.
        let is_taken = files.iter().any(|other| other.name == staged);
        if !is_taken {
            renames.push(Rename { staged: staged.display().to_string(), original });
            files[index].name = staged;
        }
    }
    renames
}

/// Tells whether a file declares a legacy encoding, which its toolchain will then read it in.
fn keeps_its_encoding(file: &SourceFile, language: &Language) -> bool {
    is_match(&language.table.declared_encoding, &file.text())
}

/// Returns the file name to build a source under. Its extension is always in lower case.
fn staged_name(file: &SourceFile, language: &Language, new_stem: Option<&str>) -> String {
    let extension = file.name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    // `javac` insists that a file be named after its public type.
    if language.entry_kind() == EntryKind::Class
        && extension == "java"
        && let Some(name) = public_type(&file.text())
    {
        return format!("{name}.java");
    }
    format!("{}.{extension}", new_stem.unwrap_or(&file.stem()))
}

/// Returns the name of a Java source's public top-level type.
fn public_type(source: &str) -> Option<String> {
    // `javac` ignores zero-width characters in a word, and pasted code often has some.
    let source = source.replace(|c: char| is_invisible(c) && !c.is_whitespace(), "");
    // The language's own `syntax` table is not used, since a change to it must not change a build.
    let syntax = Syntax {
        keywords: String::new(),
        long_strings: vec!["\"\"\"".into()],
        ..Syntax::default()
    };

    let mut depth = 0;
    let mut is_public = false;
    let mut is_name_next = false;
    for token in split(&source, &syntax) {
        let word = &source[token.start as usize..token.end as usize];
        match word {
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            _ if depth != 0 => {}
            "public" => is_public = true,
            _ if is_name_next && token.kind == TokenKind::Name => return Some(word.into()),
            "class" | "interface" | "enum" | "record" => is_name_next = is_public,
            _ => {}
        }
        // A top-level declaration ends here.
        if depth == 0 && matches!(word, "}" | ";") {
            is_public = false;
        }
    }
    None
}

/// Removes the text that a language's `noise` pattern matches from a log or from error output, and
/// gives renamed files their original names back.
pub fn clean_log(log: &str, language: &Language, renames: &[Rename]) -> String {
    let mut log = match &language.table.noise {
        Some(noise) => noise.remove_from(log),
        None => log.into(),
    };
    for Rename { staged, original } in renames {
        let original = visible(original.as_bytes());
        let mut pieces = log.split(staged);
        let mut restored = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            // `main.py` is also the end of `domain.py`, and `/lib/main.py` is another file.
            let before = restored.strip_suffix("./").unwrap_or(&restored);
            let is_other_file = before.ends_with(|c: char| c.is_alphanumeric() || "_/".contains(c));
            restored += if is_other_file { staged } else { &original };
            restored += piece;
        }
        log = restored;
    }
    log
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_type_is_found_past_comments_strings_and_nested_classes() {
        let source = r#"package a; // public class No
            /* public class Never */ class Helper { public class Inner {} char c = '{'; String s = "\"{"; }
            @Note(type = Helper.class) public final class /* not this */ 덧셈 {}"#;
        assert_eq!(public_type(source).unwrap(), "덧셈");
        assert_eq!(public_type("class Main { public static class A {} } /* open"), None);
        let text_block = "class A { String s = \"\"\"\n{\n\"\"\"; } public enum B {}";
        assert_eq!(public_type(text_block).unwrap(), "B");
    }

    #[test]
    fn zero_width_characters_are_no_part_of_the_public_type() {
        assert_eq!(public_type("public class Main\u{200B} {}").unwrap(), "Main");
        assert_eq!(public_type("public\u{FEFF} class Ma\u{200D}in {}").unwrap(), "Main");
    }
}
