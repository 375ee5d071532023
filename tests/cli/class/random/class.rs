//! A made-up class as it really is, whatever a course system shows of it. It has the problems `sum` and
//! `add`, each worth 100.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

#[derive(Debug)]
pub struct Class {
    pub students: Vec<Student>,
    /// Each student is in one team, which may have no other member.
    pub teams: Vec<Team>,
    pub is_group_work: bool,
    /// Whether the teacher has a roster with the groups.
    pub has_group_column: bool,
    /// Whether the teacher downloaded only the first of two sections.
    pub lacks_second_section: bool,
}

#[derive(Debug)]
pub struct Student {
    /// Ids are made from this.
    pub number: usize,
    pub name: String,
    pub team: usize,
    /// Whether somebody has already entered a grade, which Tribunal's is to replace.
    pub has_grade: bool,
}

#[derive(Debug)]
pub struct Team {
    pub section: usize,
    pub work: Option<Work>,
    /// The days by which the members' deadline is later.
    pub extension: u32,
}

#[derive(Debug)]
pub struct Work {
    /// The score on `sum`, which is 50 or 100.
    pub sum: u32,
    pub has_add: bool,
    /// The days from the class's deadline to the last attempt.
    pub days_late: u32,
    pub history: History,
    pub stray: Stray,
}

/// What came before the last attempt. Only some systems keep it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum History {
    None,
    Worse,
    /// The last attempt has only `sum`, and `add` is in the first.
    OnlyMended,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stray {
    None,
    Report,
    /// A `q2.txt`, which is no program.
    Text,
    /// A worse `sum.c`, beside the real program in `sum_v2.c`.
    SecondVersion,
}

/// Returns a name of letters alone.
fn name_of(number: usize) -> String {
    let letters: String =
        format!("{number:03}").bytes().map(|digit| char::from(digit - b'0' + b'a')).collect();
    format!("N{letters}")
}

impl Class {
    pub fn messy(seed: u64) -> Self {
        let mut random = TestRng::from_seed(
            RngAlgorithm::XorShift,
            &[(seed + 1).to_le_bytes(), *b"tribunal"].concat(),
        );
        (0..20).for_each(|_| _ = random.next_u32());
        let mut below = |bound: u32| (random.next_u32() >> 8) % bound;
        let mut class = Self {
            students: Vec::new(),
            teams: Vec::new(),
            is_group_work: below(3) == 0,
            has_group_column: below(2) == 0,
            lacks_second_section: below(4) == 0,
        };
        for team in 0..3 + below(4) as usize {
            for _ in 0..if class.is_group_work { 1 + below(3) } else { 1 } {
                let number = class.students.len();
                let namesake = if number > 0 && below(8) == 0 {
                    below(number as u32) as usize
                } else {
                    number
                };
                class.students.push(Student {
                    number,
                    name: name_of(namesake),
                    team,
                    has_grade: below(8) == 0,
                });
            }
            let work = Work {
                sum: 50 + 50 * below(2),
                has_add: below(4) > 0,
                days_late: below(8).saturating_sub(4),
                history: [History::None, History::None, History::Worse, History::OnlyMended]
                    [below(4) as usize],
                stray: [Stray::Report, Stray::Text, Stray::SecondVersion]
                    .get(below(9) as usize)
                    .map_or(Stray::None, |&stray| stray),
            };
            // The first team has handed in, so that there is a download.
            let section = if team == 0 { 1 } else { 1 + below(2) as usize };
            let work = (team == 0 || below(5) > 0).then_some(work);
            class.teams.push(Team { section, work, extension: if below(5) == 0 { 2 } else { 0 } });
        }
        class
    }

    /// Makes a class in which all are on time, and a few hand in nothing or only one problem.
    pub fn tidy(size: usize) -> Self {
        let team = |number: usize| {
            let sum = if number.is_multiple_of(3) { 50 } else { 100 };
            let history = if number.is_multiple_of(4) { History::Worse } else { History::None };
            let work =
                Work { sum, has_add: number % 7 != 1, days_late: 0, history, stray: Stray::Report };
            Team { section: 1 + number % 2, work: (number % 20 != 5).then_some(work), extension: 0 }
        };
        let student =
            |number| Student { number, name: name_of(number), team: number, has_grade: false };
        Self {
            students: (0..size).map(student).collect(),
            teams: (0..size).map(team).collect(),
            is_group_work: false,
            has_group_column: false,
            lacks_second_section: false,
        }
    }

    pub fn members(&self, team: usize) -> impl Iterator<Item = &Student> {
        self.students.iter().filter(move |student| student.team == team)
    }

    pub fn is_downloaded(&self, team: usize) -> bool {
        !self.lacks_second_section || self.teams[team].section == 1
    }

    /// Returns a team's work, if the download has it.
    pub fn downloaded_work(&self, team: usize) -> Option<&Work> {
        self.teams[team].work.as_ref().filter(|_| self.is_downloaded(team))
    }

    pub fn has_namesake(&self, student: &Student) -> bool {
        self.students.iter().filter(|other| other.name == student.name).count() > 1
    }
}
