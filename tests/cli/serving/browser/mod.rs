//! The practice judge in a real browser, and the steps that its users take.
//!
//! A browser takes seconds to start, so each test takes one through several related steps.

mod bank;
mod class;
mod editor;
mod homework;
mod panes;
mod phone;
mod solving;
mod versions;

use serde_json::json;

use super::scene::{contest, product};
use super::server::{PASSWORD, Server};
use crate::pages::browser::{Browser, ENTER, ESCAPE, TAB};
use crate::workspace::{SUM_C, Workspace};

const DESKTOP: u32 = 1280;
const SHIFT: char = '\u{e008}';
const CONTROL: char = '\u{e009}';

/// Makes a workspace with the problems `sum`, whose hidden case is `20 30`, and `echo`.
fn course() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", "title = 'Sum'\nreference = 'reference.c'\n");
    workspace.write("problems/sum/reference.c", SUM_C);
    workspace.write("problems/sum/statement.md", "Print $a + b$.\n");
    workspace.write("problems/echo/problem.toml", "title = 'Echo'\n");
    for (case, input, answer) in [
        ("sum/cases/sample/1", "2 3", "5"),
        ("sum/cases/main/1", "20 30", "50"),
        ("echo/cases/1", "a", "a"),
    ] {
        workspace.write(format!("problems/{case}.in"), format!("{input}\n"));
        workspace.write(format!("problems/{case}.out"), format!("{answer}\n"));
    }
    workspace
}

impl Browser {
    fn go(&mut self, server: &Server, path: &str) {
        self.visit(&format!("{}{path}", server.url));
    }

    /// Presses Tab until an element that matches has the focus.
    #[track_caller]
    fn tab_to(&mut self, selector: &str) {
        // One question for each key keeps this quick. It gives null once the element is reached.
        let focused_id = format!(
            "document.activeElement.matches({}) ? null : document.activeElement.id",
            json!(selector)
        );
        for _ in 0..60 {
            match self.eval(&focused_id).as_str() {
                None => return,
                Some("source") => self.type_text(&format!("{ESCAPE}{TAB}")),
                Some(_) => self.press(&[TAB]),
            }
        }
        panic!("Tab does not reach {selector}");
    }

    /// Does something that leads to another page, and waits for that page.
    fn leave_by(&mut self, action: impl FnOnce(&mut Self)) {
        self.eval("window.isLeft = true");
        action(self);
        self.wait_until("!window.isLeft && document.readyState == 'complete'");
    }

    fn follow(&mut self, selector: &str) {
        self.tab_to(selector);
        self.leave_by(|browser| browser.press(&[ENTER]));
    }

    /// Does what [`Self::follow`] does, without the slow walk to the element.
    fn open_link(&mut self, selector: &str) {
        self.leave_by(|browser| browser.activate(selector));
    }

    /// Joins with the code on the banner's line that holds `who`.
    fn join(&mut self, server: &Server, who: &str, name: &str) {
        self.go(server, &format!("/join?code={}", server.code(who)));
        self.focus("input[name=name]");
        self.call("Input.insertText", json!({ "text": name }));
        self.tab_to("input[name=password]");
        self.call("Input.insertText", json!({ "text": PASSWORD }));
        self.follow("main button");
        assert_eq!(self.texts(".viewer a"), [name]);
    }

    /// Replaces the code, as pasting does.
    fn paste(&mut self, source: &str) {
        self.focus("#source");
        self.press(&[CONTROL, 'a']);
        self.call("Input.insertText", json!({ "text": source }));
    }

    fn value_of(&mut self, selector: &str) -> String {
        self.eval(&format!("document.querySelector({}).value", json!(selector)))
            .as_str()
            .unwrap()
            .to_owned()
    }

    fn click(&mut self, selector: &str) {
        self.eval(&format!("document.querySelector({}).click()", json!(selector)));
    }

    fn choose_file(&mut self, selector: &str, file: &std::path::Path) {
        let found = self.command("/element", json!({ "using": "css selector", "value": selector }));
        let picker = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.command(&format!("/element/{picker}/value"), json!({ "text": file }));
    }

    /// Presses keys that run or submit, and returns what a screen reader is told of the result.
    fn judge_by(&mut self, keys: &[char]) -> String {
        self.judge_after(|browser| browser.press(keys))
    }

    fn judge_after(&mut self, action: impl FnOnce(&mut Self)) -> String {
        let earlier =
            self.eval("[...document.querySelectorAll('.panel')].map(it => it.dataset.address)");
        action(self);
        let address = "document.querySelector('.pane[open] .panel[data-done]').dataset.address";
        self.wait_until(&format!("!{earlier}.includes({address})"));
        self.texts("#announcer").concat()
    }

    fn submit(&mut self, source: &str) -> String {
        self.paste(source);
        self.judge_by(&[CONTROL, ENTER])
    }
}
