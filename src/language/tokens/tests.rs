//! Tests of how sources are split into tokens, in the built-in languages and in added ones.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::TokenKind::{self, Comment, Keyword, Name, Number, Text};

static CATALOG: std::sync::LazyLock<Catalog> = std::sync::LazyLock::new(|| {
    let added = "
        [languages.plain]
        extensions = ['pl']
        tool = ['perl']
        run = ['{tool}']
        [languages.lua]
        extensions = ['lua']
        tool = ['lua']
        run = ['{tool}']
        syntax = { line_comments = ['--', ''], block_comments = [['--[[', ']]'], ['é', '']] }";
    Catalog::new(&toml::from_str(added).unwrap()).unwrap()
});

/// Returns the text of each token of one kind.
fn tokens_of<'a>(language: &str, text: &'a str, kind: TokenKind) -> Vec<&'a str> {
    let tokens = tokenize(text, CATALOG.named(language).unwrap());
    let wanted = tokens.iter().filter(|token| token.kind == kind);
    wanted.map(|token| &text[token.start as usize..token.end as usize]).collect()
}

#[test]
fn raw_and_long_strings_are_one_token() {
    for (language, string) in [
        ("python", "rb'''a ' \n # b'''"),
        ("java", "\"\"\"\n a \" // b\"\"\""),
        ("rust", r###"r##"a "# \"##"###),
        ("rust", r"b'\''"),
        ("cpp", r#"R"x(a )" \)x""#),
        ("go", "`a\n\\`"),
        ("javascript", r#"/["/]\//g"#),
    ] {
        assert_eq!(tokens_of(language, &format!("x = {string} + y"), Text), [string]);
    }
}

#[test]
fn templates_hold_code_and_other_templates() {
    let text = "`a${ f({ b: `c${d}` }) }e` / g / h";
    assert_eq!(tokens_of("javascript", text, Text), ["`a${", "`c${", "}`", "}e`"]);
    assert_eq!(tokens_of("javascript", text, Name), ["f", "b", "d", "g", "h"]);
}

#[test]
fn lifetimes_are_not_characters() {
    let text = "fn f<'a>(x: &'a str) { 'é' } /* a /* b */ c */";
    assert_eq!(tokens_of("rust", text, Text), ["'é'"]);
    assert_eq!(tokens_of("rust", text, Comment), ["/* a /* b */ c */"]);
}

#[test]
fn numbers_keep_separators_and_exponents_but_not_ranges() {
    assert_eq!(
        tokens_of("cpp", "1'000 + 1e-9 - 0xe-1 * .5", Number),
        ["1'000", "1e-9", "0xe", "1", ".5"]
    );
    assert_eq!(
        tokens_of("rust", "0..1_000; 2.max(3usize-4)", Number),
        ["0", "1_000", "2", "3usize", "4"]
    );
}

#[test]
fn names_may_be_in_any_script() {
    assert_eq!(
        tokens_of("python", "for 칸 in cafe\u{301}: 칸 // 2", Name),
        ["칸", "cafe\u{301}", "칸"]
    );
}

#[test]
fn an_unclosed_string_ends_with_its_line() {
    assert_eq!(tokens_of("c", "puts(\"a);\r\nreturn 0;", Keyword), ["return"]);
}

#[test]
fn an_added_language_has_its_own_syntax_or_the_defaults() {
    assert_eq!(tokens_of("lua", "--[[a\nb]] x = #y -- c", Comment), ["--[[a\nb]]", "-- c"]);
    assert_eq!(tokens_of("plain", "if x # if", Keyword), ["if"]);
}

#[test]
fn a_folder_gives_its_sources_and_headers_within_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    let long = "int x;\n".repeat(MAX_BYTES / 4);
    for (name, text) in [("a.h", "\u{feff}int a;"), ("b.txt", "b"), ("c.c", &long), ("d.c", "d")] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let [header, source] = &read_sources(folder.path(), &CATALOG)[..] else { panic!("not two") };
    assert_eq!((header.text.as_str(), header.tokens.len()), ("int a;", 3));
    assert!(source.text.len() <= MAX_BYTES && source.text.ends_with(";\n"));
}

#[test]
fn a_main_counts_unless_it_is_in_a_comment() {
    for (id, source, expected) in [
        ("c", "/*\nint main() {}\n*/", false),
        ("c", "int n; /* two\nlines */ int main() {}", true),
        ("c", "// reads cases/*\nint main() { /* none */ }", true),
        ("c", "char *all = \"cases/*\";\nint main() { /* none */ }", true),
        ("java", "class A { // static void main(String[] a) {}\n}", false),
        ("rust", "// fn main() {}", false),
        ("python", "# if __name__ == '__main__':", false),
        ("python", "a = '/*'\nif __name__ == '__main__': b = '*/'", true),
    ] {
        assert_eq!(CATALOG.named(id).unwrap().has_main(source), expected, "{source}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn tokens_cover_all_but_space(text in r#"([rRe1é칸'"`#$/*\\(){}\[\].+ \r\n-]|\$\{|R"){0,40}"#) {
        for language in CATALOG.all() {
            let mut end = 0;
            for token in tokenize(&text, language) {
                prop_assert!(token.start < token.end);
                prop_assert_eq!(text[end..token.start as usize].trim(), "");
                end = token.end as usize;
            }
            prop_assert_eq!(text[end..].trim(), "");
        }
    }
}
