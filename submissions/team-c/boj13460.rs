use std::io::read_to_string;

fn main() {
    let input = read_to_string(std::io::stdin()).unwrap();
    let board: Vec<&[u8]> = input.lines().skip(1).map(str::as_bytes).collect();
    let row = board.iter().position(|cells| cells.contains(&b'R')).unwrap();
    let mut column = board[row].iter().position(|&cell| cell == b'R').unwrap();
    // So far: only a tilt to the right.
    while board[row][column] != b'O' {
        column += 1;
    }
    println!("1");
}
