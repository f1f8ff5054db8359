from collections import deque

rows, columns = map(int, input().split())
board = [input() for _ in range(rows)]
find = {cell: (r, c) for r, row in enumerate(board) for c, cell in enumerate(row)}


def roll(marble, dr, dc):
    r, c = marble
    distance = 0
    while board[r][c] != "O" and board[r + dr][c + dc] != "#":
        r, c, distance = r + dr, c + dc, distance + 1
    return (r, c), distance


def search():
    queue = deque([(find["R"], find["B"], "")])
    seen = {(find["R"], find["B"])}
    while queue:
        red, blue, way = queue.popleft()
        if len(way) >= 10:
            break
        for letter, dr, dc in ("D", 1, 0), ("U", -1, 0), ("R", 0, 1), ("L", 0, -1):
            (new_red, red_rolled), (new_blue, blue_rolled) = roll(red, dr, dc), roll(blue, dr, dc)
            if new_blue == find["O"]:
                continue
            if new_red == find["O"]:
                return way + letter
            if new_red == new_blue and red_rolled > blue_rolled:
                new_red = new_red[0] - dr, new_red[1] - dc
            elif new_red == new_blue:
                new_blue = new_blue[0] - dr, new_blue[1] - dc
            if (new_red, new_blue) not in seen:
                seen.add((new_red, new_blue))
                queue.append((new_red, new_blue, way + letter))
    return ""


way = search()
print(int(way != ""))
