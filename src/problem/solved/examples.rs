//! Finds the examples in a statement from Programmers, whose HTML comes from one template.

use regex::{Captures, regex};

/// The headings of a table's columns that number or explain an example.
const OTHER_COLUMNS: [&str; 4] = ["no", "예제", "설명", "번호"];

/// The table of a function's examples. Its last column holds the results.
pub struct Table {
    pub headings: Vec<String>,
    /// Each column's cells, as text.
    pub columns: Vec<Vec<String>>,
}

/// Returns the table that directly follows the heading of the examples.
pub fn table(html: &str) -> Option<Table> {
    let pattern =
        regex!(r"(?s)(?:입출력\s*예[제시]?|예제\s*입출력)\]?\s*(?:</\w+>\s*)+<table(.*?)</table>");
    let table = pattern.captures(html)?.get(1)?.as_str();
    let cells_of = |row| {
        let cells = regex!(r"(?s)<t[hd](?:\s[^>]*)?>(.*?)</t[hd]>").captures_iter(row);
        Vec::from_iter(cells.map(|cell| text_of(&cell[1]).trim().to_owned()))
    };
    let rows = Vec::from_iter(table.split("<tr>").skip(1).map(cells_of));
    let (headings, examples) = rows.split_first()?;
    if examples.is_empty() || examples.iter().any(|row| row.len() != headings.len()) {
        return None;
    }

    let mut table = Table { headings: Vec::new(), columns: Vec::new() };
    for (index, heading) in headings.iter().enumerate() {
        if !OTHER_COLUMNS.contains(&heading.to_lowercase().as_str()) {
            table.headings.push(heading.clone());
            table.columns.push(examples.iter().map(|row| row[index].clone()).collect());
        }
    }
    Some(table)
}

/// Returns the input and the output of each example of a problem that asks for a whole program.
pub fn streams(html: &str) -> Vec<(String, String)> {
    let pattern = regex!(
        r"(?s)<p>입력(?: #\d+)?</p>\s*<div[^>]*><pre[^>]*>(.*?)</pre></div>\s*<p>출력(?: #\d+)?</p>\s*<div[^>]*><pre[^>]*>(.*?)</pre>"
    );
    pattern.captures_iter(html).map(|pair| (text_of(&pair[1]), text_of(&pair[2]))).collect()
}

/// Removes tags, and decodes the entities that a browser writes when it serializes a page.
fn text_of(html: &str) -> String {
    let text = regex!(r"<[^>]*>").replace_all(html, "");
    let decode = |entity: &Captures| match &entity[1] {
        "lt" => "<",
        "gt" => ">",
        "quot" => "\"",
        "nbsp" => " ",
        _ => "&",
    };
    regex!(r"&(lt|gt|quot|nbsp|amp);").replace_all(&text, decode).into_owned()
}
