//! A marble solver, and the ways that it can be wrong.

use std::{collections::VecDeque, fmt};

use fastrand::Rng;

use crate::choose::Model;

/// Cells are numbered `10 * row + column`.
type Cell = i32;
const STEPS: [Cell; 4] = [-1, 1, -10, 10];
/// Where a marble is once it has left the board.
const GONE: Cell = 0;

pub enum Question {
    Possible,
    Fewest,
    Uncapped,
}

#[derive(Clone)]
pub struct Board {
    rows: i32,
    columns: i32,
    walls: u128,
    /// Red, blue and the hole.
    pieces: [Cell; 3],
}

/// A fault, and the tilts that it `strikes` or the order that directions are tried in.
#[derive(Clone, Copy, Debug)]
pub struct Flaw(Fault, usize);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    // Of a tilt in one direction.
    BothDropWins,
    BlueFirstWins,
    BothDropGoesOn,
    BlueDropGoesOn,
    BlueRollsOverHole,
    RedRollsOverHole,
    BlueInLineLoses,
    Overlap,
    Swapped,
    YieldsAlways(usize),
    RollsFirst(usize),
    StartBlocked(usize),
    MustMove(usize),
    StopTogether,
    ShortRoll,
    Missing,
    SidesSwapped,
    // Of the search, with the directions in one order.
    BlueDropEndsSearch,
    BothDropEndsSearch,
    BlueDropEndsTurn,
    SeenOne(usize),
    SeenUnordered,
    SeenEither,
    SeenBoth,
    SeenByHeight,
    SeenSum,
    /// As `red * base + blue`, with too small a base.
    SeenPacked(Cell),
    /// As four digits, with too small a base.
    SeenDigits(Cell),
    /// The start is marked with its four coordinates in this order.
    StartSeenAs([usize; 4]),
    DepthFirst,
    Queue(usize),
    Cap(i32),
    /// The limit is tested only once a position has had this tilt tried on it.
    GivesUpAfter(i32),
}

enum Tilt {
    Won,
    /// With whether red dropped too.
    Lost(bool),
    Skipped,
    To([Cell; 2]),
}

/// The `number`th of the 24 orders of four things.
fn order_of(number: usize) -> [usize; 4] {
    let mut order = [0, 1, 2, 3];
    for (at, choice) in [(0, number % 4), (1, number / 4 % 3), (2, number / 12)] {
        order.swap(at, at + choice);
    }
    order
}

/// Code is written apart for each direction, and often for the first and the last tilt too.
fn strikes(variant: usize, direction: usize, tilts: i32) -> bool {
    match variant {
        0..4 => direction == variant,
        4..8 => direction == variant - 4 && tilts == 1,
        _ => tilts == 10,
    }
}

fn coordinates([red, blue]: [Cell; 2]) -> [Cell; 4] {
    [red / 10, red % 10, blue / 10, blue % 10]
}

impl Board {
    fn tilt(&self, from: [Cell; 2], direction: usize, fault: Fault) -> Tilt {
        let (step, hole) = (STEPS[direction], self.pieces[2]);
        let roll = |marble: usize, obstacle: Cell| {
            let is_blocked = |cell: Cell| {
                let is_outside =
                    fault == Fault::SidesSwapped && (cell / 10 >= self.columns || cell % 10 >= self.rows);
                let is_start = matches!(fault, Fault::StartBlocked(which) if cell == self.pieces[which]);
                self.walls >> cell & 1 == 1 || cell == obstacle || is_outside || is_start
            };
            let drops = fault != [Fault::RedRollsOverHole, Fault::BlueRollsOverHole][marble];
            let (mut cell, mut distance) = (from[marble], 0);
            while cell != GONE && !is_blocked(cell + step) && !(fault == Fault::ShortRoll && distance == 6) {
                (cell, distance) = (cell + step, distance + 1);
                if cell == hole && drops {
                    break;
                }
            }
            (cell, distance)
        };
        let mut rolled = [roll(0, GONE), roll(1, GONE)];
        if let Fault::RollsFirst(first) = fault {
            rolled[first] = roll(first, from[1 - first]);
        }
        if fault == Fault::StopTogether {
            let shared = rolled[0].1.min(rolled[1].1).max(1);
            rolled =
                [0, 1].map(|marble| (from[marble] + step * shared.min(rolled[marble].1), rolled[marble].1));
        }
        let mut to = rolled.map(|(cell, _)| cell);
        let is_in_line =
            if direction < 2 { from[0] / 10 == from[1] / 10 } else { from[0] % 10 == from[1] % 10 };
        match (to[0] == hole, to[1] == hole) {
            _ if fault == Fault::Missing
                || matches!(fault, Fault::MustMove(marble) if to[marble] == from[marble]) =>
            {
                return Tilt::Skipped;
            }
            (true, false) if fault == Fault::BlueInLineLoses && is_in_line => return Tilt::Skipped,
            (true, false) => return Tilt::Won,
            (true, true) if fault == Fault::BothDropWins && rolled[0].1 < rolled[1].1 => return Tilt::Won,
            (true, true) if fault == Fault::BlueFirstWins && rolled[1].1 < rolled[0].1 => return Tilt::Won,
            (true, true) if fault == Fault::BothDropGoesOn => {}
            (false, true) if fault == Fault::BlueDropGoesOn => to[1] = GONE,
            (red, true) => return Tilt::Lost(red),
            (false, false) => {}
        }
        if to[0] == to[1] && fault != Fault::Overlap {
            let behind = usize::from((rolled[1].1 > rolled[0].1) != (fault == Fault::Swapped));
            to[if let Fault::YieldsAlways(marble) = fault { marble } else { behind }] -= step;
        }
        if to.iter().any(|&cell| cell != GONE && self.walls >> cell & 1 == 1) {
            Tilt::Skipped
        } else {
            Tilt::To(to)
        }
    }

    /// The fewest tilts, or -1.
    fn search(&self, Flaw(fault, variant): Flaw) -> i32 {
        let (start, mut seen) = ([self.pieces[0], self.pieces[1]], [0_u128; 100]);
        let mut is_new = |[red, blue]: [Cell; 2]| {
            let mut mark = |row: Cell, bit: Cell| {
                let before = seen[row as usize];
                seen[row as usize] |= 1 << bit;
                seen[row as usize] != before
            };
            let by_height = |cell: Cell| cell / 10 * self.rows + cell % 10;
            let by_width = |cell: Cell| cell / 10 * self.columns + cell % 10;
            match fault {
                Fault::SeenOne(marble) => mark(0, [red, blue][marble]),
                Fault::SeenUnordered => mark(red.min(blue), red.max(blue)),
                Fault::SeenEither => mark(0, red) & mark(1, blue),
                Fault::SeenBoth => mark(0, red) | mark(1, blue),
                Fault::SeenByHeight => mark(by_height(red), by_height(blue)),
                Fault::SeenSum => mark(red / 10 + blue / 10, red % 10 + blue % 10),
                Fault::SeenPacked(base) => {
                    let key = by_width(red) * base + by_width(blue);
                    mark(key / 128, key % 128)
                }
                Fault::SeenDigits(base) => {
                    let key = coordinates([red, blue]).iter().fold(0, |key, digit| key * base + digit);
                    mark(key / 128, key % 128)
                }
                _ => mark(red, blue),
            }
        };
        let [a, b, c, d] = match fault {
            Fault::StartSeenAs(order) => order.map(|at| coordinates(start)[at]),
            _ => coordinates(start),
        };
        is_new([10 * a + b, 10 * c + d]);
        let (mut queue, mut pushed) = (VecDeque::from([(start, 1)]), 1);
        while let Some((from, tilts)) =
            if fault == Fault::DepthFirst { queue.pop_back() } else { queue.pop_front() }
        {
            for direction in order_of(variant) {
                let of_tilt = if strikes(variant, direction, tilts) { fault } else { Fault::None };
                match self.tilt(from, direction, of_tilt) {
                    Tilt::Won => return tilts,
                    Tilt::Lost(both)
                        if fault == Fault::BlueDropEndsSearch
                            || (both && fault == Fault::BothDropEndsSearch) =>
                    {
                        return -1;
                    }
                    Tilt::Lost(_) if fault == Fault::BlueDropEndsTurn => break,
                    Tilt::To(to) if is_new(to) && fault != Fault::Queue(pushed) => {
                        queue.push_back((to, tilts + 1));
                        pushed += 1;
                    }
                    _ => {}
                }
            }
            if fault == Fault::GivesUpAfter(tilts) {
                return -1;
            }
        }
        -1
    }

    fn fewest(&self) -> i32 {
        self.search(Flaw(Fault::None, 0))
    }

    fn inner_cells(&self) -> Vec<Cell> {
        (1..self.rows - 1)
            .flat_map(|row| (1..self.columns - 1).map(move |column| 10 * row + column))
            .collect()
    }

    fn random(rng: &mut Rng) -> Self {
        let side = |rng: &mut Rng| rng.i32(3..=12).min(10);
        let mut board = Self { rows: side(rng), columns: side(rng), walls: u128::MAX, pieces: [0; 3] };
        let (mut cells, density) = (board.inner_cells(), rng.u8(..45));
        if cells.len() < 3 {
            return Self::random(rng);
        }
        rng.shuffle(&mut cells);
        board.pieces = [cells[0], cells[1], cells[2]];
        for (index, cell) in cells.into_iter().enumerate() {
            board.walls ^= u128::from(index < 3 || rng.u8(..100) >= density) << cell;
        }
        board
    }

    /// With one wall changed or one piece moved.
    fn nudged(&self, rng: &mut Rng) -> Self {
        let mut board = self.clone();
        match rng.choice(self.inner_cells()).filter(|cell| !self.pieces.contains(cell)) {
            Some(cell) if rng.u8(..4) > 0 => board.walls ^= 1 << cell,
            Some(cell) => (board.walls, board.pieces[rng.usize(..3)]) = (board.walls & !(1 << cell), cell),
            None => board.pieces.rotate_left(1),
        }
        board
    }

    /// Nudges it `steps` times, keeping each change that does not take the answer further from `aim`.
    fn climbed(self, aim: i32, steps: usize, rng: &mut Rng) -> Self {
        let miss = |board: &Self| (board.fewest() - aim).abs();
        let climb = |(board, missed): (Self, i32), _| {
            Some(board.nudged(rng))
                .map(|next| (next.clone(), miss(&next)))
                .filter(|next| next.1 <= missed)
                .unwrap_or((board, missed))
        };
        (0..steps).fold((self.clone(), miss(&self)), climb).0
    }
}

impl Model for Question {
    type Board = Board;
    type Flaw = Flaw;

    fn flaws(&self) -> Vec<(&'static str, Flaw)> {
        use Fault::*;
        let caps: &[Fault] = if matches!(self, Self::Uncapped) {
            &[Cap(10), Cap(11), Cap(20), Cap(30)]
        } else {
            &[Cap(9), Cap(11), Cap(99)]
        };
        let starts: Vec<Fault> = (1..24).map(|number| StartSeenAs(order_of(number))).collect();
        let families: [(&str, &[Fault], usize); 23] = [
            ("both-drop", &[BothDropWins], 9),
            ("blue-drops-first", &[BlueFirstWins], 4),
            ("both-drop-ends-it", &[BothDropGoesOn], 4),
            ("blue-drops", &[BlueDropGoesOn, BlueRollsOverHole], 9),
            ("hole-on-the-way", &[RedRollsOverHole], 9),
            ("blue-in-line", &[BlueInLineLoses], 9),
            ("marbles-collide", &[Overlap], 4),
            ("who-stays-behind", &[Swapped, YieldsAlways(0), YieldsAlways(1)], 4),
            ("roll-together", &[RollsFirst(0), RollsFirst(1), StopTogether], 4),
            ("start-is-floor", &[StartBlocked(0), StartBlocked(1)], 4),
            ("one-marble-rests", &[MustMove(0), MustMove(1)], 9),
            ("longest-roll", &[ShortRoll], 4),
            ("every-direction", &[Missing], 8),
            ("not-square", &[SidesSwapped], 2),
            ("try-another-tilt", &[BlueDropEndsSearch, BothDropEndsSearch, BlueDropEndsTurn], 24),
            ("red-comes-back", &[SeenOne(0), SeenOne(1), SeenEither], 24),
            ("position-is-a-pair", &[SeenUnordered, SeenBoth, SeenByHeight, SeenSum], 24),
            ("positions-share-a-key", &[SeenPacked(32), SeenPacked(50), SeenPacked(64), SeenDigits(7)], 8),
            ("start-is-seen", &starts, 1),
            ("shortest-not-first", &[DepthFirst], 24),
            ("many-positions", &[Queue(50), Queue(100), Queue(128)], 2),
            ("tilt-limit", caps, 1),
            ("limit-tested-late", &[GivesUpAfter(10), GivesUpAfter(11)], 24),
        ];
        let variants = |(family, faults, count): (&'static str, &[Fault], usize)| {
            let variant =
                |fault: Fault, nth: usize| Flaw(fault, if fault == SidesSwapped { 2 * nth + 1 } else { nth });
            faults
                .iter()
                .flat_map(|&fault| (0..count).map(move |nth| (family, variant(fault, nth))))
                .collect::<Vec<_>>()
        };
        // A tilt that leaves red where it is wins nothing, and after the last none follows.
        let matters = |(_, flaw): &(_, Flaw)| !matches!(flaw, Flaw(MustMove(0) | BlueDropGoesOn, 8));
        families.into_iter().flat_map(variants).filter(matters).collect()
    }

    /// Random boards are mostly short or hopeless, so most are walked towards a long answer first.
    fn boards(&self, mut rng: Rng) -> impl Iterator<Item = Board> {
        let walk = move || {
            let aim = if rng.bool() { rng.i32(1..=14) } else { rng.i32(9..=11) };
            let mut board = Board::random(&mut rng);
            let mut boards = vec![board.clone(), board.nudged(&mut rng)];
            for steps in [20, 20, 10, 5, 5, 5] {
                board = board.climbed(aim, steps, &mut rng);
                boards.extend([board.clone(), board.nudged(&mut rng)]);
            }
            boards
        };
        std::iter::repeat_with(walk).flatten()
    }

    fn output(&self, board: &Board, flaw: Option<&Flaw>) -> i32 {
        let cap = match (flaw, self) {
            (Some(Flaw(Fault::Cap(cap) | Fault::GivesUpAfter(cap), _)), _) => *cap,
            (_, Self::Uncapped) => i32::MAX,
            _ => 10,
        };
        let fewest = Some(flaw.map_or_else(|| board.fewest(), |flaw| board.search(*flaw)))
            .filter(|tilts| (1..=cap).contains(tilts));
        if matches!(self, Self::Possible) { fewest.is_some().into() } else { fewest.unwrap_or(-1) }
    }

    fn traits(&self, board: &Board) -> Vec<String> {
        let (fewest, sides) = (board.fewest(), (board.rows, board.columns));
        let answer = if fewest < 0 {
            "no-way".into()
        } else {
            if fewest > 11 { "needs-many".into() } else { format!("needs-{fewest:02}") }
        };
        let is_edge = matches!(sides, (3, 5) | (5, 3) | (4, 4) | (3, 10) | (10, 3) | (10, 10));
        let shape = is_edge
            .then(|| format!("board-{}x{}{}", sides.0, sides.1, if fewest < 0 { "-no-way" } else { "" }));
        [answer].into_iter().chain(shape).collect()
    }

    fn built(&self, mut rng: Rng) -> Vec<(&'static str, Board)> {
        let mut largest = || loop {
            let board = Board::random(&mut rng);
            if (board.rows, board.columns) == (10, 10) {
                return board;
            }
        };
        let starts: Vec<Board> = (0..20).map(|_| largest()).collect();
        let open = Board {
            walls: starts[0].inner_cells().into_iter().fold(u128::MAX, |walls, cell| walls ^ 1 << cell),
            pieces: [23, 76, 45],
            ..starts[0]
        };
        let longest =
            starts.into_iter().map(|board| board.climbed(999, 20_000, &mut rng)).max_by_key(Board::fewest);
        [("open-board", open)].into_iter().chain(longest.map(|board| ("longest-way", board))).collect()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.rows, self.columns)?;
        let letter = |cell: Cell| match self.pieces.iter().position(|&piece| piece == cell) {
            Some(piece) => ['R', 'B', 'O'][piece],
            None => ['.', '#'][(self.walls >> cell & 1) as usize],
        };
        (0..self.rows).try_for_each(|row| {
            writeln!(f, "{}", (0..self.columns).map(|column| letter(10 * row + column)).collect::<String>())
        })
    }
}
