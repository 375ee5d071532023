//! The tour of each page that shows commands, and the checks that no command is left without one.

use super::exemptions::commands_to_run;
use super::fixtures::{
    FILLED_GRADEBOOK, assignment, canvas_class, checkout, class_of_one, class_with_stacks,
    release_archive, two_clones, unanswered_assignment,
};
use super::page::{PAGES, Page};
use super::tour::Tour;

/// Makes both a test and an entry of `TOURS` from each tour, so that every listed tour is run.
/// A tour is written as the test's name, the page, and the fields of `Tour` that it sets.
macro_rules! tours {
    ($($(#[$attribute:meta])* $name:ident: $page:literal { $($field:ident: $value:expr,)* })*) => {
        const TOURS: &[Tour] = &[$(Tour { $($field: $value,)* ..Tour::of($page) }),*];
        $(
            #[test]
            $(#[$attribute])*
            fn $name() {
                Tour { $($field: $value,)* ..Tour::of($page) }.run();
            }
        )*
    };
}

tours! {
    #[ignore = "needs python3"]
    the_readme_grades_the_bundled_class: "README.md" {
        fixtures: &[checkout],
    }

    #[ignore = "needs python3"]
    the_teachers_guide_ends_in_a_filled_gradebook: "docs/grading.md" {
        fixtures: &[unanswered_assignment, canvas_class],
        files: &[
            ("hw3/sum/cases/2.out", "-7\n"),
            ("graded/gradebook.csv", FILLED_GRADEBOOK),
            ("graded/feedback.zip", "astudent_101_9001_feedback.txt"),
            ("graded/index.html", "Student"),
        ],
    }

    #[ignore = "needs python3"]
    a_suite_ends_in_a_filled_gradebook: "docs/unit-tests.md" {
        fixtures: &[class_with_stacks],
        files: &[("starter.zip", "test_examples.py"), ("graded/gradebook.csv", "sb,One,7\n")],
    }

    #[ignore = "needs python3"]
    the_desk_opens_on_a_class_with_a_rubric: "docs/marking.md" {
        fixtures: &[assignment, canvas_class],
        failing: &["tribunal grade"],
        files: &[("graded/grades.csv", "style (rubric),method (rubric)"), ("graded/review.toml", "[marks]")],
    }

    similarity_runs_alone: "docs/similarity.md" {
        fixtures: &[checkout],
        files: &[("similar.html", "student-e")],
    }

    the_setters_guide_ends_in_a_verified_problem: "docs/setting.md" {
        files: &[
            ("problems/sum/cases/5.out", "42\n"),
            ("problems/sum/problem.toml", "\npin = "),
            ("problems/sum/cases/large/random-5.out", "\n"),
        ],
    }

    #[ignore = "needs the sanitizers' libraries"]
    a_problem_gains_cases_and_keeps_them: "docs/strengthening.md" {
        failing: &["tribunal strengthen"],
        files: &[("problems/larger/cases/stress-1.out", "\n"), ("changes.md", "There is no fault")],
    }

    a_learner_judges_runs_and_watches_a_program: "docs/practising.md" {
        sections: &["1. Judge a program", "2. Mend it"],
        failing: &["judge sum"],
        prints: &[("tribunal run", "5\n"), ("--watch", "WA  50/100")],
    }

    #[ignore = "needs python3"]
    a_learner_finds_a_small_failing_input: "docs/practising.md" {
        sections: &["3. Find a small failing input"],
        fixtures: &[checkout],
        failing: &["judge robot", "stress robot"],
        prints: &[("judge robot", "WA  79/100")],
    }

    a_learner_starts_the_judge_and_listens_for_the_companion: "docs/practising.md" {
        sections: &["4. Work in the browser", "5. Fetch problems from other judges"],
        fixtures: &[checkout],
        prints: &[("--companion", "Competitive Companion may send")],
    }

    a_learner_gets_a_verdict_from_two_clones: "docs/banks.md" {
        fixtures: &[two_clones],
        prints: &[("tribunal serve", "Serving 1 problem"), ("tribunal judge", "AC  100/100")],
    }

    a_class_is_hosted_and_backed_up: "docs/hosting.md" {
        fixtures: &[checkout],
        prints: &[("--url", "https://judge.example.edu/join?code=")],
        files: &[("monday.db", "SQLite format 3")],
    }

    #[ignore = "needs python3 and unzip"]
    the_autograder_runs_locally: "docs/assignments.md" {
        fixtures: &[assignment],
        prints: &[("cat trial", r#""score": 100"#)],
    }

    #[ignore = "needs nats-server and openssl"]
    a_worker_grades_the_class: "docs/cluster.md" {
        fixtures: &[class_of_one],
        prints: &[("tribunal grade", "student-e")],
    }

    a_solution_is_accepted_and_the_cache_cleared: "docs/command-line.md" {
        prints: &[("judge sum", "AC  100/100")],
    }

    #[ignore = "needs python3"]
    a_roster_adds_an_absent_student: "docs/downloads.md" {
        fixtures: &[assignment, canvas_class],
        prints: &[("--roster", "Student C")],
    }

    #[ignore = "needs tar and gzip"]
    the_archive_and_the_man_pages_are_installed: "docs/install.md" {
        fixtures: &[release_archive],
        files: &[
            ("~/.local/bin/tribunal", "ELF"),
            ("~/.local/share/man/man1/tribunal-judge.1", ".SH SYNOPSIS"),
        ],
    }

    reports_are_written: "docs/reports.md" {
        fixtures: &[class_of_one],
        files: &[("marks.csv", "student-e"), ("out/results.json", r#""student": "student-e""#)],
    }

    #[ignore = "needs curl and python3"]
    the_api_takes_a_submission_and_gives_its_verdict: "docs/serving.md" {
        fixtures: &[class_of_one],
        setup: Some("tribunal serve"),
        prints: &[("print(9)", r#""id": 1"#), ("wait=30", r#""problem": "robot""#)],
    }
}

#[test]
fn every_command_is_run_or_exempt() {
    let mut not_run = Vec::new();
    for page in PAGES.iter() {
        for block in &page.blocks {
            if TOURS.iter().any(|tour| tour.page == page.name && tour.covers(block)) {
                continue;
            }
            for command in commands_to_run(&page.name, block) {
                not_run.push(format!("{}: {command}", page.name));
            }
        }
    }
    assert!(not_run.is_empty(), "add a tour, or an entry in `EXEMPTIONS`, for {not_run:#?}");
}

#[test]
fn every_shell_block_is_marked_sh() {
    for page in PAGES.iter() {
        for block in &page.blocks {
            let is_misnamed =
                ["bash", "console", "shell", "zsh"].contains(&block.language.as_str());
            assert!(!is_misnamed, "{}: mark this block as `sh`:\n{}", page.name, block.text);
        }
    }
}

#[test]
fn every_tour_and_expectation_is_about_a_command_that_is_shown() {
    for tour in TOURS {
        let blocks = tour.blocks();
        let commands: Vec<_> =
            blocks.iter().flat_map(|block| commands_to_run(tour.page, block)).collect();
        assert!(!commands.is_empty(), "the tour of {} runs nothing", tour.page);

        let printing = tour.prints.iter().map(|(part, _)| part);
        for part in tour.failing.iter().chain(printing) {
            let is_shown = commands.iter().any(|command| command.contains(part));
            assert!(is_shown, "{} has no command with `{part}`", tour.page);
        }
    }
}

#[test]
fn the_learners_guide_quotes_the_robots_own_shape() {
    let blocks = Page::read("docs/practising.md").blocks;
    let shape = blocks.iter().find(|block| block.text.contains("grid M by N")).unwrap();
    assert!(include_str!("../../../problems/robot/problem.toml").contains(&shape.text));
}
