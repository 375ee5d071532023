//! The source files of the built-in adapters and screens. Their tables list each with an empty text.

use crate::config::LanguageTable;

macro_rules! files {
    ($($path:literal)*) => { [$(($path, include_str!(concat!("adapters/", $path)))),*] };
}

const FILES: &[(&str, &str)] = &files!(
    "cargo/adapter.rs" "cargo/build.sh" "cargo/canary.rs"
    "go/adapter.go" "go/build.sh" "go/canary.txt"
    "googletest/adapter.cpp" "googletest/build.sh" "googletest/canary.cpp" "googletest/prepare.sh"
    "junit/Adapter.java" "junit/JUnit4.java" "junit/JUnit5.java" "junit/Report.java" "junit/prepare.sh"
    "node/adapter.mjs" "node/reporter.mjs" "node/selection.mjs"
    "python/tribunal_doctest.py" "python/tribunal_guard.py" "python/tribunal_pytest.py"
    "python/tribunal_report.py" "python/tribunal_unittest.py"
    "screen/Screen.java" "screen/ScreenLoader.java" "screen/tribunal_screen.py"
);

/// Gives the frameworks and the screen of a built-in language the texts of their files, without the folders.
pub fn add_adapter_files(table: &mut LanguageTable) {
    let of_frameworks = table.frameworks.values_mut().map(|framework| &mut framework.files);
    for files in of_frameworks.chain(table.screen.as_mut().map(|screen| &mut screen.files)) {
        let listed = std::mem::take(files);
        for (path, text) in FILES.iter().filter(|(path, _)| listed.contains_key(*path)) {
            let name = path.rsplit('/').next().unwrap_or(path);
            files.insert(name.to_owned(), (*text).to_owned());
        }
    }
}
