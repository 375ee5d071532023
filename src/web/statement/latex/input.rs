//! The tokens that are yet to be read, with arguments and macros.
//!
//! Whatever is put back costs fuel, and the input ends when that runs out. This bounds the time
//! and the memory of any macro, and of a file that includes itself.

use std::collections::HashMap;
use std::rc::Rc;

use super::lexer::{Token, tokens};

/// About four times the largest statement.
const FUEL: usize = 4 << 20;

#[derive(Default)]
pub struct Input {
    /// The next token is the last.
    pending: Vec<Token>,
    macros: HashMap<Rc<str>, Rc<Macro>>,
    spent: usize,
}

pub struct Macro {
    arity: usize,
    /// Makes the first argument optional.
    default: Option<Vec<Token>>,
    body: Vec<Token>,
}

impl Macro {
    pub fn new(arity: usize, body: &str) -> Self {
        Self { arity, default: None, body: tokens(body) }
    }
}

impl Input {
    pub fn is_exhausted(&self) -> bool {
        self.spent > FUEL
    }

    pub fn push(&mut self, tokens: &[Token]) {
        let cost = |token: &Token| match token {
            Token::Command(text) | Token::Code(text) | Token::Listing(text) => 1 + text.len(),
            _ => 1,
        };
        if !self.is_exhausted() {
            self.spent += 1 + tokens.iter().map(cost).sum::<usize>();
            self.pending.extend(tokens.iter().rev().cloned());
        }
    }

    pub fn push_source(&mut self, latex: &str) {
        let tokens = tokens(latex);
        // Comments take time too.
        self.spent += latex.len().saturating_sub(tokens.len()) / 2;
        self.push(&tokens);
    }

    pub fn take(&mut self) -> Option<Token> {
        self.pending.pop().filter(|_| !self.is_exhausted())
    }

    pub fn peek(&self) -> Option<&Token> {
        self.pending.last()
    }

    pub fn has_empty_group(&self) -> bool {
        self.pending.ends_with(&[Token::Close, Token::Open])
    }

    pub fn accept(&mut self, token: &Token) -> bool {
        self.pending.pop_if(|next| next == token).is_some()
    }

    pub fn skip_spaces(&mut self) {
        while self.accept(&Token::Space) {}
    }

    /// Up to `end` outside braces. It is taken, but not returned.
    fn until(&mut self, end: &Token) -> (Vec<Token>, bool) {
        let (mut taken, mut depth) = (Vec::new(), 0_usize);
        while let Some(token) = self.take() {
            match token {
                _ if depth == 0 && token == *end => return (taken, true),
                Token::Open => depth += 1,
                Token::Close => depth = depth.saturating_sub(1),
                _ => {}
            }
            taken.push(token);
        }
        (taken, false)
    }

    /// A group without its braces, or one token. A brace that is never closed takes nothing.
    pub fn argument(&mut self) -> Vec<Token> {
        while self.accept(&Token::Space) || self.accept(&Token::Paragraph) {}
        match self.peek() {
            Some(Token::Open) => self.enclosed(&Token::Close).unwrap_or_default(),
            Some(Token::Close) => Vec::new(),
            _ => self.take().into_iter().collect(),
        }
    }

    fn enclosed(&mut self, end: &Token) -> Option<Vec<Token>> {
        self.take();
        let (taken, is_closed) = self.until(end);
        if !is_closed {
            self.push(&taken);
        }
        is_closed.then_some(taken)
    }

    /// An argument in square brackets.
    pub fn option(&mut self) -> Option<Vec<Token>> {
        (self.peek() == Some(&Token::Char('['))).then(|| self.enclosed(&Token::Char(']')))?
    }

    /// An argument that is a name, a number or an address, and not prose.
    pub fn word(&mut self) -> String {
        let argument = self.argument();
        self.plain(&argument)
    }

    /// The source of `tokens`, with macros expanded and without escapes.
    pub fn plain(&mut self, tokens: &[Token]) -> String {
        let (floor, mut text) = (self.pending.len(), String::new());
        self.push(tokens);
        while self.pending.len() > floor
            && let Some(token) = self.take()
        {
            match token {
                Token::Command(name) if self.expand(&name) => {}
                Token::Command(name) if "_%&#$".contains(&*name) => text += &name,
                _ => token.write(&mut text),
            }
        }
        text.trim().to_owned()
    }

    /// Replaces a use of the author's macro with its body, if there is one of this name.
    pub fn expand(&mut self, name: &str) -> bool {
        self.macros.get(name).cloned().map(|found| self.apply(&found)).is_some()
    }

    pub fn apply(&mut self, definition: &Macro) {
        let mut arguments = Vec::new();
        if let Some(default) = &definition.default {
            self.spent += default.len();
            arguments.push(self.option().unwrap_or_else(|| default.clone()));
        }
        while arguments.len() < definition.arity {
            arguments.push(self.argument());
        }
        let mut body = &definition.body[..];
        while let [before @ .., last] = body {
            body = match body {
                [before @ .., Token::Char('#'), Token::Char(digit @ '1'..='9')] => {
                    let argument = arguments.get(*digit as usize - '1' as usize);
                    self.push(argument.map_or(&[], Vec::as_slice));
                    before
                }
                _ => {
                    self.push(std::slice::from_ref(last));
                    before
                }
            };
        }
    }

    /// Reads a definition, if `command` starts one. An environment's macros are `{name` and `}name`.
    pub fn define(&mut self, command: &str) -> bool {
        let is_environment = matches!(command, "newenvironment" | "renewenvironment");
        let is_new = matches!(command, "newcommand" | "renewcommand" | "providecommand");
        let is_def = matches!(command, "def" | "gdef" | "edef");
        if !(is_environment
            || is_new
            || is_def
            || ["let", "DeclareMathOperator"].contains(&command))
        {
            return false;
        }
        self.accept(&Token::Char('*'));
        let target = self.argument();
        let mut definition = Macro::new(0, "");
        self.skip_spaces();
        if is_def {
            while self.peek() != Some(&Token::Open)
                && let Some(token) = self.take()
            {
                definition.arity += usize::from(token == Token::Char('#'));
            }
        } else if let Some(arity) = self.option() {
            definition.arity = self.plain(&arity).parse().unwrap_or(0);
            definition.default = self.option();
        }
        self.accept(&Token::Char('='));
        definition.arity = definition.arity.min(9);
        definition.body = self.argument();
        if command == "DeclareMathOperator" {
            definition.body =
                [tokens("\\operatorname{"), definition.body, vec![Token::Close]].concat();
        }
        if is_environment {
            let (name, end) =
                (self.plain(&target), Macro { body: self.argument(), ..Macro::new(0, "") });
            self.macros.insert(format!("{{{name}").into(), Rc::new(definition));
            self.macros.insert(format!("}}{name}").into(), Rc::new(end));
        } else if let [Token::Command(name)] = &target[..] {
            // `\let\old\le \def\le{\old}` would never end, so a saved command keeps its meaning.
            if command == "let" {
                let Some(Token::Command(old)) = definition.body.first() else { return true };
                if let Some(known) = self.macros.get(old).cloned() {
                    self.macros.insert(name.clone(), known);
                    return true;
                }
                definition.body = vec![Token::Command(format!("{BUILT_IN}{old}").into())];
            }
            self.macros.insert(name.clone(), Rc::new(definition));
        }
        true
    }

    /// The next token that is neither a definition nor one of the author's macros.
    pub fn expanded(&mut self) -> Option<Token> {
        loop {
            match self.take()? {
                Token::Command(name) if self.expand(&name) || self.define(&name) => {}
                Token::Command(name) if name.starts_with(BUILT_IN) => {
                    return Some(Token::Command(name[BUILT_IN.len()..].into()));
                }
                token => return Some(token),
            }
        }
    }
}

/// Starts the name of a command that no macro hides. The lexer makes no such name.
const BUILT_IN: &str = "@@";
