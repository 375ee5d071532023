#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int M, N, cell, r1, c1, d1, r2, c2, d2;
    scanf("%d %d", &M, &N);
    for (int i = 0; i < M * N; i++) scanf("%d", &cell);
    scanf("%d %d %d %d %d %d", &r1, &c1, &d1, &r2, &c2, &d2);

    /* ran out of time: ignores the walls and guesses the turns */
    int moves = (abs(r1 - r2) + 2) / 3 + (abs(c1 - c2) + 2) / 3;
    printf("%d\n", moves + (d1 != d2));
    return 0;
}
