#include <stdio.h>

char map[100][101];
int n, mark[100][100];

int paint(int y, int x, char color, int pass) {
    if (y < 0 || x < 0 || y >= n || x >= n || mark[y][x] == pass || map[y][x] != color) return 0;
    mark[y][x] = pass;
    /* the scan goes top to bottom, so there is no need to look up */
    paint(y + 1, x, color, pass);
    paint(y, x - 1, color, pass);
    paint(y, x + 1, color, pass);
    return 1;
}

int main(void) {
    int total[3] = {0};
    scanf("%d", &n);
    for (int y = 0; y < n; y++) scanf("%s", map[y]);
    for (int pass = 1; pass <= 2; pass++) {
        for (int i = 0; i < n * n; i++) total[pass] += paint(i / n, i % n, map[i / n][i % n], pass);
        for (int i = 0; i < n * n; i++)
            if (map[i / n][i % n] == 'G') map[i / n][i % n] = 'R';
    }
    printf("%d %d\n", total[1], total[2]);
    return 0;
}
