// Mistake: a move stops at a pose already seen, though a longer move may reach a new one.
#include <array>
#include <iostream>
#include <queue>

const int DOWN[] = {0, 0, 0, 1, -1}, RIGHT[] = {0, 1, -1, 0, 0};
bool is_free[102][102], seen[102][102][5];

int main() {
    int rows, columns, goal_row, goal_column, goal_facing, r, c, d;
    std::cin >> rows >> columns;
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++) {
            int blocked;
            std::cin >> blocked;
            is_free[i][j] = !blocked;
        }
    std::cin >> r >> c >> d >> goal_row >> goal_column >> goal_facing;

    std::queue<std::array<int, 4>> queue;
    auto visit = [&](int row, int column, int facing, int cost) {
        if (!seen[row][column][facing]) queue.push({row, column, facing, cost});
        seen[row][column][facing] = true;
    };
    for (visit(r, c, d, 0); !queue.empty(); queue.pop()) {
        auto [row, column, facing, cost] = queue.front();
        if (row == goal_row && column == goal_column && facing == goal_facing) {
            std::cout << cost << '\n';
            break;
        }
        for (int k = 1; k <= 3; k++) {
            r = row + DOWN[facing] * k;
            c = column + RIGHT[facing] * k;
            if (!is_free[r][c] || seen[r][c][facing]) break;
            visit(r, c, facing, cost + 1);
        }
        visit(row, column, facing <= 2 ? 3 : 1, cost + 1);
        visit(row, column, facing <= 2 ? 4 : 2, cost + 1);
    }
}
