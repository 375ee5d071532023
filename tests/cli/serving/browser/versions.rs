//! No step that a learner takes in the editor loses a text.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

use super::*;

const STEPS: usize = 300;
/// The manual promises this many versions of each problem.
const LIMIT: usize = 100;
const END: char = '\u{e010}';
const PROBLEM: &str = "/problems/sum";

/// A learner with two tabs, and all that their editor has held.
struct Learner<'a> {
    browser: Browser,
    server: &'a Server,
    workspace: &'a Workspace,
    other_tab: Value,
    own_tab: Value,
    /// Each text once, in the order in which they were last in the editor.
    held: Vec<String>,
}

impl Learner<'_> {
    fn note_text(&mut self) {
        self.browser.wait_until("document.querySelector('.editor.enhanced') != null");
        let text = self.browser.value_of("#source");
        if text.contains("text") {
            self.held.retain(|earlier| *earlier != text);
            self.held.push(text);
        }
    }

    fn take_step(&mut self, random: &mut TestRng, number: usize) {
        let Self { browser, server, workspace, .. } = self;
        let text = format!("text {number}\n");
        match random.random_range(0..10) {
            0 | 1 => browser.paste(&text),
            2 => {
                browser.focus("#source");
                browser.press(&[CONTROL, END]);
                browser.call("Input.insertText", json!({ "text": text }));
            }
            3 => {
                browser.go(server, &format!("/submissions/{}", random.random_range(1..=2)));
                browser.leave_by(|browser| browser.click("#edit"));
                assert!(browser.value_of("#source").starts_with("text of submission"));
            }
            4 => browser.click("#reset-code"),
            5 => {
                let name = format!("file{number}.{}", ["c", "py"][random.random_range(0..2)]);
                browser.choose_file("#upload", &workspace.write(&name, &text));
                browser.wait_until(&format!(
                    "document.querySelector('#source').value == {}",
                    json!(text)
                ));
            }
            6 => {
                let language = ["c", "python"][random.random_range(0..2)];
                let select = "document.querySelector('#language')";
                browser.eval(&format!(
                    "({select}.value = '{language}', {select}.dispatchEvent(new Event('change')))"
                ));
            }
            7 => {
                let before = browser.value_of("#source");
                let language = browser.value_of("#language");
                browser.command("/refresh", json!({}));
                // The other tab may have chosen another language since.
                if browser.value_of("#language") == language {
                    assert_eq!(browser.value_of("#source"), before, "step {number}");
                }
            }
            8 => {
                browser.go(server, "/");
                browser.command("/back", json!({}));
            }
            _ => {
                std::mem::swap(&mut self.own_tab, &mut self.other_tab);
                browser.command("/window", json!({ "handle": self.own_tab }));
            }
        }
        self.note_text();
    }

    /// A text that was only added to is still there, at the start of a longer one.
    fn assert_all_can_be_recovered(&mut self, number: usize) {
        let browser = &mut self.browser;
        browser.click("#show-versions");
        let listed = browser
            .eval("[...document.querySelectorAll('#versions pre')].map(it => it.textContent)");
        let mut texts: Vec<String> = serde_json::from_value(listed).unwrap();
        assert!(texts.len() <= LIMIT);
        browser.eval("document.querySelector('#versions').close()");
        texts.push(browser.value_of("#source"));
        // What the other tab's editor holds is in sight there, and is no version yet.
        browser.command("/window", json!({ "handle": self.other_tab }));
        texts.push(browser.value_of("#source"));
        browser.command("/window", json!({ "handle": self.own_tab }));
        for held in self.held.iter().rev().take(LIMIT) {
            assert!(texts.iter().any(|text| text.starts_with(held)), "step {number} lost {held:?}");
        }
    }
}

#[test]
#[ignore = "needs chromium, chromium-driver and python3"]
fn hundreds_of_random_steps_lose_no_text() {
    let workspace = course();
    let server = Server::start(&workspace, &[]);
    for number in 1..=2 {
        server.client().judged("sum", &format!("text of submission {number}\n"));
    }
    let mut browser = Browser::new(DESKTOP);
    browser.go(&server, PROBLEM);
    let other_tab =
        browser.call("Target.getTargetInfo", json!({}))["targetInfo"]["targetId"].take();
    let own_tab = browser.command("/window/new", json!({ "type": "tab" }))["handle"].take();
    browser.command("/window", json!({ "handle": own_tab }));
    browser.go(&server, PROBLEM);

    let mut learner = Learner {
        browser,
        server: &server,
        workspace: &workspace,
        other_tab,
        own_tab,
        held: Vec::new(),
    };
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[21; 32]);
    for number in 1..=STEPS {
        learner.take_step(&mut random, number);
        if number % 50 == 0 {
            learner.assert_all_can_be_recovered(number);
        }
    }
    assert!(learner.held.len() > LIMIT, "the steps should reach the limit");
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn a_version_is_brought_back_and_a_full_storage_drops_versions_but_no_draft() {
    let workspace = course();
    let server = Server::start(&workspace, &[]);
    let mut browser = Browser::new(DESKTOP);
    browser.go(&server, "/problems/echo");
    browser.paste("int elsewhere;");
    browser.go(&server, PROBLEM);
    browser.paste("int precious;");
    browser.click("#reset-code");
    browser.command("/refresh", json!({}));
    browser.activate("#show-versions");
    browser.activate("#versions li button");
    assert_eq!(browser.value_of("#source"), "int precious;");

    browser.eval(
        "(() => { for (let size = 1 << 20, n = 0; size; ) {
            try { localStorage.setItem(`tribunal:version:0${n++}`, 'x'.repeat(size)); } catch { size >>= 1; }
        } })()",
    );
    let longer = "int longer;".repeat(50);
    browser.paste(&longer);
    browser.command("/refresh", json!({}));
    assert_eq!(browser.value_of("#source"), longer);
    browser.go(&server, "/problems/echo");
    assert_eq!(browser.value_of("#source"), "int elsewhere;");
}
