//! Reads the code of a Jupyter notebook, and recognises a document that has a source's name.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::text::decode;

/// The first bytes of documents that no toolchain could build, with what to call each.
const DOCUMENT_STARTS: [(&[u8], &str); 4] = [
    (b"{\\rtf", "an RTF document"),
    (b"%PDF-", "a PDF"),
    (b"PK\x03\x04", "a Word document or a zip"),
    (b"\xD0\xCF\x11\xE0", "a Word document"),
];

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
        add_cell(&source, &mut script);
    }
    Ok(script)
}

fn add_cell(source: &str, script: &mut String) {
    // Under any other cell command, such as `%%bash`, the cell is not Python.
    let is_other_language =
        source.trim_start().strip_prefix("%%").is_some_and(|name| !name.starts_with("time"));
    if is_other_language {
        return;
    }
    let mut open_brackets = 0_isize;
    let mut is_in_long_string = false;
    for line in source.lines() {
        let code = line.trim_start();
        // A line of Python may start with `%` or `!=` too, but only inside brackets or a string.
        if open_brackets <= 0 && !is_in_long_string && code.starts_with(['%', '!']) {
            *script += &format!("{}pass  # {code}\n", &line[..line.len() - code.len()]);
            continue;
        }
        open_brackets += code.matches(['(', '[', '{']).count() as isize;
        open_brackets -= code.matches([')', ']', '}']).count() as isize;
        is_in_long_string ^=
            (code.matches("\"\"\"").count() + code.matches("'''").count()) % 2 == 1;
        *script += line;
        script.push('\n');
    }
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

    #[test]
    fn a_notebook_in_another_language_is_refused() {
        let notebook = br#"{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}"#;
        assert!(notebook_script(notebook).unwrap_err().contains("in Python"));
    }
}
