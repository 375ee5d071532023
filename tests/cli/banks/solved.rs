//! A learner's repository of solved problems, alone and joined with a bank.

use super::*;

const TABLE: &str = "<table class=\"table\">\n<thead><tr>\n<th>word</th>\n<th>n</th>\n<th>result</th>\n</tr>\n</thead>\n\
    <tbody><tr>\n<td><code>\"a&lt;\"</code></td>\n<td>2</td>\n<td>[\"a&lt;\", \"a&lt;\"]</td>\n</tr>\n</tbody></table>";

fn verify(workspace: &Workspace, arguments: &[&str]) -> Value {
    workspace.run(&[&["verify", "--format", "json"], arguments].concat()).json()
}

#[test]
fn a_solved_folder_gives_the_banks_problem_its_tags_and_difficulty() {
    let workspace = bank();
    write_solved_sum(&workspace);
    let listed = workspace.run(&["list", REPOSITORY, BANK, "--format", "json"]).json();
    assert_eq!(fields(&listed["problems"], "path"), [SUM]);
    assert_eq!(listed["problems"][0]["tags"], serde_json::json!(["수학", "구현"]));
    assert_eq!(listed["problems"][0]["difficulty"], "Bronze V");
}

#[test]
fn verify_judges_the_owners_solutions_on_the_banks_cases() {
    let workspace = bank();
    write_pairs(&workspace);
    let folder = write_solved_sum(&workspace);
    workspace.write(format!("{folder}/lucky.c"), SUM_C.replace("a + b", "(a + b) % 500"));
    for path in [REPOSITORY, &folder] {
        let results = &verify(&workspace, &[path, "--problems", BANK])["results"];
        assert_eq!(fields(results, "problem"), ["boj-1000"; 3]);
        assert_eq!(fields(results, "verdict"), ["AC", "WA", "AC"]);
    }
}

#[test]
fn a_solved_folder_stands_for_its_problem() {
    let workspace = bank();
    let folder = write_solved_sum(&workspace);
    let row = &judge(&workspace, &folder, SUM_C)["results"][0];
    assert_eq!(row["problem"], "boj-1000");
    assert_verdict(row, "AC");
}

#[test]
fn what_cannot_be_judged_is_passed_over_with_its_reason() {
    let workspace = Workspace::new();
    write_solved_sum(&workspace);
    let folder = write_solved_function(&workspace, 7, TABLE);
    workspace.write(format!("{folder}/query.sql"), "SELECT 1");
    write_solved_function(&workspace, 8, "<p>Nothing.</p>");
    let report = verify(&workspace, &[REPOSITORY]);
    assert_eq!(report["errors"], serde_json::json!([]));
    let warnings = report["warnings"].to_string();
    for reason in ["no bank", "SQL", "no table of examples"] {
        assert!(warnings.contains(reason), "{warnings}");
    }
}

#[test]
#[ignore = "needs python3"]
fn a_table_of_examples_makes_a_function_style_problem() {
    let workspace = Workspace::new();
    let folder = write_solved_function(&workspace, 7, TABLE);
    workspace
        .write(format!("{folder}/Repeat.py"), "def solution(word, n):\n    return [word] * n\n");
    let report = verify(&workspace, &[REPOSITORY]);
    assert_eq!(fields(&report["results"], "verdict"), ["AC"]);
    assert!(
        fields(&report["generated"], "text")[0].contains("only cases are the statement's examples")
    );

    let arguments = ["starter", "programmers-7", "--problems", REPOSITORY, "--language", "java"];
    let starter = workspace.run(&arguments).exits(0).stdout.clone();
    assert!(starter.contains("String[] solution(String word, int n)"), "{starter}");
}

#[test]
fn examples_of_input_and_output_make_an_ordinary_problem() {
    let workspace = Workspace::new();
    let block = |text| {
        format!(
            "<div class=\"highlight\"><pre class=\"codehilite\"><code>{text}\n</code></pre></div>"
        )
    };
    let examples = format!("<p>입력 #1</p>\n{}\n<p>출력 #1</p>\n{}", block("4 5"), block("9"));
    let folder = write_solved_function(&workspace, 7, &examples);
    workspace.write(format!("{folder}/right.c"), SUM_C);
    workspace.write(format!("{folder}/wrong.c"), SUM_C.replace("a + b", "a * b"));
    assert_eq!(fields(&verify(&workspace, &[REPOSITORY])["results"], "verdict"), ["AC", "WA"]);
}
