// Mistake: tries every route depth first, pruned only by the best so far, in exponential time.
#include <cstdio>

const int DOWN[] = {0, 0, 0, 1, -1}, RIGHT[] = {0, 1, -1, 0, 0};
int m, n, wall[102][102], goal_r, goal_c, goal_d;
int on_route[102][102][5], best = 1000000;

void walk(int r, int c, int d, int commands) {
    if (on_route[r][c][d] || commands >= best) return;
    if (r == goal_r && c == goal_c && d == goal_d) best = commands;
    on_route[r][c][d] = 1;
    for (int k = 1; k <= 3; k++) {
        int y = r + k * DOWN[d], x = c + k * RIGHT[d];
        if (y < 1 || y > m || x < 1 || x > n || wall[y][x]) break;
        walk(y, x, d, commands + 1);
    }
    for (int to = 1; to <= 4; to++)
        if ((to <= 2) != (d <= 2)) walk(r, c, to, commands + 1);
    on_route[r][c][d] = 0;
}

int main() {
    int r, c, d;
    scanf("%d %d", &m, &n);
    for (r = 1; r <= m; r++)
        for (c = 1; c <= n; c++) scanf("%d", &wall[r][c]);
    scanf("%d %d %d %d %d %d", &r, &c, &d, &goal_r, &goal_c, &goal_d);
    walk(r, c, d, 0);
    printf("%d\n", best);
}
