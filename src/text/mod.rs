//! Text as people really save it, and text made safe to show.

mod visible;

pub use visible::{clip, visible, visible_line};
