// hint: The robot never turns, or loses its turns because cells, not positions, are marked as visited.
#include <array>
#include <queue>
#include <set>
#include <vector>
using namespace std;

// The upper or left cell's row and column, then the other cell's.
using Robot = array<int, 4>;

int solution(vector<vector<int>> board) {
    int n = board.size();
    auto is_free = [&](int r, int c) { return r >= 0 && c >= 0 && r < n && c < n && !board[r][c]; };
    set<Robot> seen;
    queue<pair<Robot, int>> todo;
    auto reach = [&](Robot to, int seconds) {
        if (to[0] > to[2] || to[1] > to[3]) to = {to[2], to[3], to[0], to[1]};
        if (seen.insert({to[0], to[1]}).second | seen.insert({to[2], to[3]}).second) todo.push({to, seconds});
    };
    reach({0, 0, 0, 1}, 0);
    for (; !todo.empty(); todo.pop()) {
        auto [r1, c1, r2, c2] = todo.front().first;
        int seconds = todo.front().second;
        if (r2 == n - 1 && c2 == n - 1) return seconds;
        for (auto [dr, dc] : {pair{0, -1}, {0, 1}, {-1, 0}, {1, 0}}) {
            bool first = is_free(r1 + dr, c1 + dc), second = is_free(r2 + dr, c2 + dc);
            bool across = (r1 == r2) == (dr != 0);
            if (first && second) reach({r1 + dr, c1 + dc, r2 + dr, c2 + dc}, seconds + 1);
            if (across && first && second) reach({r1, c1, r1 + dr, c1 + dc}, seconds + 1);
            if (across && second && first) reach({r2, c2, r2 + dr, c2 + dc}, seconds + 1);
        }
    }
    return 0;
}
