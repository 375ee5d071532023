//! LaTeX to unsanitised HTML, with a slot in place of each formula, as `prose` gives for Markdown.
//!
//! It knows the subset of the ICPC package format and Polygon's `olymp.sty`. Only layout and
//! samples are dropped: an unknown command leaves its arguments or else its name, and what cannot
//! be shown leaves a notice.

mod files;
mod formula;
mod input;
mod lexer;
mod page;
mod table;
mod vocabulary;

use std::collections::{HashMap, VecDeque};
use std::io;

use unicode_normalization::UnicodeNormalization;

use super::attachments::Attachments;
use super::maths::Formula;
use super::prose::{Formulas, MARKS, without_sample_marks};
use super::tags::escape;
use input::{Input, Macro};
use lexer::Token;
use page::{Kind, Page};
use table::Table;

const MOST_HTML_BYTES: usize = 8 << 20;
const DRAWINGS: [&str; 6] = ["tikzpicture", "picture", "pspicture", "asy", "circuitikz", "forest"];

struct Converter<'f, 'a> {
    input: Input,
    page: Page,
    formulas: Formulas,
    files: &'f Attachments<'a>,
    files_named: usize,
    /// Those that are yet to be written, with their numbers.
    footnotes: VecDeque<(usize, Vec<Token>)>,
    footnote_count: usize,
    /// Captions are numbered by kind, for `\ref`.
    float: &'static str,
    caption_counts: HashMap<&'static str, usize>,
    /// The number that a `\label` here stands for.
    number: Option<usize>,
    labels: HashMap<String, usize>,
    has_references: bool,
}

pub fn convert(source: &str, files: &Attachments) -> io::Result<(String, Formulas)> {
    let mut done = Converter::run(source, files, HashMap::new())?;
    // A reference may come before its label.
    if done.has_references {
        done = Converter::run(source, files, done.labels)?;
    }
    Ok((done.page.html, done.formulas))
}

impl<'f, 'a> Converter<'f, 'a> {
    fn run(
        source: &str,
        files: &'f Attachments<'a>,
        labels: HashMap<String, usize>,
    ) -> io::Result<Self> {
        let mut converter = Self {
            input: Input::default(),
            page: Page::default(),
            formulas: Formulas::default(),
            files,
            files_named: 0,
            footnotes: VecDeque::new(),
            footnote_count: 0,
            float: "",
            caption_counts: HashMap::new(),
            number: None,
            labels,
            has_references: false,
        };
        converter.push_source(source);
        converter.drain()?;
        while let Some((number, note)) = converter.footnotes.pop_front() {
            converter.page.open(
                Kind::Environment,
                &format!("div class=\"footnote-definition\" id=\"note-{number}\""),
            );
            converter.page.block(&format!("<sup>{number}</sup>"));
            converter.input.push(&note);
            converter.drain()?;
        }
        Ok(converter)
    }

    fn push_source(&mut self, source: &str) {
        self.input.push_source(&without_sample_marks(&source.replace(MARKS, "")));
    }

    fn drain(&mut self) -> io::Result<()> {
        while self.page.html.len() <= MOST_HTML_BYTES
            && let Some(token) = self.input.expanded()
        {
            match token {
                Token::Command(name) => self.command(&name)?,
                Token::Char(c) => self.character(c),
                Token::Open => self.page.open(Kind::Braces, ""),
                Token::Close if self.page.innermost() == Some(Kind::Braces) => {
                    self.page.close();
                }
                Token::Close => {}
                Token::Space => self.page.space(),
                Token::Paragraph => self.page.end_paragraph(),
                Token::Code(code) => self.page.inline(&format!("<code>{}</code>", escape(&code))),
                Token::Listing(code) => {
                    self.page.block(&format!("<pre><code>{}</code></pre>", escape(&code)))
                }
            }
        }
        if self.input.is_exhausted() || self.page.html.len() > MOST_HTML_BYTES {
            return Err(io::Error::other(
                "its macros expand too far; see that none uses itself and that all braces are closed",
            ));
        }
        while self.page.close().is_some() {}
        self.page.end_paragraph();
        Ok(())
    }

    fn character(&mut self, c: char) {
        // Code is copied by its readers, so it keeps the characters that were typed.
        let is_prose = !self.page.is_code();
        let mut doubled = || self.input.accept(&Token::Char(c));
        let shown = match c {
            '$' => {
                let display = doubled();
                self.formula(&Token::Char('$'), display, "");
                if display {
                    self.input.accept(&Token::Char('$'));
                }
                return;
            }
            '&' if self.page.end_cell(false) => return,
            '~' => '\u{a0}',
            '-' if is_prose && doubled() => {
                if doubled() {
                    '—'
                } else {
                    '–'
                }
            }
            '`' if is_prose => {
                if doubled() {
                    '“'
                } else {
                    '‘'
                }
            }
            '\'' if is_prose => {
                if doubled() {
                    '”'
                } else {
                    '’'
                }
            }
            '<' if is_prose && doubled() => '«',
            '>' if is_prose && doubled() => '»',
            _ => c,
        };
        self.page.text(shown.encode_utf8(&mut [0; 4]));
    }

    fn formula(&mut self, end: &Token, display: bool, environment: &str) {
        let mut latex = formula::read(&mut self.input, end);
        if !environment.is_empty() {
            latex = format!("\\begin{{{environment}}}{latex}\\end{{{environment}}}");
        }
        // In code a formula would be shown as its source.
        let is_code = self.page.is_code();
        let slot = self.formulas.slot(Formula { source: format!("${latex}$"), latex, display });
        self.page.inline(&if is_code { format!("</code>{slot}<code>") } else { slot });
    }

    /// Starts a group that the next argument fills and ends.
    fn open_argument(&mut self, block: &str) {
        self.input.skip_spaces();
        if !self.input.accept(&Token::Open) {
            let argument = self.input.argument();
            self.input.push(&[argument, vec![Token::Close]].concat());
        }
        self.page.open(Kind::Braces, block);
    }

    fn skip_layout(&mut self) {
        self.input.accept(&Token::Char('*'));
        while self.input.option().is_some() {}
    }

    fn command(&mut self, name: &str) -> io::Result<()> {
        match name {
            "begin" => self.begin(),
            "end" => self.end(),
            "item" => self.item(),
            "par" => self.page.end_paragraph(),
            "(" => self.formula(&Token::Command(")".into()), false, ""),
            "[" => self.formula(&Token::Command("]".into()), true, ""),
            "\\" | "tabularnewline" => {
                self.skip_layout();
                if !self.page.end_cell(true) {
                    self.page.line_break();
                }
            }
            "newline" | "linebreak" => self.page.line_break(),
            "multicolumn" | "multicol" | "multirow" => self.span(name == "multirow"),
            "includegraphics" => self.image()?,
            "input" | "include" => self.include(false)?,
            "verbatiminput" | "lstinputlisting" => self.include(true)?,
            "url" | "href" => {
                let address = self.input.word();
                if name == "url" {
                    self.page.inline(&format!("<a href=\"{0}\">{0}</a>", escape(&address)));
                } else {
                    self.open_argument("");
                    self.page.style(&format!("a href=\"{}\"", escape(&address)));
                }
            }
            "footnote" => {
                self.footnote_count += 1;
                let number = self.footnote_count;
                self.footnotes.push_back((number, self.input.argument()));
                self.page.inline(&format!("<sup><a href=\"#note-{number}\">{number}</a></sup>"));
            }
            "label" => {
                let label = self.input.word();
                self.labels.extend(self.number.map(|number| (label, number)));
            }
            "ref" | "eqref" | "autoref" | "cref" => {
                self.has_references = true;
                let label = self.input.word();
                self.page
                    .text(&self.labels.get(&label).map_or(format!("[{label}]"), usize::to_string));
            }
            _ => self.listed_command(name),
        }
        Ok(())
    }

    fn listed_command(&mut self, name: &str) {
        if let Some(symbol) = vocabulary::symbol(name) {
            self.page.text(symbol);
        } else if let Some((mark, alone)) = vocabulary::accent(name) {
            let base = self.input.word().replace("\\i", "i").replace("\\j", "j");
            let accented = format!("{base}{mark}").nfc().collect();
            self.page.text(&if base.is_empty() { alone.to_string() } else { accented });
        } else if let Some(tag) = vocabulary::declaration(name) {
            // Polygon's authors write `\bf{a}` and mean no more than `a`.
            if self.input.peek() == Some(&Token::Open) && !self.input.has_empty_group() {
                self.open_argument("");
            }
            self.page.style(tag);
        } else if let Some(tag) = vocabulary::style(name) {
            self.open_argument("");
            self.page.style(tag);
        } else if let Some(tag) = vocabulary::block(name) {
            self.skip_layout();
            if name == "problemname" && self.input.peek() != Some(&Token::Open) {
                return;
            }
            self.open_argument(tag);
            if name == "caption" && !self.float.is_empty() {
                let count = self.caption_counts.entry(self.float).or_default();
                *count += 1;
                self.number = Some(*count);
                self.page.text(&format!("{} {count}: ", self.float));
            }
        } else if let Some((arity, body)) = vocabulary::shorthand(name) {
            if arity > 0 {
                self.skip_layout();
            }
            self.input.apply(&Macro::new(arity, body));
        } else if self.input.peek() != Some(&Token::Open) || self.input.has_empty_group() {
            self.page.inline(&format!("<code>\\{}</code>", escape(name)));
            self.page.space();
        }
    }

    fn span(&mut self, is_rows: bool) {
        self.skip_layout();
        let count = self.input.word().parse().unwrap_or(1);
        self.input.option();
        let layout = self.input.argument();
        self.input.option();
        match self.page.tables.last_mut() {
            Some(table) if is_rows => table.span_rows(count),
            Some(table) => table.span_columns(count, &layout),
            None => {}
        }
    }

    fn item(&mut self) {
        if self.page.innermost() == Some(Kind::Item) {
            self.page.close();
        }
        let label = self.input.option().map(|label| [label, vec![Token::Close]].concat());
        let tag = if self.page.is_in_glossary() { "dd" } else { "li" };
        self.page.open(Kind::Item, tag);
        if let Some(label) = label {
            self.input.push(&[label, vec![Token::Space]].concat());
            self.page.open(Kind::Braces, "");
            self.page.style("strong");
        }
    }

    fn begin(&mut self) {
        let full_name = self.input.word();
        let name = full_name.trim_end_matches('*');
        if self.input.expand(&format!("{{{full_name}")) {
            return;
        }
        if let Some(environment) = formula::environment(name) {
            self.formula(&Token::Command("end".into()), name != "math", environment);
            self.input.argument();
            return;
        }
        if DRAWINGS.contains(&name) {
            while self
                .input
                .take()
                .is_some_and(|t| !t.is_command("end") || self.input.word() != full_name)
            {
            }
            return self.page.notice(&format!("A drawing ({name}) cannot be shown here."));
        }
        match name {
            "tabular" | "tabularx" | "tabulary" | "longtable" => {
                if ["tabular*", "tabularx", "tabulary"].contains(&&*full_name) {
                    self.input.argument();
                }
                self.skip_layout();
                self.page.open(Kind::Table, "table");
                return self.page.tables.push(Table::new(&self.input.argument()));
            }
            "Input" | "Output" | "Interaction" => self.page.block(&format!("<h2>{name}</h2>")),
            // The page has the files and limits from the problem itself. Memory may be left out.
            "problem" => {
                let title = self.input.argument();
                for _ in 0..4 {
                    self.input.skip_spaces();
                    if self.input.peek() == Some(&Token::Open) {
                        self.input.argument();
                    }
                }
                let heading = vec![Token::Command("problemname".into()), Token::Open];
                self.input.push(&[heading, title, vec![Token::Close]].concat());
            }
            "figure" => self.float = "Figure",
            "table" => self.float = "Table",
            _ => {}
        }
        let known = vocabulary::environment(name);
        if let Some((_, arguments)) = known {
            for _ in 0..arguments {
                self.skip_layout();
                self.input.argument();
            }
            self.input.option();
        }
        self.page.open(Kind::Environment, known.map_or("", |(tag, _)| tag));
        if let Some(tag) = vocabulary::declaration(name) {
            self.page.style(tag);
        }
    }

    fn end(&mut self) {
        let name = self.input.word();
        if !self.input.expand(&format!("}}{name}")) {
            while matches!(self.page.close(), Some(Kind::Braces | Kind::Item)) {}
        }
        if ["figure", "table"].contains(&name.trim_end_matches('*')) {
            (self.float, self.number) = ("", None);
        }
    }
}
