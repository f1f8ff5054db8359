//! Results as text for people: why each submission failed, and the class table.

use std::collections::BTreeMap;

use super::{
    Detail,
    baseline::Changes,
    class::{Class, Tally},
    console::{BOLD, DIM, GREEN, RED, hanging, paint, style_of},
    table::{mark, table},
};
use crate::{
    results::{CaseResult, Excerpts, Results, SubmissionResult, Ungraded, Verdict},
    text::{self, count, escape_line},
    units::Bytes,
};

/// How many of anything are listed without `-v`.
const MOST_LISTED: usize = 30;

pub fn summary(class: &Class, changes: Option<&Changes>, detail: Detail) -> String {
    let results = class.results;
    let mut sections = Vec::new();
    if detail > Detail::Quiet {
        let is_news = |one: &&SubmissionResult| {
            one.verdict != Verdict::Ac || !one.notes.is_empty() || detail == Detail::Verbose
        };
        let mut news: Vec<_> = results.submissions.iter().filter(is_news).collect();
        if !results.complete {
            news.retain(|one| one.verdict != Verdict::Skip);
        }
        sections.push(listed(news.into_iter().map(|one| submission(one, detail)), detail).join("\n\n"));
        if class.rows.len() > 1 {
            sections.push(tallies("Cases that most people failed", &class.hardest_cases(5)));
            sections.push(tallies("Commonest mistakes", &class.commonest_mistakes(5)));
        }
        sections.push(ungraded(&results.ungraded, detail));
    }
    for (heading, lines) in changes.iter().flat_map(|changes| changes.lists()) {
        sections.push(section(heading, lines.iter().map(|line| escape_line(line))));
    }
    sections.push(table(class));
    sections.push(totals(results));
    sections.retain(|section| !section.is_empty());
    sections.join("\n\n")
}

/// A submission's verdict, and what it takes to see why.
pub fn submission(result: &SubmissionResult, detail: Detail) -> String {
    let passed =
        (!result.cases.is_empty()).then(|| format!("  {}/{} cases", result.passed(), result.cases.len()));
    let mut lines = vec![format!(
        "{}  {}{}",
        mark(result),
        paint(BOLD, escape_line(&result.path)),
        passed.unwrap_or_default()
    )];
    if detail == Detail::Verbose {
        lines.extend(result.cases.iter().map(|case| format!("  {}", case_line(case))));
    }
    let account = explanation(result);
    lines.extend(account.lines().map(|line| format!("  {line}")));
    lines.join("\n")
}

/// The notes, the hint and the failure that is easiest to read.
pub fn explanation(result: &SubmissionResult) -> String {
    let failure = result.smallest_failure();
    let mut lines: Vec<String> =
        result.notes.iter().map(|note| format!("note: {}", escape_line(note))).collect();
    let message = result
        .message
        .as_ref()
        .filter(|&message| failure.is_none_or(|case| case.message.as_ref() != Some(message)));
    lines.extend(message.map(|message| hanging(message, 0)));
    lines.extend(
        result.hint.iter().map(|hint| format!("{} {}", paint(BOLD, "behaves like:"), escape_line(hint))),
    );
    lines.extend(blocks(&result.excerpts));
    lines.extend(failure.map(failed_case));
    lines.join("\n")
}

pub fn failed_case(case: &CaseResult) -> String {
    let heading =
        format!("{}: {}", escape_line(&case.name), hanging(case.message.as_deref().unwrap_or("passed"), 0));
    [heading].into_iter().chain(blocks(&case.excerpts)).collect::<Vec<_>>().join("\n")
}

pub fn case_line(case: &CaseResult) -> String {
    let verdict = paint(style_of(case.verdict), format!("{:4}", case.verdict));
    let cached = if case.cached { " (cached)" } else { "" };
    format!(
        "{verdict} {:>8.1} ms {:>10}  {}{cached}",
        case.cpu_ms,
        Bytes::kib(case.memory_kib).to_string(),
        escape_line(&case.name)
    )
}

/// Each excerpt, under its name. A diff stands in for an answer and an output of several lines.
pub fn blocks(excerpts: &Excerpts) -> Vec<String> {
    let is_long =
        |text: &Option<String>| text.as_ref().is_some_and(|text| text.len() > 60 || text.contains('\n'));
    let is_diff_better = excerpts.diff.is_some()
        && (is_long(&excerpts.answer)
            || is_long(&excerpts.output)
            || excerpts.answer.as_deref().map(str::trim) == excerpts.output.as_deref().map(str::trim));
    let all = [
        ("input", &excerpts.input, true),
        ("answer", &excerpts.answer, !is_diff_better),
        ("output", &excerpts.output, !is_diff_better),
        ("-ans +out", &excerpts.diff, is_diff_better),
        ("checker", &excerpts.checker, true),
        ("stderr", &excerpts.stderr, true),
        ("compiler", &excerpts.compiler, true),
    ];
    let shown = all.into_iter().filter_map(|(name, text, is_shown)| {
        Some((name, text.as_ref().filter(|text| is_shown && !text.is_empty())?))
    });
    let block = |(name, text): (&str, &String)| {
        // Rows of a JSON table read better one to a line.
        let is_table = name == "input" && text.starts_with("[[") && !text.contains('\n');
        let text = text::clip(
            &text::escape(&if is_table { text.replace("],", "],\n ") } else { text.clone() }),
            24,
            2000,
        );
        let line = |(index, line): (usize, &str)| {
            let style = if name.starts_with('-') {
                [GREEN, RED].into_iter().zip(['-', '+']).find(|(_, sign)| line.starts_with(*sign))
            } else {
                None
            };
            // A space sets the sign apart from a negative number.
            let (sign, rest) =
                line.split_at_checked(usize::from(name.starts_with('-'))).unwrap_or(("", line));
            let line = &format!("{sign}{}{rest}", " ".repeat(sign.len()));
            let line = paint(style.map(|(style, _)| style).unwrap_or_default(), text::clip(line, 1, 160));
            format!("{} {line}", paint(DIM, format!("{:>9} |", if index == 0 { name } else { "" })))
        };
        text.lines().enumerate().map(line).collect::<Vec<_>>().join("\n")
    };
    shown.map(block).collect()
}

pub fn totals(results: &Results) -> String {
    let mut verdicts: BTreeMap<Verdict, usize> = BTreeMap::new();
    results.submissions.iter().for_each(|submission| *verdicts.entry(submission.verdict).or_default() += 1);
    let verdicts: Vec<String> =
        verdicts.iter().map(|(verdict, number)| format!("{number} {verdict}")).collect();
    let cases = || {
        results
            .submissions
            .iter()
            .flat_map(|submission| &submission.cases)
            .filter(|case| case.verdict != Verdict::Skip)
    };
    let mut line = format!(
        "{}: {}; {}",
        count(results.submissions.len(), "submission"),
        verdicts.join(", "),
        count(cases().count(), "case")
    )
    .replace(": ;", ";");
    line.extend(
        Some(cases().filter(|case| case.cached).count())
            .filter(|&cached| cached > 0)
            .map(|cached| format!(", {cached} cached")),
    );
    line.extend(results.submissions.iter().any(|submission| submission.late).then_some("; * is late"));
    line.extend((!results.complete).then_some("; incomplete: the run was interrupted"));
    line
}

pub fn ungraded(files: &[Ungraded], detail: Detail) -> String {
    let (strays, others): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| file.reason == Ungraded::NO_PROBLEM && detail != Detail::Verbose);
    let line = |file: &&Ungraded| format!("{}: {}", escape_line(&file.path), escape_line(&file.reason));
    let mut lines = listed(others.iter().map(line), detail);
    match strays.len() {
        0..=3 => lines.extend(strays.iter().map(line)),
        many => lines.push(format!("{many} source files match no problem; -v lists them")),
    }
    if lines.is_empty() { String::new() } else { section("Not graded", lines.into_iter()) }
}

/// What the user must not miss.
pub fn warnings(results: &Results) -> Vec<String> {
    let mut causes: BTreeMap<(Verdict, &str), usize> = BTreeMap::new();
    for submission in results.submissions.iter().filter(|submission| submission.score.is_none()) {
        *causes
            .entry((submission.verdict, submission.message.as_deref().unwrap_or_default()))
            .or_default() += 1;
    }
    let warning = |((verdict, cause), number)| {
        format!("no score for {} ({verdict}): {cause}", count(number, "submission"))
    };
    causes.into_iter().take(MOST_LISTED).map(warning).collect()
}

fn tallies(heading: &str, tallies: &[Tally]) -> String {
    let lines = tallies.iter().map(|tally| {
        format!("{:>3}  {}  {}", tally.people, escape_line(tally.problem), escape_line(tally.what))
    });
    if tallies.is_empty() { String::new() } else { section(heading, lines) }
}

fn section(heading: &str, lines: impl Iterator<Item = String>) -> String {
    lines.fold(paint(BOLD, heading), |section, line| format!("{section}\n  {line}"))
}

fn listed(items: impl ExactSizeIterator<Item = String>, detail: Detail) -> Vec<String> {
    let shown = if detail == Detail::Verbose { items.len() } else { items.len().min(MOST_LISTED) };
    let more = Some(items.len() - shown)
        .filter(|&more| more > 0)
        .map(|more| format!("and {more} more; -v shows them all"));
    items.take(shown).chain(more).collect()
}
