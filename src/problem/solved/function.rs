//! Works out a function's signature and cases from its table of examples, which gives no types.
//!
//! A solution in Java or C++ states them. Otherwise each type is the narrowest that holds its column.

use regex::regex;
use serde_json::Value;

use super::examples::Table;
use crate::model::{Param, Scalar, Signature, ValueType};
use crate::problem::manifest::is_usable_name;

const NAME: &str = "solution";

/// A function, with the input and the answer of each example as case files hold them.
pub struct Function {
    pub signature: Signature,
    pub examples: Vec<(String, String)>,
}

/// Returns `None` if the table does not describe a function. `sources` are the owner's solutions.
pub fn of(table: &Table, sources: &[String]) -> Option<Function> {
    let table = &in_order_of_parameters(table, sources);
    let mut stated = sources.iter().filter_map(|source| stated_types(source));
    let stated = stated.find(|types| types.len() == table.columns.len());

    let mut params = Vec::<Param>::new();
    let mut columns = Vec::new();
    for (index, cells) in table.columns.iter().enumerate() {
        let (kind, values) = read_column(cells, stated.as_ref().map(|types| types[index]))?;
        let heading = &table.headings[index];
        let is_usable =
            is_usable_name(heading) && params.iter().all(|param| param.name != *heading);
        let name = if is_usable { heading.clone() } else { format!("argument{}", index + 1) };
        params.push(Param { name, kind });
        columns.push(values);
    }
    let returns = params.pop()?.kind;
    let results = columns.pop()?;
    // A table of names and values has no heading that could be a parameter.
    if !table.headings[..params.len()].iter().any(|heading| heading.is_ascii()) {
        return None;
    }

    let examples = results.iter().enumerate().map(|(row, result)| {
        let arguments = columns.iter().map(|column| format!("{}\n", column[row]));
        (arguments.collect(), format!("{result}\n"))
    });
    let signature = Signature { name: NAME.to_owned(), params, returns, ignore_order: false };
    Some(Function { signature, examples: examples.collect() })
}

/// Some tables list the parameters in another order than the function, which a solution then shows.
fn in_order_of_parameters(table: &Table, sources: &[String]) -> Table {
    let result_column = table.headings.len().saturating_sub(1);
    let order_in = |source: &String| {
        let parameters = regex!(r"\bsolution\s*\(([^()]*)\)").captures(source)?;
        let words = regex!(r"\w+").find_iter(&parameters[1]);
        let columns =
            words.filter_map(|word| table.headings.iter().position(|it| it == word.as_str()));
        let order = Vec::from_iter(columns.chain([result_column]));
        let has_each = (0..=result_column).all(|column| order.contains(&column));
        (has_each && order.len() == table.headings.len()).then_some(order)
    };
    let order = sources.iter().find_map(order_in).unwrap_or((0..table.headings.len()).collect());
    Table {
        headings: order.iter().map(|&column| table.headings[column].clone()).collect(),
        columns: order.iter().map(|&column| table.columns[column].clone()).collect(),
    }
}

fn read_column(cells: &[String], stated: Option<ValueType>) -> Option<(ValueType, Vec<Value>)> {
    let text_type = ValueType { scalar: Scalar::String, depth: 0 };
    let parsed: Option<Vec<_>> = cells.iter().map(|cell| parse_cell(cell)).collect();
    let values = match parsed {
        Some(values) if stated != Some(text_type) || values.iter().all(Value::is_string) => values,
        // Some tables write their strings without quotes.
        _ if cells.iter().all(|cell| !cell.starts_with(['[', '"'])) => {
            cells.iter().map(|cell| cell.as_str().into()).collect()
        }
        _ => return None,
    };

    let mut seen = Seen::default();
    for value in &values {
        seen.add(value, 0)?;
    }
    let own = ValueType { scalar: seen.scalar.unwrap_or(Scalar::Int), depth: seen.depth };
    let holds_values = |stated: &ValueType| match seen.scalar {
        Some(scalar) => {
            stated.depth == seen.depth && wider(scalar, stated.scalar) == Some(stated.scalar)
        }
        None => stated.depth >= seen.depth,
    };
    Some((stated.filter(holds_values).unwrap_or(own), values))
}

/// Parses JSON, or a number with commas between its thousands.
fn parse_cell(cell: &str) -> Option<Value> {
    let has_thousands = regex!(r"^-?[0-9]{1,3}(,[0-9]{3})+$").is_match(cell);
    serde_json::from_str(&if has_thousands { cell.replace(',', "") } else { cell.to_owned() }).ok()
}

/// What a column's values have shown of their type. Empty arrays show no scalar.
#[derive(Default)]
struct Seen {
    scalar: Option<Scalar>,
    depth: usize,
}

impl Seen {
    /// Returns `None` if no type holds this value and the earlier ones.
    fn add(&mut self, value: &Value, depth: usize) -> Option<()> {
        let scalar = match value {
            Value::Array(elements) => {
                if self.scalar.is_some() && depth >= self.depth {
                    return None;
                }
                self.depth = self.depth.max(depth + 1);
                return elements.iter().try_for_each(|element| self.add(element, depth + 1));
            }
            Value::Bool(_) => Scalar::Bool,
            Value::String(_) => Scalar::String,
            Value::Number(number) => match number.as_i64().map(i32::try_from) {
                Some(Ok(_)) => Scalar::Int,
                Some(Err(_)) => Scalar::Long,
                None => Scalar::Float,
            },
            Value::Null | Value::Object(_) => return None,
        };
        self.scalar = Some(wider(self.scalar.unwrap_or(scalar), scalar)?);
        (depth == self.depth).then_some(())
    }
}

/// Returns the one of two types that holds the values of both, if one does.
fn wider(a: Scalar, b: Scalar) -> Option<Scalar> {
    let rank =
        |scalar| [Scalar::Int, Scalar::Long, Scalar::Float].iter().position(|it| *it == scalar);
    if a == b { Some(a) } else { Some(if rank(a)? > rank(b)? { a } else { b }) }
}

/// Returns the types of the parameters and then of the result, from a source in Java or C++.
fn stated_types(source: &str) -> Option<Vec<ValueType>> {
    let declaration =
        regex!(r"(?m)^([\w\[\]<>:, \t]+?)\s*\bsolution\s*\(([^()]*)\)\s*(?:throws[\w\s,]+)?\{");
    let (_, [result, params]) = declaration.captures(source)?.extract();
    params.split(',').chain([result]).map(stated_type).collect()
}

fn stated_type(declaration: &str) -> Option<ValueType> {
    let name =
        regex!(r"(?i)\b(long|int|integer|double|float|bool|boolean|string)\b").find(declaration)?;
    let scalar = match name.as_str().to_lowercase().as_str() {
        "long" => Scalar::Long,
        "int" | "integer" => Scalar::Int,
        "double" | "float" => Scalar::Float,
        "string" => Scalar::String,
        _ => Scalar::Bool,
    };
    Some(ValueType { scalar, depth: declaration.matches(['[', '<']).count() })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row is its cells with `|` between them, and the first row has the headings.
    fn signature(rows: &[&str], source: &str) -> Option<String> {
        let rows: Vec<Vec<_>> =
            rows.iter().map(|row| row.split('|').map(String::from).collect()).collect();
        let column = |index: usize| rows[1..].iter().map(|row| row[index].clone()).collect();
        let table =
            Table { headings: rows[0].clone(), columns: (0..rows[0].len()).map(column).collect() };
        of(&table, &[source.to_owned()]).map(|function| function.signature.to_string())
    }

    #[test]
    fn a_type_is_the_narrowest_that_holds_every_example() {
        let rows = ["a|b|c|result", "[]|1|abc|1", "[[1]]|3,000,000,000|12|0.5"];
        assert_eq!(
            signature(&rows, "").unwrap(),
            "solution(a: int[][], b: long, c: string) -> float"
        );
    }

    #[test]
    fn a_typed_solution_widens_the_types() {
        let rows = ["n|s|words|result", "1|12|[]|[2]"];
        let expected = "solution(n: long, s: string, words: string[]) -> long[]";
        let java = "class Solution {\n  public long[] solution(long n, String s, String[] words) {";
        let cpp = "vector<long long> solution(long long n, string s, vector<string> words)\n{";
        assert_eq!(signature(&rows, java).unwrap(), expected);
        assert_eq!(signature(&rows, cpp).unwrap(), expected);
    }

    #[test]
    fn the_parameters_come_in_the_order_of_the_owners_solution() {
        let signature = signature(&["works|n|result", "[4]|2|4"], "function solution(n, works) {");
        assert_eq!(signature.unwrap(), "solution(n: int, works: int[]) -> int");
    }

    #[test]
    fn a_heading_that_is_no_identifier_is_replaced() {
        let signature = signature(&["new|a b|n|return", "1|2|3|4"], "").unwrap();
        assert_eq!(signature, "solution(argument1: int, argument2: int, n: int) -> int");
    }

    #[test]
    fn values_that_no_type_holds_give_no_function() {
        for cells in [["[1]", "[[1]]"], ["[[1]]", "[1]"], ["1", "true"], ["[1,", "[1]"]] {
            let rows = cells.map(|cell| format!("{cell}|1"));
            assert_eq!(signature(&["a|result", &rows[0], &rows[1]], ""), None, "{cells:?}");
        }
    }
}
