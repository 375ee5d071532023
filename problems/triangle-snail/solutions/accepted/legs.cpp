// Walks straight legs of n, n - 1, ..., 1 cells.
#include <vector>

std::vector<int> solution(int n) {
    const int DOWN[] = {1, 0, -1}, RIGHT[] = {0, 1, -1};
    std::vector<int> cells(n * (n + 1) / 2);
    int row = -1, column = 0, number = 0;
    for (int leg = 0; leg < n; leg++)
        for (int i = leg; i < n; i++) {
            row += DOWN[leg % 3];
            column += RIGHT[leg % 3];
            cells[row * (row + 1) / 2 + column] = ++number;
        }
    return cells;
}
