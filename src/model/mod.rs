//! Plain data and pure rules. Nothing here reads a file or runs a program.

mod build_spec;
mod case_result;
mod checker;
mod class;
mod comparison;
mod disclosure;
mod download;
mod event;
mod grading;
mod group;
mod job_result;
mod label;
mod limits;
mod making;
mod package;
mod problem;
mod report;
mod run;
mod search;
mod signature;
mod spec;
mod spec_files;
mod student_view;
mod submission;
mod verdict;

pub use build_spec::{BuildSpec, PerLanguage, Supplied};
pub use case_result::{CaseResult, Evidence};
pub use checker::{Checker, Protocol, ScoreUnit, Tool};
pub use class::{
    Change, ChangeKind, Class, CountedAttempt, FileUse, Graded, Move, Passage, SimilarPair, Source,
    Student, System, Task, Token, TokenKind, Work,
};
pub use comparison::{Comparison, Mode};
pub use disclosure::Disclosure;
pub use download::{Attempt, Download, Extension, HandIn, Handed, Penalty};
pub use event::Event;
pub use grading::{CheckerScores, Combine, Grading, Mark, Worth};
pub use group::{Group, GroupResult, ScoreRule, VerdictRule};
pub use job_result::{JobResult, Judgement, Outcome};
pub use label::{Demand, Label};
pub use limits::Limits;
pub use making::{Declaration, Generation, Maker, Making, Pin};
pub use package::{
    Example, Expectation, Format, Probe, Timing, Validator, ValidatorArgs, ValidatorKind,
};
pub use problem::{Authoring, Problem, ProblemError, ProblemInfo, Solution, Statement};
pub use report::{Report, Row, Workflow};
pub use run::{Failure, Rerun};
pub use search::{Counterexample, Search};
pub use signature::{Param, Scalar, Signature, Type};
pub use spec::{Allowance, Case, CheckSpec, JudgeSpec, RunSpec, ScoringSpec, Staging};
pub use spec_files::{FILE_MARKER, SpecFile, SplitSpec};
pub use student_view::StudentView;
pub use submission::Submission;
pub use verdict::Verdict;
