//! Reads the two tables of docs/architecture.md.

/// A row of the first table. Its modules may import only those of later rows.
pub struct LayerRow<'a> {
    pub modules: Vec<&'a str>,
    /// Whether the row says "Imports nothing", which forbids even later rows.
    pub imports_nothing: bool,
}

/// A row of the second table, which keeps some names to some modules.
pub struct Restriction<'a> {
    /// Crates, keywords, macros or paths, such as `tokio`, `unsafe`, `println!` or `io::stdout`.
    pub names: Vec<&'a str>,
    /// The modules that may use the names, as paths under `src/` such as `web/http`.
    pub modules: Vec<&'a str>,
    /// Whether the row says "outside tests", which lets tests use the names anywhere.
    pub exempts_tests: bool,
}

pub fn layer_rows(page: &str) -> Vec<LayerRow<'_>> {
    let rows = table_rows(page, "In `src/`").into_iter();
    rows.map(|cells| LayerRow {
        modules: in_backticks(cells[0]),
        imports_nothing: cells[1].contains("Imports nothing"),
    })
    .collect()
}

pub fn restrictions(page: &str) -> Vec<Restriction<'_>> {
    let rows = table_rows(page, "This").into_iter();
    rows.map(|cells| Restriction {
        names: in_backticks(cells[0]),
        modules: in_backticks(cells[1]),
        exempts_tests: cells[1].contains("outside tests"),
    })
    .collect()
}

/// Returns the cells of each row of the table whose first column has this heading.
fn table_rows<'a>(page: &'a str, heading: &str) -> Vec<Vec<&'a str>> {
    let header = format!("| {heading} |");
    // The header is followed by a line of dashes.
    let body = page.lines().skip_while(|line| !line.starts_with(&header)).skip(2);
    let rows: Vec<_> =
        body.map_while(|line| line.strip_prefix('|')).map(|row| row.split('|').collect()).collect();
    assert!(!rows.is_empty(), "docs/architecture.md has no table that starts with {heading}");
    rows
}

fn in_backticks(cell: &str) -> Vec<&str> {
    cell.split('`').skip(1).step_by(2).collect()
}
