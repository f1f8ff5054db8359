//! Markdown: the class table, then each failure, folded.

use super::{
    baseline::Changes,
    class::{Class, Tally, label, percent},
    console::plain,
    terminal,
};
use crate::{
    results::{SubmissionResult, Ungraded, Verdict},
    text::{count, escape_line},
};

const CUT_SHORT: &str = "\nThe rest is left out, to fit. `--html` and `--json` hold it all.\n";

/// At most `most` bytes, cut between blocks.
pub fn render(class: &Class, changes: Option<&Changes>, most: usize) -> String {
    let results = class.results;
    let mut blocks = vec![format!("## Results\n\n{}\n\n", literal(&terminal::totals(results)))];
    blocks.extend(table(class));
    for (heading, lines) in changes.iter().flat_map(|changes| changes.lists()) {
        blocks.push(format!("\n### {heading}\n\n"));
        blocks.extend(lines.iter().map(|line| format!("- {}\n", literal(line))));
    }
    blocks.push(tallies("Cases that most people failed", &class.hardest_cases(5)));
    blocks.push(tallies("Commonest mistakes", &class.commonest_mistakes(5)));
    let (strays, others): (Vec<_>, Vec<_>) =
        results.ungraded.iter().partition(|file| file.reason == Ungraded::NO_PROBLEM);
    blocks.extend((!results.ungraded.is_empty()).then(|| "\n### Not graded\n\n".to_owned()));
    blocks.extend(
        others.iter().take(100).map(|file| format!("- {}: {}\n", literal(&file.path), literal(&file.reason))),
    );
    blocks.extend(
        (!strays.is_empty())
            .then(|| format!("- {} matching no problem\n", count(strays.len(), "source file"))),
    );
    let mut news = results
        .submissions
        .iter()
        .filter(|one| one.verdict != Verdict::Ac || !one.notes.is_empty())
        .peekable();
    blocks.extend(news.peek().map(|_| "\n### Details\n".to_owned()));

    let mut page = String::new();
    for block in blocks.into_iter().chain(news.map(details)) {
        if page.len() + block.len() > most.saturating_sub(CUT_SHORT.len()) {
            return if page.is_empty() { page } else { page + CUT_SHORT };
        }
        page += &block;
    }
    page
}

fn table(class: &Class) -> Vec<String> {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let problems = class.results.problems.iter().map(|problem| literal(&problem.id));
    let header: Vec<String> =
        ["contestant".into()].into_iter().chain(problems).chain(["overall".into()]).collect();
    let cell = |mark: &SubmissionResult| {
        let sign = match mark.verdict {
            Verdict::Ac => "✅",
            Verdict::Je | Verdict::Skip => "⚠️",
            _ => "❌",
        };
        format!("{sign} {}", literal(&label(mark)))
    };
    let rows = class.rows.iter().map(|row| {
        let marks = row.marks.iter().map(|mark| mark.map_or("-".into(), cell));
        line(
            [literal(row.name)]
                .into_iter()
                .chain(marks)
                .chain([row.overall().map_or("?".into(), percent)])
                .collect(),
        )
    });
    [line(header.clone()) + &line(vec!["---".into(); header.len()])].into_iter().chain(rows).collect()
}

fn tallies(heading: &str, tallies: &[Tally]) -> String {
    let lines: String = tallies
        .iter()
        .map(|tally| format!("- {} {} ({})\n", literal(tally.problem), literal(tally.what), tally.people))
        .collect();
    if lines.is_empty() { lines } else { format!("\n### {heading}\n\n{lines}") }
}

fn details(submission: &SubmissionResult) -> String {
    let body = plain(&terminal::explanation(submission));
    // A fence is closed only by one as long.
    let fence = "`".repeat(body.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    let heading = literal(&format!("{}: {}", label(submission), submission.path));
    format!("\n<details><summary>{heading}</summary>\n\n{fence}text\n{body}\n{fence}\n\n</details>\n")
}

/// With a character reference for whatever Markdown, HTML or a table would act on.
fn literal(text: &str) -> String {
    let text = escape_line(text);
    let is_inside_word = |at: usize| {
        text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric)
    };
    let spelled = |(at, c): (usize, char)| match c {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '_' if is_inside_word(at) => c.to_string(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' | '!' => {
            format!("&#{};", u32::from(c))
        }
        ':' if text[at..].starts_with("://") || text[at..].starts_with("::") => "&#58;".into(),
        _ => c.to_string(),
    };
    text.char_indices().map(spelled).collect()
}
