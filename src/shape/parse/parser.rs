//! The state of the parser, and its steps through the tokens. Sibling files add the grammar.
//!
//! Grammar rules never pass the end of a line. The parser stays on the end-of-line token, whose
//! text is empty, until [`Parser::next_line`] moves it on. It starts on such a token too.

use std::ops::Range;

use super::error::{ParseResult, reject};
use super::lex::{Token, tokenize};
use crate::shape::model::{FormulaSum, Variable, VariableId};

const MAX_DEPTH: usize = 16;

#[derive(Default)]
pub struct Parser<'a> {
    pub source: &'a str,
    tokens: Vec<Token<'a>>,
    /// The index of the current token. Setting it to an earlier value parses tokens again.
    pub position: usize,
    /// All the variables that have been declared so far.
    pub variables: Vec<Variable>,
    pub formula_sums: Vec<FormulaSum>,
    /// The variables that arithmetic may use here. A later one shadows an earlier one of its name.
    pub visible: Vec<VariableId>,
    /// Whether the shape describes JSON values, as a function's does.
    pub json: bool,
    /// How deeply the current expression or value is nested within its line.
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str) -> ParseResult<Self> {
        Ok(Self { source, tokens: tokenize(source)?, ..Self::default() })
    }

    /// Returns the current token's text.
    pub fn peek(&self) -> &'a str {
        self.tokens[self.position].text
    }

    /// Returns the text of the token after the current one. The line must not be at its end.
    pub fn peek_second(&self) -> &'a str {
        self.tokens[self.position + 1].text
    }

    /// Returns the current token, unless a `:` or a `,` follows it. Then it is a name that is being
    /// declared, and the result is empty. This is why no word is reserved.
    pub fn peek_keyword(&self) -> &'a str {
        if [":", ","].contains(&self.peek_second()) { "" } else { self.peek() }
    }

    /// Consumes the current token and returns its text. The line must not be at its end.
    pub fn advance(&mut self) -> &'a str {
        let text = self.peek();
        self.position += 1;
        text
    }

    /// Consumes the current token if it is `text`, and returns whether it was.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        if found {
            self.position += 1;
        }
        found
    }

    /// Consumes the current token, which must be `text`.
    pub fn expect(&mut self, text: &str) -> ParseResult {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    pub fn at_line_end(&self) -> bool {
        self.peek().is_empty()
    }

    pub fn expect_line_end(&self) -> ParseResult {
        if self.at_line_end() { Ok(()) } else { self.expected("`,` or the end of the line") }
    }

    /// Returns the indentation of the current line.
    pub fn indent(&self) -> usize {
        self.tokens[self.position].indent
    }

    /// From the end of a line, returns the indentation of the next line, if there is one.
    pub fn next_indent(&self) -> Option<usize> {
        Some(self.tokens.get(self.position + 1)?.indent)
    }

    /// From the end of a line, moves to the next line if that is indented by at least
    /// `min_indent`. Returns whether it moved.
    pub fn next_line(&mut self, min_indent: usize) -> bool {
        let found = self.next_indent().is_some_and(|indent| indent >= min_indent);
        if found {
            self.position += 1;
        }
        found
    }

    pub fn at_name(&self) -> bool {
        self.peek().starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    pub fn name(&mut self) -> ParseResult<&'a str> {
        if self.at_name() { Ok(self.advance()) } else { self.expected("a name") }
    }

    pub fn at_quotation(&self) -> bool {
        self.peek().starts_with(['"', '\''])
    }

    /// Returns whether the current token is a quotation that starts no choice like `"a" or "b"`.
    pub fn at_lone_quotation(&self) -> bool {
        self.at_quotation() && !["or", "|"].contains(&self.peek_second())
    }

    /// Consumes a quotation, and returns the text between its quotes, which must not be empty.
    pub fn quotation(&mut self) -> ParseResult<&'a str> {
        let text = self.peek();
        if !self.at_quotation() || text.len() == 2 || text.contains(char::is_control) {
            return self.expected("printable text in quotes");
        }
        self.advance();
        Ok(&text[1..text.len() - 1])
    }

    /// Returns the current token's bytes, or at the end of a line those of its last token.
    pub fn span(&self) -> Range<usize> {
        self.tokens[self.position].span.clone()
    }

    /// Returns the bytes of the tokens that were consumed since the position was `start`.
    pub fn span_since(&self, start: usize) -> Range<usize> {
        if start == self.position {
            return 0..0;
        }
        self.tokens[start].span.start..self.tokens[self.position - 1].span.end
    }

    /// Returns the source of the tokens that were consumed since the position was `start`.
    pub fn text_since(&self, start: usize) -> String {
        self.source[self.span_since(start)].to_owned()
    }

    /// Fails at the current token, saying that `what` should be there.
    pub fn expected<T>(&self, what: &str) -> ParseResult<T> {
        let title = match self.peek() {
            "" => "the line ends too soon",
            text => &format!("unexpected `{}`", text.replace(char::is_control, " ")),
        };
        reject(self.span(), title, &format!("expected {what}"))
    }

    /// Fails if nothing more may be nested at `depth`. The limit keeps recursion shallow.
    pub fn check_depth(&self, depth: usize) -> ParseResult {
        if depth == MAX_DEPTH {
            let label = format!("the limit is {MAX_DEPTH} levels");
            return reject(self.span(), "nested too deeply", &label);
        }
        Ok(())
    }

    /// Runs a rule that may recurse, one level deeper within the line.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        self.check_depth(self.depth)?;
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }
}
