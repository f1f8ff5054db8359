//! A puzzle's shortest solution, drawn move by move in a terminal.

use anstyle::AnsiColor;

use super::console::{BOLD, DIM, GREEN, RED, YELLOW, paint};
use crate::{
    puzzle::{self, Explanation, Step},
    results::{CaseResult, ProblemInfo},
};

const WIDTH: usize = 80;
/// A larger board is drawn once, with the route on it.
const LARGEST_REPEATED: usize = 20;

/// The solution of a failing case, if its whole input is there to be solved.
pub fn of_case(problem: &ProblemInfo, case: &CaseResult) -> Option<Explanation> {
    of_input(problem, case.excerpts.input.as_ref()?)
}

pub fn of_input(problem: &ProblemInfo, input: &str) -> Option<Explanation> {
    puzzle::named(problem.puzzle.as_ref()?)?.explain(input).ok()
}

pub fn is_small(explanation: &Explanation) -> bool {
    explanation.board.len() <= 10 && explanation.steps.len() <= 40
}

pub fn draw(explanation: &Explanation) -> String {
    let Explanation { summary, board, steps } = explanation;
    let caption = |(number, step): (usize, &Step)| {
        if number == 0 { step.caption.clone() } else { format!("{number}. {}", step.caption) }
    };
    let captions: Vec<String> = steps.iter().enumerate().map(caption).collect();
    if board.len() > LARGEST_REPEATED {
        let route: Vec<_> = steps.iter().flat_map(|step| &step.pieces).copied().collect();
        return format!(
            "{summary}\n\n{}\n\n{}",
            frame(board, &route, "").join("\n"),
            captions[1..].join("\n")
        );
    }
    let drawn_width = board[0].len() * 2 - 1;
    let width = captions.iter().map(String::len).fold(drawn_width, usize::max) + 3;
    let frames: Vec<(&String, Vec<String>)> = captions
        .iter()
        .zip(steps)
        .map(|(caption, step)| (caption, frame(board, &step.pieces, " ")))
        .collect();
    let mut lines = vec![summary.clone()];
    for group in frames.chunks(((WIDTH + 3) / width).max(1)) {
        lines.push(String::new());
        lines.push(
            group
                .iter()
                .map(|(caption, _)| format!("{caption:width$}"))
                .collect::<String>()
                .trim_end()
                .to_owned(),
        );
        let row = |row: usize| {
            group
                .iter()
                .map(|(_, rows)| &*rows[row])
                .collect::<Vec<_>>()
                .join(&" ".repeat(width - drawn_width))
        };
        lines.extend((0..board.len()).map(row));
    }
    lines.join("\n")
}

fn frame(board: &[String], pieces: &[(char, usize, usize)], gap: &str) -> Vec<String> {
    let cell = |row: usize, column: usize, floor: char| {
        let piece =
            pieces.iter().find(|piece| (piece.1, piece.2) == (row, column)).map_or(floor, |piece| piece.0);
        let style = match piece {
            'R' => RED.bold(),
            'B' => AnsiColor::Blue.on_default().bold(),
            'X' => YELLOW.bold(),
            'O' => GREEN.bold(),
            '#' => BOLD,
            _ => DIM,
        };
        paint(style, piece)
    };
    let row = |(row, cells): (usize, &String)| {
        cells
            .chars()
            .enumerate()
            .map(|(column, floor)| cell(row, column, floor))
            .collect::<Vec<_>>()
            .join(gap)
    };
    board.iter().enumerate().map(row).collect()
}
