//! Checkers that have the submission run again. The command `next` asks for another pass, whose
//! input is the rest of the case's.

use super::*;

/// Judges cases that are each given as four scripts: the submission's and the checker's for the
/// first pass, then the same for the second.
fn two_passes(interactive: bool, cases: &[[&str; 4]]) -> Value {
    let workspace = puppet_problem(&format!(
        "{}passes = 2\ninteractive = {interactive}",
        checker_table("icpc")
    ));
    let brief = if interactive { "brief;" } else { "" };
    for (number, [first, check, second, recheck]) in cases.iter().enumerate() {
        let scripts = format!("{first}\n{brief}{check}\n{second}\n{brief}{recheck}");
        add_case(&workspace, &number.to_string(), &scripts, "");
    }
    judge(&workspace)
}

#[test]
fn every_pass_must_succeed() {
    for interactive in [false, true] {
        let row = two_passes(
            interactive,
            &[
                ["say 1", "hear 1; next", "say 2", "hear 2"],
                ["say 0", "hear 1; next", "say 2", "hear 2"],
                ["say 1", "hear 1; next", "say 0", "hear 2"],
                ["say 1", "hear 1; next", "abort", "hear 2"],
                ["say 1; abort", "hear 1; next", "say 2", "hear 2"],
                ["say 1", "hear 1", "abort", "abort"],
            ],
        );
        assert_cases(&row, "AC WA WA RE RE AC");
        assert_contains(&row["cases"][2]["message"], "in pass 2");
        if interactive {
            assert_contains(&row["cases"][2]["evidence"]["transcript"], "> 1\n(pass 2)\n");
        }
    }
}

#[test]
fn the_checker_keeps_its_notes_between_passes_and_the_submission_does_not() {
    for interactive in [false, true] {
        let row = two_passes(
            interactive,
            &[
                ["", "write feedback/note 1; next", "", "need feedback/note"],
                ["write note 1; need note", "next", "need note", ""],
                ["", "need feedback/note", "", ""],
            ],
        );
        assert_cases(&row, "AC RE WA");
        assert_contains(&row["cases"][1]["message"], "in pass 2");
    }
}

#[test]
fn a_pass_too_many_or_after_a_rejection_is_je() {
    let row = two_passes(false, &[["", "next", "", "next"], ["", "next; exit 43", "", ""]]);
    assert_cases(&row, "JE JE");
    assert_contains(&row["cases"][0]["message"], "`passes`");
    assert_contains(&row["cases"][1]["message"], "nextpass.in");
}
