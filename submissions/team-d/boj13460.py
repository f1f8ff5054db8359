rows, columns = map(int, input().split())
board = "".join(input() for _ in range(rows))

todo = [board.index("R")]
seen = set(todo)
while todo:
    at = todo[0]
    for step in -1, 1, -columns, columns:
        if board[at + step] != "#" and at + step not in seen:
            seen.add(at + step)
            todo.append(at + step)
print(1 if board.index("O") in seen else -1)
