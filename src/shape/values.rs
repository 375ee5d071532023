//! Parses what stands within a line: arithmetic, conditions, and the values that names are given.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::ops::Range;

use super::ShapeError;
use super::expr::{Comparison, Condition, Expr, Operator};
use super::lex::Tokens;
use super::number::{MAX_PLACES, Number};
use super::plan::{Bound, List, Order, Role, Slot, Value, Variable};

pub const MAX_DEPTH: usize = 16;
const MAX_VARIABLES: usize = 1000;

type Parsed<T> = Result<T, ShapeError>;

/// The variables so far, and which of them arithmetic may name.
#[derive(Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    pub visible: Vec<Slot>,
    pub json: bool,
    depth: usize,
}

pub fn comparison(token: &str) -> Option<&'static [Ordering]> {
    Some(match token {
        "<" => &[Less],
        "<=" => &[Less, Equal],
        "=" | "==" => &[Equal],
        "!=" => &[Less, Greater],
        ">=" => &[Equal, Greater],
        ">" => &[Greater],
        _ => return None,
    })
}

/// `N` or `len(s)`.
pub fn variable_name(tokens: &mut Tokens) -> Parsed<String> {
    let name = tokens.name()?;
    if name != "len" || !tokens.eat("(") {
        return Ok(name.to_owned());
    }
    let inner = variable_name(tokens)?;
    tokens.expect(")")?;
    Ok(format!("len({inner})"))
}

pub fn order(tokens: &mut Tokens) -> Order {
    let distinct = tokens.eat("distinct");
    let sorted = tokens.eat("sorted");
    Order { distinct: distinct || tokens.eat("distinct"), sorted }
}

impl Scope {
    pub fn declare(
        &mut self,
        name: &str,
        role: Role,
        span: Range<usize>,
        range: (Bound, Bound),
    ) -> Parsed<Slot> {
        if self.variables.len() == MAX_VARIABLES {
            let label = format!("the limit is {MAX_VARIABLES} names and lengths");
            return Err(ShapeError::new(span, "the shape is too long", label));
        }
        self.variables.push(Variable::new(name.to_owned(), role, span, range));
        Ok(self.variables.len() - 1)
    }

    /// The variables of this name that can be bounded, wherever they are declared.
    pub fn named(&self, name: &str, span: Range<usize>) -> Parsed<Vec<Slot>> {
        let fits = |it: &Variable| {
            it.name == name && matches!(it.role, Role::Single | Role::Element | Role::Length)
        };
        let slots: Vec<_> =
            (0..self.variables.len()).filter(|&slot| fits(&self.variables[slot])).collect();
        if slots.is_empty() { Err(self.unknown(name, span)) } else { Ok(slots) }
    }

    fn unknown(&self, name: &str, span: Range<usize>) -> ShapeError {
        let length = format!("len({name})");
        if self.variables.iter().any(|it| it.name == length) {
            return ShapeError::new(
                span,
                format!("`{name}` is not a number"),
                format!("its length is `{length}`"),
            );
        }
        let label = match self.variables.iter().find(|it| it.name.eq_ignore_ascii_case(name)) {
            Some(other) if other.name != name => format!("did you mean `{}`?", other.name),
            _ => {
                "only numbers named earlier, in this block or one around it, can be used".to_owned()
            }
        };
        ShapeError::new(span, format!("unknown name `{name}`"), label)
    }

    fn nested<T>(
        &mut self,
        tokens: &mut Tokens,
        parse: impl FnOnce(&mut Self, &mut Tokens) -> Parsed<T>,
    ) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(ShapeError::new(
                tokens.here(),
                "nested too deeply",
                format!("the limit is {MAX_DEPTH} levels"),
            ));
        }
        self.depth += 1;
        let parsed = parse(self, tokens);
        self.depth -= 1;
        parsed
    }

    /// Parses operators that bind at least as tightly as `level`.
    fn arithmetic(&mut self, tokens: &mut Tokens, level: u8) -> Parsed<Expr> {
        let mut left = self.nested(tokens, Self::operand)?;
        loop {
            let (operator, binds, right_binds) = match tokens.peek(0) {
                "+" => (Operator::Add, 0, 1),
                "-" => (Operator::Subtract, 0, 1),
                "*" => (Operator::Multiply, 1, 2),
                "/" => (Operator::Divide, 1, 2),
                "%" => (Operator::Remainder, 1, 2),
                "^" => (Operator::Power, 2, 2),
                _ => return Ok(left),
            };
            if binds < level {
                return Ok(left);
            }
            tokens.take();
            left = left.with(
                operator,
                self.nested(tokens, |scope, tokens| scope.arithmetic(tokens, right_binds))?,
            );
        }
    }

    fn operand(&mut self, tokens: &mut Tokens) -> Parsed<Expr> {
        let start = tokens.here().start;
        if tokens.eat("-") {
            return Ok(Expr::whole(0).with(Operator::Subtract, self.arithmetic(tokens, 2)?));
        }
        let function = match (tokens.peek(0), tokens.peek(1)) {
            ("min", "(") => Some(Operator::Min),
            ("max", "(") => Some(Operator::Max),
            ("abs", "(") => Some(Operator::Distance),
            _ => None,
        };
        if function.is_some() {
            tokens.take();
        }
        if tokens.eat("(") {
            let mut expr = self.arithmetic(tokens, 0)?;
            if function == Some(Operator::Distance) {
                expr = expr.with(Operator::Distance, Expr::whole(0));
            } else if let Some(operator) = function {
                tokens.expect(",")?;
                expr = expr.with(operator, self.arithmetic(tokens, 0)?);
            }
            return tokens.expect(")").map(|()| expr);
        }
        if tokens.at_name() {
            let name = variable_name(tokens)?;
            let slot = self.visible.iter().rev().find(|&&slot| self.variables[slot].name == name);
            return slot
                .map(|&slot| Expr::Name(slot))
                .ok_or_else(|| self.unknown(&name, tokens.since(start)));
        }
        let number = Number::parse(&tokens.peek(0).replace('_', ""));
        let number = number
            .ok_or_else(|| tokens.expected("a number, a name or arithmetic such as `2*N`"))?;
        tokens.take();
        Ok(Expr::Constant(number))
    }

    pub fn bound(&mut self, tokens: &mut Tokens) -> Parsed<Bound> {
        let start = tokens.here().start;
        Ok(Bound { expr: self.arithmetic(tokens, 0)?, text: tokens.text_since(start) })
    }

    /// `1..N`, or `N` for `N..N`.
    pub fn range(&mut self, tokens: &mut Tokens) -> Parsed<(Bound, Bound)> {
        let low = self.bound(tokens)?;
        let high = if tokens.eat("..") { self.bound(tokens)? } else { low.clone() };
        Ok((low, high))
    }

    /// What follows `where`.
    pub fn conditions(&mut self, tokens: &mut Tokens) -> Parsed<Vec<Condition>> {
        let mut conditions = vec![self.condition(tokens)?];
        while tokens.eat(",") {
            conditions.push(self.condition(tokens)?);
        }
        for slot in conditions.iter().flat_map(Condition::names) {
            self.variables[slot].conditioned = true;
        }
        Ok(conditions)
    }

    fn condition(&mut self, tokens: &mut Tokens) -> Parsed<Condition> {
        let start = tokens.here().start;
        let (mut alternatives, mut all) = (Vec::new(), Vec::new());
        loop {
            let mut left = self.arithmetic(tokens, 0)?;
            comparison(tokens.peek(0))
                .ok_or_else(|| tokens.expected("a comparison such as `<=` or `!=`"))?;
            while let Some(accepts) = comparison(tokens.peek(0)) {
                tokens.take();
                let right = self.arithmetic(tokens, 0)?;
                all.push(Comparison { left, accepts, right: right.clone() });
                left = right;
            }
            if !tokens.eat("and") {
                alternatives.push(std::mem::take(&mut all));
                if !tokens.eat("or") {
                    return Ok(Condition { alternatives, text: tokens.text_since(start) });
                }
            }
        }
    }

    /// What follows `name:`. Later arithmetic may name the value, or its length.
    pub fn field(&mut self, tokens: &mut Tokens, name: &str) -> Parsed<Value> {
        let value = self.value(tokens, name, &format!("len({name})"), Role::Single)?;
        if !matches!(value, Value::Word { .. }) {
            self.visible.push(value.slot());
        }
        Ok(value)
    }

    fn value(
        &mut self,
        tokens: &mut Tokens,
        name: &str,
        length: &str,
        role: Role,
    ) -> Parsed<Value> {
        let start = tokens.here().start;
        if tokens.at_quotation() {
            let mut words = vec![tokens.quotation()?.to_owned()];
            while tokens.eat("or") || tokens.eat("|") {
                words.push(tokens.quotation()?.to_owned());
            }
            return self.word(name, tokens.since(start), words, self.json);
        }
        if tokens.eat("bool") {
            return self.boolean(name, tokens.since(start));
        }
        if tokens.eat("string") {
            let range = self.range(tokens)?;
            let length = self.declare(length, Role::Length, tokens.since(start), range)?;
            tokens.expect("of")?;
            return self.text(tokens, name, length);
        }
        if tokens.eat("permutation") {
            tokens.expect("of")?;
            let range = self.range(tokens)?;
            let count = count_of(&range, 1);
            let length =
                self.declare(length, Role::Length, tokens.since(start), (count.clone(), count))?;
            let element = Box::new(Value::Number(self.declare(
                name,
                Role::Element,
                tokens.since(start),
                range,
            )?));
            let order = Order { distinct: true, sorted: false };
            return Ok(Value::List(List { length, order, rectangular: false, element }));
        }
        let range = self.range(tokens)?;
        if !["of", "by", "distinct", "sorted"].contains(&tokens.peek(0)) {
            return self.number(tokens, name, role, start, range);
        }
        if !self.json && (role == Role::Element || tokens.peek(0) == "by") {
            let label = "write `grid M by N of 0..1` on a line of its own, or use `repeat`";
            return Err(ShapeError::new(
                tokens.here(),
                "a line cannot hold a list of lists",
                label,
            ));
        }
        let inner = format!("len({length})");
        let length = self.declare(length, Role::Length, tokens.since(start), range)?;
        let (order, rectangular) = (order(tokens), tokens.eat("by"));
        let element = if rectangular {
            self.nested(tokens, |scope, tokens| scope.row(tokens, name, &inner))?
        } else {
            tokens.expect("of")?;
            self.nested(tokens, |scope, tokens| scope.value(tokens, name, &inner, Role::Element))?
        };
        Ok(Value::List(List { length, order, rectangular, element: Box::new(element) }))
    }

    /// What follows `by`: a list, or a string where one quotation gives the letters.
    pub fn row(&mut self, tokens: &mut Tokens, name: &str, length: &str) -> Parsed<Value> {
        let (start, mut ahead) = (tokens.here().start, tokens.clone());
        let range = self.range(&mut ahead)?;
        let span = ahead.since(start);
        if ahead.eat("of") && ahead.at_quotation() && !["or", "|"].contains(&ahead.peek(1)) {
            *tokens = ahead;
            let length = self.declare(length, Role::Length, span, range)?;
            return self.text(tokens, name, length);
        }
        match self.value(tokens, name, length, Role::Single)? {
            row @ Value::List(_) => Ok(row),
            _ => Err(tokens.expected("`of`")),
        }
    }

    fn number(
        &mut self,
        tokens: &mut Tokens,
        name: &str,
        role: Role,
        start: usize,
        range: (Bound, Bound),
    ) -> Parsed<Value> {
        let places = |bound: &Bound| match &bound.expr {
            Expr::Constant(number) => number.places,
            expr => expr.names().iter().map(|&slot| self.variables[slot].places).max().unwrap_or(0),
        };
        let mut places = places(&range.0).max(places(&range.1));
        let stated = tokens.eat("with");
        if stated {
            let count = tokens.peek(0).parse().ok().filter(|&count| count <= MAX_PLACES);
            places = count.ok_or_else(|| {
                tokens.expected(&format!("a number of decimals, at most {MAX_PLACES}"))
            })?;
            tokens.take();
            if !tokens.eat("decimal") {
                tokens.expect("decimals")?;
            }
        }
        let slot = self.declare(name, role, tokens.since(start), range)?;
        self.variables[slot].places = places;
        self.variables[slot].loose = self.json && !stated;
        Ok(Value::Number(slot))
    }

    pub fn boolean(&mut self, name: &str, span: Range<usize>) -> Parsed<Value> {
        self.word(name, span, vec!["false".to_owned(), "true".to_owned()], false)
    }

    pub fn word(
        &mut self,
        name: &str,
        span: Range<usize>,
        words: Vec<String>,
        quoted: bool,
    ) -> Parsed<Value> {
        if !quoted && words.iter().any(|word| word.contains(' ')) {
            return Err(ShapeError::new(
                span,
                "a word cannot hold a space",
                "give each word its own quotes",
            ));
        }
        let choice = self.declare(
            name,
            Role::Choice,
            span,
            (Bound::whole(0), Bound::whole(words.len() as i128 - 1)),
        )?;
        Ok(Value::Word { choice, words, quoted })
    }

    fn text(&mut self, tokens: &mut Tokens, name: &str, length: Slot) -> Parsed<Value> {
        let span = tokens.here();
        let written: Vec<char> = tokens.quotation()?.chars().collect();
        let (mut alphabet, mut rest) = (Vec::new(), written.as_slice());
        while let Some(&first) = rest.first() {
            let (last, used) = if let [_, '-', last, ..] = rest { (*last, 3) } else { (first, 1) };
            if last < first || alphabet.len() + (last as usize - first as usize) >= 20_000 {
                let label = "a range runs upwards, as in \"a-z\", over fewer than 20,000 letters; put a plain `-` last";
                return Err(ShapeError::new(
                    span,
                    format!("`{first}-{last}` is not a range of letters"),
                    label,
                ));
            }
            alphabet.extend((first..=last).filter(|letter| !letter.is_control()));
            rest = &rest[used..];
        }
        let mut seen = std::collections::HashSet::new();
        alphabet.retain(|&letter| seen.insert(letter));
        let letter = self.declare(
            name,
            Role::Choice,
            span,
            (Bound::whole(0), Bound::whole(alphabet.len() as i128 - 1)),
        )?;
        Ok(Value::Text { length, letter, alphabet })
    }
}

/// `high - low + extra`.
pub fn count_of((low, high): &(Bound, Bound), extra: i128) -> Bound {
    let offset = Expr::whole(extra).with(Operator::Subtract, low.expr.clone());
    if offset == Expr::whole(0) {
        return high.clone();
    }
    let text = format!("as many as {}..{} needs", low.text, high.text);
    Bound { expr: high.expr.clone().with(Operator::Add, offset), text }
}
