//! The program that is judged is the one that the student handed in for the problem.

use super::{assignment, column};

/// Grades one student with these files, and returns the column of totals.
fn total_of(files: &[(&str, &str)]) -> Vec<String> {
    let workspace = assignment();
    for (name, text) in files {
        workspace.write(format!("submissions/student-a/{name}"), text);
    }
    let ran = workspace.run(&["grade", "--out", "out"]);
    assert_eq!(ran.code, Some(0), "{ran:?}");
    column(&workspace, "out/grades.csv", "total")
}

#[test]
#[ignore = "needs python3"]
fn a_script_starts_though_it_imports_one_named_main() {
    let sum = "if True: from main import read\nprint(sum(read()))\n";
    let main = "def read(): return map(int, input().split())\n";
    assert_eq!(total_of(&[("hw3_sum.py", sum), ("main.py", main)]), ["100"]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_class_starts_though_it_uses_one_named_main() {
    let sum = "public class Adder { public static void main(String[] words) {
        System.out.println(Main.in.nextLong() + Main.in.nextLong()); } }";
    let main = "public class Main { static java.util.Scanner in = new java.util.Scanner(System.in);
        public static void main(String[] words) {} }";
    assert_eq!(total_of(&[("hw3_sum.java", sum), ("Main.java", main)]), ["100"]);
}
