//! The practice judge in a real browser, and the steps that its users take.

mod class;
mod editor;
mod phone;
mod solving;

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::server::{PASSWORD, Server};
use crate::pages::browser::{Browser, ENTER, ESCAPE, TAB};
use crate::workspace::{SUM_C, Workspace};

const DESKTOP: u32 = 1280;
const SHIFT: char = '\u{e008}';
const CONTROL: char = '\u{e009}';

/// The problems `sum`, whose hidden case is `20 30`, and `echo`.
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

/// A contest's table. It lasts three hours, and starts so many minutes from now.
fn contest(id: &str, problem: &str, minutes: i64) -> String {
    let start = Timestamp::now() + SignedDuration::from_mins(minutes);
    format!("[contests.{id}]\nproblems = ['{problem}']\nstart = {start:.0}\nduration = '3h'\n")
}

fn product() -> String {
    SUM_C.replace("a + b", "a * b")
}

impl Browser {
    fn go(&mut self, server: &Server, path: &str) {
        self.visit(&format!("{}{path}", server.url));
    }

    /// Presses Tab until an element that matches has the focus.
    #[track_caller]
    fn tab_to(&mut self, selector: &str) {
        for _ in 0..60 {
            if self.eval(&format!("document.activeElement.matches({})", json!(selector))) == true {
                return;
            }
            if self.eval("document.activeElement.id") == "source" {
                self.press(&[ESCAPE]);
            }
            self.press(&[TAB]);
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

    /// Joins with the code on the banner's line that holds `who`.
    fn join(&mut self, server: &Server, who: &str, name: &str) {
        self.go(server, &format!("/join?code={}", server.code(who)));
        for (field, text) in [("name", name), ("password", PASSWORD)] {
            self.tab_to(&format!("input[name={field}]"));
            self.type_text(text);
        }
        self.follow("main button");
        assert_eq!(self.texts(".viewer a"), [name]);
    }

    /// Replaces the code, as pasting does.
    fn paste(&mut self, source: &str) {
        self.tab_to("#source");
        self.press(&[CONTROL, 'a']);
        self.call("Input.insertText", json!({ "text": source }));
    }

    /// Presses keys that run or submit, and returns what a screen reader is told of the result.
    fn judge_by(&mut self, keys: &[char]) -> String {
        let panel = "document.querySelector('.panel[data-done]')";
        let earlier = self.eval(&format!("{panel}?.dataset.address ?? ''"));
        self.press(keys);
        self.wait_until(&format!("{panel}.dataset.address != {earlier}"));
        self.texts("#announcer").concat()
    }

    fn submit(&mut self, source: &str) -> String {
        self.paste(source);
        self.judge_by(&[CONTROL, ENTER])
    }
}
