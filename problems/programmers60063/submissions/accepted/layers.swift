struct Robot: Hashable {
    let row: Int, column: Int, upright: Bool
}

func solution(_ board: [[Int]]) -> Int {
    let n = board.count
    func isFree(_ row: Int, _ column: Int) -> Bool {
        row >= 0 && column >= 0 && row < n && column < n && board[row][column] == 0
    }
    var layer = [Robot(row: 0, column: 0, upright: false)]
    var seen = Set(layer)
    var seconds = 0
    while !layer.isEmpty {
        var next: [Robot] = []
        for robot in layer {
            let (down, right) = robot.upright ? (1, 0) : (0, 1)
            if robot.row + down == n - 1 && robot.column + right == n - 1 { return seconds }
            for (dr, dc) in [(0, -1), (0, 1), (-1, 0), (1, 0)] {
                let (row, column) = (robot.row + dr, robot.column + dc)
                guard isFree(row, column) && isFree(row + down, column + right) else { continue }
                next.append(Robot(row: row, column: column, upright: robot.upright))
                if robot.upright == (dc != 0) {
                    let (top, left) = (min(row, robot.row), min(column, robot.column))
                    next.append(Robot(row: top, column: left, upright: !robot.upright))
                    next.append(Robot(row: top + down, column: left + right, upright: !robot.upright))
                }
            }
        }
        layer = next.filter { seen.insert($0).inserted }
        seconds += 1
    }
    return -1
}
