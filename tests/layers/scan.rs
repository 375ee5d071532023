//! Finds the paths that each source file names, and the items and modules that it declares.
//!
//! The scan works on tokens, so a path counts wherever it stands: in a `use`, an expression, a
//! macro's arguments, an attribute or a template. Comments and ordinary strings do not count.
//! A file's module follows from its path, since the project has no `#[path]` attribute.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use proc_macro2::Delimiter::{Brace, Bracket, Parenthesis};
use regex::Regex;

use crate::tokens::Token::{self, Group, Literal, Mark, PathSeparator, Word};
use crate::tokens::tokenize;

/// The keywords that are followed by the name of a new item.
const ITEM_KEYWORDS: [&str; 8] =
    ["const", "enum", "fn", "static", "struct", "trait", "type", "union"];

/// The segments of a module's path from the crate's root.
pub type Module = Vec<String>;

/// The scans of a crate's files.
pub struct Sources {
    pub files: Vec<SourceFile>,
}

#[derive(Default)]
pub struct SourceFile {
    /// The file's path under `src/`.
    pub name: String,
    /// The file's own module, and those that it declares inline.
    pub modules: Vec<Module>,
    /// The modules that it declares under `#[cfg(test)]`, whether inline or as files.
    test_modules: Vec<Module>,
    /// The name of each item that it defines, with the module that holds the item.
    pub items: Vec<(Module, String)>,
    pub mentions: Vec<Mention>,
    /// The names of the templates that it renders or includes.
    pub templates: BTreeSet<String>,
}

/// One path in a file. A lone word is a path too.
pub struct Mention {
    /// The path as it is written, but with a `use` group spelt out. A macro's name ends in `!`.
    pub segments: Vec<String>,
    /// The module in which the path stands.
    pub module: Module,
    pub kind: MentionKind,
    /// Whether the path is in an item under `#[cfg(test)]`, or in a file of a test module.
    pub is_in_test: bool,
}

pub enum MentionKind {
    /// A `use`, which brings in `name`. The name of a glob is `*`.
    Use { name: String, is_reexport: bool },
    /// A path elsewhere in the code.
    Code,
    /// A lone word that is probably a keyword, a variable, a field or a method.
    LocalName,
}

/// Where some tokens stand.
#[derive(Clone, Default)]
struct Scope {
    module: Module,
    is_test: bool,
    is_attribute: bool,
    /// Whether they are inside an item, such as a function, and not directly in the module.
    is_nested: bool,
}

impl Sources {
    /// Scans files, each given as its path under `src/` and its text.
    pub fn scan(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let mut files: Vec<_> = files
            .iter()
            .map(|(name, text)| SourceFile::scan(name.as_ref(), text.as_ref()))
            .collect();
        files.sort_by(|a, b| a.name.cmp(&b.name));

        // Only the parent's `mod` line tells that a whole file is a test.
        let test_modules: Vec<_> =
            files.iter().flat_map(|file| file.test_modules.clone()).collect();
        for mention in files.iter_mut().flat_map(|file| &mut file.mentions) {
            mention.is_in_test |= test_modules.iter().any(|test| mention.module.starts_with(test));
        }
        Self { files }
    }
}

impl SourceFile {
    /// Returns the top-level module that holds this file.
    pub fn layer(&self) -> &str {
        self.name.split(['/', '.']).next().unwrap()
    }

    fn scan(name: &str, text: &str) -> Self {
        let mut file = Self { name: name.to_owned(), ..Self::default() };
        if let Some(stem) = name.strip_suffix(".rs") {
            let module: Module = stem.trim_end_matches("/mod").split('/').map(Into::into).collect();
            file.modules.push(module.clone());
            let tokens = tokenize(text).unwrap_or_else(|error| panic!("src/{name}: {error}"));
            file.scan_tokens(&tokens, &Scope { module, ..Scope::default() });
        } else {
            // A template is compiled into some module of its layer, and which one is not known.
            let module = vec![file.layer().to_owned()];
            file.scan_text(text, &Scope { module, ..Scope::default() });
        }
        file
    }

    fn scan_tokens(&mut self, tokens: &[Token], outer: &Scope) {
        let mut scope = outer.clone();
        let mut index = 0;
        while index < tokens.len() {
            let (before, rest) = tokens.split_at(index);
            index += self.scan_next(before, rest, &scope);

            // A `#[cfg(test)]` holds until the end of the item that follows it.
            match &tokens[..index] {
                [.., Mark('#'), Group(Bracket, inner)] if is_cfg_test(inner) => {
                    scope.is_test = true
                }
                [.., Mark(';') | Group(Brace, _)] => scope.is_test = outer.is_test,
                _ => {}
            }
        }
    }

    /// Scans the construct at the start of `rest`, and returns its number of tokens.
    fn scan_next(&mut self, before: &[Token], rest: &[Token], scope: &Scope) -> usize {
        match rest {
            [first, Group(Parenthesis, inner), ..]
                if first.is_word("pub") && is_visibility(inner) =>
            {
                2
            }
            // `use<'a>` is a bound, and imports nothing.
            [first, Mark('<'), ..] if first.is_word("use") => 1,
            [first, tree @ ..] if first.is_word("use") => {
                let length = tree.iter().take_while(|token| !matches!(token, Mark(';'))).count();
                self.scan_use_tree(&[], &tree[..length], ends_with_pub(before), scope);
                1 + length
            }
            [first, Word(name), body, ..] if first.is_word("mod") => {
                self.scan_module(name, body, scope);
                3
            }
            [Word(_), ..] => {
                self.note_item(rest, scope);
                self.scan_path(before, rest, scope)
            }
            [Group(_, inner), ..] => {
                let is_attribute = scope.is_attribute || matches!(before, [.., Mark('#')]);
                self.scan_tokens(inner, &Scope { is_attribute, is_nested: true, ..scope.clone() });
                1
            }
            [Literal(text), ..] if scope.is_attribute => {
                // serde and askama take paths and code in strings, as in `with = "a::b"`.
                match before {
                    [.., Word(key), Mark('=')] if key == "doc" => {}
                    [.., Word(key), Mark('=')] => self.scan_text(&format!("{key} {text}"), scope),
                    _ => self.scan_text(text, scope),
                }
                1
            }
            _ => 1,
        }
    }

    /// Scans `mod NAME;` or `mod NAME { ... }`.
    fn scan_module(&mut self, name: &str, body: &Token, scope: &Scope) {
        let mut module = scope.module.clone();
        module.push(name.to_owned());
        if scope.is_test {
            self.test_modules.push(module.clone());
        }
        if let Group(_, tokens) = body {
            self.modules.push(module.clone());
            self.scan_tokens(tokens, &Scope { module, is_test: scope.is_test, ..Scope::default() });
        }
    }

    /// Scans what follows `use`, or one entry of a group in it. `prefix` is the group's path.
    fn scan_use_tree(
        &mut self,
        prefix: &[String],
        tree: &[Token],
        is_reexport: bool,
        scope: &Scope,
    ) {
        let (path, alias) = match tree {
            [] => return,
            [path @ .., keyword, Word(alias)] if keyword.is_word("as") => (path, Some(alias)),
            path => (path, None),
        };
        let mut segments = prefix.to_vec();
        for token in path {
            if let Word(word) = token
                && word != "self"
            {
                segments.push(word.clone());
            }
        }

        let name = match path.last() {
            Some(Group(_, entries)) => {
                for entry in entries.split(|token| matches!(token, Mark(','))) {
                    self.scan_use_tree(&segments, entry, is_reexport, scope);
                }
                return;
            }
            Some(Mark('*')) => "*".to_owned(),
            _ => alias.or(segments.last()).cloned().unwrap_or_default(),
        };
        self.add(segments, MentionKind::Use { name, is_reexport }, scope);
    }

    /// Records the item, if `tokens` start the definition of one directly in a module.
    fn note_item(&mut self, tokens: &[Token], scope: &Scope) {
        if let [Word(keyword), Word(name), ..] = tokens
            && ITEM_KEYWORDS.contains(&keyword.as_str())
            && !ITEM_KEYWORDS.contains(&name.as_str())
            && !scope.is_nested
        {
            self.items.push((scope.module.clone(), name.clone()));
        }
    }

    /// Scans the path at the start of `rest`, and returns its number of tokens.
    fn scan_path(&mut self, before: &[Token], rest: &[Token], scope: &Scope) -> usize {
        let mut segments = Vec::new();
        let mut after = rest;
        while let [Word(segment), PathSeparator, Word(_), ..] = after {
            segments.push(segment.clone());
            after = &after[2..];
        }
        let [Word(last), after @ ..] = after else { unreachable!("a path ends in a word") };
        let is_macro = matches!(after, [Mark('!'), Group(..), ..]);
        segments.push(if is_macro { format!("{last}!") } else { last.clone() });

        let is_local = segments.len() == 1 && is_local_name(before, last, after);
        self.add(
            segments,
            if is_local { MentionKind::LocalName } else { MentionKind::Code },
            scope,
        );
        rest.len() - after.len()
    }

    /// Scans a template, or a string in an attribute.
    fn scan_text(&mut self, text: &str, scope: &Scope) {
        static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+(::\w+)+").unwrap());
        static TEMPLATE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"\b(?:path|include|extends|import) +\\?"([^"\\]+\.html)"#).unwrap()
        });

        for path in PATH.find_iter(text) {
            self.add(path.as_str().split("::").map(Into::into).collect(), MentionKind::Code, scope);
        }
        self.templates.extend(TEMPLATE.captures_iter(text).map(|captures| captures[1].to_owned()));
    }

    fn add(&mut self, segments: Vec<String>, kind: MentionKind, scope: &Scope) {
        let module = scope.module.clone();
        self.mentions.push(Mention { segments, module, kind, is_in_test: scope.is_test });
    }
}

/// Tells whether an attribute is `cfg(test)` or `cfg(all(test, ...))`.
fn is_cfg_test(attribute: &[Token]) -> bool {
    let [name, Group(_, condition)] = attribute else { return false };
    let requires_test = match &condition[..] {
        [only] => only.is_word("test"),
        [all, Group(_, parts)] => {
            all.is_word("all") && parts.iter().any(|part| part.is_word("test"))
        }
        _ => false,
    };
    name.is_word("cfg") && requires_test
}

/// Tells the brackets of `pub(crate)` from those of a public field whose type is a tuple.
fn is_visibility(inner: &[Token]) -> bool {
    inner.len() == 1 || inner.first().is_some_and(|first| first.is_word("in"))
}

/// Tells whether the tokens end in `pub`, `pub(crate)` or the like.
fn ends_with_pub(tokens: &[Token]) -> bool {
    match tokens {
        [.., keyword, Group(Parenthesis, _)] | [.., keyword] => keyword.is_word("pub"),
        [] => false,
    }
}

/// Tells whether a lone word cannot be taken for an item of its module. A word in lower case is
/// taken for one only where it is called as a function.
fn is_local_name(before: &[Token], word: &str, after: &[Token]) -> bool {
    match before {
        // The word follows a range's `..`, which is no access to a field.
        [.., Mark('.'), Mark('.')] => {}
        [.., Mark('.') | PathSeparator] => return true,
        [.., keyword] if keyword.is_word("fn") => return true,
        _ => {}
    }
    let is_called = matches!(after, [Group(Parenthesis, _) | PathSeparator, ..]);
    !is_called && !word.starts_with(char::is_uppercase)
}
