//! One self-contained page. The results go in as JSON, and `page.js` draws them, as text only.

use std::{collections::HashMap, io::Write};

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    baseline::Changes,
    board,
    class::{Class, Row, Tally, label, percent},
    terminal,
};
use crate::{
    results::{CaseResult, ProblemInfo, SubmissionResult, Ungraded, Verdict},
    text::escape_line,
};

/// How many failing cases keep their excerpts, in the whole page; but a few do in every submission.
const MOST_EXCERPTS: usize = 10_000;

/// Values that repeat, each kept once and known by its index.
#[derive(Default)]
struct Pool {
    values: Vec<Value>,
    indices: HashMap<String, usize>,
}

impl Pool {
    fn add(&mut self, key: String, value: impl FnOnce() -> Value) -> usize {
        *self.indices.entry(key).or_insert_with(|| {
            self.values.push(value());
            self.values.len() - 1
        })
    }

    fn text(&mut self, text: &str) -> usize {
        self.add(format!("text {text}"), || crate::text::escape(text).into())
    }
}

pub fn write(class: &Class, changes: Option<&Changes>, out: &mut dyn Write) -> Result<()> {
    let (results, mut pool) = (class.results, Pool::default());
    let problem = |problem: &ProblemInfo| {
        let board = problem.sample.as_ref().and_then(|sample| board::of_input(problem, sample));
        json!({ "id": escape_line(&problem.id), "title": escape_line(&problem.title), "board": board })
    };
    let tallies = |tallies: Vec<Tally>| -> Value {
        tallies
            .iter()
            .map(|tally| json!([escape_line(tally.problem), escape_line(tally.what), tally.people]))
            .collect()
    };
    let (strays, others): (Vec<_>, Vec<_>) =
        results.ungraded.iter().partition(|file| file.reason == Ungraded::NO_PROBLEM);
    let mut lists: Vec<(&str, Vec<String>)> = changes
        .iter()
        .flat_map(|changes| changes.lists())
        .map(|(heading, lines)| (heading, lines.to_vec()))
        .collect();
    let ungraded =
        others.iter().chain(&strays).take(200).map(|file| format!("{}: {}", file.path, file.reason));
    let more = results.ungraded.len().checked_sub(201).map(|more| format!("and {} more", more + 1));
    lists.extend(
        [
            ("Not graded", ungraded.chain(more).collect()),
            ("Gaps in the sandbox", results.sandbox_gaps.clone()),
        ]
        .into_iter()
        .filter(|(_, lines)| !lines.is_empty()),
    );
    lists.iter_mut().flat_map(|(_, lines)| lines).for_each(|line| *line = escape_line(line));

    let rows: Vec<Value> = class.rows.iter().map(|row| contestant(class, row, &mut pool)).collect();
    let data = json!({
        "totals": terminal::totals(results),
        "problems": results.problems.iter().map(problem).collect::<Value>(),
        "rows": rows,
        "hardest": tallies(class.hardest_cases(5)),
        "mistakes": tallies(class.commonest_mistakes(5)),
        "lists": lists,
        "pool": pool.values,
    });
    // With no `<`, nothing in the data can end its element.
    let data = data.to_string().replace('<', "\\u003c").replace('>', "\\u003e");
    let (start, end) = include_str!("page.html").split_once("$DATA").unwrap_or_default();
    Ok(write!(
        out,
        "{}{data}{}",
        start.replace("$STYLE", include_str!("page.css")),
        end.replace("$SCRIPT", include_str!("page.js"))
    )?)
}

fn contestant(class: &Class, row: &Row, pool: &mut Pool) -> Value {
    let most = (MOST_EXCERPTS / class.results.submissions.len().max(1)).max(2);
    let cell = |(problem, best): (&ProblemInfo, &Option<&SubmissionResult>)| {
        let mut own: Vec<_> = row.submissions.iter().filter(|one| one.problem == problem.id).collect();
        own.sort_by_key(|one| best.is_none_or(|best| best.path != one.path));
        own.into_iter().map(|one| submission(problem, one, most, pool)).collect::<Value>()
    };
    let cells: Value = class.results.problems.iter().zip(&row.marks).map(cell).collect();
    json!({ "name": escape_line(row.name), "overall": row.overall(), "label": row.overall().map_or("?".into(), percent), "cells": cells })
}

fn submission(
    problem: &ProblemInfo,
    result: &SubmissionResult,
    most_excerpts: usize,
    pool: &mut Pool,
) -> Value {
    let mut shown: Vec<&CaseResult> =
        result.cases.iter().filter(|case| !case.excerpts.is_empty() && case.verdict != Verdict::Ac).collect();
    shown.sort_by_key(|case| (case.verdict != result.verdict, case.input_bytes));
    shown.truncate(most_excerpts);
    let mut cases = Vec::with_capacity(result.cases.len());
    for case in &result.cases {
        let message = pool.text(case.message.as_deref().unwrap_or_default());
        cases.push(json!([
            pool.text(&case.name),
            pool.text(&case.verdict.to_string()),
            case.cpu_ms,
            case.memory_kib,
            message
        ]));
    }
    let mut failures = Vec::new();
    for case in shown {
        let key = format!("board {} {:?}", problem.id, case.excerpts.input);
        // A board is drawn with its solution, so it goes wherever the answer does.
        let drawn =
            case.excerpts.answer.as_ref().map(|_| pool.add(key, || json!(board::of_case(problem, case))));
        let excerpts = pool.add(format!("excerpts {:?}", case.excerpts), || json!(case.excerpts));
        failures.push(json!([pool.text(&case.name), excerpts, drawn]));
    }
    json!({
        "path": escape_line(&result.path),
        "language": result.language,
        "verdict": result.verdict,
        "label": label(result),
        "score": result.score,
        "late": result.late,
        "message": result.message,
        "notes": result.notes,
        "hint": result.hint,
        "compiler": result.excerpts.compiler,
        "limit": result.time_limit_ms.unwrap_or(problem.time_limit_ms),
        "cases": cases,
        "failures": failures,
    })
}
