//! Reads the code of a Jupyter notebook, and recognises a document that has a source's name.

use std::path::{Path, PathBuf};

use regex::regex;
use serde_json::Value;

use crate::text::decode;

/// The first bytes of documents that no toolchain could build, with what to call each.
const DOCUMENT_STARTS: [(&[u8], &str); 4] = [
    (b"{\\rtf", "an RTF document"),
    (b"%PDF-", "a PDF"),
    (b"PK\x03\x04", "a Word document or a zip"),
    (b"\xD0\xCF\x11\xE0", "a Word document"),
];

/// IPython's commands that save or run code in a way that one script cannot.
const COMMANDS_WITH_CODE: [&str; 8] =
    ["%%writefile", "%%file", "%%python", "%%python3", "%%script", "%%prun", "%prun", "%run"];

pub fn is_notebook(path: impl AsRef<Path>) -> bool {
    path.as_ref().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ipynb"))
}

/// Returns the name under which a notebook's code is judged. It differs from that of an export that
/// was handed in too.
pub fn notebook_script_name(notebook: &Path) -> PathBuf {
    notebook.with_added_extension("py")
}

/// Returns a notebook's code cells as one Python script, in which IPython's own commands do nothing.
/// The error is a message for the notebook's author.
pub fn notebook_script(contents: &[u8]) -> Result<String, String> {
    let notebook: Value = serde_json::from_str(&decode(contents)).unwrap_or_default();
    let Some(cells) = notebook["cells"].as_array() else {
        return Err("it is not a notebook that can be read; save it again from Jupyter".to_owned());
    };
    let metadata = &notebook["metadata"];
    let language =
        metadata["kernelspec"]["language"].as_str().or(metadata["language_info"]["name"].as_str());
    if language.is_some_and(|language| !language.to_lowercase().starts_with("python")) {
        return Err(
            "only a notebook in Python can be judged; hand in its code as a source".to_owned()
        );
    }

    let mut script = String::new();
    for cell in cells.iter().filter(|cell| cell["cell_type"] == "code") {
        let source = match &cell["source"] {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            text => text.as_str().unwrap_or_default().to_owned(),
        };
        add_cell(&source, &mut script)?;
    }
    Ok(script)
}

fn add_cell(source: &str, script: &mut String) -> Result<(), String> {
    let unclear = |command: &str| {
        format!("it needs IPython's command {command}; hand in the code as a source")
    };
    let mut open_brackets = 0_isize;
    let mut is_in_long_string = false;
    for line in source.lines() {
        let code = line.trim_start();
        // A line of Python may start with `%` or `!=` too, but only inside brackets or a string.
        let starts_statement = open_brackets <= 0 && !is_in_long_string;
        if starts_statement && regex!(r"^[\w.]+\s*=\s*[!%]").is_match(code) {
            return Err(unclear("whose result is assigned"));
        }
        if starts_statement && code.starts_with(['%', '!']) {
            let indent = &line[..line.len() - code.len()];
            let (command, rest) = code.split_once(' ').unwrap_or((code, ""));
            match command {
                "%time" => *script += &format!("{indent}{}\n", rest.trim_start()),
                "%%time" | "%%capture" => {}
                _ if COMMANDS_WITH_CODE.contains(&command) => return Err(unclear(command)),
                // The rest of the cell is not Python.
                _ if command.starts_with("%%") => break,
                _ => *script += &format!("{indent}pass  # {code}\n"),
            }
            continue;
        }
        let was_in_long_string = is_in_long_string;
        is_in_long_string ^=
            (code.matches("\"\"\"").count() + code.matches("'''").count()) % 2 == 1;
        if !was_in_long_string {
            let bare = regex!(r#""(\\.|[^"\\])*"|'(\\.|[^'\\])*'|#.*"#).replace_all(code, "");
            open_brackets += bare.matches(['(', '[', '{']).count() as isize;
            open_brackets -= bare.matches([')', ']', '}']).count() as isize;
        }
        *script += line;
        script.push('\n');
    }
    Ok(())
}

/// Says what kind of document these bytes are, if they are one and not a source.
pub fn document_kind(contents: &[u8]) -> Option<&'static str> {
    let known = DOCUMENT_STARTS.iter().find(|(start, _)| contents.starts_with(start));
    let is_json_notebook = || {
        contents.trim_ascii_start().starts_with(b"{")
            && serde_json::from_slice::<Value>(contents).is_ok_and(|json| json["cells"].is_array())
    };
    known.map(|&(_, kind)| kind).or_else(|| is_json_notebook().then_some("a Jupyter notebook"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_python_in_code_cells_is_kept() {
        let notebook = json!({"cells": [
            {"cell_type": "markdown", "source": ["# Sum"]},
            {"cell_type": "code", "source": ["!pip install x\n", "a = (7\n", "  % 4)"]},
            {"cell_type": "code", "source": "%%bash\nls"},
            {"cell_type": "code", "source": "if a:\n  %cd x\nprint(a)"},
        ]});
        let expected = "pass  # !pip install x\na = (7\n  % 4)\nif a:\n  pass  # %cd x\nprint(a)\n";
        assert_eq!(notebook_script(notebook.to_string().as_bytes()).unwrap(), expected);
    }

    fn script_of(cell: &str) -> Result<String, String> {
        let notebook = json!({"cells": [{"cell_type": "code", "source": cell}]});
        notebook_script(notebook.to_string().as_bytes())
    }

    #[test]
    fn code_under_a_command_is_kept_or_asked_about() {
        assert_eq!(script_of("%%time\n%time c = 1").unwrap(), "c = 1\n");
        assert!(script_of("%%writefile sum.py\nprint(1)").unwrap_err().contains("%%writefile"));
        assert!(script_of("files = !ls").is_err());
    }

    #[test]
    fn a_bracket_in_a_comment_or_a_string_opens_nothing() {
        assert_eq!(script_of("a = '(' # :(\n%cd x").unwrap(), "a = '(' # :(\npass  # %cd x\n");
    }

    #[test]
    fn a_notebook_in_another_language_is_refused() {
        let notebook = br#"{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}"#;
        assert!(notebook_script(notebook).unwrap_err().contains("in Python"));
    }
}
