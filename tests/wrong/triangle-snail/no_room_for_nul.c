// Mistake: six characters hold a six-digit number but not its terminator, so a digit is lost.
#include <stdio.h>

int table[1000][1000];
int number;

void ring(int top, int left, int side) {
    if (side < 1) return;
    for (int i = 0; i < side; i++) table[top + i][left] = ++number;
    for (int i = 1; i < side; i++) table[top + side - 1][left + i] = ++number;
    for (int i = side - 2; i > 0; i--) table[top + i][left + i] = ++number;
    ring(top + 2, left + 1, side - 3);
}

int main(void) {
    int n;
    scanf("%d", &n);
    ring(0, 0, n);
    for (int r = 0; r < n; r++)
        for (int c = 0; c <= r; c++) {
            char digits[6];
            snprintf(digits, sizeof digits, "%d", table[r][c]);
            printf("%c%s", r ? ',' : '[', digits);
        }
    puts("]");
}
