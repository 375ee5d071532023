//! Writing pins into `problem.toml`.

use std::fs;

use encoding_rs::{EUC_KR, WINDOWS_1252};

use super::Tree;
use crate::model::Pin;
use crate::problem::write_pins;

const HEAD: &str = "reference = 'a.c'\ngenerator = { program = 'a.c', args = 'x' }\n";
const PIN: &str = "0000000000000001-00000000000000ff";
const OLD_PIN: &str = "00000000000000aa-00000000000000bb";

/// Pins the cases with these names in a file of these bytes, and returns the file's new bytes.
fn pinned(manifest: impl AsRef<[u8]>, cases: &[&str]) -> Vec<u8> {
    let tree = Tree::of("a.c").with("problem.toml", manifest);
    let problem = tree.load().unwrap();
    let pin = Pin::parse(PIN).unwrap();
    let declarations = problem.authoring.declarations.iter();
    let chosen = declarations.filter(|declared| cases.contains(&declared.case.as_str()));
    let pins: Vec<_> = chosen.map(|declared| (declared, pin)).collect();
    write_pins(&problem, &pins).unwrap();

    for declared in tree.load().unwrap().authoring.declarations {
        assert_eq!(declared.pin == Some(pin), cases.contains(&declared.case.as_str()));
    }
    fs::read(tree.root.join("problem.toml")).unwrap()
}

#[track_caller]
fn assert_pinned(before: &str, cases: &[&str], after: &str) {
    let written = pinned(format!("{HEAD}{before}"), cases);
    assert_eq!(String::from_utf8(written).unwrap(), format!("{HEAD}{after}"));
}

#[test]
fn pinning_changes_no_other_byte_in_utf8_or_a_legacy_encoding() {
    let before = format!(
        "# 달팽이 문제의 \"설정\" 파일입니다\n{HEAD}\n\
         [[cases]]\n  name = 'a'\n  args = [\n'b',\n] # it's 끝\n\n\
         # next\n[[cases]]\npin = '-' # old\nname = 'b'\n\
         [[cases]]\nname = 'c'\ncount = 2\n"
    );
    let after = before
        .replace("끝\n", &format!("끝\n  pin = \"{PIN}\"\n"))
        .replace("'-'", &format!("\"{PIN}\""))
        + &format!("pin = \"\"\"\n{PIN}\n{PIN}\n\"\"\"\n");
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{text}").replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| EUC_KR.encode(text).0.into(),
    ];
    for encode in encodings {
        assert_eq!(pinned(encode(&before), &["a", "b", "c-1", "c-2"]), encode(&after));
    }
}

#[test]
fn a_file_in_a_single_byte_encoding_keeps_its_bytes() {
    let before = format!("# Größe für café\n{HEAD}[[cases]]\nname = 'a'\n");
    let after = format!("{before}pin = \"{PIN}\"\n");
    assert_eq!(pinned(WINDOWS_1252.encode(&before).0, &["a"]), *WINDOWS_1252.encode(&after).0);
}

#[test]
fn utf16_becomes_utf8_with_a_mark_and_the_same_text() {
    let before = format!("\u{FEFF}# 달팽이\n{HEAD}[[cases]]\nname = 'a'\n").replace('\n', "\r\n");
    let after = format!("{before}pin = \"{PIN}\"\r\n");
    for byte_order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = before.encode_utf16().flat_map(byte_order).collect();
        assert_eq!(pinned(bytes, &["a"]), after.as_bytes());
    }
}

#[test]
fn other_cases_keep_their_pins_or_their_lack_of_one() {
    let first =
        format!("[[cases]]\nname = 'a'\npin = '{OLD_PIN}'\n[[cases]]\nname = 'b'\ncount = 4\n");
    assert_pinned(
        &format!("{first}pin = '{OLD_PIN}'\n"),
        &["b-3"],
        &format!("{first}pin = \"\"\"\n{OLD_PIN}\n-\n{PIN}\n\"\"\"\n"),
    );
}

#[test]
fn a_file_with_a_byte_that_would_be_lost_is_refused_untouched() {
    let table = format!("{HEAD}[[cases]]\nname = 'a'\n");
    let manifest = [b"\xEF\xBB\xBF# caf\xE9\n", table.as_bytes()].concat();
    let tree = Tree::of("a.c").with("problem.toml", &manifest);
    let problem = tree.load().unwrap();
    let pins = [(&problem.authoring.declarations[0], Pin::parse(PIN).unwrap())];
    let error = write_pins(&problem, &pins).unwrap_err();
    assert!(error.message.contains("save it as UTF-8"), "{error}");
    assert_eq!(fs::read(tree.root.join("problem.toml")).unwrap(), manifest);
}

#[test]
fn a_seed_of_64_bits_does_not_keep_a_case_from_being_pinned() {
    for seed in ["12345678901234567890", "0xDEADBEEFDEADBEEF"] {
        let table = format!("[[cases]]\nname = 'a'\nseed = {seed}\n");
        assert_pinned(&table, &["a"], &format!("{table}pin = \"{PIN}\"\n"));
    }
}

#[test]
fn an_inline_table_gets_its_pin_inline() {
    assert_pinned(
        "cases = [\n  { name = 'a' }, # first\n  {name = 'b'},\n]\n",
        &["a", "b"],
        &format!(
            "cases = [\n  {{ name = 'a', pin = \"{PIN}\" }}, # first\n  {{name = 'b', pin = \"{PIN}\"}},\n]\n"
        ),
    );
}

#[test]
fn dotted_keys_and_tables_keep_their_order() {
    let before = "run.args = 'a'\ntitle = 'b'\nrun.input = 'c'\n\
                  [[cases]]\nname = 'a'\n[build]\n[[cases]]\nname = 'b'\n";
    assert_pinned(before, &["b"], &format!("{before}pin = \"{PIN}\"\n"));
}

#[test]
fn a_file_without_a_final_line_feed_gets_none() {
    let before = "[[cases]]\nname = 'a' # last";
    assert_pinned(before, &["a"], &format!("{before}\npin = \"{PIN}\""));
}

#[test]
fn mixed_line_endings_stay_mixed() {
    let before = "[[cases]]\nname = 'a'\r\npin = '-'\n";
    assert_pinned(before, &["a"], &before.replace("'-'", &format!("\"{PIN}\"")));
}
