// Both halves of an odd number are rounded down.
#include <stdio.h>

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    printf("%d %d\n", n / 2, n / 2);
    return 0;
}
