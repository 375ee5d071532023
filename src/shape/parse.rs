//! Parses the lines and blocks of a shape.

use std::iter::Peekable;
use std::vec;

use super::expr::Expr;
use super::lex::{self, Tokens};
use super::plan::{Bound, Graph, GraphKind, Line, Order, Repeat, Role, Statement, Value};
use super::values::{self, MAX_DEPTH, Scope};
use super::{Shape, ShapeError};

type Parsed<T> = Result<T, ShapeError>;

struct Parser<'a> {
    lines: Peekable<vec::IntoIter<Tokens<'a>>>,
    scope: Scope,
}

pub fn shape(text: &str) -> Parsed<Shape> {
    let mut parser =
        Parser { lines: lex::lines(text)?.into_iter().peekable(), scope: Scope::default() };
    let body = parser.block(0)?;
    if let Some(line) = parser.lines.next() {
        return Err(misplaced(&line));
    }
    if body.is_empty() {
        return Err(ShapeError::new(
            0..text.len(),
            "the shape is empty",
            "describe a line of input, as in `N: 1..100`",
        ));
    }
    Ok(Shape { variables: parser.scope.variables, body, json: false })
}

fn misplaced(line: &Tokens) -> ShapeError {
    ShapeError::new(
        line.here(),
        "unexpected indentation",
        "indent a block evenly, under `repeat N:` or `one of:`",
    )
}

/// What follows `sum`.
pub fn total(scope: &mut Scope, tokens: &mut Tokens) -> Parsed<()> {
    tokens.eat("of");
    let start = tokens.here().start;
    let name = values::variable_name(tokens)?;
    let slots = scope.named(&name, tokens.since(start))?;
    tokens.expect("<=")?;
    let Expr::Constant(limit) = scope.bound(tokens)?.expr else {
        return Err(ShapeError::new(
            tokens.since(start),
            "the limit of a sum cannot use names",
            "write a number",
        ));
    };
    for slot in slots {
        let variable = &mut scope.variables[slot];
        variable.total =
            Some(limit.floor(variable.places).min(variable.total.unwrap_or(i128::MAX)));
    }
    Ok(())
}

/// `a, b:`, which gives several names the same value.
pub fn names<'a>(tokens: &mut Tokens<'a>) -> Parsed<Vec<&'a str>> {
    let mut names = Vec::new();
    loop {
        names.push(
            tokens
                .name()
                .map_err(|_| tokens.expected("a name and its range, as in `N: 1..100`"))?,
        );
        if !tokens.eat(",") {
            let hint = "`:` after the names, as in `M, N: 1..100` or `a: N of 1..9`";
            return if tokens.eat(":") { Ok(names) } else { Err(tokens.expected(hint)) };
        }
    }
}

impl Parser<'_> {
    fn block(&mut self, depth: usize) -> Parsed<Vec<Statement>> {
        let indent = self.lines.peek().map_or(0, |line| line.indent);
        let mut body = Vec::new();
        while let Some(mut tokens) = self.lines.next_if(|line| line.indent >= indent) {
            if tokens.indent > indent {
                return Err(misplaced(&tokens));
            }
            let keyword = if [":", ","].contains(&tokens.peek(1)) { "" } else { tokens.peek(0) };
            match (keyword, body.last_mut()) {
                ("sum", _) => {
                    tokens.take();
                    total(&mut self.scope, &mut tokens)?;
                }
                ("where", Some(Statement::Line(kinds))) => {
                    tokens.take();
                    let conditions = self.scope.conditions(&mut tokens)?;
                    kinds.iter_mut().for_each(|line| line.conditions.extend(conditions.clone()));
                }
                ("where", _) => {
                    let label = "put it after the line that names its last value";
                    return Err(ShapeError::new(
                        tokens.here(),
                        "`where` follows no line of values",
                        label,
                    ));
                }
                _ => body.push(self.statement(&mut tokens, depth)?),
            }
            tokens.finish()?;
        }
        Ok(body)
    }

    fn statement(&mut self, tokens: &mut Tokens, depth: usize) -> Parsed<Statement> {
        if depth == MAX_DEPTH {
            return Err(ShapeError::new(
                tokens.here(),
                "nested too deeply",
                format!("the limit is {MAX_DEPTH} levels"),
            ));
        }
        let outside = self.scope.visible.len();
        let statement = match if [":", ","].contains(&tokens.peek(1)) { "" } else { tokens.peek(0) }
        {
            "repeat" => self.repeat(tokens, depth)?,
            "grid" => self.grid(tokens)?,
            "one" => self.kinds(tokens)?,
            "tree" | "graph" | "simple" | "connected" | "directed" | "acyclic" => {
                self.graph(tokens)?
            }
            "blank" => {
                tokens.take();
                Statement::Line(vec![Line::default()])
            }
            _ => return Ok(Statement::Line(vec![self.line(tokens)?])),
        };
        self.scope.visible.truncate(outside);
        Ok(statement)
    }

    fn line(&mut self, tokens: &mut Tokens) -> Parsed<Line> {
        let mut line = Line::default();
        loop {
            let span = tokens.here();
            if tokens.at_quotation() && !["or", "|"].contains(&tokens.peek(1)) {
                for word in tokens.quotation()?.split_whitespace() {
                    line.values.push(self.scope.word(
                        "the word",
                        span.clone(),
                        vec![word.to_owned()],
                        false,
                    )?);
                }
            } else {
                let names = if tokens.at_quotation() { vec!["the word"] } else { names(tokens)? };
                let definition = tokens.clone();
                for name in names {
                    *tokens = definition.clone();
                    line.values.push(self.scope.field(tokens, name)?);
                }
            }
            if !tokens.eat(",") || tokens.peek(0) == "where" {
                break;
            }
        }
        if let Some(open) = line.values.iter().rev().skip(1).find(|value| self.open_ended(value)) {
            let span = self.scope.variables[open.slot()].span.clone().unwrap_or_default();
            let label = "it must be last on its line, or have a length that is named before it";
            return Err(ShapeError::new(span, "nothing shows where this value ends", label));
        }
        if tokens.eat("where") {
            line.conditions = self.scope.conditions(tokens)?;
        }
        Ok(line)
    }

    fn open_ended(&self, value: &Value) -> bool {
        match value {
            Value::List(list) => self.scope.variables[list.length].exact().is_none(),
            Value::Text { alphabet, .. } => alphabet.contains(&' '),
            _ => false,
        }
    }

    fn expect_block(&mut self, head: &Tokens) -> Parsed<()> {
        if self.lines.peek().is_some_and(|line| line.indent > head.indent) {
            return Ok(());
        }
        Err(ShapeError::new(
            head.here(),
            "the block is empty",
            "indent the lines that belong to it",
        ))
    }

    fn counted(&mut self, tokens: &mut Tokens, name: &str) -> Parsed<Repeat> {
        let start = tokens.here().start;
        tokens.take();
        let range = self.scope.range(tokens)?;
        let rounds = (Bound::whole(1), range.1.clone());
        let count = self.scope.declare(name, Role::Length, tokens.since(start), range)?;
        let name = if tokens.eat("as") { tokens.name()? } else { "" };
        let round = self.scope.declare(name, Role::Round, tokens.since(start), rounds)?;
        self.scope.visible.push(round);
        Ok(Repeat { count, round, order: Order::default(), until: None, body: Vec::new() })
    }

    fn repeat(&mut self, tokens: &mut Tokens, depth: usize) -> Parsed<Statement> {
        let head = tokens.here();
        let mut repeat = self.counted(tokens, "the number of repeats")?;
        repeat.order = values::order(tokens);
        if tokens.eat("until") {
            repeat.until = Some(tokens.quotation()?.trim().to_owned());
        }
        tokens.expect(":")?;
        repeat.body = if tokens.done() {
            self.expect_block(tokens)?;
            self.block(depth + 1)?
        } else {
            vec![self.statement(tokens, depth + 1)?]
        };
        if repeat.order.any() && !matches!(repeat.body.as_slice(), [Statement::Line(_)]) {
            return Err(ShapeError::new(
                head,
                "only single lines can be distinct or sorted",
                "this repeats a block",
            ));
        }
        Ok(Statement::Repeat(repeat))
    }

    fn grid(&mut self, tokens: &mut Tokens) -> Parsed<Statement> {
        let start = tokens.here().start;
        let mut repeat = self.counted(tokens, "the number of rows")?;
        tokens.expect("by")?;
        let row = self.scope.row(tokens, "grid", "the length of the row")?;
        if [repeat.count, row.slot()]
            .iter()
            .any(|&slot| self.scope.variables[slot].exact().is_none())
        {
            let label =
                "name them on an earlier line, or use `repeat` for rows that differ in length";
            return Err(ShapeError::new(
                tokens.since(start),
                "a grid's sides cannot be ranges",
                label,
            ));
        }
        repeat.body.push(Statement::Line(vec![Line { values: vec![row], conditions: Vec::new() }]));
        Ok(Statement::Repeat(repeat))
    }

    fn kinds(&mut self, head: &mut Tokens) -> Parsed<Statement> {
        ["one", "of", ":"].into_iter().try_for_each(|word| head.expect(word))?;
        head.finish()?;
        self.expect_block(head)?;
        let (mut kinds, outside) = (Vec::new(), self.scope.visible.len());
        while let Some(mut tokens) = self.lines.next_if(|line| line.indent > head.indent) {
            kinds.push(self.line(&mut tokens)?);
            tokens.finish()?;
            self.scope.visible.truncate(outside);
        }
        Ok(Statement::Line(kinds))
    }

    fn graph(&mut self, tokens: &mut Tokens) -> Parsed<Statement> {
        let (start, mut kind) = (tokens.here().start, GraphKind::default());
        while !kind.tree && !tokens.eat("graph") {
            *match tokens.peek(0) {
                "simple" => &mut kind.simple,
                "connected" => &mut kind.connected,
                "directed" => &mut kind.directed,
                "acyclic" => &mut kind.acyclic,
                "tree" => &mut kind.tree,
                _ => return Err(tokens.expected("`graph` or `tree`")),
            } = true;
            tokens.take();
        }
        tokens.expect("on")?;
        let vertices = self.scope.range(tokens)?;
        if vertices.0 == vertices.1 {
            return Err(tokens.expected("a range of vertices, as in `1..N`"));
        }
        let edges = if kind.tree {
            kind = GraphKind { simple: true, connected: true, acyclic: true, ..kind };
            values::count_of(&vertices, 0)
        } else {
            tokens.expect("with")?;
            let edges = self.scope.bound(tokens)?;
            tokens.expect("edges")?;
            edges
        };
        let span = tokens.since(start);
        let count = self.scope.declare(
            "the number of edges",
            Role::Length,
            span.clone(),
            (edges.clone(), edges),
        )?;
        let u = self.scope.declare("u", Role::Vertex, span.clone(), vertices.clone())?;
        let v = self.scope.declare("v", Role::Vertex, span, vertices)?;
        self.scope.visible.extend([u, v]);
        let mut edge = if tokens.eat(",") { self.line(tokens)? } else { Line::default() };
        if tokens.eat("where") {
            edge.conditions = self.scope.conditions(tokens)?;
        }
        edge.values.splice(0..0, [Value::Number(u), Value::Number(v)]);
        Ok(Statement::Graph(Graph { count, ends: [u, v], edge, kind }))
    }
}
