//! Random classes, written as each course system would, never get a wrong cell. With the teacher's
//! decisions, every cell is right.
//!
//! `TRIBUNAL_CLASSES=2000` tries that many classes, and `TRIBUNAL_BINARY` names a faster build to try.

mod class;
mod export;

use std::thread;

use serde_json::Value;

use super::column;
use super::course::Course;
use class::Class;
use export::{SYSTEMS, System};

const QUICK_CLASSES: u64 = 6;

/// Grades a course, and returns the report and the students' cells.
fn grade(course: &Course, system: System) -> (Value, Vec<String>) {
    let ran = course.grade_with(&["--no-advice"]);
    assert!(matches!(ran.code, Some(0 | 1)), "{system:?}: {}", ran.stderr);
    let mut cells = column(course, "out/gradebook.csv", system.heading());
    cells.drain(..usize::from(system == System::Canvas));
    (ran.json(), cells)
}

fn check(seed: u64, class: &Class, system: System) {
    let course = system.export(class);
    let (report, cells) = grade(&course, system);
    for (student, cell) in class.students.iter().zip(cells) {
        let right = system.right_cell(class, student);
        let may_wait =
            system.is_in_doubt(class, student) && cell == system.first_cell(class, student);
        assert!(
            cell == right || may_wait,
            "seed {seed}, {system:?}: {cell:?} for {right:?} of {student:?}\n{class:#?}\n{:#}",
            report["questions"]
        );
    }

    course.write("out/review.toml", system.decisions(class));
    let (report, cells) = grade(&course, system);
    let right: Vec<_> =
        class.students.iter().map(|student| system.right_cell(class, student)).collect();
    assert_eq!(report["questions"], serde_json::json!([]), "seed {seed}, {system:?}: {class:#?}");
    assert_eq!(cells, right, "seed {seed}, {system:?}: {class:#?}");
}

#[test]
fn every_cell_is_right_or_untouched_and_then_right() {
    let count =
        std::env::var("TRIBUNAL_CLASSES").map_or(QUICK_CLASSES, |count| count.parse().unwrap());
    thread::scope(|scope| {
        for system in SYSTEMS {
            scope.spawn(move || {
                (0..count).for_each(|seed| check(seed, &Class::messy(seed), system))
            });
        }
    });
}

#[test]
fn a_tidy_class_of_300_raises_no_question() {
    let class = Class::tidy(300);
    for system in SYSTEMS {
        let (report, cells) = grade(&system.export(&class), system);
        assert_eq!(report["questions"], serde_json::json!([]), "{system:?}");
        assert!(
            class.students.iter().map(|student| system.right_cell(&class, student)).eq(cells),
            "{system:?}"
        );
    }
}
