//! Splits LaTeX into tokens, and drops its comments. Whatever LaTeX reads verbatim is one token.

use std::rc::Rc;

/// The environments whose contents are not LaTeX. Those of `comment` are dropped.
const VERBATIM_ENVIRONMENTS: [&str; 6] =
    ["verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "comment"];

#[derive(Clone, PartialEq)]
pub enum Token {
    /// A command's name without its backslash. It is a run of letters, or one other character.
    Command(Rc<str>),
    Char(char),
    OpenBrace,
    CloseBrace,
    /// A run of white space without a blank line.
    Space,
    /// A blank line, which ends a paragraph.
    Paragraph,
    /// Verbatim text within a line, as from `\verb`.
    Code(Rc<str>),
    /// A block of verbatim text, as from the `verbatim` environment.
    Listing(Rc<str>),
}

impl Token {
    pub fn command(name: &str) -> Self {
        Self::Command(name.into())
    }

    pub fn is_command(&self, wanted: &str) -> bool {
        matches!(self, Self::Command(name) if **name == *wanted)
    }

    /// Whether this is a command whose name is a word. A space after it only ends that name.
    fn is_word_command(&self) -> bool {
        matches!(self, Self::Command(name) if name.starts_with(is_letter))
    }

    /// Appends the token to `latex` as it might have been written.
    pub fn write_source(&self, latex: &mut String) {
        match self {
            Self::Command(name) => latex.extend(["\\", name]),
            Self::Char(c) => latex.push(*c),
            Self::OpenBrace => latex.push('{'),
            Self::CloseBrace => latex.push('}'),
            Self::Space | Self::Paragraph => latex.push(' '),
            Self::Code(text) | Self::Listing(text) => latex.push_str(text),
        }
        if self.is_word_command() {
            latex.push(' ');
        }
    }
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic()
}

pub fn tokenise(latex: &str) -> Vec<Token> {
    let mut lexer = Lexer { rest: latex, tokens: Vec::new() };
    while let Some(c) = lexer.rest.chars().next() {
        if c.is_ascii_whitespace() {
            lexer.white_space();
            continue;
        }
        lexer.rest = &lexer.rest[c.len_utf8()..];
        match c {
            '%' => lexer.comment(),
            '\\' => lexer.command(),
            '{' => lexer.tokens.push(Token::OpenBrace),
            '}' => lexer.tokens.push(Token::CloseBrace),
            _ => lexer.tokens.push(Token::Char(c)),
        }
    }
    lexer.tokens
}

/// Each method reads one construct from the start of `rest`, and adds its tokens to `tokens`.
struct Lexer<'a> {
    rest: &'a str,
    tokens: Vec<Token>,
}

impl<'a> Lexer<'a> {
    /// Moves past the next `end`, or to the end of the source, and returns the text before it.
    fn take_until(&mut self, end: &str) -> &'a str {
        let (taken, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn white_space(&mut self) {
        let rest = self.rest.trim_ascii_start();
        let space = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        if space.matches('\n').count() > 1 {
            self.tokens.push(Token::Paragraph);
        } else if !self.tokens.last().is_some_and(Token::is_word_command) {
            self.tokens.push(Token::Space);
        }
    }

    /// Skips what follows a `%`, with the line break and the next line's indentation.
    fn comment(&mut self) {
        self.take_until("\n");
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        if self.rest.starts_with('\n') {
            self.tokens.push(Token::Paragraph);
        }
    }

    /// Reads what follows a backslash.
    fn command(&mut self) {
        let letter_count = self.rest.find(|c| !is_letter(c)).unwrap_or(self.rest.len());
        // A name that is not a word is one character long.
        let (name, rest) = self.rest.split_at(letter_count.max(self.rest.ceil_char_boundary(1)));
        self.rest = rest;
        match name {
            "verb" | "lstinline" => self.inline_code(),
            // An address may hold a `%`, so it is read verbatim unless it is a macro's parameter.
            "url" | "href" if rest.starts_with('{') && !rest.starts_with("{#") => {
                let address = self.take_until("}")[1..].replace('\\', "");
                self.tokens.extend([Token::command(name), Token::Code(address.into())]);
            }
            "begin" if let Some(environment) = verbatim_environment(rest) => {
                self.listing(environment);
            }
            // A backslash before any white space is the command for a space.
            _ if name.trim().is_empty() => self.tokens.push(Token::command(" ")),
            _ => self.tokens.push(Token::command(name)),
        }
    }

    /// Reads the argument of `\verb`, whose first character is its delimiter. It ends with its line
    /// at the latest.
    fn inline_code(&mut self) {
        let mut chars = self.rest.strip_prefix('*').unwrap_or(self.rest).chars();
        let delimiter = match chars.next() {
            Some('{') | None => '}',
            Some(c) => c,
        };
        let text = chars.as_str();
        let (code, rest) = text.split_once([delimiter, '\n']).unwrap_or((text, ""));
        self.rest = rest;
        self.tokens.push(Token::Code(code.into()));
    }

    /// Reads a verbatim environment, from the `{name}` after its `\begin` to its `\end{name}`.
    fn listing(&mut self, environment: &str) {
        self.take_until("}");
        let body = self.take_until(&format!("\\end{{{environment}}}"));
        if environment == "comment" {
            return;
        }
        let has_options = !environment.starts_with("verbatim") && body.starts_with(['[', '{']);
        let code = match body.split_once('\n') {
            Some((first_line, rest)) if has_options || first_line.trim().is_empty() => rest,
            _ => body,
        };
        self.tokens.push(Token::Listing(code.trim_end().into()));
    }
}

/// Returns the verbatim environment that `text` starts by naming in braces, if it does.
fn verbatim_environment(text: &str) -> Option<&'static str> {
    VERBATIM_ENVIRONMENTS.into_iter().find(|name| text.starts_with(&format!("{{{name}}}")))
}
