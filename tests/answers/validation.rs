//! Tests that a solver refuses what its statement rules out, and names the line and the rule.

use crate::solve;

#[track_caller]
fn assert_refused(name: &str, input: &str, message: &str) {
    assert_eq!(solve(name, input).map_err(|error| error.to_string()), Err(message.to_owned()));
}

#[test]
fn robot_refuses_values_out_of_range() {
    for (input, message) in [
        ("0 1", "line 1: expected a number of rows from 1 to 100, found `0`"),
        ("1 101", "line 1: expected a number of columns from 1 to 100, found `101`"),
        ("1 2\n0 2", "line 2: expected a cell from 0 to 1, found `2`"),
        ("1 2\n0 0\n2 1 1", "line 3: expected a row from 1 to 1, found `2`"),
        ("1 2\n0 0\n1 3 1", "line 3: expected a column from 1 to 2, found `3`"),
        ("1 2\n0 0\n1 1 1\n1 1 5", "line 4: expected a direction from 1 to 4, found `5`"),
    ] {
        assert_refused("robot", input, message);
    }
}

#[test]
fn robot_refuses_blocked_ends_and_a_goal_out_of_reach() {
    for (poses, message) in [
        ("1 2 1\n1 1 1", "line 3: expected a free cell, found a blocked one"),
        ("1 1 1\n1 2 1", "line 4: expected a free cell, found a blocked one"),
        (
            "1 1 1\n1 3 1",
            "line 4: expected a goal that the robot can reach, found one that is walled off",
        ),
    ] {
        assert_refused("robot", &format!("1 3\n0 1 0\n{poses}"), message);
    }
}

#[test]
fn a_row_of_the_wrong_length_is_reported_at_that_row() {
    assert_refused("robot", "2 2\n0\n0 0 0", "line 2: expected a row of length 2, found 1 value");
    assert_refused(
        "robot",
        "2 2\n0 0\n\n0 0 0",
        "line 4: expected a row of length 2, found 3 values",
    );
    let expected = "line 3: expected a row of length 2 with no spaces";
    assert_refused("color-regions", "2\nRG\nRGB", &format!("{expected}, found length 3"));
    assert_refused("color-regions", "2\nRG\nR G", &format!("{expected}, found 2 values"));
    assert_refused("color-regions", "2\nRG\n", &format!("{expected}, found the end of the input"));
}

#[test]
fn color_regions_refuses_other_sizes_and_letters() {
    assert_refused("color-regions", "101", "line 1: expected a size from 1 to 100, found `101`");
    assert_refused("color-regions", "1\nr", "line 2: expected `R`, `G` or `B`, found `r`");
}

#[test]
fn snails_refuse_all_but_a_json_integer_in_range() {
    for name in ["square-snail", "triangle-snail"] {
        for n in ["0", "1001", "-1", "+4", "04", "4.5", "[4]", "99999999999999999999999"] {
            let message = format!("line 1: expected an integer from 1 to 1000, found `{n}`");
            assert_refused(name, n, &message);
        }
        assert_refused(name, "", "line 1: expected one integer, n, found the end of the input");
    }
}

#[test]
fn text_after_the_input_is_refused() {
    for (name, input, line) in [
        ("robot", "1 1\n0\n1 1 1\n1 1 1\n7", 5),
        ("color-regions", "1\nR\n7", 3),
        ("square-snail", "1\n7", 2),
        ("triangle-snail", "1\n7", 2),
    ] {
        let message = format!("line {line}: expected the end of the input, found `7`");
        assert_refused(name, input, &message);
    }
}

#[test]
fn quoted_input_is_short_and_holds_no_terminal_escapes() {
    let input = format!("\u{1b}[2J{}", "x".repeat(10_000));
    let found = solve("square-snail", &input).unwrap_err().found;
    assert_eq!(found, format!("`\\u{{1b}}[2J{}…`", "x".repeat(20)));
}
