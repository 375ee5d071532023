//! Tests of where a folder's program starts, and of which of its sources are linked.

use super::judge_folder;
use crate::workspace::assert_verdict;

const MAIN_C: &str =
    "#include <stdio.h>\nint add(int, int);\nint main(void) { printf(\"%d\", add(2, 3)); }";
const ADD_C: &str = "/*\nint main() {}\n*/\nint add(int a, int b) { return a + b; }";

#[test]
fn a_test_program_and_a_commented_main_keep_nothing_from_the_link() {
    let test = "#include \"add.c\"\nint main(void) { return add(0, 1); }";
    assert_verdict(&judge_folder(&[("main.c", MAIN_C), ("add.c", ADD_C), ("test.c", test)]), "AC");
}

#[test]
#[ignore = "needs g++"]
fn c_sources_are_linked_into_a_cpp_program() {
    assert_verdict(&judge_folder(&[("main.cpp", MAIN_C), ("add.c", ADD_C)]), "AC");
}

#[test]
#[ignore = "needs python3"]
fn an_imported_module_is_not_the_entry_point_whatever_its_name() {
    let library = "def add(a, b): return a + b\nif __name__ == '__main__': print('self-test')";
    let program = "from sum import add\nprint(add(2, 3))";
    let files = [("sum.py", library), ("main.py", program), ("test_main.py", "import main, sum")];
    assert_verdict(&judge_folder(&files), "AC");
}
