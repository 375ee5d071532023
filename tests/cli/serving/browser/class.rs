//! A teacher and students, each in the browser.

use super::*;

/// Returns each row's rank, name and number solved.
fn standings(browser: &mut Browser, server: &Server) -> Vec<String> {
    browser.go(server, "/contests/spring");
    let cells = browser.texts("#standings tbody tr > :nth-child(-n + 3)");
    cells.chunks(3).map(|row| row.join(" | ")).collect()
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn a_class_joins_and_competes_and_a_rejudge_after_a_mended_case_changes_the_standings() {
    let workspace = course();
    workspace.write("tribunal.toml", contest("spring", "sum", -10));
    // The mistaken answer, which only student-b's mistaken program gives.
    workspace.write("problems/sum/cases/main/1.out", "600\n");
    let mistaken = SUM_C.replace("a + b", "a < 10 ? a + b : a * b");
    let server = Server::start(&workspace, &["--accounts"]);
    // The student uses the browser first, and then the teacher.
    let mut student = Browser::new(DESKTOP);
    student.join(&server, "Students", "student-a");
    let rival = server.student("student-b");
    assert_eq!(rival.result(rival.submit("sum", &mistaken))["verdict"], "AC");

    student.open_link(".top nav a[href='/contests']");
    student.open_link("main h2 a");
    student.open_link("#problems a");
    assert!(student.submit(SUM_C).contains("wrong answer"));
    let shown = student.eval("document.querySelector('#outcome').textContent");
    let shown = shown.as_str().unwrap();
    assert!(shown.contains("cases that failed are hidden") && !shown.contains("20 30"), "{shown}");
    assert_eq!(standings(&mut student, &server), ["1 | student-b | 1", "2 | student-a (you) | 0"]);

    workspace.write("problems/sum/cases/main/1.out", "50\n");
    let mut teacher = student;
    teacher.join(&server, "teacher", "teacher-a");
    teacher.tab_to("select[name=problem]");
    teacher.type_text("Sum");
    teacher.tab_to("#rejudge");
    teacher.leave_by(|teacher| {
        teacher.press(&[ENTER]);
        teacher.command("/alert/accept", json!({}));
    });
    assert!(teacher.texts("main p")[0].starts_with("2 submissions will be judged again"));
    let right = "accepted";
    let wrong = "wrong answer";
    for (id, now, before) in [(1, wrong, right), (2, right, wrong)] {
        teacher.go(&server, &format!("/submissions/{id}"));
        teacher.wait_until("document.querySelector('.panel[data-done]') != null");
        assert_eq!(teacher.texts(".result .pill"), [now]);
        let facts = teacher.texts("main > p.quiet").concat();
        assert!(facts.contains(&format!("before the rejudge: {before}")), "{facts}");
    }
    assert_eq!(standings(&mut teacher, &server), ["1 | student-a | 1", "2 | student-b | 0"]);
}
