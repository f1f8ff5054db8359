//! The class table for a terminal: aligned whatever the script, and at most 80 columns wide.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{
    class::{Class, label, percent},
    console::{BOLD, DIM, paint, plain, style_of},
};
use crate::{results::SubmissionResult, text::escape_line};

const WIDTH: usize = 80;
const WIDEST_NAME: usize = 26;
const WIDEST_PROBLEM: usize = 18;

pub fn mark(result: &SubmissionResult) -> String {
    paint(style_of(result.verdict), label(result))
}

/// Cut into as many tables as it takes to fit.
pub fn table(class: &Class) -> String {
    let column = |heading: String, cells: Vec<String>| -> Vec<String> {
        [paint(BOLD, heading)].into_iter().chain(cells).collect()
    };
    let names =
        column("contestant".into(), class.rows.iter().map(|row| fit(row.name, WIDEST_NAME)).collect());
    let marks =
        |index: usize| class.rows.iter().map(|row| row.marks[index].map_or(paint(DIM, "-"), mark)).collect();
    let mut columns: Vec<_> = class
        .results
        .problems
        .iter()
        .enumerate()
        .map(|(index, problem)| column(fit(&problem.id, WIDEST_PROBLEM), marks(index)))
        .collect();
    if columns.len() > 1 {
        columns.push(column(
            "overall".into(),
            class.rows.iter().map(|row| row.overall().map_or("?".into(), percent)).collect(),
        ));
    }
    let mut tables: Vec<Vec<&Vec<String>>> = vec![vec![&names]];
    for column in &columns {
        let is_full = |table: &Vec<&Vec<String>>| {
            table.iter().map(|column| widest(column) + 2).sum::<usize>() + widest(column) > WIDTH
        };
        match tables.last_mut().filter(|table| !is_full(table)) {
            Some(table) => table.push(column),
            None => tables.push(vec![&names, column]),
        }
    }
    tables.iter().map(|table| aligned(table)).collect::<Vec<_>>().join("\n\n")
}

/// Columns of styled cells, side by side.
pub fn aligned(columns: &[&Vec<String>]) -> String {
    let widths: Vec<usize> = columns.iter().map(|column| widest(column)).collect();
    let line = |row: usize| {
        let cells = columns.iter().zip(&widths).map(|(column, width)| {
            format!("{}{}", column[row], " ".repeat(width + 2 - plain(&column[row]).width()))
        });
        cells.collect::<String>().trim_end().to_owned()
    };
    (0..columns[0].len()).map(line).collect::<Vec<_>>().join("\n")
}

fn widest(column: &[String]) -> usize {
    column.iter().map(|cell| plain(cell).width()).max().unwrap_or(0)
}

/// Long names tend to differ at their ends, so the middle goes.
fn fit(name: &str, width: usize) -> String {
    let name = escape_line(name);
    let within = |room: usize| {
        move |used: &mut usize, c: char| {
            *used += c.width().unwrap_or(0);
            (*used <= room).then_some(c)
        }
    };
    if name.width() <= width {
        return name;
    }
    let end: Vec<char> = name.chars().rev().scan(0, within(width / 2 - 1)).collect();
    name.chars().scan(0, within(width / 2)).chain(['…']).chain(end.into_iter().rev()).collect()
}
