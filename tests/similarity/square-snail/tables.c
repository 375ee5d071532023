#include <stdio.h>
int dx[4] = {1, 0, -1, 0};
int dy[4] = {0, 1, 0, -1};
int board[1005][1005];
int main() {
    int n, i, j;
    int x = 0, y = 0, d = 0;
    scanf("%d", &n);
    for (i = 1; i <= n * n; i++) {
        board[x][y] = i;
        int nx = x + dx[d];
        int ny = y + dy[d];
        if (nx < 0 || nx >= n || ny < 0 || ny >= n || board[nx][ny] != 0) {
            d = (d + 1) % 4;
        }
        x = x + dx[d];
        y = y + dy[d];
    }
    printf("[");
    for (i = 0; i < n; i++) {
        for (j = 0; j < n; j++) {
            printf("%d", board[i][j]);
            if (i != n - 1 || j != n - 1) printf(",");
        }
    }
    printf("]\n");
    return 0;
}
