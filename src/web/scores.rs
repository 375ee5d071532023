//! Standings from the database: the viewer's own, or those of all students.

use std::collections::HashMap;

use super::reply::Refusal;
use super::standings::{Cell, Row, Tally};
use super::store::{Account, Filter, Role};
use super::visit::Visit;

impl Visit {
    /// Those who are ranked, by id.
    pub fn students(&self) -> Result<HashMap<i64, Account>, Refusal> {
        let role = if self.app.has_accounts() { Role::Student } else { Role::Local };
        let accounts =
            self.app.store.accounts()?.into_iter().filter(|account| account.role == role);
        Ok(accounts.map(|account| (account.id, account)).collect())
    }

    pub fn standings(
        &self,
        mut tally: Tally,
        students: &HashMap<i64, Account>,
    ) -> Result<Vec<Row>, Refusal> {
        // Contests may share a problem, and then one's standings must not undo another's freeze.
        let contests = self.shelf.settings.contests.iter().filter(|_| !self.is_staff());
        let frozen: Vec<_> = contests
            .filter_map(|contest| Some((contest.frozen_since(self.now)?, &contest.problems)))
            .collect();
        self.app.store.entries(Filter::default(), |mut entry| {
            let hides = |(since, problems): &(_, &Vec<String>)| {
                entry.at >= *since && problems.iter().any(|id| id == entry.problem)
            };
            if frozen.iter().any(hides) {
                (entry.verdict, entry.score) = (None, None);
            }
            if students.contains_key(&entry.account) {
                tally.add(entry);
            }
        })?;
        tally.settle(|id| {
            self.shelf.find(id).map(|offered| offered.problem.spec.scoring.root.max_score())
        });
        Ok(tally.rows())
    }

    /// One cell for each of the tally's problems, or none if the viewer has submitted nothing.
    pub fn own_cells(&self, mut tally: Tally) -> Result<Vec<Cell>, Refusal> {
        let own = Filter { account: Some(self.account()?.id), ..Filter::default() };
        self.app.store.entries(own, |entry| tally.add(entry))?;
        Ok(tally.rows().pop().map(|row| row.cells).unwrap_or_default())
    }
}
