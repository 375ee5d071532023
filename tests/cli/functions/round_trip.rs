//! Tests that values of every type pass through every driver unchanged.
//!
//! For each scalar, one function takes it at three depths and returns all three in one array, so a
//! language needs one build per scalar.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::problem;
use crate::workspace::assert_verdict;

/// The number of cases per scalar. The first three hold edge values, and the others are random.
const CASES: usize = 5;

/// Returns the values of a scalar that are likeliest to be mangled. `max_long` is the largest
/// integer that the language holds exactly.
fn edges(scalar: &str, max_long: i64) -> Value {
    let min_long = if max_long == i64::MAX { i64::MIN } else { -max_long };
    match scalar {
        "int" => json!([i32::MIN, i32::MAX, 0, -1]),
        "long" => json!([min_long, max_long, 0, max_long - 1]),
        "float" => json!([f64::MAX, f64::MIN_POSITIVE, 5e-324, 0.1 + 0.2, -1e21, 3]),
        "bool" => json!([true, false]),
        _ => json!([
            "",
            "\"\\/",
            "\n\r\t\u{8}\u{c}\0",
            "😀𝄞",
            "é로\u{2028}\u{feff}",
            "], [",
            "\\u0041"
        ]),
    }
}

fn scalars(scalar: &str, max_long: i64) -> BoxedStrategy<Value> {
    match scalar {
        "int" => any::<i32>().prop_map(Value::from).boxed(),
        "long" => (-max_long..=max_long).prop_map(Value::from).boxed(),
        "float" => (prop::num::f64::NORMAL | prop::num::f64::NEGATIVE | prop::num::f64::POSITIVE)
            .prop_map(Value::from)
            .boxed(),
        "bool" => any::<bool>().prop_map(Value::from).boxed(),
        _ => "(?s).{0,12}".prop_map(Value::from).boxed(),
    }
}

fn arrays(items: BoxedStrategy<Value>) -> BoxedStrategy<Value> {
    prop::collection::vec(items, 0..4).prop_map(Value::from).boxed()
}

/// Returns the same JSON in ASCII alone, with surrogate pairs.
fn escaped(json: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04X}"),
    };
    json.encode_utf16().map(unit).collect()
}

/// Checks one language. `body` replaces the starter's `return` line. `T` in it stands for the
/// language's name for the scalar, which `types` gives for int, long, float, bool and string.
fn round_trip(extension: &str, max_long: i64, body: &str, types: [&str; 5]) {
    let mut runner = TestRunner::deterministic();
    for (scalar, type_name) in ["int", "long", "float", "bool", "string"].into_iter().zip(types) {
        let params = [format!("a: {scalar}"), format!("b: {scalar}[]"), format!("c: {scalar}[][]")];
        let workspace =
            problem(&params.each_ref().map(String::as_str), &format!("{scalar}[][][]"), "", "");
        let one = scalars(scalar, max_long);
        let values = (one.clone(), arrays(one.clone()), arrays(arrays(one)));
        let edges = edges(scalar, max_long);
        for case in 0..CASES {
            let (a, b, c) = match case {
                0 | 1 => (edges[case].clone(), edges.clone(), json!([[], edges, []])),
                2 => (edges[0].clone(), json!([]), json!([])),
                _ => values.new_tree(&mut runner).unwrap().current(),
            };
            let input = format!("{a}\n{b}\n{c}\n");
            let input = if case % 2 == 0 { input } else { escaped(&input) };
            workspace.write(format!("problems/sum/cases/{case}.in"), input);
            workspace
                .write(format!("problems/sum/cases/{case}.out"), json!([[[a], b], c]).to_string());
        }
        let starter = workspace.run(&["starter", "sum", "--language", extension]).stdout;
        let stub = starter.lines().map(str::trim).find(|line| line.starts_with("return")).unwrap();
        let source = starter.replace(stub, &body.replace('T', type_name));
        let row = workspace.judge(&format!("echo.{extension}"), source);
        assert_verdict(&row, "AC");
        assert_eq!(row["cases"].as_array().unwrap().len(), CASES);
    }
}

#[test]
#[ignore = "needs python3"]
fn values_round_trip_through_python() {
    let body = "return [[[a], b], c] if type(a) is T else None";
    round_trip("py", i64::MAX, body, ["int", "int", "float", "bool", "str"]);
}

#[test]
#[ignore = "needs node"]
fn values_round_trip_through_javascript() {
    let body = "return typeof a === 'T' ? [[[a], b], c] : null;";
    round_trip("js", (1 << 53) - 1, body, ["number", "number", "number", "boolean", "string"]);
}

#[test]
#[ignore = "needs a JDK"]
fn values_round_trip_through_java() {
    let body = "return new T[][][] {{{a}, b}, c};";
    round_trip("java", i64::MAX, body, ["int", "long", "double", "boolean", "String"]);
}

#[test]
#[ignore = "needs g++"]
fn values_round_trip_through_cpp() {
    let body = "return {vector<vector<T>>{vector<T>(1, a), b}, c};";
    round_trip("cpp", i64::MAX, body, ["int", "long long", "double", "bool", "string"]);
}
