//! Loads a package from Polygon, Codeforces' system for preparing problems. `load` shows the steps
//! in order.
//!
//! The package's descriptor, `problem.xml`, names every file that is used, apart from the examples
//! of statements. A test or an answer that the package lacks but can make is recorded on its case,
//! to be made later. A feature that would change verdicts and is not supported is refused by name.

mod cases;
mod descriptor;
mod groups;
mod load;
mod programs;
mod solutions;
mod statements;

pub use load::{is_download_of, load};

// The files of this module share these names.
use descriptor::{Element, TESTSET};
use programs::{Resources, Source};
