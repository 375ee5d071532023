#include <stdio.h>

char P[2][102][102];

int fill(int v, int r, int c, char color) {
    if (P[v][r][c] != color) return 0;
    P[v][r][c] = 0;
    fill(v, r - 1, c, color);
    fill(v, r + 1, c, color);
    fill(v, r, c - 1, color);
    fill(v, r, c + 1, color);
    return 1;
}

int main(void) {
    int N, count[2] = {0, 0};
    scanf("%d", &N);
    for (int r = 1; r <= N; r++)
        for (int c = 1; c <= N; c++) {
            scanf(" %c", &P[0][r][c]);
            P[1][r][c] = P[0][r][c] == 'B' ? 'B' : 'G';
        }
    for (int v = 0; v < 2; v++)
        for (int r = 1; r <= N; r++)
            for (int c = 1; c <= N; c++)
                if (P[v][r][c]) count[v] += fill(v, r, c, P[v][r][c]);
    printf("%d %d\n", count[0], count[1]);
    return 0;
}
