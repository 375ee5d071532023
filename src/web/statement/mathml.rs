//! Renders one LaTeX formula as MathML that has no `style` attributes.
//!
//! pulldown-latex does the parsing, and recurses at most once per command, so the limits here bound
//! its stack and its time. Macros would escape those bounds. A formula that defines one, passes a
//! limit or does not parse is shown as its source.

use std::convert::Infallible;
use std::panic::catch_unwind;

use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Event, Parser, RenderConfig, Storage, push_mathml};

use super::html_tokens::{Tag, Token, escape, tokenise};
use super::sanitise::MATHML_TAGS;

/// The stack that rendering needs for `MAX_COMMANDS` levels of recursion in a debug build. Pages of
/// it that are never used cost nothing.
pub const STACK_BYTES: usize = 128 << 20;
const MAX_COMMANDS: usize = 400;
const MAX_BYTES: usize = 8 << 10;
/// The deepest nesting of groups and environments in a formula.
const MAX_GROUP_DEPTH: usize = 32;
/// The deepest nesting of elements in a formula's MathML.
const MAX_ELEMENT_DEPTH: usize = 4 * MAX_GROUP_DEPTH;
const DEFINING_COMMANDS: [&str; 6] =
    ["def", "let", "futurelet", "newcommand", "renewcommand", "providecommand"];

pub struct Formula {
    /// The formula as it was written, with its delimiters.
    pub source: String,
    /// The LaTeX between the delimiters.
    pub latex: String,
    /// Whether the formula has a line to itself.
    pub is_display: bool,
}

impl Formula {
    /// Returns the formula as MathML, or else its source as code.
    pub fn to_html(&self) -> String {
        // The parser panics on some input, and one odd formula must not cost the whole statement.
        match catch_unwind(|| self.to_mathml()) {
            Ok(Some(mathml)) => mathml,
            _ => format!("<code class=\"st-latex\">{}</code>", escape(&self.source)),
        }
    }

    fn to_mathml(&self) -> Option<String> {
        if !is_safe_to_parse(&self.latex) {
            return None;
        }
        let storage = Storage::new();
        let mut events = Vec::new();
        let mut depth = 0_usize;
        for event in Parser::new(&self.latex, &storage) {
            let event = event.ok()?;
            match event {
                Event::Begin(_) if depth == MAX_GROUP_DEPTH => return None,
                Event::Begin(_) => depth += 1,
                Event::End => depth = depth.saturating_sub(1),
                _ => {}
            }
            events.push(Ok::<_, Infallible>(event));
        }

        let display_mode = if self.is_display { DisplayMode::Block } else { DisplayMode::Inline };
        let config = RenderConfig { display_mode, ..RenderConfig::default() };
        let mut mathml = String::new();
        push_mathml(&mut mathml, events.into_iter(), config).ok()?;
        check_and_restyle(&mathml)
    }
}

/// Whether `latex` is within the limits and defines no macro.
fn is_safe_to_parse(latex: &str) -> bool {
    let mut commands = latex.split('\\').skip(1);
    let defines_macro = |command: &str| {
        let name = command.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        DEFINING_COMMANDS.contains(&name)
    };
    latex.len() <= MAX_BYTES
        && commands.clone().count() <= MAX_COMMANDS
        && !commands.any(defines_macro)
}

/// Returns `mathml` with its styles turned into attributes, or `None` unless it is balanced MathML.
/// The check is needed because pulldown-latex leaves some of the author's text unescaped.
fn check_and_restyle(mathml: &str) -> Option<String> {
    let mut html = String::new();
    let mut depth = 0_usize;
    for token in tokenise(mathml) {
        match token {
            Token::Text(text) => html += &text.replace('<', "&lt;"),
            Token::Tag(tag) => {
                if tag.is_end {
                    depth = depth.checked_sub(1)?;
                } else if !tag.is_self_closing() {
                    depth += 1;
                }
                if !tag.is_one_of(MATHML_TAGS) || depth > MAX_ELEMENT_DEPTH {
                    return None;
                }
                html += &restyle(&tag);
            }
        }
    }
    (depth == 0).then_some(html)
}

/// Returns `tag` with attributes added for its colours and its border. The sanitiser will remove
/// the `style` attribute that they come from.
fn restyle(tag: &Tag) -> String {
    let Some(style) = tag.attribute("style") else { return tag.source.to_owned() };
    let mut html = tag.source.trim_end_matches(['/', '>']).to_owned();
    for (property, value) in style.split(';').filter_map(|rule| rule.split_once(':')) {
        let value = escape(value.trim());
        match property.trim() {
            "color" => html += &format!(" mathcolor=\"{value}\""),
            "background-color" => html += &format!(" mathbackground=\"{value}\""),
            "border" => html += " class=\"st-boxed\"",
            _ => {}
        }
    }
    html + if tag.is_self_closing() { "/>" } else { ">" }
}
