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

pub use build_spec::{BuildSpec, PerLanguage, SuppliedFile};
pub use case_result::{CaseResult, Evidence};
pub use checker::{Checker, CheckerProtocol, ScoreUnit, Tool};
pub use class::{
    AssignedProblem, Class, CountedAttempt, CourseSystem, FileUse, GradeChange, GradedStudent,
    Passage, SimilarPair, Source, Student, Token, TokenKind, TotalChange, TotalChangeKind, Work,
};
pub use comparison::{Comparison, ComparisonMode};
pub use disclosure::Disclosure;
pub use download::{Attempt, Download, Extension, HandIn, MatchedWork, Penalty};
pub use event::Event;
pub use grading::{CaseOutcome, CaseWorth, CheckerScores, Combine, PackageScoring};
pub use group::{Group, GroupResult, ScoreRule, VerdictRule};
pub use job_result::{JobResult, Judgement, Outcome};
pub use label::{CaseExpectation, Label};
pub use limits::Limits;
pub use making::{Declaration, GeneratorCall, InputSource, PendingFiles, Pin};
pub use package::{
    Example, ProblemFormat, TimeLimitRules, ToolExpectation, ToolTest, Validator, ValidatorArgs,
    ValidatorKind,
};
pub use problem::{Authoring, Problem, ProblemError, ProblemInfo, Solution, Statement};
pub use report::{Report, Row, Workflow};
pub use run::{Failure, Rerun};
pub use search::{Counterexample, SearchResult};
pub use signature::{Param, Scalar, Signature, ValueType};
pub use spec::{Allowance, Case, CheckSpec, JudgeSpec, RunSpec, ScoringSpec, Staging};
pub use spec_files::{FILE_MARKER, SpecFile, SplitSpec};
pub use student_view::StudentView;
pub use submission::Submission;
pub use verdict::Verdict;
