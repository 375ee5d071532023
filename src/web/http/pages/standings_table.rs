//! The table of standings, which the practice scoreboard and each contest's page show.

use askama::Template;

use super::elements::Link;
use crate::units::show_score;
use crate::web::http::HttpResult;
use crate::web::joiners::visible_name;
use crate::web::service::scores::{Students, ranked_students, standings};
use crate::web::service::standings::Standing;
use crate::web::service::{ScoreCell, Scoreboard, Viewer};

const ROWS_PER_PAGE: usize = 100;

#[derive(Template)]
#[template(path = "standings.html")]
pub struct StandingsTable {
    is_icpc: bool,
    /// A link for each problem. If there are none, the table shows only totals.
    columns: Vec<Link>,
    standings: Vec<Standing>,
    students: Students,
    own_account: i64,
    page: usize,
    page_count: usize,
}

/// What the table shows of one student on one problem.
struct CellView {
    /// The CSS class that gives the text its colour.
    tone: &'static str,
    text: String,
    details: Vec<String>,
}

impl StandingsTable {
    /// Makes one page of the table, counted from 1. The viewer's own row is on every page.
    pub fn new(
        viewer: &Viewer,
        scoreboard: Scoreboard,
        columns: Vec<Link>,
        page: usize,
    ) -> HttpResult<Self> {
        let is_icpc = scoreboard.is_icpc();
        let own_account = viewer.account()?.id;
        let students = ranked_students(&viewer.service)?;
        let all = standings(viewer, scoreboard, &students)?;

        let page_count = all.len().div_ceil(ROWS_PER_PAGE).max(1);
        let page = page.clamp(1, page_count);
        let mut standings = Vec::new();
        for (index, standing) in all.into_iter().enumerate() {
            if index / ROWS_PER_PAGE + 1 == page || standing.account == own_account {
                standings.push(standing);
            }
        }
        Ok(Self { is_icpc, columns, standings, students, own_account, page, page_count })
    }

    /// Returns `None` if the cell is to be left blank.
    fn view_of(&self, cell: &ScoreCell) -> Option<CellView> {
        let score = cell.best_score.map(show_score);
        let (tone, text) = match (cell.solved_minute, score) {
            (Some(minute), _) if self.is_icpc => ("good", format!("✓ {minute} min")),
            (Some(_), score) => ("good", format!("✓ {}", score.unwrap_or_default())),
            (None, Some(score)) if !self.is_icpc => {
                (if cell.best_score > Some(0.0) { "unsure" } else { "bad" }, score)
            }
            _ if cell.pending > 0 => ("unsure", "?".to_owned()),
            _ if self.is_icpc && cell.tries > 0 => ("bad", "✗".to_owned()),
            _ => return None,
        };

        let mut details = Vec::new();
        if self.is_icpc && cell.tries > 0 {
            details.push(format!(
                "{} {}",
                cell.tries,
                if cell.tries == 1 { "try" } else { "tries" }
            ));
        }
        if cell.pending > 0 {
            details.push(format!("{} pending", cell.pending));
        }
        if self.is_icpc && cell.is_first {
            details.push("first".to_owned());
        }
        Some(CellView { tone, text, details })
    }
}
