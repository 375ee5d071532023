//! Gathers a formula's tokens into LaTeX for the maths renderer, with the author's macros expanded.

use super::input::Input;
use super::lexer::Token;
use super::vocabulary::symbol;

/// The environment that the renderer knows by this name, which is empty for a bare formula.
pub fn environment(name: &str) -> Option<&'static str> {
    match name {
        "equation" | "displaymath" | "math" => Some(""),
        "align" | "flalign" | "eqnarray" => Some("aligned"),
        "alignat" => Some("alignedat"),
        "gather" | "multline" => Some("gathered"),
        _ => None,
    }
}

/// Reads up to `end` outside braces and environments, or else to the end of the paragraph.
pub fn read(input: &mut Input, end: &Token) -> String {
    let (mut latex, mut depth) = (String::new(), 0_usize);
    // The renderer takes all in `\text{}` literally, so that is left for each `$` or command.
    // These are the command, the depth inside it, and whether `$` has left it.
    let mut text: Option<(&str, usize, bool)> = None;
    while let Some(token) = input.expanded() {
        if token == Token::Paragraph || (depth == 0 && token == *end) {
            input.push(Vec::from_iter((token != *end).then_some(token)).as_slice());
            break;
        }
        match (&token, &mut text) {
            (Token::Char('$'), Some((command, _, is_maths))) => {
                *is_maths = !*is_maths;
                latex += &if *is_maths { "}".to_owned() } else { format!("\\{command}{{") };
            }
            (Token::Command(name), Some((command, _, false))) => match symbol(name) {
                Some("\\") => latex += &format!("}}\\backslash\\{command}{{"),
                Some(c @ ("%" | "{" | "}")) => latex += &format!("}}\\{c}\\{command}{{"),
                Some(other) => latex += other,
                None => token.write(&mut latex),
            },
            (Token::Command(name), _) if &**name == "label" => drop(input.argument()),
            (Token::Command(name), _) if ["nonumber", "notag", "ensuremath"].contains(&&**name) => {
            }
            (Token::Command(name), None)
                if input.peek() == Some(&Token::Open) && font(name).is_some() =>
            {
                text = font(name).map(|command| (command, depth + 1, false));
                latex.extend(["\\", font(name).unwrap_or_default()]);
            }
            (Token::Code(code), _) => latex += &format!("\\texttt{{{code}}}"),
            _ => token.write(&mut latex),
        }
        if token == Token::Open || token.is_command("begin") {
            depth += 1;
        } else if token == Token::Close || token.is_command("end") {
            text.take_if(|(_, inside, _)| *inside == depth);
            depth = depth.saturating_sub(1);
        }
    }
    latex
}

fn font(command: &str) -> Option<&'static str> {
    match command {
        "text" | "mbox" | "hbox" | "textrm" | "textnormal" | "textsc" => Some("text"),
        "texttt" | "t" => Some("texttt"),
        "textit" | "emph" => Some("textit"),
        "textbf" => Some("textbf"),
        _ => None,
    }
}
