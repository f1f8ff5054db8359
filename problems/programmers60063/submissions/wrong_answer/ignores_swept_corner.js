function solution(board) {
  const n = board.length;
  const isFree = (r, c) => board[r]?.[c] === 0;
  const queue = [[0, 0, 0, 1, 0]];
  const seen = new Set();
  for (const [r1, c1, r2, c2, seconds] of queue) {
    if (Math.max(r1, r2) === n - 1 && Math.max(c1, c2) === n - 1) return seconds;
    const reach = (...cells) => seen.has(`${cells}`) || (seen.add(`${cells}`), queue.push([...cells, seconds + 1]));
    for (const [dr, dc] of [[0, 1], [1, 0], [0, -1], [-1, 0]]) {
      const [first, second] = [isFree(r1 + dr, c1 + dc), isFree(r2 + dr, c2 + dc)];
      if (first && second) reach(r1 + dr, c1 + dc, r2 + dr, c2 + dc);
      if ((r1 === r2) === (dr !== 0)) {
        if (first) reach(r1, c1, r1 + dr, c1 + dc);
        if (second) reach(r2 + dr, c2 + dc, r2, c2);
      }
    }
  }
}
