// Mistake: guesses that 1,000 cells are enough for the flood fill's stack.
#include <array>
#include <cstdio>
#include <cstring>

int n;
char picture[101][104], seen[101][104];

void fill(int r, int c, char color) {
    std::array<int, 1000> stack;
    int size = 0;
    auto push = [&](int y, int x) {
        if (y < 0 || y >= n || x < 0 || x >= n || seen[y][x] || picture[y][x] != color) return;
        seen[y][x] = 1;
        stack.at(size++) = y * n + x;
    };
    push(r, c);
    while (size > 0) {
        int y = stack[--size] / n, x = stack[size] % n;
        push(y + 1, x), push(y - 1, x), push(y, x + 1), push(y, x - 1);
    }
}

int count() {
    int regions = 0;
    memset(seen, 0, sizeof seen);
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (!seen[r][c]) fill(r, c, picture[r][c]), regions++;
    return regions;
}

int main() {
    scanf("%d ", &n);
    for (int r = 0; r < n; r++) scanf("%s", picture[r]);
    int exact = count();
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (picture[r][c] == 'G') picture[r][c] = 'R';
    printf("%d %d\n", exact, count());
}
