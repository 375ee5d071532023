//! Finds the names that a source declares: its types, functions and variables. They go into its
//! `Outline` (see `symbols`), from which `matching` finds the files that belong together.
//!
//! The rules are made for C, C++, Java, Kotlin and Go, whose files can use each other's names
//! without an import. In other languages the imports already tell which files belong together.

use std::collections::HashSet;

use super::symbols::Outline;
use super::tokens::{CodeToken, Cursor, MAX_STATEMENT_TOKENS, cursors};
use crate::config::EntryKind;
use crate::language::Language;
use crate::model::TokenKind;

/// Words that declare a type, in the languages that have them as keywords.
const TYPE_KEYWORDS: [&str; 7] =
    ["class", "struct", "interface", "enum", "object", "type", "typealias"];
/// On the JVM, the name after one of these words is that of a variable or a method.
const JVM_VALUE_PREFIXES: [&str; 12] = [
    "boolean", "byte", "char", "double", "float", "int", "long", "short", "void", "var", "val",
    "String",
];
/// Words that declare a top-level name. In Go, each may also open a list in parentheses.
const GLOBAL_KEYWORDS: [&str; 4] = ["var", "val", "const", "type"];

/// Returns an outline that holds only the source's declarations.
pub fn read_declarations(tokens: &[CodeToken], language: &Language) -> Outline {
    let mut scanner = Scanner {
        is_c: language.table.headers.is_some(),
        is_jvm: language.table.entry == Some(EntryKind::Class),
        ..Scanner::default()
    };
    for cursor in cursors(tokens) {
        scanner.visit(cursor);
    }

    let mut outline = scanner.outline;
    // A variable may be named after another file's function, as in `val gcd = gcd(a, b)`.
    let variables = scanner.variables.difference(&scanner.called_names);
    outline.defined_names.extend(variables.map(|name| name.to_string()));
    if !scanner.is_c {
        add_globals(&mut outline, tokens);
    }
    outline
}

/// What a pair of braces encloses.
#[derive(Clone, Copy, Default, PartialEq)]
enum Scope<'a> {
    /// A function's body or any other block.
    #[default]
    Block,
    /// The body of the type with this name.
    Type(&'a str),
    /// A namespace or an `extern "C"` block, whose contents still count as top-level.
    Namespace,
}

/// What has been seen since the last brace or semicolon.
#[derive(Default)]
struct Statement<'a> {
    /// The scope that a brace would open now.
    opens: Scope<'a>,
    /// Whether `fun` or `func` has been seen, and the function's name has not.
    awaits_function_name: bool,
    has_function_name: bool,
}

/// The state of one pass over a source's tokens.
#[derive(Default)]
struct Scanner<'a> {
    is_c: bool,
    is_jvm: bool,
    outline: Outline,
    open_scopes: Vec<Scope<'a>>,
    /// The number of open scopes that are not namespaces. It is 0 at the top level.
    depth: usize,
    open_parentheses: usize,
    /// Whether the token is part of a line for C's preprocessor.
    in_directive: bool,
    statement: Statement<'a>,
    variables: HashSet<&'a str>,
    called_names: HashSet<&'a str>,
}

impl<'a> Scanner<'a> {
    fn visit(&mut self, cursor: Cursor<'a>) {
        let Cursor { previous, token, .. } = cursor;
        if token.starts_line && previous.text != "\\" {
            self.in_directive = self.is_c && token.text == "#";
        }
        if self.in_directive {
            if previous.text == "define" {
                self.outline.defined_names.insert(token.text.to_owned());
            }
            return;
        }

        self.track_nesting(cursor);
        if token.is_name() {
            self.record_name(cursor);
        }
        if token.text == "main" && matches!(previous.text, "void" | "fun") && self.depth > 0 {
            self.record_main_class();
        }
    }

    fn track_nesting(&mut self, Cursor { previous, token, next, .. }: Cursor) {
        let opens_extern_block =
            previous.text == "extern" && token.kind == TokenKind::Text && next.text == "{";
        match token.text {
            "(" => self.open_parentheses += 1,
            ")" => self.open_parentheses = self.open_parentheses.saturating_sub(1),
            "{" => {
                self.open_scopes.push(self.statement.opens);
                if self.statement.opens != Scope::Namespace {
                    self.depth += 1;
                }
            }
            "}" => {
                if let Some(Scope::Block | Scope::Type(_)) = self.open_scopes.pop() {
                    self.depth -= 1;
                }
            }
            _ if token.is_keyword(&["namespace"]) || opens_extern_block => {
                self.statement.opens = Scope::Namespace;
            }
            _ if token.is_keyword(&["fun", "func"]) => {
                self.statement.opens = Scope::Block;
                self.statement.awaits_function_name = true;
            }
            _ => {}
        }
        if matches!(token.text, "{" | "}" | ";") {
            self.statement = Statement::default();
        }
    }

    /// Records the name at the cursor as whatever it declares, if anything.
    fn record_name(&mut self, cursor: Cursor<'a>) {
        let Cursor { previous, token, next, rest, .. } = cursor;
        let name = token.text;
        let is_type = self.names_type(cursor);
        let is_function = self.names_function(cursor);
        if is_function {
            self.statement.awaits_function_name = false;
            self.statement.has_function_name = true;
        }
        if is_type {
            self.statement.opens = Scope::Type(name);
        }

        if self.is_c && self.opens_arguments(next) && !has_body(rest) {
            // Inside a function, only the return type tells a prototype from a call.
            let follows_type = matches!(previous.kind, TokenKind::Name | TokenKind::Keyword)
                && !previous.is_keyword(&["return", "else"]);
            if is_function || follows_type {
                self.outline.prototypes.insert(name.to_owned());
            }
        } else if is_type || is_function {
            self.outline.defined_names.insert(name.to_owned());
            // The types of C and C++ reach other files only through headers.
            if self.depth == 0 && (is_function || !self.is_c) {
                self.outline.exported_names.insert(name.to_owned());
                if previous.text == "." {
                    self.outline.extension_functions.insert(name.to_owned());
                }
            }
        } else if self.is_jvm && names_jvm_variable(cursor) {
            self.variables.insert(name);
        } else if next.text == "(" || previous.text == "new" {
            self.called_names.insert(name);
        }
    }

    fn names_type(&self, Cursor { second_previous, previous, next, .. }: Cursor) -> bool {
        let is_record = self.is_jvm && previous.text == "record" && matches!(next.text, "(" | "<");
        // After a colon, as in Kotlin's `Pair::class`, the keyword declares nothing.
        is_record || (previous.is_keyword(&TYPE_KEYWORDS) && second_previous.text != ":")
    }

    fn names_function(&self, Cursor { previous, token, next, .. }: Cursor) -> bool {
        if self.is_c {
            // C has no keyword for a function. Its name is the first name with arguments in a
            // top-level statement, apart from the likes of `__attribute__`.
            return self.opens_arguments(next)
                && self.depth == 0
                && !self.statement.has_function_name
                && !token.text.starts_with("__");
        }
        let is_generic_in_go = previous.text == "func" && next.text == "[";
        self.statement.awaits_function_name && (self.opens_arguments(next) || is_generic_in_go)
    }

    /// Returns whether `next` opens parentheses that are not inside others.
    fn opens_arguments(&self, next: &CodeToken) -> bool {
        self.open_parentheses == 0 && next.text == "("
    }

    /// Records the class that encloses the current token as one that has a `main`.
    fn record_main_class(&mut self) {
        let mut types = Vec::new();
        for scope in &self.open_scopes {
            if let Scope::Type(name) = *scope {
                types.push(name);
            }
        }
        self.outline.main_classes.push(types.join("$"));
    }
}

fn names_jvm_variable(Cursor { previous, next, second_next, .. }: Cursor) -> bool {
    let is_assigned =
        next.text == "=" && second_next.text != "=" && !matches!(previous.text, ":" | ".");
    is_assigned || JVM_VALUE_PREFIXES.contains(&previous.text)
}

/// Returns whether a brace comes before the next semicolon.
fn has_body(tokens: &[CodeToken]) -> bool {
    let mut texts = tokens.iter().take(MAX_STATEMENT_TOKENS).map(|token| token.text);
    texts.find(|&text| text == "{" || text == ";") == Some("{")
}

/// Records what Go and Kotlin declare at the top level with one of `GLOBAL_KEYWORDS`, and the types
/// that Go's methods belong to.
fn add_globals(outline: &mut Outline, tokens: &[CodeToken]) {
    let mut open_braces = 0_usize;
    let mut open_parentheses = 0_usize;
    // This is the word before the outermost parenthesis, as in `var (` or `func (`.
    let mut list_keyword = "";
    // This is true from a declared name through the commas and names after it, as in `var a, b`.
    let mut in_name_list = false;

    for Cursor { previous, token, next, .. } in cursors(tokens) {
        match token.text {
            "{" => open_braces += 1,
            "}" => open_braces = open_braces.saturating_sub(1),
            "(" => {
                if open_parentheses == 0 {
                    list_keyword = previous.text;
                }
                open_parentheses += 1;
            }
            ")" => open_parentheses = open_parentheses.saturating_sub(1),
            _ => {}
        }
        if open_braces > 0 || !token.is_name() {
            in_name_list &= token.text == ",";
            continue;
        }

        let starts_declaration = match open_parentheses {
            0 => GLOBAL_KEYWORDS.contains(&previous.text),
            1 => {
                GLOBAL_KEYWORDS.contains(&list_keyword)
                    && (token.starts_line || previous.text == "(")
            }
            _ => false,
        };
        in_name_list = starts_declaration || (in_name_list && previous.text == ",");
        if in_name_list {
            outline.global_names.insert(token.text.to_owned());
            outline.defined_names.insert(token.text.to_owned());
        } else if list_keyword == "func" && open_parentheses == 1 && matches!(next.text, ")" | "[")
        {
            outline.receiver_types.insert(token.text.to_owned());
        }
    }
}
