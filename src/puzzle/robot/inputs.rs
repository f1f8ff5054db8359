//! Making robot boards, and making them simpler.

use fastrand::Rng;

use super::board::{Board, SIDES};
use crate::puzzle::bfs::shortest_path;

/// Adds walls a few at a time, keeping those that leave a way through. The more rounds a seed
/// takes, the more the way winds.
pub fn generate(seed: u64, size: u32) -> Board {
    let mut rng = Rng::with_seed(seed);
    let longest = SIDES.start() + (SIDES.end() - SIDES.start()) * size.min(100).pow(3) as usize / 1_000_000;
    let side = rng.usize(*SIDES.start()..=longest + usize::from(longest < 8));
    let mut board = Board { walls: vec![vec![false; side]; side] };
    for _ in 0..rng.usize(..(4000 / side).min(side * side).max(20)) {
        let mut next = board.clone();
        for _ in 0..=side * side / 150 {
            let cell = rng.usize(2..side * side);
            next.walls[cell / side][cell % side] = true;
        }
        if shortest_path(&next).is_ok() {
            board = next;
        }
    }
    board
}

/// Boards with a corner kept, with a row and a column dropped, and with walls cleared.
pub fn simpler(board: Board) -> impl Iterator<Item = Board> {
    enum Change {
        Keep(usize, usize),
        Drop(usize, usize),
        Clear(usize, std::ops::Range<usize>),
    }

    let side = board.walls.len();
    let cells = move || (0..side).flat_map(move |row| (0..side).map(move |column| (row, column)));
    let corners =
        (*SIDES.start()..side).flat_map(move |kept| [Change::Keep(0, kept), Change::Keep(side - kept, kept)]);
    let drops = cells().filter(move |(row, column)| side > *SIDES.start() && (side <= 12 || row == column));
    let changes = corners
        .chain(drops.map(|(row, column)| Change::Drop(row, column)))
        .chain((0..side).map(move |row| Change::Clear(row, 0..side)))
        .chain(cells().map(|(row, column)| Change::Clear(row, column..column + 1)));
    changes.filter_map(move |change| {
        let mut walls = board.walls.clone();
        match change {
            Change::Keep(from, kept) => {
                walls = walls[from..][..kept].iter().map(|row| row[from..][..kept].to_vec()).collect();
            }
            Change::Drop(row, column) => {
                walls.remove(row);
                walls.iter_mut().for_each(|row| _ = row.remove(column));
            }
            Change::Clear(row, columns) => walls[row][columns].fill(false),
        }
        (walls != board.walls).then_some(Board { walls })
    })
}
