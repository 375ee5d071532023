//! LaTeX to MathML without `style` attributes.
//!
//! The parser recurses at most once per command, so the limits here bound its stack and its time.
//! Macros would escape those bounds, and a formula that defines one is not rendered.

use std::convert::Infallible;
use std::panic::catch_unwind;

use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Event, Parser, RenderConfig, Storage, push_mathml};

use super::sanitise::MATHML;
use super::tags::{Token, escape, tokens};

/// Enough for `MAX_COMMANDS` levels without optimisation. Pages that are not used cost nothing.
pub const STACK_BYTES: usize = 128 << 20;
const MAX_COMMANDS: usize = 400;
const MAX_BYTES: usize = 8 << 10;
const MAX_DEPTH: usize = 32;
const DEFINERS: [&str; 6] =
    ["def", "let", "futurelet", "newcommand", "renewcommand", "providecommand"];

pub struct Formula {
    /// As written, with its delimiters.
    pub source: String,
    pub latex: String,
    pub display: bool,
}

impl Formula {
    /// MathML, or else the source.
    pub fn to_html(&self) -> String {
        // The parser asserts things of its input; one odd formula must not cost the statement.
        let mathml = catch_unwind(|| self.mathml()).ok().flatten();
        mathml
            .unwrap_or_else(|| format!("<code class=\"st-latex\">{}</code>", escape(&self.source)))
    }

    fn mathml(&self) -> Option<String> {
        let commands = || self.latex.split('\\').skip(1);
        let defines = |command: &str| {
            DEFINERS
                .contains(&command.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or(""))
        };
        if self.latex.len() > MAX_BYTES
            || commands().count() > MAX_COMMANDS
            || commands().any(defines)
        {
            return None;
        }
        let storage = Storage::new();
        let (mut events, mut depth) = (Vec::new(), 0_usize);
        for event in Parser::new(&self.latex, &storage) {
            let event = event.ok()?;
            match event {
                Event::Begin(_) if depth == MAX_DEPTH => return None,
                Event::Begin(_) => depth += 1,
                Event::End => depth = depth.saturating_sub(1),
                _ => {}
            }
            events.push(Ok::<_, Infallible>(event));
        }
        let display_mode = if self.display { DisplayMode::Block } else { DisplayMode::Inline };
        let config = RenderConfig { display_mode, ..RenderConfig::default() };
        let mut mathml = String::new();
        push_mathml(&mut mathml, events.into_iter(), config).ok()?;
        restyle(&mathml)
    }
}

/// Trades styles for MathML attributes. The writer leaves some of the author's text unescaped, so
/// this also refuses whatever is not MathML.
fn restyle(mathml: &str) -> Option<String> {
    let (mut html, mut depth) = (String::new(), 0_usize);
    for token in tokens(mathml) {
        let tag = match token {
            Token::Text(text) => {
                html += &text.replace('<', "&lt;");
                continue;
            }
            Token::Tag(tag) => tag,
        };
        let is_empty = tag.source.ends_with("/>");
        depth = if tag.closes { depth.checked_sub(1)? } else { depth + usize::from(!is_empty) };
        if !MATHML.contains(&&*tag.name) || depth > 4 * MAX_DEPTH {
            return None;
        }
        let Some(style) = tag.get("style") else {
            html += tag.source;
            continue;
        };
        html += tag.source.trim_end_matches(['/', '>']);
        for (property, value) in style.split(';').filter_map(|rule| rule.split_once(':')) {
            let value = escape(value.trim());
            match property.trim() {
                "color" => html += &format!(" mathcolor=\"{value}\""),
                "background-color" => html += &format!(" mathbackground=\"{value}\""),
                "border" => html += " class=\"st-boxed\"",
                _ => {}
            }
        }
        html += if is_empty { "/>" } else { ">" };
    }
    (depth == 0).then_some(html)
}
