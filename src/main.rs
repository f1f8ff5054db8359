//! gavel: an automated judge and test-case grader.

mod config;
mod exec;
mod language;
mod puzzle;
mod results;
mod signature;
mod text;
mod units;

fn main() {}
