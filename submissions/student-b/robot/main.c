#include <stdio.h>

#include "queue.h"

int track[102][102];
int dy[] = {0, 0, 0, 1, -1}, dx[] = {0, 1, -1, 0, 0};
int left[] = {0, 4, 3, 1, 2}, right[] = {0, 3, 4, 2, 1};

int main(void) {
    int m, n, wall;
    State s = {0}, goal = {0};
    scanf("%d %d", &m, &n);
    for (int i = 0; i < m * n; i++) {
        scanf("%d", &wall);
        track[i / n + 1][i % n + 1] = !wall;
    }
    scanf("%d %d %d %d %d %d", &s.y, &s.x, &s.dir, &goal.y, &goal.x, &goal.dir);

    push_once(s);
    for (s = pop(); s.y != goal.y || s.x != goal.x || s.dir != goal.dir; s = pop()) {
        s.count++;
        push_once((State){s.y, s.x, left[s.dir], s.count});
        push_once((State){s.y, s.x, right[s.dir], s.count});
        for (int k = 0; k < 3 && track[s.y + dy[s.dir]][s.x + dx[s.dir]]; k++) {
            s.y += dy[s.dir];
            s.x += dx[s.dir];
            push_once(s);
        }
    }
    printf("%d\n", s.count);
    return 0;
}
