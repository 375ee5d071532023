//! The code editor, under real keys and a real composition.

use serde_json::Value;

use super::*;

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn the_editor_takes_keys_and_compositions() {
    let workspace = course();
    let server = Server::start(&workspace, &[]);
    let browser = &mut Browser::new(DESKTOP);
    open_empty_editor(browser, &server);
    typing_indents_undo_steps_back_and_tab_leaves_only_after_escape(browser);
    open_empty_editor(browser, &server);
    korean_shows_while_it_is_composed_and_undoes_as_one_step(browser);
}

#[test]
#[ignore = "needs chromium, chromium-driver and python3"]
fn the_editor_keeps_drafts_and_opens_files() {
    let workspace = course();
    let server = Server::start(&workspace, &[]);
    let browser = &mut Browser::new(DESKTOP);
    open_empty_editor(browser, &server);
    each_language_keeps_its_draft_over_a_reload_and_a_file_in_cp949_opens_as_its_language(
        browser, &workspace,
    );
    open_empty_editor(browser, &server);
    a_tab_follows_the_draft_that_another_saves(browser, &server);
}

/// Loads the editor afresh, empties it and leaves the focus in it.
fn open_empty_editor(browser: &mut Browser, server: &Server) {
    browser.go(server, "/problems/sum");
    browser.paste("");
    assert_eq!(code(browser), "");
}

fn code(browser: &mut Browser) -> Value {
    browser.eval("document.querySelector('#source').value")
}

fn typing_indents_undo_steps_back_and_tab_leaves_only_after_escape(browser: &mut Browser) {
    browser.type_text("int f() {\nif (x) {\ng();\n}\n}");
    let typed = "int f() {\n    if (x) {\n        g();\n    }\n}";
    assert_eq!(code(browser), typed);
    browser.wait_until("document.querySelector('.editor-numbers .current').innerText == '5'");
    assert_eq!(browser.texts(".token-keyword"), ["int", "if"]);

    browser.press(&[CONTROL, 'a']);
    let indented = format!("    {}", typed.replace('\n', "\n    "));
    for (keys, expected) in [
        (&[TAB][..], &*indented),
        (&[CONTROL, 'z'], typed),
        (&[CONTROL, 'y'], &indented),
        (&[SHIFT, TAB], typed),
        (&[ESCAPE], typed),
        (&[TAB], typed),
    ] {
        assert_eq!(browser.eval("document.activeElement.id"), "source");
        browser.press(keys);
        assert_eq!(code(browser), expected);
    }
    assert_eq!(browser.eval("document.activeElement.id"), "run");
}

fn korean_shows_while_it_is_composed_and_undoes_as_one_step(browser: &mut Browser) {
    browser.type_text("f(\"");
    for text in ["ㅎ", "하", "한"] {
        let composition = json!({ "text": text, "selectionStart": 1, "selectionEnd": 1 });
        browser.call("Input.imeSetComposition", composition);
        let painted = "document.querySelector('.token-string').innerText";
        browser.wait_until(&format!("{painted} == '\"{text}\"'"));
    }
    browser.call("Input.insertText", json!({ "text": "한" }));
    browser.type_text("\")");
    assert_eq!(code(browser), "f(\"한\")");
    browser.press(&[CONTROL, 'z']);
    assert_eq!(code(browser), "f(\"\")");
}

fn each_language_keeps_its_draft_over_a_reload_and_a_file_in_cp949_opens_as_its_language(
    browser: &mut Browser,
    workspace: &Workspace,
) {
    let language =
        |browser: &mut Browser| browser.eval("document.querySelector('#language').value");
    browser.type_text("int draft;");
    browser.focus("#language");
    browser.type_text("Py");
    assert_eq!(language(browser), "python");
    assert_ne!(code(browser), "int draft;");
    browser.paste("draft = 1");
    browser.command("/refresh", json!({}));
    assert_eq!([language(browser), code(browser)], ["python", "draft = 1"]);

    // The last syllable is in CP949 and not in EUC-KR, whose encoder here covers both.
    let comment = "// 두 수를 입력받아서 그 합을 출력합니다 똠";
    let (bytes, ..) = encoding_rs::EUC_KR.encode(comment);
    let file = workspace.write("a.c", [&*bytes, b"\r\n"].concat());
    browser.choose_file("#upload", &file);
    browser.wait_until("document.querySelector('#editor-status').innerText.startsWith('Loaded')");
    assert_eq!([language(browser), code(browser)], ["c", &format!("{comment}\n")]);
    browser.focus("#source");
    browser.press(&[CONTROL, 'z']);
    assert_eq!(code(browser), "int draft;");
}

fn a_tab_follows_the_draft_that_another_saves(browser: &mut Browser, server: &Server) {
    browser.type_text("old");
    let first = browser.call("Target.getTargetInfo", json!({}))["targetInfo"]["targetId"].take();
    let second = browser.command("/window/new", json!({ "type": "tab" }))["handle"].take();
    browser.command("/window", json!({ "handle": second }));
    browser.go(server, "/problems/sum");
    browser.paste("new");
    browser.type_text("er");
    browser.command("/window", json!({ "handle": first }));
    browser.wait_until("document.querySelector('.editor').innerText.includes('newer')");
    assert_eq!(code(browser), "newer");
    browser.press(&[CONTROL, 'z']);
    assert_eq!(code(browser), "old");
    browser.press(&[CONTROL, 'y']);
    browser.type_text("_");
    browser.command("/refresh", json!({}));
    assert_eq!(code(browser), "new_er");
}
