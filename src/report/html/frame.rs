//! The frame that makes a page's body a whole HTML document.
//!
//! Its content security policy lets only the page's own style and script run.

use askama::Template;

/// The style sheet of every page.
pub const STYLE: &str = include_str!("style.css");

#[derive(Template)]
#[template(path = "frame.html")]
pub struct Frame<'a> {
    pub title: &'a str,
    pub body: String,
    pub nonce: String,
    pub script: Option<&'a str>,
    pub more_style: &'a str,
    /// Whether the script may send requests to the page's own server.
    pub may_connect: bool,
}

impl<'a> Frame<'a> {
    pub fn new(title: &'a str, body: String) -> Self {
        // The nonce is the body's hash, so no text in the body can contain it, and equal results still
        // give equal bytes.
        let nonce = blake3::hash(body.as_bytes()).to_hex()[..32].to_owned();
        Self { title, body, nonce, script: None, more_style: "", may_connect: false }
    }

    pub fn page(&self) -> String {
        format!("{self}\n")
    }
}
