//! Tests of reading a download. Each builds its own, and reads it as a folder, as a zip or as both.

use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use tempfile::TempDir;
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;

use super::*;
use crate::cache::Cache;
use crate::config::Config;
use crate::language::Catalog;
use crate::model::{CourseSystem, MatchedWork};

type Files<'a> = [(&'a str, &'a [u8])];

const PY: &[u8] = b"print(5)\n";
const OTHER_PY: &[u8] = b"print(6)\n";

fn pack(files: &Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, contents) in files {
        zip.start_file(*name, stored).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Replaces every `old` in `bytes` with `new`, which has the same length.
fn overwrite(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(start) = memchr::memmem::find(&bytes, old) {
        bytes[start..start + old.len()].copy_from_slice(new);
    }
    bytes
}

/// A temporary folder with a cache, and the problems that its downloads are matched to.
struct Fixture {
    home: TempDir,
    cache: Cache,
    problems: Vec<Problem>,
}

impl Fixture {
    fn new(ids: &[&str]) -> Self {
        let home = TempDir::new().unwrap();
        let cache = Cache::open(&home.path().join("cache")).unwrap();
        let problem = |id: &&str| {
            let mut problem = Problem::default();
            problem.info.id = (*id).to_owned();
            problem
        };
        Self { home, cache, problems: ids.iter().map(problem).collect() }
    }

    fn read(&self, name: &str) -> Download {
        self.read_with_warnings(name).0
    }

    fn read_with_warnings(&self, name: &str) -> (Download, String) {
        let catalog = Catalog::new(&Config::default()).unwrap();
        let names = ProblemNames::new(&self.problems, &["broken"]);
        let context = IntakeContext {
            problems: &self.problems,
            names,
            catalog: &catalog,
            cache: &self.cache,
        };
        let mut warnings = Vec::new();
        let download = read_download(&self.home.path().join(name), &context, &mut warnings);
        (download.unwrap(), warnings.join("\n"))
    }

    /// Adds the files to the folder `class`, and reads that as a download.
    fn folder(&self, files: &Files) -> Download {
        for (name, contents) in files {
            let path = self.home.path().join("class").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, contents).unwrap();
        }
        self.read("class")
    }

    fn zip(&self, bytes: &[u8]) -> Download {
        fs::write(self.home.path().join("class.zip"), bytes).unwrap();
        self.read("class.zip")
    }

    #[track_caller]
    fn expect_folder(&self, files: &Files, expected: &[&str]) {
        assert_eq!(rows(&self.folder(files)), expected);
    }

    /// Checks the rows as a folder, as a zip, and as a zip with a wrapper folder.
    #[track_caller]
    fn expect(&self, files: &Files, expected: &[&str]) -> Download {
        let names: Vec<_> = files.iter().map(|(name, _)| format!("week 3/{name}")).collect();
        let wrapped: Vec<_> =
            names.iter().zip(files).map(|(name, file)| (&**name, file.1)).collect();
        assert_eq!(rows(&self.zip(&pack(files))), expected, "zipped");
        assert_eq!(rows(&self.zip(&pack(&wrapped))), expected, "wrapped");
        let download = self.folder(files);
        assert_eq!(rows(&download), expected);
        download
    }
}

/// Returns the names of a submission's files joined by `+`, or a word for why there are none.
fn cell(handed: &MatchedWork) -> String {
    match handed {
        MatchedWork::Found { path, .. } => {
            let walk = WalkDir::new(path).sort_by_file_name().into_iter().map(Result::unwrap);
            let files = walk.filter(|entry| !entry.file_type().is_dir());
            files.map(|file| file.file_name().display().to_string()).collect::<Vec<_>>().join("+")
        }
        MatchedWork::Missing(_) => "nothing".to_owned(),
        MatchedWork::Ambiguous(_) => "ambiguous".to_owned(),
        MatchedWork::Unreadable(_) => "unreadable".to_owned(),
    }
}

/// Returns a line for each attempt: the student's key, and what is there for each problem.
fn rows(download: &Download) -> Vec<String> {
    let mut rows = Vec::new();
    for HandIn { student, attempts, .. } in &download.hand_ins {
        for attempt in attempts {
            assert!(
                attempt.files.iter().all(|file| file.used_for.is_empty() == file.ignored.is_some())
            );
            let cells: Vec<_> = attempt.work.iter().map(cell).collect();
            rows.push(format!("{}: {}", student.key, cells.join(", ")));
        }
    }
    rows
}

#[track_caller]
fn assert_unreadable(download: &Download, student: usize, cause: &str) {
    let handed = &download.hand_ins[student].attempts[0].work[0];
    assert!(matches!(handed, MatchedWork::Unreadable(why) if why.contains(cause)), "{handed:?}");
}

mod layouts {
    use super::*;

    #[test]
    fn canvas_files_get_their_real_names_back() {
        let files: &Files = &[
            ("studenta_101_9001_Adder-2.java", b"class Adder { static void main() { Util.f(); } }"),
            ("studenta_101_9002_Util-1.java", b"class Util {}"),
            ("student_b_LATE_102_9003_lab-1.c", b"#include \"util.h\"\nint main() {}"),
            ("student_b_LATE_102_9004_util-1.h", b""),
            ("student_b_LATE_102_9005_Makefile-1", b""),
            ("studentc_103_link.html", b""),
        ];
        let expected = [
            "student_b_102: Makefile+lab.c+util.h",
            "studenta_101: Adder.java+Util.java",
            "studentc_103: unreadable",
        ];
        let fixture = Fixture::new(&["sum"]);
        let download = fixture.expect(files, &expected);
        let [late, timely, _] = &download.hand_ins[..] else { panic!() };
        assert_eq!(download.system, CourseSystem::Canvas);
        assert!(late.attempts[0].marked_late && !timely.attempts[0].marked_late);
        assert_eq!(timely.feedback_name.as_deref(), Some("studenta_101_9001_feedback.txt"));
    }

    #[test]
    fn a_number_in_a_problems_name_is_not_an_upload_number() {
        let files: &Files = &[("a_1_7_lab-1.py", PY), ("a_1_8_lab-2-1.py", PY)];
        Fixture::new(&["lab-1", "lab-2"]).expect(files, &["a_1: lab-1.py, lab-2.py"]);
    }

    /// Returns the students that files of these names are taken to be by, and the warnings.
    fn students(names: &[&str]) -> (Vec<String>, String) {
        let fixture = Fixture::new(&["sum", "max"]);
        fixture.folder(&Vec::from_iter(names.iter().map(|name| (*name, PY))));
        let (download, warnings) = fixture.read_with_warnings("class");
        (download.hand_ins.into_iter().map(|hand_in| hand_in.student.key).collect(), warnings)
    }

    #[test]
    fn names_that_canvas_would_not_write_merge_no_students() {
        let (keys, warning) = students(&["alpha_2026_101_sum.c", "beta_2026_102_sum.c"]);
        assert_eq!(keys, ["alpha_2026_101", "beta_2026_102"]);
        assert!(warning.contains("two students with one id"), "{warning}");
        let (keys, warning) = students(&["CS_101_7001_sum.c", "CS_101_7002_max.c"]);
        assert_eq!(keys, ["CS_101_7001", "CS_101_7002"]);
        assert_eq!(warning, "");
    }

    #[test]
    fn a_canvas_download_with_one_name_throughout_gets_a_warning() {
        let (keys, warning) = students(&["cs_101_7001_sum.c", "cs_101_7002_max.c"]);
        assert!(keys == ["cs_101"] && warning.contains("all are by `cs`"), "{warning}");
        assert_eq!(students(&["alpha_101_7001_sum.c", "beta_102_7002_max.c"]).1, "");
    }

    #[test]
    fn a_students_loose_files_stay_together() {
        for (names, key) in [
            (["sa_max.c", "sa_sum (1).c"], "sa"),
            (["sa-max.c", "sa-sum.c"], "sa"),
            (["max sa.c", "sum sa(2).c"], "sa"),
            (["Sa_sum.c", "sa_max.c"], "Sa"),
        ] {
            assert_eq!(students(&names).0, [key]);
        }
    }

    #[test]
    fn a_lone_letter_after_a_hyphen_is_part_of_the_students_name() {
        let files: &Files = &[("student-a.py", PY), ("student-b-p1.py", PY)];
        let download = Fixture::new(&["a", "p1"]).folder(files);
        let keys = download.hand_ins.iter().map(|hand_in| &hand_in.student.key);
        assert_eq!(Vec::from_iter(keys), ["student-a", "student-b"]);
    }

    #[test]
    fn moodle_may_use_folders_or_not() {
        let files: &Files = &[
            ("Student\u{2005}A_11_assignsubmission_file_/sum.py", PY),
            ("Student B_12_assignsubmission_file/sum.py", PY),
            ("Student C_13_assignsubmission_file_sum.py", PY),
        ];
        let expected = ["Student A_11: sum.py", "Student B_12: sum.py", "Student C_13: sum.py"];
        let fixture = Fixture::new(&["sum"]);
        let download = fixture.expect(files, &expected);
        let name = download.hand_ins[1].feedback_name.as_deref();
        assert_eq!(name, Some("Student B_12_assignsubmission_file_feedback.txt"));
    }

    #[test]
    fn blackboard_attempts_stay_apart() {
        let files: &Files = &[
            ("HW_3_s_a_attempt_2026-03-01-10-00-00_sum.py", PY),
            ("HW_3_s_a_attempt_2026-03-01-10-00-00.txt", b"Name: Student A (s_a)\n"),
            ("HW_3_s_a_attempt_2026-03-02-10-00-00_robot.py", PY),
            ("HW_3_sb_attempt_2026-03-01-11-00-00_sum.py", PY),
        ];
        let expected = ["s_a: sum.py, nothing", "s_a: nothing, robot.py", "sb: sum.py, nothing"];
        let first = &Fixture::new(&["sum", "robot"]).expect(files, &expected).hand_ins[0];
        assert_eq!(first.student.name, "Student A");
        assert_eq!(first.attempts[1].time.unwrap().to_string(), "2026-03-02T10:00:00");
    }

    #[test]
    fn a_checkout_is_used_in_place_and_tells_its_login() {
        let fixture = Fixture::new(&["sum"]);
        let files: &Files = &[
            ("hw-3-one/sum.py", PY),
            ("hw-3-one/.git/HEAD", b""),
            ("hw-3-one/.git/config", b""),
            ("hw-3-two/README.md", b""),
        ];
        let first = &fixture.expect(files, &["hw-3-one: sum.py", "hw-3-two: nothing"]).hand_ins[0];
        assert!(first.student.ids.contains(&"one".to_owned()));
        assert_eq!(first.attempts[0].files.len(), 2);
        let path = fixture.home.path().join("class/hw-3-one/sum.py");
        assert_eq!(
            first.attempts[0].work,
            [MatchedWork::Found { path, shown: "hw-3-one/sum.py".into(), entry: None }]
        );
    }

    #[test]
    fn a_student_may_be_one_file_or_one_zip() {
        let zip = pack(&[("work/main.py", PY)]);
        let files: &Files = &[
            ("student-a.py", PY),
            ("student-b.zip", &zip),
            ("student-c_sum.py", PY),
            ("list.csv", b""),
        ];
        let expected =
            ["student-a: student-a.py", "student-b: main.py", "student-c: student-c_sum.py"];
        assert_eq!(Fixture::new(&["sum"]).expect(files, &expected).unowned_files.len(), 1);
    }

    #[test]
    fn the_only_student_is_not_a_wrapper() {
        let files: &Files = &[("student-a/sum/main.py", PY), ("student-a/robot/main.py", PY)];
        let fixture = Fixture::new(&["sum", "robot"]);
        let download = fixture.folder(files);
        assert_eq!(rows(&download), ["student-a: main.py, main.py"]);
    }

    #[test]
    fn the_only_students_own_folders_are_not_students() {
        for [one, other] in [["part1", "Part 2"], ["code", "docs"], ["q1", "mine"]] {
            let sum = format!("student-a/{one}/sum.py");
            let robot = format!("student-a/{other}/robot.py");
            Fixture::new(&["sum", "robot"])
                .expect_folder(&[(&sum, PY), (&robot, PY)], &["student-a: sum.py, robot.py"]);
        }
        let files: &Files = &[("hw/q1234567/sum.py", PY), ("hw/q7654321/sum.py", PY)];
        Fixture::new(&["sum"]).expect_folder(files, &["q1234567: sum.py", "q7654321: sum.py"]);
    }

    #[test]
    fn a_class_that_may_be_one_students_folders_gets_a_warning() {
        let fixture = Fixture::new(&["sum", "robot"]);
        fixture.folder(&[("outer/easy/sum.py", PY), ("outer/hard/robot.py", PY)]);
        let warning = fixture.read_with_warnings("class").1;
        assert!(
            warning.starts_with("`outer` is taken to hold the students `easy`, `hard`"),
            "{warning}"
        );
        fixture.folder(&[("outer/hard/sum.py", PY)]);
        assert_eq!(fixture.read_with_warnings("class").1, "");
    }

    #[test]
    fn one_file_each_may_lie_in_a_wrapper() {
        let expected = ["student-a: student-a.py", "student-b: student-b.py"];
        let wrapped: &Files = &[("week 3/student-a.py", PY), ("week 3/student-b.py", PY)];
        assert_eq!(rows(&Fixture::new(&["sum"]).zip(&pack(wrapped))), expected);
        let named: &Files =
            &[("hw3 submissions/student-a.py", PY), ("hw3 submissions/student-b.py", PY)];
        Fixture::new(&["sum"]).expect_folder(named, &expected);
    }

    #[test]
    fn korean_names_are_read_in_any_form() {
        let fixture = Fixture::new(&["달팽이문제"]);
        let name: String = "학생가/달팽이문제.py".nfd().collect();
        fixture.expect(
            &[(&name, PY), ("학생나/x.py", PY)],
            &["학생가: 달팽이문제.py", "학생나: x.py"],
        );
        let korean = encoding_rs::EUC_KR.encode("달팽이문제").0;
        let zip = overwrite(pack(&[("a/XXXXXXXXXX.py", PY)]), b"XXXXXXXXXX", &korean);
        assert_eq!(rows(&fixture.zip(&zip)), ["a: 달팽이문제.py"]);
    }
}

mod names {
    use super::*;

    #[test]
    fn titles_aliases_patterns_and_decorations_match() {
        let mut fixture = Fixture::new(&["snail", "square-snail"]);
        fixture.problems[0].info.title = "Slow Walk".to_owned();
        fixture.problems[1].info.aliases = vec!["Box".to_owned(), "q2*.py".to_owned()];
        let files: &Files = &[
            ("a/slow_walk.py", PY),
            ("a/BOX.py", PY),
            ("b/snail (1).py", PY),
            ("b/Q2b.py", PY),
            ("c/snail.py.txt", PY),
            ("c/hw3_SquareSnail.py", PY),
            ("d/snail/snail.py", PY),
            ("d/snail/box.py", PY),
        ];
        let expected = [
            "a: slow_walk.py, BOX.py",
            "b: snail (1).py, Q2b.py",
            "c: snail.py, hw3_SquareSnail.py",
            "d: snail.py, box.py",
        ];
        fixture.expect(files, &expected);
    }

    #[test]
    fn only_a_star_is_special_in_an_alias() {
        let mut problem = Problem::default();
        problem.info.id = "sum".to_owned();
        problem.info.aliases = ["Q[1]?*", "{a}\\*-*z", "**/x"].map(String::from).into();
        let names = ProblemNames::new(&[problem], &[]);
        for name in ["q[1]?.py", "Q[1]? final.py", "{a}\\z.py", "{A}\\ to Z.py"] {
            assert_eq!(names.find(name, false), Some(0), "{name}");
        }
        for name in ["q1x.py", "q[1]x.py", "az.py", "{a}z.py", "x.py"] {
            assert_eq!(names.find(name, false), None, "{name}");
        }
    }

    #[test]
    fn helpers_go_only_with_the_files_that_need_them() {
        let files: &Files = &[
            ("a/sum.c", b"#include \"shared.h\"\nint main() {}"),
            ("a/shared.h", b""),
            ("a/shared.c", b""),
            ("a/robot.c", b"int main() {}"),
            ("b/sum.py", b"import shared"),
            ("b/robot.py", b"from shared import f\nprint(sum([]))"),
            ("b/shared.py", b""),
            ("b/test_sum.py", b"import sum"),
        ];
        let expected =
            ["a: shared.c+shared.h+sum.c, robot.c", "b: shared.py+sum.py, robot.py+shared.py"];
        Fixture::new(&["sum", "robot"]).expect(files, &expected);
    }

    #[test]
    fn a_go_file_with_its_own_main_is_not_a_helper() {
        let files: &Files = &[
            ("a/sum.go", b"package main\nfunc main() { add(); solve() }\n"),
            ("a/add.go", b"package main\nfunc add() {}\n"),
            ("a/robot.go", b"package main\nfunc solve() {}\nfunc main() { solve() }\n"),
        ];
        Fixture::new(&["sum", "robot"]).expect_folder(files, &["a: add.go+sum.go, robot.go"]);
    }

    #[test]
    fn a_name_that_only_starts_like_a_test_is_no_test() {
        let files: &Files =
            &[("a/Testa_sum.py", PY), ("a/sum_old.py", OTHER_PY), ("b/Testa_hw1.py", PY)];
        let expected = ["a: ambiguous, nothing", "b: ambiguous, ambiguous"];
        Fixture::new(&["sum", "robot"]).expect(files, &expected);
    }

    #[test]
    fn an_unclear_submission_is_neither_guessed_nor_counted_as_missing() {
        let files: &Files = &[
            ("a/sum.py", PY),
            ("a/sum (1).py", OTHER_PY),
            ("b/sum.py", PY),
            ("b/second.py", PY),
            ("c/sum.py", PY),
            ("c/rest.rar", b""),
            ("d/sum.py", PY),
            ("d/sum (1).py", PY),
            ("d/report.pdf", b""),
        ];
        let expected = [
            "a: ambiguous, nothing",
            "b: sum.py, ambiguous",
            "c: sum.py, unreadable",
            "d: sum (1).py, nothing",
        ];
        Fixture::new(&["sum", "robot"]).expect(files, &expected);
    }

    #[test]
    fn a_lone_problem_takes_any_source_but_another_problems() {
        let mut fixture = Fixture::new(&["sum"]);
        fixture.problems[0].info.path = fixture.home.path().join("sum");
        for id in ["sum", "robot"] {
            fs::create_dir_all(fixture.home.path().join(id).join("cases")).unwrap();
        }
        let files: &Files = &[
            ("a/mine.py", PY),
            ("b/robot.py", PY),
            ("b/broken.py", PY),
            ("c/one.py", PY),
            ("c/two.py", OTHER_PY),
        ];
        fixture.expect(files, &["a: mine.py", "b: nothing", "c: ambiguous"]);
    }

    #[test]
    fn an_edited_file_is_staged_afresh() {
        let fixture = Fixture::new(&["sum"]);
        for contents in [PY, OTHER_PY] {
            let download = fixture.folder(&[("a/sum.py.txt", contents)]);
            let MatchedWork::Found { path, .. } = &download.hand_ins[0].attempts[0].work[0] else {
                panic!()
            };
            assert_eq!(fs::read(path).unwrap(), contents);
        }
    }
}

mod dependencies {
    use super::*;

    /// Returns the files taken for `sum`, and after `@` the entry that the builder is given.
    fn for_sum(files: &[(&str, &str)]) -> String {
        let names: Vec<_> = files.iter().map(|(name, _)| format!("a/{name}")).collect();
        let files = names.iter().zip(files).map(|(name, file)| (&**name, file.1.as_bytes()));
        let fixture = Fixture::new(&["sum", "max"]);
        let download = fixture.folder(&Vec::from_iter(files.chain([("b/sum.py", PY)])));
        match &download.hand_ins[0].attempts[0].work[0] {
            one @ MatchedWork::Found { entry: Some(entry), .. } => {
                format!("{} @{entry}", cell(one))
            }
            other => cell(other),
        }
    }

    #[test]
    fn a_file_that_is_only_mentioned_is_not_needed() {
        let others = ["max.c", "max.py", "max.rs", "max.js", "main.py"].map(|name| (name, "todo"));
        for file in [
            ("hw3_sum.py", "# as in \"max.c\", once \"main.py\"\n# import max"),
            ("hw3_sum.py", "\"\"\"\nimport max\nfrom main import f\n\"\"\""),
            ("hw3_sum.py", "print('max.c', \"max.py\", 'max', 'import main')"),
            ("hw3_sum.py", "from numpy import max\nimport sys as main\nprint(1 % mod, max(1, 2))"),
            ("sum.c", "#include <stdio.h> // as in \"max.c\"\nint main() { puts(\"max.c\"); }"),
            ("sum.c", "/*\n#include \"max.c\"\n*/ int main() {}"),
            ("sum.rs", "use std::cmp::max; // mod max;\nfn main() {}"),
            ("sum.js", "const { max } = require('lib'); // require('./max')\nlog('max.js')"),
        ] {
            assert_eq!(for_sum(&[&others[..], &[file]].concat()), file.0, "{}", file.1);
        }
    }

    #[test]
    fn every_way_of_importing_brings_the_file() {
        for (user, text, used) in [
            ("sum.py", "try: import os, aid\nexcept: pass", "aid.py"),
            ("sum.py", "from kit import (\n    aid,\n)", "kit/aid.py"),
            ("sum.py", "from kit.aid import f", "kit/aid.py"),
            ("sum.py", "import kit", "kit/__init__.py"),
            ("sum.py", "aid = importlib.import_module('aid')", "aid.py"),
            ("sum.py", "open('words.txt')", "words.txt"),
            ("sum.js", "const aid = require('./aid')", "aid.js"),
            ("sum.js", "import {\n  f,\n} from './aid.js'", "aid.js"),
            ("sum.rs", "pub mod aid;", "aid.rs"),
            ("sum.rs", "#[path = \"aid.rs\"]\nmod other;", "aid.rs"),
            ("sum.c", "#include <aid.h>", "aid.h"),
            ("sum.cpp", "# include \"max.cpp\"", "max.cpp"),
        ] {
            let taken = for_sum(&[(user, text), (used, "")]);
            assert!(taken.contains(&*file_names::file_name(Path::new(used))), "{text}: {taken}");
        }
    }

    #[test]
    fn programs_that_share_only_words_stay_apart() {
        let java = |name: &str, body: &str, rest: &str| {
            format!("public class {name} {{ static void main() {{ {body} }} }}\n{rest}")
        };
        for (sum, max) in [
            (java("Sum", "f(a);", ""), java("Max", "// type a number\n", "")),
            (java("Sum", "f(a);", ""), java("Max", "f(\"class a\");", "")),
            (java("Sum", "f(\"Max\"); // as in Max\n", ""), java("Max", "", "")),
            (java("Sum", "long a, Max = 1; f(Max);", ""), java("Max", "", "")),
            (
                java("Sum", "new Pair(); // the sum\n", "class Pair {}"),
                java("Max", "new Pair(); // record the two\n", "class Pair {}"),
            ),
        ] {
            assert_eq!(for_sum(&[("Sum.java", &sum), ("Max.java", &max)]), "Sum.java", "{sum}");
        }
        let sum = ("sum.cpp", "int main() { return max(1, 2); }");
        assert_eq!(for_sum(&[sum, ("max.cpp", "int max(int a, int b) { todo")]), "sum.cpp");
        let sum = ("sum.kt", "fun main() { val a = readLine()!!.max() }");
        let max = ("max.kt", "val a = readLine()\nfun max() = 1\nfun main() {}");
        assert_eq!(for_sum(&[sum, max]), "sum.kt");
    }

    #[test]
    fn a_definition_is_found_in_a_helper_before_another_program() {
        let sum = ("Sum.java", "class Sum { static void main() { new Pair(); } }");
        let max = ("Max.java", "class Max { static void main() {} }\nclass Pair {}");
        assert_eq!(for_sum(&[sum, max, ("Pair.java", "record Pair() {}")]), "Pair.java+Sum.java");
        assert_eq!(for_sum(&[sum, max]), "Max.java+Sum.java @Sum");
        for (sum, aid) in [
            (("sum.c", "int add(int);\nint main() { add(1); }"), ("max.c", "int\nadd(int a) {}")),
            (("sum.cpp", "int main() { k::add(); }"), ("aid.cpp", "namespace k { int add() {} }")),
            (("sum.kt", "fun main() = print(\"${1.add()}\")"), ("aid.kt", "fun Int.add() = 1")),
            (("sum.go", "func main() { var p Pair }"), ("aid.go", "type Pair struct {}")),
        ] {
            assert_eq!(for_sum(&[sum, aid]), format!("{}+{}", aid.0, sum.0));
        }
    }

    #[test]
    fn a_helper_is_found_by_whatever_it_gives() {
        let with_main = "\nfun main() {}";
        for (sum, aid) in [
            (("sum.kt", "fun main() { val gcd = gcd(1, 2) }"), ("aid.kt", "fun gcd() = 1")),
            (("sum.kt", "fun main() { print(MOD) }"), ("aid.kt", "const val MOD = 7")),
            (
                ("sum.kt", "fun main() { 1.odd() }"),
                ("aid.kt", &*format!("fun Int.odd() = 1{with_main}")),
            ),
            (
                ("sum.kt", "fun main() = f(\"${g(1)}\")"),
                ("max.kt", &format!("fun g() = 1{with_main}")),
            ),
            (("sum.go", "func main() { f(in) }"), ("io.go", "var (\n out, in = g(), h()\n)")),
            (("sum.go", "func main() { var p P }"), ("aid.go", "type (\n O int\n P struct{}\n)")),
            (("sum.go", "type H []int\nfunc main() {}"), ("aid.go", "func (h *H) String() {}")),
            (
                ("sum.java", "class sum { void main() { calc calc = new calc(); } }"),
                ("calc.java", "class calc {}"),
            ),
            (
                ("sum.java", "import static kit.Kit.*;\nclass sum { void main() {} }"),
                ("Kit.java", "package kit;\nclass Kit { static void main() {} }"),
            ),
        ] {
            let taken = for_sum(&[sum, aid]);
            assert!(taken.starts_with(&format!("{}+{}", aid.0, sum.0)), "{}: {taken}", sum.1);
        }
    }

    #[test]
    fn a_system_header_or_a_variables_name_brings_no_other_problem() {
        for (sum, max) in [
            (("sum.c", "#include <max.h>\nint main() {}"), ("max.c", "todo")),
            (("sum.go", "func main() { n := 1 }"), ("max.go", "var n int\ntodo")),
        ] {
            assert_eq!(for_sum(&[sum, max]), sum.0);
        }
        let sum = ("sum.c", "#include \"list.h\"\nint main() {}");
        assert_eq!(for_sum(&[sum, ("list.c", "")]), "list.c+sum.c");
    }

    #[test]
    fn a_class_that_tries_out_the_solution_is_not_its_start() {
        let sum = ("Sum.java", "class Sum { static void main() {} }");
        let demo = ("SumDemo.java", "class SumDemo { static void main() { Sum.add(2, 3); } }");
        assert_eq!(for_sum(&[sum, demo]), "Sum.java");
        let nested = "class Sum { class Check { void main() {} } void main() { Aid.f(); } }";
        let aid = ("Aid.java", "class Aid { static void main() {} }");
        assert_eq!(for_sum(&[("Sum.java", nested), aid]), "Aid.java+Sum.java @Sum");
    }

    #[test]
    fn the_start_is_kept_where_a_needed_file_could_start_too() {
        let files = [("hw3_sum.py", "import main"), ("main.py", "")];
        assert_eq!(for_sum(&files), "hw3_sum.py+main.py @hw3_sum.py");
        let main = ("Main.java", "class Main { static void main() {} }");
        let adder = "class Aid {}\nclass Adder { static void main() { Main.read(); } }";
        assert_eq!(for_sum(&[("hw3_sum.java", adder), main]), "Main.java+hw3_sum.java @Adder");
        assert_eq!(for_sum(&[("sum/Adder.java", adder), main]), "Main.java+Adder.java @Adder");
    }
}

mod bad_files {
    use super::*;

    #[test]
    fn a_bad_archive_costs_only_its_owner() {
        let good = pack(&[("hw/sum.py", PY), ("__MACOSX/hw/._sum.py", b""), ("hw/.DS_Store", b"")]);
        let deep =
            (0..unpacking::MAX_NESTING).fold(good.clone(), |zip, _| pack(&[("in.zip", &zip)]));
        let files: &Files = &[
            ("a.zip", &good),
            ("b.zip", &good[..good.len() / 2]),
            ("c.zip", &pack(&[("report.pdf", b"")])),
            ("d.zip", &pack(&[("../sum.py", PY)])),
            ("e.zip", &deep),
            ("f.tar.gz", b""),
        ];
        let fixture = Fixture::new(&["sum"]);
        let download = fixture.zip(&pack(files));
        assert_eq!(rows(&download)[0], "a: sum.py");
        let causes = ["damaged", "no source found", "points outside", "nested", "pack it as a zip"];
        for (student, cause) in causes.iter().enumerate() {
            assert_unreadable(&download, student + 1, cause);
        }
    }

    #[test]
    fn a_bad_entry_in_the_download_costs_only_its_owner() {
        let files: &Files =
            &[("a/sum.py", PY), ("b/../../sum.py", PY), ("c/sum.py", b"intact"), ("../d.py", PY)];
        let fixture = Fixture::new(&["sum"]);
        let download = fixture.zip(&overwrite(pack(files), b"intact", b"broken"));
        assert_eq!(rows(&download), ["a: sum.py", "b: unreadable", "c: unreadable"]);
        assert_unreadable(&download, 1, "points outside");
        assert_unreadable(&download, 2, "damaged");
        assert_eq!(download.unowned_files.len(), 1);
    }

    #[test]
    fn two_spellings_of_one_name_cost_only_their_owner() {
        let files: &Files = &[("a/sum.py", PY), ("b/sum.py", PY), ("b\\sum.py", OTHER_PY)];
        let fixture = Fixture::new(&["sum"]);
        let download = fixture.zip(&pack(files));
        assert_eq!(rows(&download), ["a: sum.py", "b: unreadable"]);
        assert_unreadable(&download, 1, "two files with one name");
    }

    #[test]
    fn a_download_that_repeats_a_name_is_refused_rather_than_read_in_part() {
        let fixture = Fixture::new(&["sum"]);
        let files: &Files = &[("a/sum.py", PY), ("a/twn.py", OTHER_PY)];
        let path = fixture.home.path().join("class.zip");
        fs::write(&path, overwrite(pack(files), b"a/twn.py", b"a/sum.py")).unwrap();
        let error = listing::list_download(&path, &ProblemNames::new(&fixture.problems, &[]))
            .err()
            .unwrap();
        assert!(error.to_string().contains("two files with one name; unpack it"), "{error}");
    }

    #[test]
    fn limits_hold_for_the_sum_of_a_students_archives() {
        let names: Vec<_> =
            (0..unpacking::MAX_FILES_PER_STUDENT).map(|n| format!("b/{n}.txt")).collect();
        let mut many: Vec<_> = names.iter().map(|name| (&**name, PY)).collect();
        let inner = pack(&many);
        many.extend([("a/sum.py", PY), ("b/sum.py", PY), ("c/sum.zip", &inner)]);
        let fixture = Fixture::new(&["sum"]);
        let download = fixture.zip(&pack(&many));
        assert_eq!(rows(&download)[0], "a: sum.py");
        assert_unreadable(&download, 1, "more than 5000 files");
        assert_unreadable(&download, 2, "more than 5000 files");
    }

    #[test]
    fn an_archive_is_refused_by_its_declared_size() {
        let zip = pack(&[("sum.py", &[b'#'; 0x1234])]);
        let huge = overwrite(
            zip,
            &[0x34, 0x12, 0, 0, 0x34, 0x12, 0, 0],
            &[0x34, 0x12, 0, 0, 0, 0, 0, 0x20],
        );
        assert_unreadable(&Fixture::new(&["sum"]).folder(&[("a/sum.zip", &huge)]), 0, "256 MiB");
    }

    #[test]
    fn a_link_is_followed_only_inside_the_students_folder() {
        let fixture = Fixture::new(&["sum"]);
        fixture.folder(&[("a/mine", PY), ("b/README.md", b"")]);
        symlink("mine", fixture.home.path().join("class/a/sum.py")).unwrap();
        symlink("../a/mine", fixture.home.path().join("class/b/sum.py")).unwrap();
        let download = fixture.read("class");
        assert_eq!(rows(&download)[0], "a: sum.py");
        assert_unreadable(&download, 1, "leaves the student's folder");
    }
}
