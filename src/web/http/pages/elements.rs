//! The small parts that several pages show: links, times and the viewer's status on a problem.

use askama::Template;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::model::ProblemInfo;
use crate::report::wording::{escape_line, fraction};
use crate::text::fold_name;
use crate::web::joiners::visible_name;
use crate::web::links;
use crate::web::service::{Contest, ScoreCell, SubmissionRecord, Viewer};

/// A link, or an option of a menu. An option has its value in `to`.
pub struct Link {
    pub text: String,
    pub to: String,
    /// Whether the link leads to the current page, or the option is selected.
    pub is_current: bool,
}

impl Link {
    pub fn new(text: &str, to: impl Into<String>) -> Self {
        Self { text: visible_name(text), to: to.into(), is_current: false }
    }

    pub fn to_problem(viewer: &Viewer, id: &str) -> Self {
        Self::new(viewer.title_of(id), links::problem(id))
    }

    pub fn to_contest(contest: &Contest) -> Self {
        Self::new(&contest.title, format!("/contests/{}", links::encode(&contest.id)))
    }

    /// Links to all submissions of this submission's author.
    pub fn to_author(submission: &SubmissionRecord) -> Self {
        Self::new(&submission.author, format!("/submissions?account={}", submission.account))
    }

    /// Links to the list of problems that have this tag.
    pub fn to_tag(tag: &str) -> Self {
        Self::new(tag, format!("/?tag={}", links::encode(&escape_line(tag))))
    }

    /// Makes a problem's option in a menu. It shows the id too, since problems may share a title.
    pub fn problem_option(ProblemInfo { id, title, .. }: &ProblemInfo) -> Self {
        let text =
            if fold_name(title) == fold_name(id) { title } else { &format!("{title} ({id})") };
        Self::new(text, id)
    }

    pub fn current_if(self, is_current: bool) -> Self {
        Self { is_current, ..self }
    }
}

/// A time in the server's zone. The page's script rewrites it in the reader's zone.
#[derive(Template)]
#[template(ext = "html", source = r#"<time datetime="{{ timestamp }}">{{ text }}</time>"#)]
pub struct Time {
    timestamp: Timestamp,
    text: String,
}

impl Time {
    pub fn new(&timestamp: &Timestamp) -> Self {
        let local = timestamp.to_zoned_datetime(TimeZone::system());
        Self { timestamp, text: local.strftime("%Y-%m-%d %H:%M:%S %Z").to_string() }
    }
}

/// A label that shows how far the viewer has come with a problem.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"{% if !text.is_empty() %}<span class="pill {{ tone }}">{{ text }}</span>{% endif %}"#
)]
pub struct StatusLabel {
    /// The CSS class that gives the label its colour.
    tone: &'static str,
    text: String,
}

impl StatusLabel {
    pub fn new(cell: ScoreCell, max_score: f64) -> Self {
        let (tone, text) = if cell.is_solved() {
            ("good", "✓ solved")
        } else if cell.pending > 0 {
            ("absent", "pending")
        } else if cell.best_score.is_some() {
            ("unsure", &*format!("tried, {}", fraction(cell.best_score, max_score)))
        } else {
            ("unsure", if cell.tries > 0 { "tried" } else { "" })
        };
        Self { tone, text: text.to_owned() }
    }
}

/// Returns the name of a language, or its id if the server no longer knows it.
pub fn language_name(viewer: &Viewer, id: &str) -> String {
    visible_name(viewer.service.language(id).map_or(id, |language| &language.name))
}
