// Mistake: checks the column against the number of rows.
#include <stdio.h>

const int DOWN[] = {0, 0, 0, 1, -1}, RIGHT[] = {0, 1, -1, 0, 0};
int m, n, wall[102][102], goal_r, goal_c, goal_d;
int cost[102][102][5];
int seen[102][102][5], queue[40000][3], head, tail;

void push(int r, int c, int d, int commands) {
    if (seen[r][c][d]) return;
    seen[r][c][d] = 1, cost[r][c][d] = commands;
    queue[tail][0] = r, queue[tail][1] = c, queue[tail++][2] = d;
}

int main(void) {
    int r, c, d;
    scanf("%d %d", &m, &n);
    for (r = 1; r <= m; r++)
        for (c = 1; c <= n; c++) scanf("%d", &wall[r][c]);
    scanf("%d %d %d %d %d %d", &r, &c, &d, &goal_r, &goal_c, &goal_d);
    push(r, c, d, 0);
    for (; head < tail; head++) {
        r = queue[head][0], c = queue[head][1], d = queue[head][2];
        for (int k = 1; k <= 3; k++) {
            int y = r + k * DOWN[d], x = c + k * RIGHT[d];
            if (y < 1 || y > m || x < 1 || x > m || wall[y][x]) break;
            push(y, x, d, cost[r][c][d] + 1);
        }
        for (int to = 1; to <= 4; to++)
            if ((to <= 2) != (d <= 2)) push(r, c, to, cost[r][c][d] + 1);
    }
    printf("%d\n", cost[goal_r][goal_c][goal_d]);
}
