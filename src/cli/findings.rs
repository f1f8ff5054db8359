//! Working through problems one by one and printing what is found, for `generate` and `verify`.

use std::path::PathBuf;

use anyhow::Result;

use super::{Status, options::Options};
use crate::{
    author::{Finding, Grade},
    exec::interrupt,
    judge::Judge,
    problem::{Entry, Problem},
    report::{
        Detail,
        console::{self, BOLD, DIM, GREEN, RED, Stream, YELLOW, paint},
    },
    text,
};

/// A problem that can't be read, or whose work fails, does not stop the others.
pub fn for_each_problem(
    names: &[PathBuf],
    options: &Options,
    work: impl Fn(&Judge, &Entry, Problem) -> Result<Vec<Finding>>,
) -> Result<Status> {
    let mut setup = options.set_up()?;
    let entries = setup.catalog.choose(names)?;
    let problems: Vec<Result<Problem>> =
        entries.iter().map(|entry| options.load(entry, &setup.temp)).collect();
    let (judge, progress) = setup.into_judge(problems.iter().flatten(), &[])?;
    let mut status = Status::Done;
    for (entry, problem) in entries.iter().zip(problems) {
        let findings = problem.and_then(|problem| work(&judge, entry, problem));
        progress.pause();
        interrupt::check()?;
        status = status.max(match findings {
            Ok(findings) => show(&entry.id, &findings, options.detail()),
            Err(error) => {
                console::error(&error);
                Status::BadInput
            }
        });
    }
    Ok(status)
}

fn show(id: &str, findings: &[Finding], detail: Detail) -> Status {
    let mut lines = vec![paint(BOLD, text::escape_line(id))];
    for Finding { grade, text } in
        findings.iter().filter(|finding| detail > Detail::Quiet || finding.grade > Grade::Fine)
    {
        let label = match grade {
            Grade::Detail => paint(DIM, "    "),
            Grade::Fine => paint(GREEN, "ok  "),
            Grade::Warning => paint(YELLOW, "warn"),
            _ => paint(RED, "FAIL"),
        };
        lines.push(format!("  {label}  {}", console::hanging(text, 8)));
    }
    if lines.len() > 1 {
        console::say(Stream::Output, &lines.join("\n"));
    }
    match findings.iter().map(|finding| finding.grade).max() {
        Some(Grade::Fault) => Status::JudgeFailed,
        Some(Grade::BadInput) => Status::BadInput,
        Some(Grade::Disagreement) => Status::FellShort,
        _ => Status::Done,
    }
}
