//! What marks, overrides and comments do to totals and feedback, and when they are in doubt.

use super::*;
use crate::commands::expect::Expect;

#[test]
fn a_total_waits_for_every_criterion_and_the_penalty_takes_its_share() {
    let workspace = graded_class();
    assert_eq!(cells(&workspace, "graded"), ",,,,0");
    let desk = Desk::open(&workspace, "graded");
    desk.give(0, &["style magic", "style names", "proof sound"]);
    desk.give(1, &["style", "proof sound"]);
    desk.give(2, &["style magic"]);
    desk.expect_cells(&workspace, "94,18,,,0");
    let grades = workspace.read("graded/grades.csv");
    assert!(
        grades.contains("a,Student A,a,80,9,5,94,0,0,94") && grades.contains("not marked yet"),
        "{grades}"
    );

    desk.page(0).send(&[("action", "take"), ("criterion", "style"), ("mark", "names")]);
    desk.page(1).send(&[("action", "unmark"), ("criterion", "proof")]);
    desk.expect_cells(&workspace, "98,,,,0");
}

#[test]
fn feedback_has_the_rubric_the_reason_and_the_comments_but_no_note() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    desk.give(2, &["style names", "proof"]);
    let page = desk.page(2);
    page.send(&[
        ("action", "override"),
        ("problem", "sum"),
        ("points", "50"),
        ("text", "Nearly there"),
    ]);
    page.send(&[
        ("action", "comment"),
        ("problem", "sum"),
        ("line", "3"),
        ("text", "Why <b>\n\"this\"?"),
    ]);
    page.send(&[("action", "note"), ("text", "MARKER")]);
    desk.expect_cells(&workspace, ",,51,,0");

    let html = workspace.read("graded/feedback/c.html");
    assert!(html.contains(r#"</samp>);<div class="comment""#), "{html}");
    assert!(
        html.contains("Why &#60;b&#62;\n") && html.contains("Unclear &#60;names&#62;"),
        "{html}"
    );
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(workspace.path("graded/feedback.zip")).unwrap())
            .unwrap();
    let text = std::io::read_to_string(zip.by_name("c.txt").unwrap()).unwrap();
    for expected in [
        "Total: 51/100",
        "== Style: 11/15 ==",
        "50, in place of 0: Nearly there",
        "sum.c, line 3: puts(\"-1\");\n  Why <b>",
    ] {
        assert!(text.contains(expected), "{text}");
    }
    assert!(!html.contains("MARKER") && !text.contains("MARKER"));
    assert!(workspace.read("graded/index.html").contains("MARKER"));
}

#[test]
fn editing_a_mark_changes_everybody_who_has_it() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    desk.give(0, &["style magic", "proof"]);
    desk.give(2, &["style magic", "proof"]);
    let save = |mark, text, points| {
        let fields = [
            ("action", "save-mark"),
            ("criterion", "style"),
            ("mark", mark),
            ("text", text),
            ("points", points),
        ];
        desk.page(0).try_send(&fields).status
    };
    assert_eq!(
        [save("magic", "Magic", "-3"), save("", "Too long", "-1.5"), save("", "Too long", "-1.5")],
        [200; 3]
    );
    assert_eq!(save("magic", "Magic", "3"), 400);
    assert_eq!(cells(&workspace, "graded"), "92,,12,,0");
    let settings = workspace.read("tribunal.toml");
    assert!(settings.contains("{ text = \"Magic\", points = -3 }  # the usual one"), "{settings}");
    assert_eq!(settings.matches("Too long").count(), 1, "{settings}");

    workspace.write("tribunal.toml", settings.replace("points = -3", "points = -30"));
    desk.expect_cells(&workspace, "80,,0,,0");
}

#[test]
fn one_action_marks_all_who_share_a_mistake() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    let page = desk.page(1);
    let share = capture(r#"value="(\w+)">all 2 with this mistake on sum"#, &page.text);
    page.send(&[("action", "give"), ("criterion", "style"), ("mark", "magic"), ("share", &share)]);
    page.send(&[("action", "give-none"), ("criterion", "proof"), ("share", &share)]);
    desk.expect_cells(&workspace, ",11.7,13,,0");
}

#[test]
fn marks_on_a_source_that_has_changed_leave_no_total_until_they_are_confirmed() {
    let workspace = class_without_deadline();
    let desk = Desk::open(&workspace, "graded");
    desk.give(0, &["style magic", "proof"]);
    desk.expect_cells(&workspace, "93,,,,0");
    let old_page = desk.page(0);
    drop(desk);

    grade(&workspace);
    assert_eq!(cells(&workspace, "graded"), "93,,,,0");
    workspace.write("submissions/a/sum.c", format!("{SUM_C}// mended\n"));
    grade(&workspace).prints("flagged").prints("the source has changed after it was marked");
    assert_eq!(cells(&workspace, "graded"), ",,,,0");
    assert!(!workspace.read("graded/feedback/a.html").contains("Magic numbers"));

    let desk = Desk::open(&workspace, "graded");
    let old_page = Page { client: desk.client.clone(), ..old_page };
    assert_eq!(old_page.try_send(&[("action", "confirm")]).status, 400);
    desk.page(0).send(&[("action", "confirm")]);
    desk.expect_cells(&workspace, "93,,,,0");

    let settings = workspace.read("tribunal.toml");
    workspace.write("tribunal.toml", settings.replace("marks.magic", "marks.other"));
    desk.expect_cells(&workspace, ",,,,0");
    desk.page(0).send(&[("action", "confirm")]);
    desk.expect_cells(&workspace, "95,,,,0");
}

#[test]
fn an_override_settles_work_that_could_not_be_judged() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    desk.give(3, &["style", "proof"]);
    let page = desk.page(3);
    let fields = |score| {
        [("action", "override"), ("problem", "sum"), ("points", score), ("text", "Read by hand")]
    };
    assert_eq!(page.try_send(&fields("101")).status, 400);
    page.send(&fields("25"));
    desk.expect_cells(&workspace, ",,,35,0");
    assert!(!workspace.path("graded/questions.txt").exists());
}

#[test]
fn a_groups_members_share_their_marks() {
    let workspace = graded_class();
    std::fs::remove_dir_all(workspace.path("submissions/b")).unwrap();
    let decisions = "[[decision]]\nabout = 'a'\nowners = ['a', 'b']\n[[decision]]\nabout = ['a', 'c', 'd']\nlate = false";
    workspace.write("graded/review.toml", decisions);
    let desk = Desk::open(&workspace, "graded");
    // The members are listed by their names, after c and d.
    desk.give(3, &["style magic", "proof"]);
    desk.expect_cells(&workspace, "93,93,,,0");
}

#[test]
fn marks_may_be_written_by_hand_and_a_slip_is_an_error() {
    let workspace = graded_class();
    let grade_with = |lines: &str| {
        workspace.write("graded/review.toml", format!("[marks]\n{lines}\n{DECISIONS}"));
        grade(&workspace)
    };
    grade_with(
        "1 = { about = 'Student A', criterion = 'style' }\n2 = { about = 'a', criterion = 'proof', mark = 'sound' }",
    );
    assert_eq!(cells(&workspace, "graded"), "100,,,,0");
    for (entry, error) in [
        ("about = 'nobody', note = 'x'", "`nobody` names no student"),
        ("about = 'a', criterion = 'stile'", "the rubric has `style`, `proof`"),
        ("about = 'a', criterion = 'style', mark = 'nmes'", "its marks are `magic`, `names`"),
        ("about = 'a', problem = 'sum', score = 5", "a `reason`"),
        ("about = 'a', note = 'x', score = 5", "a line of its own"),
    ] {
        grade_with(&format!("1 = {{ {entry} }}")).exits(2).prints_stderr(error);
    }
}

#[test]
fn a_rubric_that_cannot_work_is_refused() {
    let workspace = graded_class();
    for (old, new, error) in [
        ("points = -2", "points = 2", "write a negative number"),
        ("problem = \"sum\"", "problem = \"mus\"", "unknown problem"),
        ("start = 0", "start = 6", "out of range"),
    ] {
        workspace.write("tribunal.toml", SETTINGS.replace(old, new));
        grade(&workspace).exits(2).prints_stderr(error);
    }
}

#[test]
fn a_shared_action_keeps_what_only_the_others_were_given() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    desk.give(2, &["style names"]);
    let page = desk.page(1);
    let share = capture(r#"value="(\w+)">all 2 with this mistake on sum"#, &page.text);
    for criterion in ["style", "proof"] {
        page.send(&[("action", "give-none"), ("criterion", criterion), ("share", &share)]);
    }
    desk.expect_cells(&workspace, ",13.5,11,,0");
}

#[test]
fn taking_a_mark_back_restores_the_total_from_before_it() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    desk.give(0, &["style", "proof", "style magic"]);
    desk.page(0).send(&[("action", "take"), ("criterion", "style"), ("mark", "magic")]);
    desk.expect_cells(&workspace, "95,,,,0");
}

#[test]
fn a_comment_follows_its_line_and_is_replaced_only_there() {
    let workspace = class_without_deadline();
    let desk = Desk::open(&workspace, "graded");
    desk.give(2, &["style", "proof"]);
    let comment = |line, text, id| {
        let fields =
            [("action", "comment"), ("problem", "sum"), ("line", line), ("text", text), ("id", id)];
        desk.page(2).send(&fields);
    };
    comment("1", "First", "");
    let id = capture(r#"class="comment" data-id="(\w+)""#, &desk.page(2).text);
    comment("3", "Second", &id);

    let changed = "#include <stdio.h>\n\n\nint main(void) {\n  puts(\"-1\");\n}\n";
    workspace.write("submissions/c/sum.c", changed);
    assert_eq!(desk.client.form("act", &[("action", "regrade")]).status, 204);
    let text = desk.page(2).text;
    assert!(text.contains("sum.c, a line of an earlier version: First"), "{text}");
    assert_eq!(capture(r#"</samp>\);<div class="comment"[^>]*>(\w+)"#, &text), "Second");
}

#[test]
fn an_override_that_no_longer_fits_leaves_no_total() {
    let workspace = class_without_deadline();
    let desk = Desk::open(&workspace, "graded");
    desk.give(2, &["style", "proof"]);
    desk.page(2).send(&[
        ("action", "override"),
        ("problem", "sum"),
        ("points", "50"),
        ("text", "Half"),
    ]);
    desk.expect_cells(&workspace, ",,55,,0");
    drop(desk);

    let marks = workspace.read("graded/review.toml");
    for (old, new, doubt) in [
        ("of = 100", "of = 60", "maximum has changed"),
        ("problem = \"sum\"", "problem = \"old\"", "no longer graded"),
        ("\"c\", problem", "\"old\", problem", "no longer graded"),
    ] {
        workspace.write("graded/review.toml", marks.replace(old, new));
        grade(&workspace).prints("flagged");
        assert!(workspace.read("graded/grades.csv").contains(doubt));
        assert_eq!(cells(&workspace, "graded"), ",,,,0");
    }
}

#[test]
fn a_criterion_may_be_renamed_in_both_files_while_the_desk_is_open() {
    let workspace = class_without_deadline();
    let marks = "[marks]\n1 = { about = 'a', criterion = 'style' }\n2 = { about = 'a', criterion = 'proof' }";
    workspace.write("graded/review.toml", marks);
    let desk = Desk::open(&workspace, "graded");
    desk.expect_cells(&workspace, "95,,,,0");
    workspace.write("graded/review.toml", marks.replace("'proof'", "'why', mark = 'sound'"));
    let settings = workspace.read("tribunal.toml");
    workspace.write("tribunal.toml", settings.replace("rubric.proof", "rubric.why"));
    desk.expect_cells(&workspace, "100,,,,0");
}
