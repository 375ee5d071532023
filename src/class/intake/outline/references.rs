//! Adds to an `Outline` (see `symbols`) what a source refers to: the names that it uses, and the
//! modules and files that it imports.

use super::symbols::Outline;
use super::tokens::{CodeToken, Cursor, MAX_STATEMENT_TOKENS, cursors};
use crate::class::intake::file_names::file_name;
use crate::language::Language;
use crate::model::TokenKind;

/// Functions, macros and directives that load the source which a string names.
const LOADERS: [&str; 8] = [
    "require",
    "require_relative",
    "include",
    "include_str",
    "import_module",
    "__import__",
    "spec_from_file_location",
    "Worker",
];

/// Records every name and string in the code.
pub fn add_uses(outline: &mut Outline, tokens: &[CodeToken]) {
    for Cursor { previous, token, .. } in cursors(tokens) {
        outline.quoted_file_names.extend(token.as_file_name());
        if token.is_name() {
            outline.used_names.insert(token.text.to_owned());
            if previous.text != "." {
                outline.unqualified_names.insert(token.text.to_owned());
            }
        }

        // Kotlin has code within its strings, as in "${total.format()}".
        for after_opening in token.text.split("${").skip(1) {
            let Some((code, _)) = after_opening.split_once('}') else { continue };
            for dotted in code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.') {
                let names = dotted.split('.').map(str::to_owned);
                outline.unqualified_names.extend(names.clone().take(1));
                outline.used_names.extend(names);
            }
        }
    }
}

/// Records the imports, in the syntax of any known language.
pub fn add_imports(outline: &mut Outline, tokens: &[CodeToken], language: &Language) {
    let mut cursors = cursors(tokens);
    while let Some(Cursor { previous, token, next, rest, .. }) = cursors.next() {
        let arguments = || until_end_of_statement(rest);
        let quoted_files = || arguments().iter().filter_map(CodeToken::as_file_name);
        match token.text {
            // JavaScript writes `import { f } from './aid.js'`.
            "from" if next.kind == TokenKind::Text => {
                outline.imported_files.extend(next.as_file_name());
            }
            // Python writes `from kit import aid`.
            "from" if token.starts_line || matches!(previous.text, ";" | ":") => {
                if let Some(index) = arguments().iter().position(|token| token.text == "import") {
                    let (package, members) = arguments().split_at(index);
                    add_from_import(outline, imported_names(package), imported_names(members));
                    // This `import` must not be read again as a statement of its own.
                    cursors.nth(index);
                }
            }
            "import" if quoted_files().next().is_some() => {
                outline.imported_files.extend(quoted_files());
            }
            // A class from the standard library is not one that another file has to define.
            "import" if matches!(next.text, "java" | "javax" | "kotlin") => {
                outline.defined_names.extend(arguments().last().map(|name| name.text.to_owned()));
            }
            "import" => outline.imported_modules.extend(imported_names(arguments())),
            // C writes `#include <aid.h>`.
            "include" if previous.text == "#" && next.text == "<" => {
                let texts = arguments().iter().skip(1).map(|token| token.text);
                let path: String = texts.take_while(|&text| text != ">").collect();
                outline.imported_files.insert(file_name(path.as_ref()).into_owned());
            }
            // Rust writes `mod aid;`, perhaps after `#[path = "aid.rs"]`.
            "mod" if token.kind == TokenKind::Keyword && arguments().len() == 1 => {
                outline.imported_modules.insert(next.text.to_owned());
            }
            "path" if previous.text == "[" && next.text == "=" => {
                outline.imported_files.extend(quoted_files());
            }
            // These forms serve languages that a course adds. Rust's `use` loads no file.
            "use" | "require" | "include"
                if token.starts_line && next.is_name() && language.id != "rust" =>
            {
                outline.imported_modules.extend(imported_names(arguments()));
            }
            name if LOADERS.contains(&name) && next.text != "=" => {
                outline.imported_files.extend(quoted_files());
            }
            _ => {}
        }
    }
}

/// Records `from PACKAGE import MEMBERS`. In `from . import aid`, the members are modules.
fn add_from_import(outline: &mut Outline, package: Vec<String>, members: Vec<String>) {
    if package.is_empty() {
        outline.imported_modules.extend(members);
    } else {
        outline.imported_modules.extend(package);
        outline.imported_members.extend(members);
    }
}

/// Returns the tokens up to the end of the statement that they are in. An open bracket or a
/// backslash continues a statement on the next line.
fn until_end_of_statement<'a>(tokens: &'a [CodeToken]) -> &'a [CodeToken<'a>] {
    let mut depth = 0;
    let mut length = 0;
    for Cursor { previous, token, .. } in cursors(tokens).take(MAX_STATEMENT_TOKENS) {
        if token.starts_line && depth == 0 && previous.text != "\\" {
            break;
        }
        match token.text {
            ";" => break,
            "(" | "{" => depth += 1,
            ")" | "}" if depth == 0 => break,
            ")" | "}" => depth -= 1,
            _ => {}
        }
        length += 1;
    }
    &tokens[..length]
}

/// Returns the names in an import, without the new names that it gives with `as`.
fn imported_names(tokens: &[CodeToken]) -> Vec<String> {
    cursors(tokens)
        .filter(|cursor| cursor.token.is_name() && cursor.previous.text != "as")
        .map(|cursor| cursor.token.text.to_owned())
        .collect()
}
