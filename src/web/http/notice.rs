//! [`Notice`] is a page that gives one message, and a link to go on with.

use askama::Template;

#[derive(Clone, Template)]
#[template(path = "notice.html")]
pub struct Notice {
    pub title: &'static str,
    pub message: String,
    /// A new password or token, which is stored nowhere else.
    pub secret: Option<String>,
    pub link_text: &'static str,
    pub link_to: String,
}
