//! What differs between course systems. Each has a file, which knows the names in its download, its
//! groups and attempts, its sheet, and the names that it expects for feedback.
//!
//! `system` has what they share, and `detection` tells which of them a download or a sheet is from.

mod blackboard;
mod brightspace;
mod canvas;
mod detection;
mod moodle;
mod moodle_worksheet;
mod plain;
mod system;

pub use blackboard::{RECEIPT_NAME, name_on_receipt};
pub use canvas::is_test_student;
pub use detection::{DownloadLayout, detect_download, detect_sheet, has_system_names, system_of};
pub use plain::attribute_plain;
pub use system::{AttemptTime, Attribution, Child, NameContext, Relation};
