//! Tests of statements that are written in LaTeX.

use std::fs;

use super::{Fixture, Rendered};

fn html(latex: &str) -> String {
    Fixture::with_files(&[]).render("s.tex", latex).unwrap().html.replace('\n', "")
}

#[track_caller]
fn assert_shows(latex: &str, part: &str) {
    let html = html(latex);
    assert!(html.contains(part), "no `{part}` in:\n{html}");
}

#[test]
fn prose_has_its_typography_and_code_does_not() {
    assert_eq!(html("``a''---\\\"o\\c{c} 5\\% % no\nb\n\nc"), "<p>“a”—öç 5% b</p><p>c</p>");
    assert_eq!(html(r"\t{--a} \verb|%<b>|"), "<p><code>--a</code> <code>%&lt;b&gt;</code></p>");
}

#[test]
fn a_declaration_lasts_to_the_end_of_its_group() {
    assert_eq!(html("{\\bf a\n\nb} c"), "<p><strong>a</strong></p><p><strong>b</strong> c</p>");
    assert_eq!(html(r"\bf{a} b"), "<p><strong>a</strong> b</p>");
}

#[test]
fn a_percent_sign_in_a_listing_or_an_address_starts_no_comment() {
    assert_shows("\\begin{verbatim}\n% $a\n\\end{verbatim}", "<pre><code>% $a</code></pre>");
    assert_shows(r"\href{https://example.org/a%20b}{c}", "href=\"https://example.org/a%20b\"");
}

#[test]
fn a_polygon_problem_has_a_title_and_sections_but_no_examples() {
    let source = r"\begin{problem}{Robo}{stdin}{stdout}{1 second}{64 megabytes} a \InputFile b
        \Examples \begin{example}\exmp{1}{2}\exmpfile{3}{4}\end{example}\nextsample\end{problem}";
    assert_eq!(html(source), "<p>a</p><h2>Input</h2><p>b</p>");
    assert_eq!(Fixture::with_files(&[]).render("s.tex", source).unwrap().title.unwrap(), "Robo");
    assert_eq!(html(r"\problemname{}\section*{In}"), "<h2>In</h2>");
}

#[test]
fn lists_keep_their_items_and_labels() {
    let list = r"\begin{itemize}\item a \item b\end{itemize}";
    assert_eq!(html(list), "<ul><li><p>a</p></li><li><p>b</p></li></ul>");
    assert_shows(r"\begin{description}\item[a] b\end{description}", "<strong>a</strong> b");
}

#[test]
fn tables_keep_their_spans_and_alignments() {
    let table = r"\begin{tabular}{|p{2cm}|r|}\hline \multirow{2}{*}{a} & b \\ & c \\
        \multicolumn{2}{c}{d} \\ \hline\end{tabular}";
    let cells = html(table).replace(" class=\"st-", " ").replace("<p>", "").replace("</p>", "");
    let rows = "<tr><td rowspan=\"2\" left\">a</td><td right\">b</td></tr>\
        <tr><td right\">c</td></tr><tr><td colspan=\"2\" center\">d</td></tr>";
    assert_eq!(cells, format!("<table><tbody>{rows}</tbody></table>"));
}

#[test]
fn formulas_use_the_authors_macros() {
    assert_shows(r"\newcommand{\sq}[1]{#1^2}$\sq{x}$", "<msup><mi>x</mi><mn>2</mn></msup>");
    assert_shows(r"\let\old\le \def\le{\old}$\le$", "≤");
    assert_shows(r"\begin{align*}a&=b\\c&=d\label{x}\end{align*}", "<mtable");
    assert_shows(r"$\mbox{a\_b $x$}$", "<mi>x</mi>");
    assert_shows(r"\texttt{? $x$}", "<mi>x</mi>");
}

#[test]
fn references_and_footnotes_are_numbered() {
    let source = r"\ref{f}\footnote{n}\begin{figure}[h]\caption{c}\label{f}\end{figure}";
    for part in ["<p>1<sup>", "Figure 1: c", "<sup>1</sup><p>n</p>"] {
        assert_shows(source, part);
    }
}

#[test]
fn what_cannot_be_shown_leaves_a_trace() {
    assert_eq!(html(r"\odd{a} \odder b"), r"<p>a <code>\odder</code> b</p>");
    assert_shows(r"\begin{tikzpicture}\draw;\end{tikzpicture}b", "cannot be shown here.]</span>b");
    assert_shows(r"\includegraphics{gone}", "The image gone cannot be shown.");
    assert_shows(r"\vspace{ a", "a");
}

#[test]
fn public_files_are_found_without_their_extensions() {
    let fixture = Fixture::with_files(&["a.png", "b.pdf"]);
    fs::write(fixture.problem.info.path.join("part.tex"), "included").unwrap();
    fs::write(fixture.problem.info.path.join("Solutions/s.tex"), "secret").unwrap();
    let source = r"\includegraphics[width=.5\textwidth]{a}\illustration{0.3}{b}{c}
        \input{part}\input{Solutions/s}";
    let Rendered { html, files, .. } = fixture.render("s.tex", source).unwrap();
    assert_eq!(files.len(), 2);
    for part in ["width=\"50%\"", "figure b (PDF)</a>", "included", "Solutions/s cannot be shown"] {
        assert!(html.contains(part), "no `{part}` in:\n{html}");
    }
}

#[test]
fn endless_expansion_is_an_error() {
    for (source, cause) in
        [(r"\def\a{\a\a}\a", "expand too far"), (r"\input{s}", "includes itself")]
    {
        let error = Fixture::with_files(&[]).render("s.tex", source).unwrap_err().to_string();
        assert!(error.contains("s.tex") && error.contains(cause), "{error}");
    }
}

#[test]
fn deep_nesting_keeps_its_text() {
    for opener in ["{", r"\emph{", r"\begin{quote}", r"\begin{tabular}{l}", "}"] {
        assert_shows(&format!("{}end", opener.repeat(5_000)), "end");
    }
}
