// Mistake: stores the numbers in 16 bits, which wrap from n = 362.
#include <stdint.h>
#include <stdio.h>

static uint16_t cells[1000][1000];

int main(void) {
    static const int DOWN[] = {1, 0, -1}, RIGHT[] = {0, 1, -1};
    int n, row = -1, column = 0, number = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int leg = 0; leg < n; leg++)
        for (int i = leg; i < n; i++) {
            row += DOWN[leg % 3];
            column += RIGHT[leg % 3];
            cells[row][column] = ++number;
        }
    for (row = 0; row < n; row++)
        for (column = 0; column <= row; column++) printf("%c%d", row ? ',' : '[', cells[row][column]);
    puts("]");
    return 0;
}
