// Mistake: takes a triangle with no inner ring to be in counting order, which is false for n = 3.
#include <numeric>
#include <vector>

std::vector<int> solution(int n) {
    std::vector<int> cells(n * (n + 1) / 2);
    if (n <= 3) {
        std::iota(cells.begin(), cells.end(), 1);
        return cells;
    }
    int r = -1, c = 0, number = 0;
    for (int side = n; side > 0; side -= 3) {
        auto write = [&] { cells[r * (r + 1) / 2 + c] = ++number; };
        for (int i = 0; i < side; i++) r++, write();
        for (int i = 1; i < side; i++) c++, write();
        for (int i = 2; i < side; i++) r--, c--, write();
    }
    return cells;
}
