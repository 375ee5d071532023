#include <stdio.h>
int least(int a, int b) {
    return a < b ? a : b;
}
int number(int n, int y, int x) {
    int k = least(least(y, x), n - 1 - (y > x ? y : x));
    int outside = 4 * k * (n - k), along = y + x - 2 * k;
    return 1 + outside + (y >= x ? along : 4 * (n - 2 * k - 1) - along);
}
int main(void) {
    int n = 0;
    scanf("%d", &n);
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) {
            fputc(x == 0 && y == 0 ? '[' : ',', stdout);
            fprintf(stdout, "%d", number(n, y, x));
        }
    return puts("]") == EOF;
}
