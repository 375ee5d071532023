// Mistake: the table is sized for n up to 100.
#include <stdio.h>

int table[100][100];

int main(void) {
    int n, number = 1;
    scanf("%d", &n);
    for (int ring = 0; ring < n / 2; ring++) {
        int last = n - 1 - ring;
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
