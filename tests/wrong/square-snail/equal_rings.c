// Mistake: works out a ring's first number as if every ring were as long as the outer one.
#include <stdio.h>

int table[1000][1000];

int main(void) {
    int n, number = 1;
    scanf("%d", &n);
    for (int ring = 0; ring < n / 2; ring++) {
        int last = n - 1 - ring;
        number = ring * 4 * (n - 1) + 1;
        for (int i = ring; i < last; i++) table[i][ring] = number++;
        for (int i = ring; i < last; i++) table[last][i] = number++;
        for (int i = last; i > ring; i--) table[i][last] = number++;
        for (int i = last; i > ring; i--) table[ring][i] = number++;
    }
    if (n % 2) table[n / 2][n / 2] = number;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) printf("%c%d", r || c ? ',' : '[', table[r][c]);
    puts("]");
}
