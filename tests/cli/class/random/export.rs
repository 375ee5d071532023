//! Writes a made-up class as each course system would, and says what its cells should become.

use super::class::{Class, History, Stray, Student, Work};
use crate::class::course::Course;
use crate::class::{HALF, RIGHT};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Folders,
}

pub const SYSTEMS: [System; 5] =
    [System::Canvas, System::Moodle, System::Blackboard, System::Brightspace, System::Folders];
/// Work that is on time comes on this day of March, and the deadline is that evening.
const DUE_DAY: u32 = 13;
const ENTERED_GRADE: &str = "3.33";

impl System {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Canvas => "hw (55)",
            Self::Moodle => "Grade",
            Self::Blackboard => "hw [Total Pts: 200 Score] |77",
            Self::Brightspace => "hw Points Grade <Numeric MaxPoints:200>",
            Self::Folders => "hw",
        }
    }

    fn keeps_attempts(self) -> bool {
        matches!(self, Self::Blackboard | Self::Brightspace)
    }

    pub fn export(self, class: &Class) -> Course {
        let rows: String =
            class.students.iter().map(|student| self.row(class, student) + "\n").collect();
        let course = Course::new(self.heading(), format!("{}\n{rows}", self.header(class)))
            .with_problem("add", "");
        for team in 0..class.teams.len() {
            let Some(work) = class.downloaded_work(team) else { continue };
            for (attachment, (day, name, text)) in (9000 + 10 * team..).zip(self.files(work)) {
                course.write(
                    format!("submissions/{}", self.path(class, team, day, attachment, name)),
                    text,
                );
            }
        }

        let mut rules = "[assignments.hw]\ndeadline = 2026-03-13T23:59:00Z\n".to_owned();
        if self != Self::Folders {
            rules += "late.per_day = 10\n";
        }
        let mut roster = format!(
            "Login,Section{}\n",
            if class.is_group_work && class.has_group_column { ",Group" } else { ",Note" }
        );
        for student @ Student { number, team, .. } in &class.students {
            if class.teams[*team].extension > 0 && self != Self::Moodle {
                rules += &format!("extensions.{} = '2 days'\n", login(student));
            }
            roster += &format!("login{number},S{},Team {team}\n", class.teams[*team].section);
        }
        course.with_file("tribunal.toml", rules).with_file("roster.csv", roster)
    }

    /// Returns the day, the name and the text of each file that the system keeps.
    fn files(self, work: &Work) -> Vec<(u32, &'static str, &'static str)> {
        let day = DUE_DAY + work.days_late;
        let sum = if work.sum == 100 { RIGHT } else { HALF };
        let mut files = match work.stray {
            Stray::None => vec![(day, "sum.c", sum)],
            Stray::Report => vec![(day, "sum.c", sum), (day, "report.pdf", "%PDF")],
            Stray::Text => vec![(day, "sum.c", sum), (day, "q2.txt", "Sorry")],
            Stray::SecondVersion => {
                vec![(day, "sum.c", "int main(void) {}"), (day, "sum_v2.c", sum)]
            }
        };
        let history = if self.keeps_attempts() { work.history } else { History::None };
        if history != History::None {
            files.push((DUE_DAY - 1, "sum.c", "int main(void) { return 1; }"));
        }
        if work.has_add {
            files.push((
                if history == History::OnlyMended { DUE_DAY - 1 } else { day },
                "add.c",
                RIGHT,
            ));
        }
        files
    }

    fn path(self, class: &Class, team: usize, day: u32, attachment: usize, file: &str) -> String {
        let key = self.key(class, team);
        let (owner, id) = key.rsplit_once('_').unwrap_or_default();
        match self {
            Self::Canvas => format!(
                "{owner}{}_{id}_{attachment}_{file}",
                if day > DUE_DAY + class.teams[team].extension { "_LATE" } else { "" }
            ),
            Self::Moodle => format!("{key}_assignsubmission_file/{file}"),
            Self::Blackboard => format!("HW_1_{key}_attempt_2026-03-{day}-10-00-00_{file}"),
            Self::Brightspace => {
                let member = if class.is_group_work {
                    format!(" - Student {}", sender(class, team).name)
                } else {
                    String::new()
                };
                format!("{id}-7700 - {owner}{member} - Mar {day}, 2026 1000 AM/{file}")
            }
            Self::Folders => format!("{key}/{file}"),
        }
    }

    /// Returns the key of a team's hand-in. Moodle's groups have ids that are also participants' numbers.
    fn key(self, class: &Class, team: usize) -> String {
        let sender @ Student { number, name, .. } = sender(class, team);
        match (self, class.is_group_work) {
            (Self::Canvas, false) => format!("{}student_{}", name.to_lowercase(), 100 + number),
            (Self::Canvas, true) => format!("team_{team}_{}", 100 + number),
            (Self::Moodle, false) => format!("Student {name}_{}", 10 + number),
            (Self::Moodle, true) => format!("Team {team}_{}", 10 + team),
            (Self::Brightspace, false) => format!("Student {name}_{}", 1000 + team),
            (Self::Brightspace, true) => format!("Team {team}_{}", 1000 + team),
            (Self::Blackboard | Self::Folders, false) => login(sender),
            (Self::Blackboard | Self::Folders, true) => format!("Team {team}"),
        }
    }

    fn header(self, class: &Class) -> String {
        let heading = self.heading();
        match self {
            Self::Canvas => {
                format!("Student,ID,SIS Login ID,Section,{heading}\nPoints Possible,,,,200.00")
            }
            Self::Moodle => format!(
                "Identifier,Full name,Username,Status,{}Grade,Maximum grade,Grade can be changed,\
                 Last modified (submission),Last modified (grade),Feedback comments",
                if class.is_group_work { "Group," } else { "" }
            ),
            Self::Blackboard => format!("Last Name,First Name,Username,{heading}"),
            Self::Brightspace => format!(
                "OrgDefinedId,Username,Last Name,First Name,{heading},End-of-Line Indicator"
            ),
            Self::Folders => format!("Name,Login,{heading}"),
        }
    }

    fn row(self, class: &Class, student: &Student) -> String {
        let Student { number, name, team, .. } = student;
        let cell = self.first_cell(class, student);
        let login = login(student);
        let own = &class.teams[*team];
        match self {
            Self::Canvas => {
                format!("\"{name}, Student\",{},{login},S{},{cell}", 100 + number, own.section)
            }
            Self::Moodle => {
                let extension = if own.extension > 0 {
                    " - Extension granted until: 15 March 2026 23:59"
                } else {
                    ""
                };
                let group =
                    if class.is_group_work { format!("Team {team},") } else { String::new() };
                let time = own.work.as_ref().map_or("-".to_owned(), |work| {
                    format!("{} March 2026 10:00", DUE_DAY + work.days_late)
                });
                format!(
                    "Participant {},Student {name},{login},Status{extension} -  - ,{group}{cell},200.00,Yes,{time},-,",
                    10 + number
                )
            }
            Self::Blackboard => format!("{name},Student,{login},{cell}"),
            Self::Brightspace => format!("#{},#{login},{name},Student,{cell},#", 1000 + number),
            Self::Folders => format!("Student {name},{login},{cell}"),
        }
    }

    /// Returns what a student's cell holds before it is filled.
    pub fn first_cell(self, class: &Class, student: &Student) -> &'static str {
        let awaits_grade = self == Self::Blackboard && class.teams[student.team].work.is_some();
        match (student.has_grade, awaits_grade) {
            (true, _) => ENTERED_GRADE,
            (false, true) => "Needs Grading",
            (false, false) => "",
        }
    }

    pub fn right_cell(self, class: &Class, student: &Student) -> String {
        let team = &class.teams[student.team];
        match class.downloaded_work(student.team) {
            Some(work) => {
                let days = if self == Self::Folders {
                    0
                } else {
                    work.days_late.saturating_sub(team.extension)
                };
                ((work.sum + 100 * u32::from(work.has_add)) * (10 - days) / 10).to_string()
            }
            None if team.work.is_none() && !student.has_grade => "0".to_owned(),
            None => self.first_cell(class, student).to_owned(),
        }
    }

    /// Returns whether what the system shows leaves a student's grade open. Nobody else may be asked about.
    pub fn is_in_doubt(self, class: &Class, student: &Student) -> bool {
        let lacks_groups = class.is_group_work && !class.has_group_column && self != Self::Moodle;
        let is_unnamed =
            |team| self == Self::Brightspace && class.has_namesake(sender(class, team));
        let has_namesake = self == Self::Brightspace && class.has_namesake(student);
        // Canvas would give one member's grade to a teammate who has another.
        let has_grade = if self == Self::Canvas {
            class.members(student.team).any(|member| member.has_grade)
        } else {
            student.has_grade
        };
        let Some(work) = class.downloaded_work(student.team) else {
            let shows_absence = matches!(self, Self::Moodle | Self::Blackboard);
            let has_section = (0..class.teams.len()).any(|team| {
                class.teams[team].section == class.teams[student.team].section
                    && class.downloaded_work(team).is_some()
                    && !is_unnamed(team)
            });
            return lacks_groups || has_namesake || has_grade || (!has_section && !shows_absence);
        };
        lacks_groups
            || has_grade
            || (is_unnamed(student.team) && !class.is_group_work)
            || work.stray == Stray::SecondVersion
            || (work.stray == Stray::Text && !work.has_add)
            || (self.keeps_attempts() && work.history == History::OnlyMended && work.has_add)
            || (self == Self::Canvas && work.days_late > class.teams[student.team].extension)
    }

    /// Returns a review.toml that states the truth.
    pub fn decisions(self, class: &Class) -> String {
        let mut text = String::new();
        for (index, team) in class.teams.iter().enumerate() {
            let logins: Vec<_> = class.members(index).map(login).collect();
            let Some(work) = class.downloaded_work(index) else {
                for member in class.members(index) {
                    let fact = if team.work.is_none() && !member.has_grade {
                        "absent = true"
                    } else {
                        "cell = 'keep'"
                    };
                    text += &format!("[[decision]]\nabout = '{}'\n{fact}\n", login(member));
                }
                continue;
            };
            text += &format!(
                "[[decision]]\nabout = '{}'\nowners = {logins:?}\ncell = 'replace'\n",
                self.key(class, index)
            );
            if self == Self::Canvas {
                text += &format!("late = '{} days'\n", work.days_late);
            }
            if self.keeps_attempts() && work.history == History::OnlyMended {
                text += "attempts = [1, 2]\n";
            }
            if work.stray == Stray::SecondVersion {
                text += "program.sum = 'sum_v2.c'\n";
            }
            if !work.has_add {
                text += "program.add = false\n";
            }
        }
        text
    }
}

fn login(student: &Student) -> String {
    format!("login{}", student.number)
}

/// Returns the member who handed in a team's work.
fn sender(class: &Class, team: usize) -> &Student {
    class.members(team).last().unwrap()
}
