//! The grammar of a whole shape: its lines of values, and the statements that stand for several
//! lines of input, which are `repeat`, `grid`, `one of`, `tree` and `graph`.
//!
//! Blocks are marked by indentation. A name that a statement declares inside itself is not visible
//! after that statement.

use super::error::{ParseResult, ShapeError, reject};
use super::parser::Parser;
use crate::shape::model::{
    Bound, Graph, GraphKind, Interval, Line, Repeat, Role, Shape, Statement, Value,
};

/// The name that messages give to a word that the shape does not name.
const UNNAMED_WORD: &str = "the word";

impl Shape {
    /// Parses a shape. It also fails if no input fits the shape, or if the shape exceeds a limit.
    pub fn parse(text: &str) -> Result<Shape, ShapeError> {
        let mut parser = Parser::new(text)?;
        let body = parser.block(0)?;
        // A line is left over if it is indented less than the first.
        if parser.next_line(0) {
            return parser.unexpected_indentation();
        }
        if body.is_empty() {
            let label = "describe a line of input, as in `N: 1..100`";
            return reject(0..text.len(), "the shape is empty", label);
        }
        parser.finish(body)
    }
}

impl Parser<'_> {
    /// Parses the following lines, for as long as they are indented like the first of them. `depth`
    /// is the number of repeats around them.
    fn block(&mut self, depth: usize) -> ParseResult<Vec<Statement>> {
        let indent = self.next_indent().unwrap_or(0);
        let mut body = Vec::new();
        while self.next_line(indent) {
            if self.indent() > indent {
                return self.unexpected_indentation();
            }
            match self.peek_keyword() {
                "sum" => {
                    self.advance();
                    self.sum_limit()?;
                }
                "where" => self.where_line(body.last_mut())?,
                _ => body.push(self.statement(depth)?),
            }
            self.expect_line_end()?;
        }
        Ok(body)
    }

    fn unexpected_indentation<T>(&self) -> ParseResult<T> {
        let label = "indent a block evenly, under `repeat N:` or `one of:`";
        reject(self.span(), "unexpected indentation", label)
    }

    /// From the end of a line, checks that the next line is indented further.
    fn expect_block(&self) -> ParseResult {
        if self.next_indent().unwrap_or(0) <= self.indent() {
            return reject(self.span(), "the block is empty", "indent the lines that belong to it");
        }
        Ok(())
    }

    /// Parses a `where` on a line of its own, and adds its conditions to the previous statement.
    fn where_line(&mut self, previous: Option<&mut Statement>) -> ParseResult {
        let Some(Statement::Line(alternatives)) = previous else {
            let label = "put it after the line that names its last value";
            return reject(self.span(), "`where` follows no line of values", label);
        };
        self.advance();
        let conditions = self.conditions()?;
        for line in alternatives {
            line.conditions.extend_from_slice(&conditions);
        }
        Ok(())
    }

    fn statement(&mut self, depth: usize) -> ParseResult<Statement> {
        self.check_depth(depth)?;
        let visible_before = self.visible.len();
        let statement = match self.peek_keyword() {
            "repeat" => self.repeat(depth)?,
            "grid" => self.grid()?,
            "one" => self.one_of()?,
            "tree" | "graph" | "simple" | "connected" | "directed" | "acyclic" => self.graph()?,
            "blank" => {
                self.advance();
                Statement::single(Line::default())
            }
            // The names on a plain line stay visible to the end of the block.
            _ => return Ok(Statement::single(self.line()?)),
        };
        self.visible.truncate(visible_before);
        Ok(statement)
    }

    /// Parses values that commas separate, and any `where` after them.
    fn line(&mut self) -> ParseResult<Line> {
        let mut values = self.line_item()?;
        while self.eat(",") && self.peek() != "where" {
            values.extend(self.line_item()?);
        }

        let mut all_but_last = values.iter().rev().skip(1);
        if let Some(value) = all_but_last.find(|value| self.runs_to_line_end(value)) {
            let span = self.variables[value.variable()].span.clone();
            let label = "it must be last on its line, or have a length that is named before it";
            return reject(span, "nothing shows where this value ends", label);
        }

        let conditions = if self.eat("where") { self.conditions()? } else { Vec::new() };
        Ok(Line { values, conditions })
    }

    /// Parses fixed text such as `"END"`, a choice such as `"a" or "b"`, or `a, b: value`.
    fn line_item(&mut self) -> ParseResult<Vec<Value>> {
        let start = self.position;
        let mut values = Vec::new();
        if self.at_lone_quotation() {
            for word in self.quotation()?.split_whitespace() {
                values.push(self.declare_word(
                    UNNAMED_WORD,
                    start,
                    &[word],
                    /* quoted */ false,
                )?);
            }
            return Ok(values);
        }

        let names = if self.at_quotation() { vec![UNNAMED_WORD] } else { self.declared_names()? };
        // The value is parsed once for each name, so that each gets variables of its own.
        let value_start = self.position;
        for name in names {
            self.position = value_start;
            values.push(self.named_value(name)?);
        }
        Ok(values)
    }

    /// Returns whether nothing but the end of the line marks where this value ends.
    fn runs_to_line_end(&self, value: &Value) -> bool {
        match value {
            Value::List(list) => self.variables[list.length].exact().is_none(),
            Value::String { letter, .. } => self.variables[*letter].alphabet.contains(&' '),
            _ => false,
        }
    }

    /// Parses `repeat N as i` or `grid N as i`, where `as i` is optional. The body is left empty.
    fn repeat_header(&mut self, count_name: &str) -> ParseResult<Repeat> {
        let start = self.position;
        self.advance();
        let range = self.range()?;
        let iterations = Interval { low: Bound::integer(1), high: range.high.clone() };
        let count = self.declare(count_name, Role::Length, start, range)?;

        let name = if self.eat("as") { self.name()? } else { "" };
        let iteration = self.declare(name, Role::Iteration, start, iterations)?;
        self.visible.push(iteration);
        Ok(Repeat { count, iteration, ..Repeat::default() })
    }

    /// Parses a repeat. Its body is either the rest of the line or an indented block.
    fn repeat(&mut self, depth: usize) -> ParseResult<Statement> {
        let keyword_span = self.span();
        let mut repeat = self.repeat_header("the number of repeats")?;
        repeat.order = self.order();
        if self.eat("until") {
            repeat.closing_line = Some(self.quotation()?.trim().to_owned());
        }
        self.expect(":")?;

        repeat.body = if self.at_line_end() {
            self.expect_block()?;
            self.block(depth + 1)?
        } else {
            vec![self.statement(depth + 1)?]
        };
        if repeat.order.is_constrained() && !matches!(repeat.body[..], [Statement::Line(_)]) {
            let title = "only single lines can be distinct or sorted";
            return reject(keyword_span, title, "this repeats a block");
        }
        Ok(Statement::Repeat(repeat))
    }

    /// Parses `grid M by N of 0..1` into a repeat of rows.
    fn grid(&mut self) -> ParseResult<Statement> {
        let start = self.position;
        let mut repeat = self.repeat_header("the number of rows")?;
        self.expect("by")?;
        let row = self.row("grid", "the length of the row")?;

        for side in [repeat.count, row.variable()] {
            if self.variables[side].exact().is_none() {
                let label =
                    "name them on an earlier line, or use `repeat` for rows that differ in length";
                return reject(self.span_since(start), "a grid's sides cannot be ranges", label);
            }
        }
        repeat.body.push(Statement::single(Line::of(row)));
        Ok(Statement::Repeat(repeat))
    }

    /// Parses `one of:` and the alternatives that are indented under it.
    fn one_of(&mut self) -> ParseResult<Statement> {
        self.advance();
        self.expect("of")?;
        self.expect(":")?;
        self.expect_line_end()?;
        self.expect_block()?;

        let min_indent = self.indent() + 1;
        let visible_before = self.visible.len();
        let mut alternatives = Vec::new();
        while self.next_line(min_indent) {
            alternatives.push(self.line()?);
            self.expect_line_end()?;
            self.visible.truncate(visible_before);
        }
        Ok(Statement::Line(alternatives))
    }

    /// Parses `tree on 1..N` or `graph on 1..N with M edges`, and any more values of an edge.
    fn graph(&mut self) -> ParseResult<Statement> {
        let start = self.position;
        let kind = self.graph_kind()?;
        self.expect("on")?;
        let vertices = self.range()?;
        if vertices.low == vertices.high {
            return self.expected("a range of vertices, as in `1..N`");
        }
        let edges = if kind.tree {
            vertices.width_plus(0)
        } else {
            self.expect("with")?;
            let edges = self.bound()?;
            self.expect("edges")?;
            edges
        };

        let edges = Interval::exactly(edges);
        let edge_count = self.declare("the number of edges", Role::Length, start, edges)?;
        let u = self.declare("u", Role::Vertex, start, vertices.clone())?;
        let v = self.declare("v", Role::Vertex, start, vertices)?;
        let ends = [u, v];
        self.visible.extend(ends);

        let mut edge_line = if self.eat(",") { self.line()? } else { Line::default() };
        if self.eat("where") {
            edge_line.conditions = self.conditions()?;
        }
        edge_line.values.splice(0..0, ends.map(Value::Number));
        Ok(Statement::Graph(Graph { edge_count, ends, kind }, edge_line))
    }

    /// Parses any adjectives, and the `graph` or `tree` that ends them.
    fn graph_kind(&mut self) -> ParseResult<GraphKind> {
        let mut kind = GraphKind::default();
        while !kind.tree && !self.eat("graph") {
            match self.peek() {
                "simple" => kind.simple = true,
                "connected" => kind.connected = true,
                "directed" => kind.directed = true,
                "acyclic" => kind.acyclic = true,
                "tree" => {
                    kind = GraphKind {
                        tree: true,
                        simple: true,
                        connected: true,
                        acyclic: true,
                        ..kind
                    }
                }
                _ => return self.expected("`graph` or `tree`"),
            }
            self.advance();
        }
        Ok(kind)
    }
}
