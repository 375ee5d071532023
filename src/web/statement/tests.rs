//! Tests that render statements as people write them, in temporary problem folders.

mod latex;

use std::{fs, io};

use tempfile::TempDir;

use super::{Rendered, language_name, render};
use crate::model::{Case, Problem, Statement};

/// A problem called Robot, in a temporary folder that has a `Solutions` folder.
struct Fixture {
    problem: Problem,
    _home: TempDir,
}

impl Fixture {
    /// Creates the problem with these empty files.
    fn with_files(files: &[&str]) -> Self {
        let home = TempDir::new().unwrap();
        let path = home.path().join("p");
        fs::create_dir_all(path.join("Solutions")).unwrap();
        for file in files {
            fs::write(path.join(file), "").unwrap();
        }
        let mut problem = Problem::default();
        problem.info.path = path;
        problem.info.title = "Robot".into();
        Self { problem, _home: home }
    }

    fn render(&self, name: &str, content: impl AsRef<[u8]>) -> io::Result<Rendered> {
        let path = self.problem.info.path.join(name);
        fs::write(&path, content).unwrap();
        render(&self.problem, &Statement { language: None, path }, "/f")
    }
}

fn html(markdown: &str) -> String {
    Fixture::with_files(&[]).render("statement.md", markdown).unwrap().html.trim().to_owned()
}

#[track_caller]
fn assert_shows(markdown: &str, part: &str) {
    let html = html(markdown);
    assert!(html.contains(part) && !html.contains("style="), "no `{part}` in:\n{html}");
}

#[test]
fn every_delimiter_gives_mathml() {
    for inline in ["$a_1$", r"\(a_1\)", "$$$a_1$$$", "$ a_1 $", "값$a_1$은"] {
        assert_shows(inline, "<math display=\"inline\"><msub><mi>a</mi><mn>1</mn></msub></math>");
    }
    for block in ["$$a$$", r"\[a\]", "$$$$$$a$$$$$$", "> $$\n> a\n> $$"] {
        assert_shows(block, "<math display=\"block\"><mi>a</mi></math>");
    }
}

#[test]
fn operators_are_escaped_and_colours_become_attributes() {
    assert_shows("$a<b$", "<mo>&lt;</mo><mi>b</mi>");
    assert_shows(r"$\color{red} x$", "mathcolor=\"rgb(255 0 0)\"");
}

#[test]
fn prices_code_and_indices_are_not_maths() {
    assert_eq!(html("$5 and $10, $5-$10"), "<p>$5 and $10, $5-$10</p>");
    assert_eq!(html(r"`$a$` \$b\$ a\[i\]"), "<p><code>$a$</code> $b$ a[i]</p>");
    assert_shows("[x](https://example.org/$a$)", "href=\"https://example.org/$a$\"");
}

#[test]
fn maths_that_does_not_parse_is_shown_as_its_source() {
    assert_shows(r"$\nope<b$", r#"<code class="st-latex">$\nope&lt;b$</code>"#);
    assert_shows(r"$\def\a{\a\a}\a$", r">$\def\a{\a\a}\a$<");
}

#[test]
fn korean_may_touch_emphasis() {
    assert_eq!(
        html("**합(sum)**을 값**\"a\"**"),
        "<p><strong>합(sum)</strong>을 값<strong>\"a\"</strong></p>"
    );
    assert_shows("**$N$**개", "</math></strong>개");
}

#[test]
fn tables_and_footnotes_use_classes_and_ids_of_their_own() {
    assert_shows("|a|\n|-:|\n|$|x|$|", "<td class=\"st-right\"><math");
    assert_shows("a[^main]\n\n[^main]: b", "href=\"#st-main\"");
    assert_shows("a[^main]\n\n[^main]: b", "<div id=\"st-main\" class=\"st-footnote\">");
}

#[test]
fn harmless_html_stays_and_unknown_tags_are_text() {
    let kept = "<p>a<sub>1</sub><br><kbd>q</kbd></p>";
    assert_eq!(html(kept), kept);
    assert_eq!(html("vector<int> a<b and c>d"), "<p>vector&lt;int&gt; a&lt;b and c&gt;d</p>");
}

#[test]
fn active_html_does_not_stay() {
    let source = "<form><p class=card style='color:red' onclick=f()>a<script>f()</script>\
        <style>p{}</style><a href='javascript:f()'>b</a></p></form>";
    assert_eq!(html(source), "<p>ab</p>");
    assert!(!html(r"$\operatorname{<img src=x>}$").contains("<img"));
}

#[test]
fn the_title_is_not_repeated_and_headings_start_at_h2() {
    assert_eq!(html("# robot\n## In\n### N"), "<h2>In</h2>\n<h3>N</h3>");
    assert_eq!(html("# 로봇\n## 입력"), "<h2>로봇</h2>\n<h3>입력</h3>");
}

#[test]
fn a_translated_title_replaces_the_pages_own() {
    let fixture = Fixture::with_files(&[]);
    let korean = |source: &str| {
        let path = fixture.problem.info.path.join("statement.ko.md");
        fs::write(&path, source).unwrap();
        render(&fixture.problem, &Statement { language: Some("ko".into()), path }, "/f").unwrap()
    };
    let Rendered { title, html, .. } = korean("# 로봇\n## 입력");
    assert_eq!((title.as_deref(), html.trim()), (Some("로봇"), "<h2>입력</h2>"));
    for untitled in ["# 입력\n# 출력", "글\n# 입력", "## 입력"] {
        assert_eq!(korean(untitled).title, None, "{untitled}");
    }
}

#[test]
fn marks_for_samples_are_dropped_outside_code() {
    let source = "{{nextsample}}\n\n`{{nextsample}}`\n\n{{remainingsamples}}";
    assert_eq!(html(source), "<p><code>{{nextsample}}</code></p>");
}

#[test]
fn a_package_publishes_no_secret_wherever_it_lies() {
    let private = ["data/secret", "submissions/accepted", "output_validator", "generators"];
    let mut fixture = Fixture::with_files(&["problem.yaml"]);
    let mut source = String::new();
    for folder in private.iter().chain(&["statement", "data/sample"]) {
        fs::create_dir_all(fixture.problem.info.path.join(folder)).unwrap();
        fs::write(fixture.problem.info.path.join(folder).join("a.png"), "").unwrap();
        source += &format!("![](../{folder}/a.png)");
    }
    let files = fixture.render("statement/problem.md", &source).unwrap().files;
    assert_eq!(files.len(), 2);
    for folder in private {
        assert!(!files.iter().any(|file| file.path.ends_with(format!("{folder}/a.png"))));
    }

    let copy = fixture.problem.info.path.with_file_name("copy").join("problem.md");
    fs::create_dir(copy.parent().unwrap()).unwrap();
    fs::write(&copy, source).unwrap();
    let copy = Statement { language: None, path: copy };
    assert_eq!(render(&fixture.problem, &copy, "/f").unwrap().files, files);

    let unpacked =
        Statement { language: None, path: fixture.problem.info.path.join("statement/problem.md") };
    fixture.problem.info.path.set_extension("zip");
    assert_eq!(render(&fixture.problem, &unpacked, "/f").unwrap().files, files);
}

#[test]
fn local_images_and_pdfs_are_attached_once() {
    let source =
        "![](a%20b.PNG) ![](<a b.PNG>) <img src='a b.PNG'> ![](a b.PNG) [p](n.pdf) [c](x.c)";
    let Rendered { html, files, .. } =
        Fixture::with_files(&["a b.PNG", "n.pdf", "x.c"]).render("s.md", source).unwrap();
    let uses = |media_type| {
        let file = files.iter().find(|file| file.media_type == media_type).unwrap();
        html.matches(&format!("\"/f/{}\"", file.name)).count()
    };
    assert_eq!((files.len(), uses("image/png"), uses("application/pdf")), (2, 4, 1));
    assert!(html.ends_with("</a> c</p>\n"), "{html}");
}

#[test]
fn a_remote_image_is_a_link() {
    assert_shows("![map](https://example.org/a.png)", "<p><a href=\"https://example.org/a.png\"");
}

#[test]
fn secrets_and_files_outside_the_problem_are_never_attached() {
    let mut fixture = Fixture::with_files(&["../out.png", "Solutions/a.png", "1.png", "2.png"]);
    let path = fixture.problem.info.path.clone();
    std::os::unix::fs::symlink("1.png", path.join("link.png")).unwrap();
    fixture.problem.spec.cases = vec![
        Case { answer: path.join("1.png"), ..Case::default() },
        Case { answer: path.join("2.png"), sample: true, ..Case::default() },
    ];
    let source = "![](../out.png) ![](Solutions/a.png) [a](1.png) ![](link.png) ![](2.png)";
    let files = fixture.render("s.md", source).unwrap().files;
    assert!(matches!(&files[..], [file] if file.path.ends_with("2.png")), "{files:?}");

    fixture.problem.info.path.set_extension("zip");
    fs::write(&fixture.problem.info.path, "").unwrap();
    let unpacked = Statement { language: None, path: path.join("s.md") };
    assert_eq!(render(&fixture.problem, &unpacked, "/f").unwrap().files, files);
}

#[test]
fn plain_text_is_decoded_and_escaped() {
    let fixture = Fixture::with_files(&[]);
    let utf16: Vec<_> = "\u{feff}<b>한".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        fixture.render("s.txt", utf16).unwrap().html,
        "<pre class=\"st-plain\">&lt;b&gt;한</pre>"
    );
}

#[test]
fn a_whole_html_page_gives_only_its_body() {
    let fixture = Fixture::with_files(&[]);
    let page = "<!DOCTYPE html><html><title>x</title><h1>Robot</h1><p>*a*</html>";
    assert_eq!(fixture.render("s.html", page).unwrap().html, "<p>*a*</p>");
}

#[test]
fn a_pdf_of_any_size_is_linked() {
    let pdf = Fixture::with_files(&[]).render("s.pdf", vec![0; 2 << 20]).unwrap();
    assert!(pdf.html.contains(&format!("href=\"/f/{}\"", pdf.files[0].name)));
}

#[test]
fn a_statement_over_the_limit_is_an_error_naming_it() {
    let error = Fixture::with_files(&[]).render("big.md", vec![b'a'; (1 << 20) + 1]).unwrap_err();
    assert!(error.to_string().contains("big.md: a statement may be at most 1 MiB"));
}

#[test]
fn too_many_tags_or_formulas_are_an_error() {
    for crowded in [">".repeat(60_000), "$a$ ".repeat(10_001)] {
        let error = Fixture::with_files(&[]).render("big.md", crowded).unwrap_err();
        assert!(error.to_string().contains("at most 100000 tags and 10000 formulas"));
    }
}

#[test]
fn deep_nesting_keeps_its_text() {
    for opener in [">", "<div>", "- ", "*a ", "[", r"\(", "![](", "$1 "] {
        assert_shows(&format!("{}end", opener.repeat(10_000)), "end");
    }
}

#[test]
fn a_deeply_nested_formula_keeps_its_text() {
    for command in [r"\sqrt", r"\frac1", r"\not", r"\hat", r"\relax", "{"] {
        for depth in [400, 10_000] {
            let closers = if command == "{" { "}".repeat(depth) } else { String::new() };
            assert_shows(&format!("${} 7{closers}$", command.repeat(depth)), "7");
        }
    }
}

#[test]
fn languages_go_by_their_own_names() {
    let names = [Some("ko"), Some("SV"), Some("xx"), None].map(language_name);
    assert_eq!(names, ["한국어", "Svenska", "xx", "Default"]);
}
