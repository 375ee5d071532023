//! Tests of which other files go with the one that is named after a problem.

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
        (("sum.kt", "fun main() = f(\"${g(1)}\")"), ("max.kt", &format!("fun g() = 1{with_main}"))),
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
