#include <stdio.h>
#include <stdlib.h>
static int *run(int *p, int stride, int count, int *next) {
    while (count--) {
        p += stride;
        *p = ++*next;
    }
    return p;
}
int main(void) {
    int side, next = 0, sign = 1;
    if (scanf("%d", &side) != 1) return 1;
    int *block = calloc(side * (side + 1), sizeof *block), *p = block;
    for (int len = side; len; sign = -sign) {
        p = run(p, sign * side, len--, &next);
        p = run(p, sign, len, &next);
    }
    const char *sep = "[";
    for (p = block + side; next--; sep = ",") printf("%s%d", sep, *p++);
    puts("]");
    free(block);
}
