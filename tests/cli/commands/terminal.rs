//! Colour, and readers that leave early.

use super::expect::Expect;
use super::fixtures::five_sums;
use crate::workspace::Ran;

#[test]
fn colour_follows_the_flag_and_then_the_environment() {
    let workspace = five_sums();
    for (flag, variables, coloured) in [
        ("auto", &[][..], false),
        ("auto", &["CLICOLOR_FORCE"], true),
        ("auto", &["CLICOLOR_FORCE", "NO_COLOR"], false),
        ("always", &["NO_COLOR"], true),
        ("never", &["CLICOLOR_FORCE"], false),
    ] {
        let mut command = workspace.command(&["judge", "sum", "subtract.c", "--color", flag]);
        command.env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1")));
        assert_eq!(Ran::of(&mut command).stdout.contains('\x1b'), coloured, "{flag} {variables:?}");
    }
}

#[test]
fn json_is_never_coloured() {
    let ran = five_sums().run(&["judge", "sum", "sum.c", "--color", "always", "--format", "json"]);
    assert_eq!(ran.row()["verdict"], "AC");
}

#[test]
fn a_closed_pipe_is_quiet_and_the_exit_code_still_tells_the_result() {
    let workspace = five_sums();
    for (arguments, code) in [
        (&["judge", "sum", "sum.c"][..], 0),
        (&["judge", "sum", "subtract.c", "--format", "json", "--report", "report.csv"], 1),
        (&["compare", "sum.c", "subtract.c"], 1),
        (&["run", "sum.c", "--input", "problems/sum/cases/t1.in"], 0),
        (&["list"], 0),
        (&["completions", "bash"], 0),
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let ran = Ran::of(workspace.command(arguments).stdout(writer));
        assert!(!ran.exits(code).stderr.contains("error"), "{ran:?}");
    }
    assert!(workspace.read("report.csv").contains(",WA,"));
}
