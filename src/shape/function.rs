//! Joins a function's parameters with the bounds given for them, in the order of the signature.

use super::expr::Expr;
use super::lex::{self, Tokens};
use super::plan::{Line, Statement, Value};
use super::values::Scope;
use super::{Leaf, Parameter, Shape, ShapeError, parse};

/// The places generated for a `float` that states none.
const FLOAT_PLACES: u32 = 6;

pub fn shape(parameters: &[Parameter], text: &str) -> Result<Shape, ShapeError> {
    let mut definitions: Vec<Option<Tokens>> = vec![None; parameters.len()];
    let mut rules = Vec::new();
    for mut tokens in lex::lines(text)? {
        while !tokens.done() {
            if ["where", "sum"].contains(&tokens.peek(0)) && ![":", ","].contains(&tokens.peek(1)) {
                rules.push(tokens);
                break;
            }
            let start = tokens.here().start;
            for name in parse::names(&mut tokens)? {
                let fault = |title, label: &str| ShapeError::new(tokens.since(start), title, label);
                let Some(index) = parameters.iter().position(|parameter| parameter.name == name)
                else {
                    let names: Vec<_> =
                        parameters.iter().map(|parameter| parameter.name.as_str()).collect();
                    return Err(fault(
                        format!("`{name}` is not a parameter"),
                        &format!("there are: {}", names.join(", ")),
                    ));
                };
                if definitions[index].replace(tokens.clone()).is_some() {
                    return Err(fault(format!("`{name}` is bounded twice"), "keep one of the two"));
                }
            }
            skip_definition(&mut tokens);
        }
    }

    let mut scope = Scope::default();
    scope.json = true;
    let mut lines = Vec::new();
    for (parameter, definition) in parameters.iter().zip(definitions) {
        let value = argument(&mut scope, parameter, definition, text)?;
        lines.push(Line { values: vec![value], conditions: Vec::new() });
    }
    for mut tokens in rules {
        if tokens.take() == "sum" {
            parse::total(&mut scope, &mut tokens)?;
        } else {
            for condition in scope.conditions(&mut tokens)? {
                let last = condition.names().into_iter().max().unwrap_or(0);
                if let Some(line) = lines.iter_mut().rfind(|line| line.values[0].slot() <= last) {
                    line.conditions.push(condition);
                }
            }
        }
        tokens.finish()?;
    }
    let body = lines.into_iter().map(|line| Statement::Line(vec![line])).collect();
    Ok(Shape { variables: scope.variables, body, json: true })
}

fn skip_definition(tokens: &mut Tokens) {
    let mut open = 0;
    while !tokens.done() && tokens.peek(0) != "where" {
        match tokens.take() {
            "(" => open += 1,
            ")" => open -= 1,
            "," if open <= 0 => break,
            _ => {}
        }
    }
}

fn argument(
    scope: &mut Scope,
    parameter: &Parameter,
    definition: Option<Tokens>,
    text: &str,
) -> Result<Value, ShapeError> {
    let Parameter { name, leaf, depth } = parameter;
    let example = match leaf {
        Leaf::Int | Leaf::Long | Leaf::Float => "0..1000",
        Leaf::Bool => "bool",
        Leaf::Text => "string 1..10 of \"a-z\"",
    };
    let remedy = format!("write something like `{name}: {}{example}`", "1..100 of ".repeat(*depth));
    let Some(mut tokens) = definition else {
        if (*leaf, *depth) == (Leaf::Bool, 0) {
            return scope.boolean(name, 0..0);
        }
        return Err(ShapeError::new(0..text.len(), format!("`{name}` has no bounds"), remedy));
    };
    let start = tokens.here().start;
    let value = scope.field(&mut tokens, name)?;
    if ![",", "where"].contains(&tokens.peek(0)) {
        tokens.finish()?;
    }
    let (mut inner, mut levels) = (&value, 0);
    while let Value::List(list) = inner {
        (inner, levels) = (&list.element, levels + 1);
    }
    let variable = &mut scope.variables[inner.slot()];
    let fits = match (inner, leaf) {
        (Value::Number(_), Leaf::Float) => {
            variable.places = variable.places.max(if variable.loose { FLOAT_PLACES } else { 0 });
            true
        }
        (Value::Number(_), Leaf::Int | Leaf::Long) => {
            variable.loose = false;
            let bits = if *leaf == Leaf::Int { 32 } else { 64 };
            let (least, most) = (-1 << (bits - 1), (1 << (bits - 1)) - 1);
            for bound in [&variable.lows[0], &variable.highs[0]] {
                if matches!(bound.expr, Expr::Constant(number) if !(least..=most).contains(&number.floor(0)))
                {
                    let title = format!("{} does not fit the type of `{name}`", bound.text);
                    return Err(ShapeError::new(
                        tokens.since(start),
                        title,
                        format!("it has {bits} bits"),
                    ));
                }
            }
            variable.implied_lows.push(Expr::whole(least));
            variable.implied_highs.push(Expr::whole(most));
            variable.places == 0
        }
        (Value::Word { quoted: false, .. }, Leaf::Bool) => true,
        (Value::Word { quoted: true, .. } | Value::Text { .. }, Leaf::Text) => true,
        _ => false,
    };
    if !fits || levels != *depth {
        return Err(ShapeError::new(
            tokens.since(start),
            format!("this does not fit the type of `{name}`"),
            remedy,
        ));
    }
    Ok(value)
}
