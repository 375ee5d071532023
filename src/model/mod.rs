//! The types that all other modules share, and the pure rules on them, such as scoring. Nothing
//! here opens a file or runs a program, and only [`JudgeSpec::has_no_answers`] checks whether files
//! exist.
//!
//! Start with [`Problem`] and its [`JudgeSpec`] for what goes into judging, and with [`JobResult`]
//! for what comes out.

mod advice;
mod build_spec;
mod case_result;
mod check;
mod checker;
mod class;
mod comparison;
mod disclosure;
mod download;
mod event;
mod failure;
mod generation;
mod group;
mod job_result;
mod label;
mod label_check;
mod limits;
mod marking;
mod package;
mod package_scoring;
mod problem;
mod question;
mod recipe;
mod report;
mod rerun;
mod row;
mod search;
mod signature;
mod similarity;
mod solution;
mod source;
mod spec;
mod spec_files;
mod strengthening;
mod student_view;
mod submission;
mod suite;
mod supplied_file;
mod tally;
mod validator;
mod verdict;
mod verification;

pub use advice::{Advice, AdviceKind, Explanation, SourceLine};
pub use build_spec::{BuildSpec, PerLanguage};
pub use case_result::{CaseResult, Evidence, case_to_explain};
pub use check::{CHECK_PREFIX, Check, CheckRule, Words};
pub use checker::{Checker, CheckerProtocol, PackageCheckerRules, ScoreUnit, Tool};
pub use class::{
    AdviceGroup, AssignedProblem, Class, CountedAttempt, CourseSystem, FileUse, GradeChange,
    GradedStudent, GroupWork, Penalty, ScoreMove, Student, Timing, TotalChange, TotalChangeKind,
    Work,
};
pub use comparison::{Comparison, ComparisonMode};
pub use disclosure::Disclosure;
pub use download::{Attempt, Download, Extension, HandIn, MatchedWork, StudentGroup};
pub use event::Event;
pub use failure::Failure;
pub use generation::{Declaration, GeneratorCall, InputSource, PendingFiles, Pin};
pub use group::{Group, ScoreRule, VerdictRule};
pub use job_result::{JobResult, Judgement, Outcome};
pub use label::{CaseExpectation, Label};
pub use limits::Limits;
pub use marking::{
    Criterion, CriterionResult, LineComment, Mark, MarkDoubt, Marking, Note, Override,
};
pub use package::{Example, ProblemFormat, TimeLimitRules, ToolExpectation, ToolTest};
pub use package_scoring::{CaseOutcome, CaseWorth, CheckerScores, Combine, PackageScoring};
pub use problem::{Authoring, Problem, ProblemError, ProblemInfo, Statement};
pub use question::{Answer, GivenAnswer, OpenQuestion, Question, QuestionKind};
pub use recipe::{CaseNotice, CaseOrigin, CaseRecipe, GivenInput, GivenSource, ReachedSize};
pub use report::Report;
pub use rerun::Rerun;
pub use row::{Row, Workflow};
pub use search::{Counterexample, SearchResult};
pub use signature::{Param, Scalar, Signature, ValueType};
pub use similarity::{Likeness, Passage, SimilarGroup, SimilarPair, Similarity};
pub use solution::Solution;
pub use source::{Source, Token, TokenKind};
pub use spec::{
    Allowance, Case, CaseKind, CheckSpec, CountedOutput, JudgeSpec, RunSpec, ScoringSpec, Staging,
};
pub use spec_files::{FILE_MARKER, SpecFile, SplitSpec};
pub use strengthening::{
    Catch, DoubtfulInput, MovedScore, ProposedCase, Strengthening, SuspectCounts,
};
pub use student_view::StudentView;
pub use submission::{SourceRoles, Submission};
pub use suite::{
    COMMAND_FRAMEWORK, CommandTest, ListedTest, OutputMatch, Suite, Test, TestGroup, TestRules,
    file_of_test, without_parameters,
};
pub use supplied_file::SuppliedFile;
pub use tally::{GroupResult, SCORE_TOLERANCE};
pub use validator::{Validator, ValidatorArgs, ValidatorKind};
pub use verdict::Verdict;
pub use verification::{CaseHashes, Fault, FaultKind, SlowSolution, TimeGap, VerifiedProblem};
