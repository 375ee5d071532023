//! Headless Chromium, driven through a chromedriver of the test's own on a free loopback port.
//!
//! A test fails if its browser's console ever holds an error, such as an exception or a breach of
//! the page's policy. Every wait is for a condition, never for a fixed time.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, geteuid, kill_process_group};
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::Agent;

const FLAGS: [&str; 8] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];
/// A test gives up waiting for anything after this long.
const TIMEOUT: Duration = Duration::from_secs(120);

// WebDriver's characters for keys.
pub const TAB: char = '\u{e004}';
pub const ENTER: char = '\u{e006}';
pub const ESCAPE: char = '\u{e00c}';

/// A browser with one window, which is closed when this is dropped.
pub struct Browser {
    driver: Child,
    agent: Agent,
    /// The address of the WebDriver session.
    session: String,
    folder: TempDir,
}

/// Calls `ask` until it returns something, or until the timeout.
fn eventually<T>(mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match ask() {
            None if start.elapsed() < TIMEOUT => std::thread::sleep(Duration::from_millis(25)),
            answer => return answer,
        }
    }
}

impl Browser {
    /// Starts a browser whose window is `width` pixels wide.
    pub fn new(width: u32) -> Self {
        let folder = TempDir::new().unwrap();
        let log = folder.path().join("driver.log");
        let mut command = Command::new("chromedriver");
        command.arg("--port=0").env("TMPDIR", folder.path()).process_group(0);
        command.stdin(Stdio::null()).stdout(File::create(&log).unwrap()).stderr(Stdio::null());
        let driver = command.spawn().expect("chromedriver should be installed");
        let config = Agent::config_builder().http_status_as_error(false).proxy(None);
        let agent = config.timeout_global(Some(TIMEOUT)).build().into();
        let mut browser = Self { driver, agent, session: String::new(), folder };
        let port = eventually(|| {
            let output = fs::read_to_string(&log).unwrap();
            Some(output.split_once("successfully on port ")?.1.split_once('.')?.0.to_owned())
        });
        let port = port.unwrap_or_else(|| panic!("{:?}", fs::read_to_string(&log)));
        browser.session = format!("http://127.0.0.1:{port}/session");
        let mut flags = FLAGS.map(str::to_owned).to_vec();
        flags.push(format!("--user-data-dir={}/profile", browser.folder.path().display()));
        // Chromium refuses to start its sandbox as root.
        if geteuid().is_root() {
            flags.push("--no-sandbox".to_owned());
        }
        let capabilities = json!({
            "goog:chromeOptions": { "args": flags },
            "goog:loggingPrefs": { "browser": "SEVERE" },
            "unhandledPromptBehavior": "ignore",
        });
        let opened =
            browser.command("", json!({ "capabilities": { "alwaysMatch": capabilities } }));
        browser.session += &format!("/{}", opened["sessionId"].as_str().unwrap());
        let size =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        browser.call("Emulation.setDeviceMetricsOverride", size);
        browser
    }

    pub fn open(&mut self, page: &Path) {
        assert!(page.is_file(), "{page:?}");
        self.visit(&format!("file://{}", page.display()));
    }

    /// Goes to an address, and returns when the page has loaded.
    pub fn visit(&mut self, url: &str) {
        self.command("/url", json!({ "url": url }));
    }

    pub fn eval(&mut self, expression: &str) -> Value {
        self.try_eval(expression).unwrap_or_else(|error| panic!("{expression}: {error}"))
    }

    fn try_eval(&mut self, expression: &str) -> Result<Value, String> {
        self.send("/execute/sync", &json!({ "script": format!("return {expression}"), "args": [] }))
    }

    /// Waits until an expression is true. It may fail meanwhile, while the next page is loading.
    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) {
        let met = eventually(|| self.try_eval(condition).ok().filter(|value| *value == true));
        assert!(met.is_some(), "never {condition}: {}", self.eval("document.body.innerText"));
    }

    /// Returns the text of each element that matches and is displayed.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        let texts = format!("{all}.filter(e => e.checkVisibility()).map(e => e.innerText)");
        serde_json::from_value(self.eval(&texts)).unwrap()
    }

    pub fn focus(&mut self, selector: &str) {
        self.eval(&format!("document.querySelector({}).focus()", json!(selector)));
    }

    /// Focuses a control and presses Enter, as a keyboard user does.
    pub fn activate(&mut self, selector: &str) {
        self.focus(selector);
        self.press(&[ENTER]);
    }

    /// Holds the keys down together, and lets go.
    pub fn press(&mut self, keys: &[char]) {
        let down = keys.iter().map(|key| ("keyDown", *key));
        self.send_key_events(down.chain(keys.iter().rev().map(|key| ("keyUp", *key))));
    }

    /// Types the text key by key, wherever the focus is.
    pub fn type_text(&mut self, text: &str) {
        let keys = text.chars().map(|key| if key == '\n' { ENTER } else { key });
        self.send_key_events(keys.flat_map(|key| [("keyDown", key), ("keyUp", key)]));
    }

    fn send_key_events(&mut self, events: impl Iterator<Item = (&'static str, char)>) {
        let actions: Vec<_> =
            events.map(|(kind, key)| json!({ "type": kind, "value": key })).collect();
        let keyboard = json!({ "type": "key", "id": "keyboard", "actions": actions });
        self.command("/actions", json!({ "actions": [keyboard] }));
    }

    /// Returns the errors that the console has logged since the last call.
    pub fn errors(&mut self) -> Vec<String> {
        let entries = self.command("/se/log", json!({ "type": "browser" }));
        entries.as_array().unwrap().iter().map(|entry| entry["message"].to_string()).collect()
    }

    /// Sends a command of the DevTools protocol.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.command("/goog/cdp/execute", json!({ "cmd": method, "params": params }))
    }

    /// Sends a WebDriver command, by its path within the session.
    pub fn command(&mut self, path: &str, body: Value) -> Value {
        self.send(path, &body).unwrap_or_else(|error| panic!("{path} {body}: {error}"))
    }

    fn send(&mut self, path: &str, body: &Value) -> Result<Value, String> {
        let request = self.agent.post(format!("{}{path}", self.session));
        let mut response = request.content_type("application/json").send(body.to_string()).unwrap();
        let bytes = response.body_mut().read_to_vec().unwrap();
        let value = serde_json::from_slice::<Value>(&bytes).unwrap()["value"].take();
        if response.status().is_success() { Ok(value) } else { Err(value["message"].to_string()) }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let errors = if std::thread::panicking() { Vec::new() } else { self.errors() };
        let _ = self.agent.delete(&self.session).call();
        let _ = kill_process_group(Pid::from_child(&self.driver), Signal::KILL);
        let _ = self.driver.wait();
        assert!(errors.is_empty(), "the console holds errors: {errors:#?}");
    }
}
