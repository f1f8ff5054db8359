#include <iostream>
#include <queue>
#include <string>
using namespace std;

int main() {
    int rows, columns;
    cin >> rows >> columns;
    string board, row;
    while (cin >> row) board += row;

    queue<int> todo;
    todo.push(board.find('R'));
    while (!todo.empty()) {
        int at = todo.front();
        for (int step : {-1, 1, -columns, columns}) {
            if (board[at + step] == '.') {
                board[at + step] = 'x';
                todo.push(at + step);
            }
        }
    }
    cout << -1 << endl;
}
