//! From source files to a program that can be run.

mod source;
mod table;

pub use source::{Source, SourceFile};
pub use table::{Language, Languages};
