//! Gathers the tokens of one formula back into LaTeX that the MathML renderer can take.
//!
//! The author's macros are expanded on the way, and commands that only number equations are
//! dropped. The renderer takes everything inside `\text{...}` literally, so such a command is
//! closed before each nested `$...$` or special character, and opened again after it.

use super::input::Input;
use super::lexer::Token;
use super::vocabulary::{formula_text_command, symbol};

/// A `\text{...}`, or a command like it, that is open at the current token.
struct TextCommand {
    /// The renderer's name for the command.
    name: &'static str,
    /// The depth of nesting inside the command's braces.
    depth: usize,
    /// Whether the current token is in a `$...$` inside the command.
    is_in_maths: bool,
}

impl TextCommand {
    /// Returns the LaTeX for a `$` inside the command, which starts or ends a piece of maths.
    fn toggle_maths(&mut self) -> String {
        self.is_in_maths = !self.is_in_maths;
        if self.is_in_maths { "}".to_owned() } else { format!("\\{}{{", self.name) }
    }

    /// Returns the LaTeX that shows `symbol` inside the command.
    fn escape(&self, symbol: &str) -> String {
        let name = self.name;
        match symbol {
            "\\" => format!("}}\\backslash\\{name}{{"),
            "%" | "{" | "}" => format!("}}\\{symbol}\\{name}{{"),
            _ => symbol.to_owned(),
        }
    }
}

/// Reads up to and including an `end` that is outside all braces and environments, and returns what
/// came before it. A formula that is never ended stops at the end of its paragraph.
pub fn read_formula(input: &mut Input, end: &Token) -> String {
    let mut latex = String::new();
    let mut depth = 0_usize;
    let mut open_text: Option<TextCommand> = None;
    while let Some(token) = input.take_expanded() {
        if depth == 0 && token == *end {
            break;
        }
        match (&token, &mut open_text) {
            (Token::Paragraph, _) => {
                input.push(&[token]);
                break;
            }
            (Token::Char('$'), Some(text)) => latex += &text.toggle_maths(),
            (Token::Command(name), Some(text)) if !text.is_in_maths => match symbol(name) {
                Some(symbol) => latex += &text.escape(symbol),
                None => token.write_source(&mut latex),
            },
            _ if token.is_command("label") => {
                input.argument();
            }
            (Token::Command(name), _) if matches!(&**name, "nonumber" | "notag" | "ensuremath") => {
            }
            (Token::Command(name), None)
                if input.is_at_group()
                    && let Some(name) = formula_text_command(name) =>
            {
                open_text = Some(TextCommand { name, depth: depth + 1, is_in_maths: false });
                latex += &format!("\\{name}");
            }
            (Token::Code(code), _) => latex += &format!("\\texttt{{{code}}}"),
            _ => token.write_source(&mut latex),
        }

        if token == Token::OpenBrace || token.is_command("begin") {
            depth += 1;
        } else if token == Token::CloseBrace || token.is_command("end") {
            open_text.take_if(|text| text.depth == depth);
            depth = depth.saturating_sub(1);
        }
    }
    latex
}
