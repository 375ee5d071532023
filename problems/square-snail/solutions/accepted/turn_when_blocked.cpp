// Walks straight on, and turns left whenever the next cell is filled or outside the square.
#include <vector>

std::vector<int> solution(int n) {
    std::vector<int> cells(n * n);
    int row = 0, column = 0, down = 1, right = 0;
    auto is_free = [&](int r, int c) { return r >= 0 && r < n && c >= 0 && c < n && !cells[r * n + c]; };
    for (int number = 1; number <= n * n; number++) {
        cells[row * n + column] = number;
        if (!is_free(row + down, column + right)) {
            int was_down = down;
            down = -right;
            right = was_down;
        }
        row += down;
        column += right;
    }
    return cells;
}
