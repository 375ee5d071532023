#include <stdio.h>
enum way { DOWN, RIGHT, UP, LEFT };
int grid[1002][1002], N;
void show(void) {
    printf("[1");
    for (int y = 1; y <= N; ++y) {
        for (int x = y == 1 ? 2 : 1; x <= N; ++x) {
            printf(",%d", grid[y][x]);
        }
    }
    printf("]\n");
}
int main(void) {
    enum way w = DOWN;
    int x = 1, y = 0, done = 0;
    scanf("%d", &N);
    do {
        switch (w) {
        case DOWN: if (y < N && !grid[y + 1][x]) y++; else w = RIGHT; break;
        case RIGHT: if (x < N && !grid[y][x + 1]) x++; else w = UP; break;
        case UP: if (y > 1 && !grid[y - 1][x]) y--; else w = LEFT; break;
        default: if (!grid[y][x - 1]) x--; else w = DOWN;
        }
        if (grid[y][x] == 0) grid[y][x] = ++done;
    } while (done != N * N);
    show();
}
