//! What the judge tells whoever is showing its progress.

use crate::results::SubmissionResult;

pub enum Event<'a> {
    /// Grading begins, with this many submissions.
    Began(usize),
    /// A stage of the work begins: what it is, and how many steps it has.
    Stage(&'a str, usize),
    /// One step of the stage is done.
    Step,
    Finished(&'a SubmissionResult),
    Warning(&'a str),
}

/// Called from any thread.
pub type Listener = dyn Fn(Event<'_>) + Send + Sync;
