//! The working examples that `tribunal new` starts from. Each reference needs only a C compiler, but
//! that of the unit tests, which needs Python.

/// A kind of problem.
#[derive(Clone, Default, clap::ValueEnum)]
pub enum Kind {
    /// Programs read the input and print the answer
    #[default]
    Standard,
    /// Submissions define a function
    Function,
    /// A program of the problem's decides whether an output is right
    Checker,
    /// Submissions talk with a program of the problem's
    Interactive,
    /// Unit tests judge a class, and checks look at how it is written
    Tests,
}

/// An example problem.
pub struct Template {
    /// What every input looks like, in the notation of `crate::shape`. The cases in `files` reach
    /// all of its bounds. It is empty if there are no inputs.
    pub shape: &'static str,
    /// The part of `problem.toml` that follows the title, reference, shape and limits.
    pub manifest: &'static str,
    /// The part of `statement.md` that follows its heading.
    pub statement: &'static str,
    /// The path and the contents of each other file. The first one is the reference.
    pub files: &'static [(&'static str, &'static str)],
}

/// The path and the contents of the one input that `new --from` writes.
pub const PLACEHOLDER_INPUT: (&str, &str) = ("cases/sample/1.in", "2 3\n");

impl Kind {
    pub fn template(self) -> Template {
        match self {
            Self::Standard => Template {
                shape: "a, b: -2_000_000_000..2_000_000_000",
                manifest: include_str!("standard/problem.toml.in"),
                statement: include_str!("standard/statement.md"),
                files: &[
                    ("solutions/accepted/sum.c", include_str!("standard/sum.c")),
                    ("solutions/wrong_answer/overflow.c", include_str!("standard/overflow.c")),
                    PLACEHOLDER_INPUT,
                    ("cases/sample/1.out", "5\n"),
                    ("cases/1.in", "0 0\n"),
                    ("cases/1.out", "0\n"),
                    ("cases/2.in", "-7 4\n"),
                    ("cases/2.out", "-3\n"),
                    ("cases/3.in", "2000000000 2000000000\n"),
                    ("cases/3.out", "4000000000\n"),
                    ("cases/4.in", "-2000000000 -2000000000\n"),
                    ("cases/4.out", "-4000000000\n"),
                ],
            },
            Self::Function => Template {
                shape: "numbers: 0..10 of -2_000_000_000..2_000_000_000",
                manifest: include_str!("function/problem.toml.in"),
                statement: include_str!("function/statement.md"),
                files: &[
                    ("solutions/accepted/json.c", include_str!("function/json.c")),
                    ("solutions/accepted/sum.cpp", include_str!("function/sum.cpp")),
                    ("solutions/accepted/sum.py", include_str!("function/sum.py")),
                    ("solutions/wrong_answer/overflow.cpp", include_str!("function/overflow.cpp")),
                    ("cases/sample/1.in", "[2, 3, 4]\n"),
                    ("cases/sample/1.out", "9\n"),
                    ("cases/1.in", "[]\n"),
                    ("cases/1.out", "0\n"),
                    ("cases/2.in", "[-7, 4]\n"),
                    ("cases/2.out", "-3\n"),
                    ("cases/3.in", "[2000000000, 2000000000]\n"),
                    ("cases/3.out", "4000000000\n"),
                    ("cases/4.in", "[1, 2, 3, 4, 5, 6, 7, 8, 9, -2000000000]\n"),
                    ("cases/4.out", "-1999999955\n"),
                ],
            },
            Self::Checker => Template {
                shape: "n: 2..1_000_000_000",
                manifest: include_str!("checker/problem.toml.in"),
                statement: include_str!("checker/statement.md"),
                files: &[
                    ("solutions/accepted/halves.c", include_str!("checker/halves.c")),
                    ("solutions/wrong_answer/rounding.c", include_str!("checker/rounding.c")),
                    ("check.c", include_str!("checker/check.c")),
                    ("cases/sample/1.in", "10\n"),
                    ("cases/1.in", "2\n"),
                    ("cases/2.in", "7\n"),
                    ("cases/3.in", "1000000000\n"),
                ],
            },
            Self::Tests => Template {
                shape: "",
                manifest: include_str!("unit_tests/problem.toml.in"),
                statement: include_str!("unit_tests/statement.md"),
                files: &[
                    ("solutions/accepted/stack.py", include_str!("unit_tests/stack.py")),
                    (
                        "solutions/wrong_answer/first_out.py",
                        include_str!("unit_tests/first_out.py"),
                    ),
                    ("tests/test_examples.py", include_str!("unit_tests/test_examples.py")),
                    ("tests/test_stack.py", include_str!("unit_tests/test_stack.py")),
                ],
            },
            Self::Interactive => Template {
                shape: "secret: 1..1000",
                manifest: include_str!("interactive/problem.toml.in"),
                statement: include_str!("interactive/statement.md"),
                files: &[
                    ("solutions/accepted/bisect.c", include_str!("interactive/bisect.c")),
                    ("solutions/wrong_answer/counting.c", include_str!("interactive/counting.c")),
                    ("interactor.c", include_str!("interactive/interactor.c")),
                    ("cases/sample/1.in", "7\n"),
                    ("cases/1.in", "1\n"),
                    ("cases/2.in", "618\n"),
                    ("cases/3.in", "1000\n"),
                ],
            },
        }
    }
}
