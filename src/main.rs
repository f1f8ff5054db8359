//! gavel: an automated judge and test-case grader.

mod cache;
mod check;
mod config;
mod digest;
mod event;
mod exec;
mod judge;
mod language;
mod problem;
mod puzzle;
mod results;
mod signature;
mod submission;
mod text;
mod units;

fn main() {}
