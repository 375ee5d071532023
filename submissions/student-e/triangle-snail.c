#include <stdio.h>

int T[1001][1001];

int main(void) {
    int N, r = 0, c = 1, k = 0;
    scanf("%d", &N);
    for (int left = N; left > 0; left -= 3) {
        for (int i = 0; i < left; i++) T[++r][c] = ++k;
        for (int i = 1; i < left; i++) T[r][++c] = ++k;
        for (int i = 2; i < left; i++) T[--r][--c] = ++k;
    }
    printf("[1")
    for (r = 2; r <= N; r++)
        for (c = 1; c <= r; c++) printf(",%d", T[r][c]);
    printf("]\n");
    return 0;
}
