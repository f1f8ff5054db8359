data class Cell(val row: Int, val column: Int)

fun main() {
    val (rows) = readln().trim().split(" ").map { it.toInt() }
    val board = List(rows) { readln() }
    fun find(letter: Char) = board.indexOfFirst { letter in it }.let { Cell(it, board[it].indexOf(letter)) }
    val hole = find('O')

    // Rolls until a wall, the hole or the other marble.
    fun roll(from: Cell, by: Cell, other: Cell): Cell {
        val next = Cell(from.row + by.row, from.column + by.column)
        val isBlocked = board[next.row][next.column] == '#' || (next == other && other != hole)
        return if (from == hole || isBlocked) from else roll(next, by, other)
    }

    var positions = setOf(find('R') to find('B'))
    for (tilts in 1..10) {
        positions = positions.flatMap { (red, blue) ->
            listOf(Cell(0, -1), Cell(0, 1), Cell(-1, 0), Cell(1, 0)).map { by ->
                val early = roll(red, by, blue)
                val newBlue = roll(blue, by, early)
                roll(early, by, newBlue) to newBlue
            }
        }.filter { it.second != hole }.toSet()
        if (positions.any { it.first == hole }) return println(tilts)
    }
    println(-1)
}
