#include <stdio.h>

short S[1001][1001];

int main(void) {
    int N, r = 0, c = 1, k = 0;
    scanf("%d", &N);
    for (int left = N; left > 0; left -= 2) {
        for (int i = 0; i < left; i++) S[++r][c] = ++k;
        for (int i = 1; i < left; i++) S[r][++c] = ++k;
        for (int i = 1; i < left; i++) S[--r][c] = ++k;
        for (int i = 2; i < left; i++) S[r][--c] = ++k;
    }
    for (r = 1; r <= N; r++)
        for (c = 1; c <= N; c++) printf("%c%d", r + c == 2 ? '[' : ',', S[r][c]);
    printf("]\n");
    return 0;
}
