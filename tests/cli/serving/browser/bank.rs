//! A learner with a bank and a repository of their own, as in the guide.

use super::*;
use crate::banks::fixture::{BANK, REPOSITORY, bank, write_solved_sum};

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn a_search_by_number_leads_to_the_learners_statement_and_a_first_verdict() {
    let workspace = bank();
    write_solved_sum(&workspace);
    let server = Server::start(&workspace, &[BANK, REPOSITORY]);
    let mut browser = Browser::new(DESKTOP);
    browser.go(&server, "/");
    browser.tab_to("[type=search]");
    browser.leave_by(|browser| browser.type_text("1000\n"));
    browser.open_link("#problems tbody a");
    assert_eq!(browser.texts(".statement"), ["Add the two numbers."]);
    assert!(browser.texts("#case-origin")[0].contains("not the original judge's"));

    assert_eq!(browser.submit(SUM_C), "Submission #1: accepted, 100/100");
    browser.open_link(".top nav a[href='/']");
    assert_eq!(browser.texts("#problems .pill"), ["✓ solved"]);
}
