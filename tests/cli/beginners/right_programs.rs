//! A program that is right with the plain toolchain is right here, and a wrong one is wrong.

use encoding_rs::EUC_KR;

use super::{assert_accepted_without_advice, assert_advice, c_reading_two, with_case};
use crate::workspace::{SUM_C, Workspace, assert_explained, assert_verdict};

#[test]
fn void_main_has_no_exit_code_to_judge() {
    let source = "#include <stdio.h>\nvoid main() { printf(\"%d\\n\", 5); }\n";
    assert_accepted_without_advice(&Workspace::with_sum("").judge("a.c", source));
}

#[test]
fn a_problems_pedantic_errors_are_errors() {
    let workspace = Workspace::with_sum("build.flags = ['-ansi', '-pedantic-errors']");
    let source = "#include <stdio.h>\nint main(void) { puts(\"5\"); int n = 0; return n; }\n";
    assert_explained(&workspace.judge("a.c", source), "CE", "ISO C90");
}

#[test]
fn a_warning_that_only_optimisation_brings_is_no_error() {
    let workspace = Workspace::with_sum("build.flags = ['-Wall', '-Werror']");
    let source = "#include <stdio.h>\nint main(void) { int a, b, s; if (scanf(\"%d %d\", &a, &b) == 2) s = a + b;\n\
        printf(\"%d\\n\", s); return 0; }\n";
    assert_accepted_without_advice(&workspace.judge("a.c", source));
}

#[test]
fn warnings_are_shown_with_an_accepted_result() {
    let workspace = Workspace::with_sum("");
    let row = workspace
        .judge("a.c", c_reading_two("printf(\"%d\\n\", a + b); return (a = 0) ? a / 0 : 0;"));
    assert_accepted_without_advice(&row);
    assert!(row["compiler_warnings"].as_str().unwrap().contains("a.c:4"), "{row:#}");
    assert!(workspace.run(&["judge", "sum", "a.c"]).stdout.contains("compiler warnings"));
    assert_eq!(workspace.judge("b.c", SUM_C)["compiler_warnings"], "");
}

#[test]
fn warnings_about_a_supplied_file_are_not_shown() {
    let workspace = Workspace::with_sum("build.files = ['grader.c']");
    let grader = "#include <stdio.h>\nint add(int, int);\nint main(void) { int secret = 1 / 0 * 0; printf(\"%d\\n\", add(2, 3)); }\n";
    workspace.write("problems/sum/grader.c", grader);
    let row = workspace.judge("a.c", "int add(int a, int b) { return a + b; }\n");
    assert_verdict(&row, "AC");
    assert_eq!(row["compiler_warnings"], "");
}

#[test]
fn a_warning_of_several_lines_does_not_quote_a_supplied_file() {
    let workspace = Workspace::with_sum("build.files = ['main.rs']");
    let grader = "mod a;\nfn main() { let Secret = a::add(2, 3); println!(\"{Secret}\"); }\n";
    workspace.write("problems/sum/main.rs", grader);
    let row = workspace.judge("a.rs", "pub fn add(a: u8, B: u8) -> u8 { a + B }\n");
    assert_verdict(&row, "AC");
    let warnings = row["compiler_warnings"].as_str().unwrap();
    assert!(warnings.contains("a.rs:1") && !warnings.contains("Secret"), "{warnings}");
}

#[test]
#[ignore = "needs python3"]
fn a_script_that_lists_its_working_folder_finds_only_the_problems_files() {
    let workspace = with_case("run.files = ['words.txt']", "", "words.txt\n");
    workspace.write("problems/sum/words.txt", "");
    assert_accepted_without_advice(&workspace.judge("a.py", "import os\nprint(*os.listdir())\n"));
}

#[test]
#[ignore = "needs g++"]
fn the_compilers_own_standard_is_enough_unless_the_problem_names_one() {
    let source = "#include <iostream>\nint main() { char *s = new char[9]; std::cin >> s; std::cout << 5; }\n";
    assert_accepted_without_advice(&Workspace::with_sum("").judge("a.cpp", source));
    assert_verdict(
        &Workspace::with_sum("build.flags = ['-std=c++20']").judge("a.cpp", source),
        "CE",
    );
}

#[test]
fn a_final_ctrl_z_in_a_source_is_ignored() {
    let source = SUM_C.replace('\n', "\r\n") + "\x1A";
    assert_accepted_without_advice(&Workspace::with_sum("").judge("a.c", source));
}

#[test]
fn a_c_source_and_its_cases_may_share_a_legacy_encoding() {
    let korean = |text: &str| EUC_KR.encode(text).0.into_owned();
    let workspace = with_case("", korean("합계\n"), korean("합계는   5입니다\n"));
    let source = "#include <stdio.h>\n#include <string.h>\nint main(void) { char s[9]; scanf(\"%s\", s);\n\
        if (!strcmp(s, \"합계\")) printf(\"%-9s5입니다\\n\", \"합계는\"); }\n";
    assert_accepted_without_advice(&workspace.judge("a.c", korean(source)));
}

#[test]
fn a_utf8_source_passes_an_answer_in_a_legacy_encoding() {
    let workspace = with_case("", "", EUC_KR.encode("두 수의 합계는 5입니다\n").0);
    let source = "#include <stdio.h>\nint main(void) { puts(\"두 수의 합계는 5입니다\"); }\n";
    assert_accepted_without_advice(&workspace.judge("a.c", source));
    assert_verdict(&workspace.judge("b.c", source.replace('5', "6")), "WA");
}

#[test]
#[ignore = "needs python3 and g++"]
fn other_languages_may_be_in_a_legacy_encoding_too() {
    let korean = |text: &str| EUC_KR.encode(text).0.into_owned();
    let workspace = with_case("", korean("안녕하세요\n"), korean("안녕하세요 합계는 5입니다\n"));
    let source = korean("name = input()\nprint(name, \"합계는\", f\"{len(name)}입니다\")\n");
    assert_accepted_without_advice(&workspace.judge("a.py", source));

    let source = korean(
        "#include <cstdio>\n// 인사말을 출력하는 프로그램입니다\nint main() { char s[11] = \"안녕하세요\"; std::puts(\"5\"); }\n",
    );
    assert_accepted_without_advice(&Workspace::with_sum("").judge("a.cpp", source));
}

#[test]
#[ignore = "needs javac"]
fn java_formats_money_as_on_an_english_desktop() {
    let source = "class A { public static void main(String[] a) {\n\
        System.out.println(java.text.NumberFormat.getCurrencyInstance().format(1234.5)); } }\n";
    assert_accepted_without_advice(&with_case("", "", "$1,234.50\n").judge("A.java", source));
}

#[test]
fn a_missing_locale_is_the_hosts_fault_only_if_the_program_fails() {
    let source = |value| {
        let body = format!("setlocale(LC_ALL, \"qq_QQ.UTF-8\"); puts(\"{value}\");");
        format!("#include <locale.h>\n{}", c_reading_two(&body))
    };
    let workspace = Workspace::with_sum("");
    assert_explained(
        &workspace.judge("a.c", source(6)),
        "JE",
        "qq_QQ.UTF-8, which this machine lacks",
    );
    assert_accepted_without_advice(&workspace.judge("b.c", source(5)));
}

#[test]
fn a_problem_with_sanitizers_gets_the_line_of_a_leak() {
    let workspace = Workspace::with_sum("build.flags = ['-fsanitize=address']");
    let leak = c_reading_two("int *volatile p = malloc(8); p = 0; printf(\"%d\\n\", a + b);");
    let row = workspace.judge("a.c", format!("#include <stdlib.h>\n{leak}"));
    assert_verdict(&row, "RE");
    assert_advice(&row, "sanitizer", "line 5 of a.c: detected memory leaks");
}

#[test]
#[ignore = "needs python3 and node"]
fn a_script_finds_the_problems_files_beside_itself() {
    let workspace = Workspace::with_sum("[run]\nfiles = ['offset.txt']\ninput = 'input.txt'");
    workspace.write("problems/sum/offset.txt", "0");
    let python = "from pathlib import Path\nhere = Path(__file__).resolve().parent\n\
        print(sum(map(int, (here / 'input.txt').read_text().split())) + int((here / 'offset.txt').read_text()))\n";
    assert_accepted_without_advice(&workspace.judge("a.py", python));
    let module = "import fs from 'fs';\nconsole.log(5 + +fs.readFileSync(new URL('offset.txt', import.meta.url)));\n";
    assert_accepted_without_advice(&workspace.judge("a.js", module));

    workspace.write("work/README.md", "");
    workspace.write("work/src/sum.py", python);
    workspace.write("work/src/input.txt", "40 2");
    assert_accepted_without_advice(
        &workspace.run(&["judge", "--format=json", "sum", "work"]).row(),
    );
}

#[test]
fn the_problems_file_names_may_be_spelt_in_another_case() {
    let workspace = Workspace::with_sum("[run]\ninput = 'sum.in'\noutput = 'sum.out'");
    let files = "freopen(\"SUM.IN\", \"r\", stdin); freopen(\"Sum.out\", \"w\", stdout); int a";
    assert_accepted_without_advice(&workspace.judge("a.c", SUM_C.replace("int a", files)));
}
