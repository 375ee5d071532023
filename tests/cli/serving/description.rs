//! The OpenAPI description tells the truth about the routes and their replies.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tribunal::web::all_routes;

use super::server::{PASSWORD, Server};
use crate::workspace::{SUM_C, Workspace};

/// Returns the schemas that apply to `value`. `whole` is the document that references point into.
fn parts<'a>(whole: &'a Value, schema: &'a Value, value: &Value) -> Vec<&'a Value> {
    if let Some(reference) = schema["$ref"].as_str() {
        parts(whole, whole.pointer(&reference[1..]).unwrap(), value)
    } else if let Some(all) = schema["allOf"].as_array() {
        all.iter().flat_map(|part| parts(whole, part, value)).collect()
    } else if let Some(choices) = schema["oneOf"].as_array() {
        parts(whole, &choices[usize::from(value.is_null())], value)
    } else {
        vec![schema]
    }
}

/// This is stricter than JSON Schema, since a field that is not described fails too.
fn assert_fits(whole: &Value, schema: &Value, value: &Value) {
    let parts = parts(whole, schema, value);
    let kinds: &[&str] = match value {
        Value::Null => &["null"],
        Value::Bool(_) => &["boolean"],
        Value::Number(number) if number.is_f64() => &["number"],
        Value::Number(_) => &["number", "integer"],
        Value::String(_) => &["string"],
        Value::Array(_) => &["array"],
        Value::Object(_) => &["object"],
    };
    for part in &parts {
        let fits = match (part["enum"].as_array(), &part["type"]) {
            (Some(allowed), _) => allowed.contains(value),
            (_, Value::Array(allowed)) => kinds.iter().any(|kind| allowed.contains(&json!(kind))),
            (_, allowed) => kinds.iter().any(|kind| allowed == kind),
        };
        assert!(fits, "{value} is not {part}");
        for name in part["required"].as_array().into_iter().flatten() {
            assert!(value.get(name.as_str().unwrap()).is_some(), "{value} lacks {name}");
        }
    }
    for item in value.as_array().into_iter().flatten() {
        assert_fits(whole, &parts[0]["items"], item);
    }
    for (name, field) in value.as_object().into_iter().flatten() {
        let described = parts
            .iter()
            .find_map(|part| part["properties"].get(name).or(part.get("additionalProperties")));
        assert_fits(whole, described.unwrap_or_else(|| panic!("{name} is not described")), field);
    }
}

#[test]
fn every_route_is_described_and_every_reply_fits() {
    let workspace = Workspace::with_sum("tags = ['easy']");
    workspace.write("problems/sum/statement.md", "Add.");
    workspace.write("problems/sum/cases/sample/1.in", "1 1\n");
    workspace.write("problems/sum/cases/sample/1.out", "2\n");
    let server = Server::start(&workspace, &["--accounts"]);
    let teacher = server.teacher();
    let stranger = server.client();
    let whole = stranger.get("/api/v1/openapi.json").json();
    let source = SUM_C.replace("a + b", "a * b");
    let id = teacher.submit("sum", &source);
    teacher.result(id);

    let mut described = BTreeSet::new();
    for (path, methods) in whole["paths"].as_object().unwrap() {
        let servers = methods.get("servers").unwrap_or(&whole["servers"]);
        let route = format!("{}{path}", servers[0]["url"].as_str().unwrap().trim_end_matches('/'));
        let methods = methods.as_object().unwrap();
        for (method, operation) in methods.iter().filter(|(key, _)| *key != "servers") {
            described.insert((route.clone(), method.clone()));
            let address = route.replace("{problem}", "sum").replace("{id}", &id.to_string());
            let answer = match (method.as_str(), path.as_str()) {
                (_, "/openapi.json") => continue,
                ("get", _) => teacher.get(&address),
                (_, "/tokens") => {
                    stranger.post(&address, &json!({ "name": "teacher-a", "password": PASSWORD }))
                }
                _ => teacher.post(
                    &address,
                    &json!({ "problem": "sum", "language": "c", "source": source }),
                ),
            };
            let response = &operation["responses"][answer.status.to_string()];
            let media_type = answer.header("content-type").split(';').next().unwrap();
            let body = if media_type == "text/plain" { json!(answer.text) } else { answer.json() };
            assert_fits(&whole, &response["content"][media_type]["schema"], &body);
        }
    }
    let is_for_programs =
        |path: &str| path.starts_with("/api/") || ["/healthz", "/metrics"].contains(&path);
    let routes = all_routes().into_iter().filter(|route| is_for_programs(route.path));
    let served = routes.map(|route| (route.path.to_owned(), route.method.to_lowercase()));
    assert_eq!(described, served.collect());
    let refused =
        &whole["components"]["responses"]["Refused"]["content"]["application/json"]["schema"];
    assert_fits(&whole, refused, &stranger.get("/api/v1/problems").json());
}
