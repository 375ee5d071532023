//! The names that one source file uses and defines. `references` and `declarations` fill them in,
//! and `matching` compares them between files.

use std::collections::HashSet;

type Names = HashSet<String>;

/// What a source file imports, declares and uses.
#[derive(Default)]
pub struct Outline {
    /// Every name in the code.
    pub used_names: Names,
    /// The names that occur somewhere without a dot before them.
    pub unqualified_names: Names,
    /// Each string literal, cut down to the last part of the path that it would be.
    pub quoted_file_names: Names,

    /// The modules and packages that are imported by name.
    pub imported_modules: Names,
    /// The `b` of each `from a import b`. It is a module only if a package `a` holds it.
    pub imported_members: Names,
    /// The names of the files that are imported by a path.
    pub imported_files: Names,

    /// The names that the source defines, and so takes from no other file of the student's.
    pub defined_names: Names,
    /// The types and functions that other files can use.
    pub exported_names: Names,
    /// Those of `exported_names` that are called after a dot, as Kotlin's extensions are.
    pub extension_functions: Names,
    /// The top-level variables and constants, and Go's types. They are kept apart from
    /// `exported_names`, because separate programs share such names by chance.
    pub global_names: Names,
    /// The types that the source adds methods to from outside, as Go does.
    pub receiver_types: Names,
    /// The functions that are declared without a body, in C and C++.
    pub prototypes: Names,

    pub has_main: bool,
    /// The classes that hold a `main`, as the JVM names them: `Outer$Inner`.
    pub main_classes: Vec<String>,
}

impl Outline {
    /// Returns whether the source uses a name without defining it.
    pub fn lacks_definition_of(&self, name: &str) -> bool {
        self.used_names.contains(name) && !self.defined_names.contains(name)
    }
}
