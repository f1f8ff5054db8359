//! The results seen as a class: a mark for each contestant and problem, and what went wrong most.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use crate::results::{Results, SubmissionResult, Verdict};

pub struct Class<'a> {
    pub results: &'a Results,
    /// In the order of the names.
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub name: &'a str,
    pub id: Option<&'a str>,
    /// For each of the problems, their best submission.
    pub marks: Vec<Option<&'a SubmissionResult>>,
    pub submissions: Vec<&'a SubmissionResult>,
}

/// A case or a mistake, and how many contestants it caught.
pub struct Tally<'a> {
    pub problem: &'a str,
    pub what: &'a str,
    pub people: usize,
}

impl<'a> Class<'a> {
    pub fn new(results: &'a Results) -> Self {
        let row =
            |name, id| Row { name, id, marks: vec![None; results.problems.len()], submissions: Vec::new() };
        let mut rows: BTreeMap<&str, Row> = results
            .contestants
            .iter()
            .map(|person| (&*person.name, row(&*person.name, person.id.as_deref())))
            .collect();
        for submission in &results.submissions {
            let row = rows.entry(&submission.contestant).or_insert_with(|| row(&submission.contestant, None));
            row.submissions.push(submission);
            if let Some(column) = results.problems.iter().position(|problem| problem.id == submission.problem)
            {
                let rank = |one: &SubmissionResult| {
                    (one.score.unwrap_or(-1.0), one.verdict == Verdict::Ac, !one.late)
                };
                let best = &mut row.marks[column];
                *best = best.filter(|best| rank(best) >= rank(submission)).or(Some(submission));
            }
        }
        Self { results, rows: rows.into_values().collect() }
    }

    pub fn marks(&self) -> impl Iterator<Item = &'a SubmissionResult> {
        self.rows.iter().flat_map(|row| row.marks.iter().flatten().copied())
    }

    /// The cases that most contestants failed, in any of their submissions.
    pub fn hardest_cases(&self, most: usize) -> Vec<Tally<'a>> {
        self.tally(most, |submission| {
            submission.cases.iter().filter(|case| case.verdict.is_failure()).map(|case| &*case.name).collect()
        })
    }

    pub fn commonest_mistakes(&self, most: usize) -> Vec<Tally<'a>> {
        self.tally(most, |submission| submission.hint.as_deref().into_iter().collect())
    }

    fn tally(&self, most: usize, caught_by: impl Fn(&'a SubmissionResult) -> Vec<&'a str>) -> Vec<Tally<'a>> {
        let mut counts: BTreeMap<(&str, &str), usize> = BTreeMap::new();
        for row in &self.rows {
            let own = row.submissions.iter().flat_map(|&submission| {
                caught_by(submission).into_iter().map(|what| (&*submission.problem, what))
            });
            own.collect::<BTreeSet<_>>().into_iter().for_each(|key| *counts.entry(key).or_default() += 1);
        }
        let mut tallies: Vec<Tally> =
            counts.into_iter().map(|((problem, what), people)| Tally { problem, what, people }).collect();
        tallies.sort_by_key(|tally| Reverse(tally.people));
        tallies.truncate(most);
        tallies
    }
}

impl Row<'_> {
    /// The mean of their marks, with nothing for a problem that they left. None if any mark is null.
    pub fn overall(&self) -> Option<f64> {
        let sum: Option<f64> = self.marks.iter().flatten().map(|mark| mark.score).sum();
        sum.map(|sum| sum / self.marks.len().max(1) as f64 + 0.0)
    }
}

/// To one decimal, and never 100 unless it is.
pub fn percent(score: f64) -> String {
    let rounded = (score * 10.0).round() / 10.0;
    (if score < 100.0 { rounded.min(99.9) } else { rounded }).to_string()
}

/// Such as `WA 97.5`, with a `*` if it was late.
pub fn label(mark: &SubmissionResult) -> String {
    let score = mark.score.map(|score| format!(" {}", percent(score))).unwrap_or_default();
    format!("{}{score}{}", mark.verdict, if mark.late { "*" } else { "" })
}
