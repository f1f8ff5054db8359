from collections import deque


def solution(board):
    n = len(board)
    free = {(r, c) for r in range(n) for c in range(n) if not board[r][c]}
    start = frozenset([(0, 0), (0, 1)])
    seen, queue = [start], deque([(start, 0)])
    while queue:
        robot, seconds = queue.popleft()
        if (n - 1, n - 1) in robot:
            return seconds
        a, b = robot
        for dr, dc in (0, 1), (1, 0), (0, -1), (-1, 0):
            next_a, next_b = (a[0] + dr, a[1] + dc), (b[0] + dr, b[1] + dc)
            if next_a in free and next_b in free:
                turns = [] if next_a == b or next_b == a else [(a, next_a), (b, next_b)]
                for position in map(frozenset, [(next_a, next_b), *turns]):
                    if all(position != other for other in seen):
                        seen.append(position)
                        queue.append((position, seconds + 1))
