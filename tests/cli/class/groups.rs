//! Every member of a group gets the group's grade and feedback, or their cell stays empty.

use super::course::Course;
use super::{HALF, RIGHT, column};

const TIME: &str = "Thursday, 5 March 2026, 10:00 AM";
const ROSTER: &str =
    "Name,Group\nStudent Alpha,Red\nStudent Beta,Red\nStudent Gamma,Blue\nStudent Delta,Blue\n";

fn canvas_teams([first, second]: [&str; 2]) -> Course {
    Course::canvas(&[""; 4])
        .hand_in(&format!("{first}_101_9001_sum.c"), RIGHT)
        .hand_in(&format!("{second}_103_9002_sum.c"), HALF)
}

#[test]
fn canvas_teammates_wait_until_the_teacher_names_them() {
    for names in [["teamred", "teamblue"], ["team_1", "team_2"]] {
        let course = canvas_teams(names);
        let report = course.expect(&["10", "", "5", ""], &["owner"]);
        let lines = report["questions"][0]["answers"][0]["lines"].as_str().unwrap();
        course.decide(lines);
        course.expect_error("no listed student is called `ANOTHER MEMBER`");

        course.write("out/review.toml", "");
        let (own, other) =
            if lines.find("(101)") < lines.find("(103)") { ("102", "104") } else { ("104", "102") };
        course.decide(&lines.replacen("ANOTHER MEMBER", own, 1).replacen(
            "ANOTHER MEMBER",
            other,
            1,
        ));
        course.expect(&["10", "10", "5", "5"], &[]);
    }
}

#[test]
fn a_rosters_column_names_canvas_teammates() {
    let course = canvas_teams(["team_1", "blue"]).with_file("roster.csv", ROSTER);
    let report = course.expect(&["10", "10", "5", "5"], &[]);
    assert_eq!(report["similar"], serde_json::json!([]));
    let names = Vec::from_iter(course.feedback().into_iter().map(|(name, _)| name));
    assert_eq!(names, ["team-1_101_9001_feedback.txt", "blue_103_9002_feedback.txt"]);
    assert!(course.read("out/feedback/Beta-Student.html").contains("100"));
}

#[test]
fn canvas_is_not_given_two_grades_for_one_group() {
    let adjustment =
        "[assignments.hw]\nadjustments = [{ student = '104', points = 10, reason = 'Private' }]";
    let course = canvas_teams(["red", "blue"])
        .with_file("roster.csv", ROSTER)
        .with_file("tribunal.toml", adjustment);
    let report = course.expect(&["10", "10", "", ""], &[]);
    assert!(report["warnings"].to_string().contains("by hand: `Blue`"), "{report:#}");
    assert!(
        course
            .feedback()
            .iter()
            .all(|(_, text)| !String::from_utf8_lossy(text).contains("Private"))
    );
}

#[test]
fn moodles_teams_are_found_by_name_even_where_their_ids_are_participants_numbers() {
    for headings in ["Status,Group", "Tila,Ryhmä"] {
        let teams = ["Team Red", "Team Red", "Team_Blue", "Default group"]
            .map(|team| format!("Submitted -  - ,{team}"));
        let course = Course::moodle(headings, &teams.each_ref().map(String::as_str), TIME)
            .hand_in("Team Blue_11_assignsubmission_file/sum.c", HALF)
            .hand_in("Team Red_13_assignsubmission_file/sum.c", RIGHT)
            .hand_in("Default group_assignsubmission_file/sum.c", "int main(void) {}");
        course.expect(&["10", "10", "5", "0"], &[]);
        let comments = column(&course, "out/gradebook.csv", "Feedback comments");
        assert!(
            comments[1].contains("Student Beta") && comments[1].contains("Total: 100/100"),
            "{comments:?}"
        );
        let (name, text) = course.feedback().remove(0);
        assert_eq!(name, "Team Red_13_assignsubmission_file_feedback.txt");
        assert!(String::from_utf8(text).unwrap().contains("Feedback for Team Red"));
    }
}

#[test]
fn a_moodle_team_is_not_given_to_the_participant_with_its_number() {
    let course = Course::moodle("Status", &["Submitted"; 2], TIME)
        .with_right(&["Team Red_11_assignsubmission_file/sum.c"]);
    course.expect(&["", ""], &["owner"]);
}

#[test]
fn a_folder_may_be_named_after_the_group_or_one_member() {
    for names in [["Red", "hw-blue"], ["s2", "s3"]] {
        let course = Course::plain(&[""; 4])
            .with_file("roster.csv", ROSTER.replace("Blue", "hw blue"))
            .hand_in(&format!("{}/sum.c", names[0]), RIGHT)
            .hand_in(&format!("{}/sum.c", names[1]), HALF);
        course.expect(&["100", "100", "50", "50"], &[]);
    }
}

#[test]
fn a_tutorial_group_shares_nothing() {
    let course = Course::plain(&[""; 4]).with_file("roster.csv", ROSTER.replace("Blue", "Red"));
    course.with_right(&["s1/sum.c", "s2/sum.c"]).expect(&["100", "100", "0", "0"], &[]);
}

#[test]
fn groups_that_may_be_of_either_kind_are_asked_about() {
    let course = Course::plain(&[""; 4])
        .with_file("roster.csv", ROSTER)
        .with_right(&["s1/sum.c", "s2/sum.c", "s3/sum.c"]);
    course.answer(&course.expect(&["100", "100", "100", ""], &["owner"]), "theirs too");
    course.expect(&["100"; 4], &[]);
}

#[test]
fn the_teacher_can_state_a_group_without_any_sheet() {
    let course = Course::plain(&[]).with_right(&["pair/sum.c", "s3/sum.c"]);
    course.decide("[[decision]]\nabout = 'pair'\nowners = ['s1', 's2']");
    assert_eq!(course.run(&["grade", "--out", "out"]).code, Some(0));
    assert_eq!(column(&course, "out/grades.csv", "student"), ["s1", "s2", "s3"]);
    assert_eq!(column(&course, "out/grades.csv", "total"), ["100"; 3]);
}
