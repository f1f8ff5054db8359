//! Cases and what programs printed, cut to a readable size.

use anyhow::Result;

use crate::{exec::Capture, problem::CaseFile, text};

pub fn excerpt_of(file: &CaseFile) -> Result<String> {
    Ok(excerpt(&file.head(4096)?))
}

pub fn excerpt(bytes: &[u8]) -> String {
    text::clip(&text::show(&bytes[..bytes.len().min(4096)]), 20, 1000)
}

/// Some runtimes say what went wrong first, and some last.
pub fn both_ends(errors: &Capture) -> String {
    const LINES: usize = 8;
    let end = errors.end();
    let end = text::show(&end[end.len().saturating_sub(4096)..]);
    let lines: Vec<String> = end.trim_end().lines().map(|line| text::clip(line, 1, 200)).collect();
    if errors.total <= 4096 && lines.len() <= 2 * LINES {
        return lines.join("\n");
    }
    let start = text::clip(&text::show(&errors.head[..errors.head.len().min(4096)]), LINES, 800);
    format!("{start}\n{}", lines[lines.len().saturating_sub(LINES)..].join("\n"))
}
