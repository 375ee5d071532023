//! The LaTeX tokens that are yet to be converted, and the author's macros.
//!
//! The input is a stack: expanding a macro or including a file pushes tokens onto its front.
//! Whatever is pushed counts against a budget, and the input ends when that is spent. This bounds
//! the time and the memory of any macro, and of a file that includes itself.

use std::collections::HashMap;
use std::rc::Rc;

use super::lexer::{Token, tokenise};
use crate::web::statement::draft::RESERVED_CHARS;
use crate::web::statement::source::without_sample_marks;

/// The budget, in about one unit for each character. It is four times the largest statement.
const MAX_COST: usize = 4 << 20;
#[rustfmt::skip]
const DEFINING_COMMANDS: [&str; 10] = [
    "newcommand", "renewcommand", "providecommand", "newenvironment", "renewenvironment",
    "def", "gdef", "edef", "let", "DeclareMathOperator",
];
/// A command whose name has this prefix keeps its built-in meaning, whatever macros there are. The
/// lexer makes no such name.
const BUILT_IN_PREFIX: &str = "@@";

#[derive(Default)]
pub struct Input {
    /// The tokens in reverse order, so that the next one is the last.
    stack: Vec<Token>,
    /// The author's macros by name. An environment has two, called `begin NAME` and `end NAME`.
    macros: HashMap<Rc<str>, Rc<Macro>>,
    /// How much of the budget has been spent.
    cost: usize,
}

#[derive(Default)]
pub struct Macro {
    /// The number of arguments, which `body` refers to as `#1` to `#9`.
    arity: usize,
    /// The default value of the first argument. Having one makes that argument optional.
    default_argument: Option<Vec<Token>>,
    body: Vec<Token>,
}

impl Macro {
    pub fn new(arity: usize, body: &str) -> Self {
        Self { arity, default_argument: None, body: tokenise(body) }
    }
}

// Pushing and taking tokens.
impl Input {
    pub fn is_over_budget(&self) -> bool {
        self.cost > MAX_COST
    }

    /// Makes `tokens` the next to be read.
    pub fn push(&mut self, tokens: &[Token]) {
        if self.is_over_budget() {
            return;
        }
        self.cost += 1 + tokens.len();
        for token in tokens.iter().rev() {
            if let Token::Command(text) | Token::Code(text) | Token::Listing(text) = token {
                self.cost += text.len();
            }
            self.stack.push(token.clone());
        }
    }

    /// Makes `tokens` the next to be read, followed by a closing brace.
    pub fn push_closed(&mut self, tokens: &[Token]) {
        self.push(&[Token::CloseBrace]);
        self.push(tokens);
    }

    /// Makes the text of a statement, or of a file that it includes, the next to be read.
    pub fn push_source(&mut self, source: &str) {
        let source = source.replace(RESERVED_CHARS, "");
        let source = without_sample_marks(&source);
        let tokens = tokenise(&source);
        // Comments yield no tokens, but reading them takes time too.
        self.cost += source.len().saturating_sub(tokens.len()) / 2;
        self.push(&tokens);
    }

    /// Takes the next token as it stands.
    pub fn take(&mut self) -> Option<Token> {
        if self.is_over_budget() { None } else { self.stack.pop() }
    }

    /// Takes the next token if it is `wanted`, and returns whether it was.
    pub fn take_if(&mut self, wanted: &Token) -> bool {
        self.stack.pop_if(|next| next == wanted).is_some()
    }

    /// Takes the next token if it is the character `wanted`, and returns whether it was.
    pub fn take_char(&mut self, wanted: char) -> bool {
        self.take_if(&Token::Char(wanted))
    }

    pub fn skip_spaces(&mut self) {
        while self.take_if(&Token::Space) {}
    }

    /// Whether the next token is `{`.
    pub fn is_at_group(&self) -> bool {
        self.stack.last() == Some(&Token::OpenBrace)
    }

    /// Whether the next token is `{` and the one after it is not `}`.
    pub fn is_at_nonempty_group(&self) -> bool {
        self.is_at_group() && !self.stack.ends_with(&[Token::CloseBrace, Token::OpenBrace])
    }
}

// Taking a command's arguments.
impl Input {
    /// Takes a group and returns it without its braces, or else takes one token. If the group is
    /// never closed, only its opening brace is taken.
    pub fn argument(&mut self) -> Vec<Token> {
        while self.take_if(&Token::Space) || self.take_if(&Token::Paragraph) {}
        if self.take_if(&Token::OpenBrace) {
            self.take_until(&Token::CloseBrace).unwrap_or_default()
        } else if self.stack.last() == Some(&Token::CloseBrace) {
            Vec::new()
        } else {
            self.take().into_iter().collect()
        }
    }

    /// Takes an argument in square brackets, if one comes next.
    pub fn optional_argument(&mut self) -> Option<Vec<Token>> {
        if self.take_char('[') { self.take_until(&Token::Char(']')) } else { None }
    }

    /// Takes an argument that is a name, a number or an address, and not prose.
    pub fn text_argument(&mut self) -> String {
        let argument = self.argument();
        self.expand_to_text(&argument)
    }

    /// Skips a command's star and optional arguments, which affect only its layout.
    pub fn skip_options(&mut self) {
        self.take_char('*');
        while self.optional_argument().is_some() {}
    }

    /// Takes the tokens up to and including an `end` outside braces, and returns those before it.
    /// If there is no such token, nothing is taken.
    fn take_until(&mut self, end: &Token) -> Option<Vec<Token>> {
        let mut taken = Vec::new();
        let mut depth = 0_usize;
        while let Some(token) = self.take() {
            match token {
                _ if depth == 0 && token == *end => return Some(taken),
                Token::OpenBrace => depth += 1,
                Token::CloseBrace => depth = depth.saturating_sub(1),
                _ => {}
            }
            taken.push(token);
        }
        self.push(&taken);
        None
    }
}

// Defining and expanding macros.
impl Input {
    /// Takes the next token, after carrying out any definitions and macros that come first.
    pub fn take_expanded(&mut self) -> Option<Token> {
        loop {
            let token = self.take()?;
            let Token::Command(name) = &token else { return Some(token) };
            if self.try_expand(name) {
                continue;
            }
            if DEFINING_COMMANDS.contains(&&**name) {
                self.define(name);
                continue;
            }
            return Some(name.strip_prefix(BUILT_IN_PREFIX).map_or(token.clone(), Token::command));
        }
    }

    /// Returns the source of `tokens`, with macros expanded and with `_` in place of `\_` and so
    /// on.
    pub fn expand_to_text(&mut self, tokens: &[Token]) -> String {
        let other_tokens = self.stack.len();
        self.push(tokens);
        let mut text = String::new();
        while self.stack.len() > other_tokens
            && let Some(token) = self.take()
        {
            if let Token::Command(name) = &token {
                if self.try_expand(name) {
                    continue;
                }
                if "_%&#$".contains(&**name) {
                    text += name;
                    continue;
                }
            }
            token.write_source(&mut text);
        }
        text.trim().to_owned()
    }

    /// Expands the author's macro called `name`, and returns whether there is one.
    pub fn try_expand(&mut self, name: &str) -> bool {
        let Some(definition) = self.macros.get(name).cloned() else { return false };
        self.expand(&definition);
        true
    }

    /// Takes a macro's arguments, and pushes its body with them filled in.
    pub fn expand(&mut self, definition: &Macro) {
        let mut arguments = Vec::new();
        if let Some(default) = &definition.default_argument {
            self.cost += default.len();
            arguments.push(self.optional_argument().unwrap_or_else(|| default.clone()));
        }
        while arguments.len() < definition.arity {
            arguments.push(self.argument());
        }

        // The body is pushed piece by piece from its end, so that the budget can stop it early.
        let mut body = &definition.body[..];
        while let [before @ .., last] = body {
            if let [before @ .., Token::Char('#'), Token::Char(digit @ '1'..='9')] = body {
                let argument = arguments.get(*digit as usize - '1' as usize);
                self.push(argument.map_or(&[], Vec::as_slice));
                body = before;
            } else {
                self.push(std::slice::from_ref(last));
                body = before;
            }
        }
    }

    /// Takes the definition that follows `command`, which is one of `DEFINING_COMMANDS`.
    fn define(&mut self, command: &str) {
        self.take_char('*');
        let defined_name = self.argument();
        let mut definition = self.take_parameters_and_body(command);

        if command.ends_with("environment") {
            let name = self.expand_to_text(&defined_name);
            let end = Macro { body: self.argument(), ..Macro::default() };
            self.macros.insert(format!("begin {name}").into(), Rc::new(definition));
            self.macros.insert(format!("end {name}").into(), Rc::new(end));
            return;
        }

        let [Token::Command(name)] = &defined_name[..] else { return };
        if command == "DeclareMathOperator" {
            definition.body =
                [tokenise("\\operatorname{"), definition.body, vec![Token::CloseBrace]].concat();
        } else if command == "let" {
            // `\let` copies a command's present meaning. Otherwise the common pair of definitions
            // `\let\old\le \def\le{\old}` would expand for ever.
            let Some(Token::Command(original)) = definition.body.first() else { return };
            if let Some(meaning) = self.macros.get(original).cloned() {
                self.macros.insert(name.clone(), meaning);
                return;
            }
            definition.body = vec![Token::command(&format!("{BUILT_IN_PREFIX}{original}"))];
        }
        self.macros.insert(name.clone(), Rc::new(definition));
    }

    /// Takes `#1#2{body}` after a kind of `\def`, and `[arity][default]{body}` after other
    /// commands.
    fn take_parameters_and_body(&mut self, command: &str) -> Macro {
        let mut arity = 0;
        let mut default_argument = None;
        self.skip_spaces();
        if command.ends_with("def") {
            while !self.is_at_group()
                && let Some(token) = self.take()
            {
                arity += usize::from(token == Token::Char('#'));
            }
        } else if let Some(count) = self.optional_argument() {
            arity = self.expand_to_text(&count).parse().unwrap_or(0);
            default_argument = self.optional_argument();
        }
        // `\let` may have an equals sign here.
        self.take_char('=');
        Macro { arity: arity.min(9), default_argument, body: self.argument() }
    }
}
