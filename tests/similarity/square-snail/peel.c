#include <stdio.h>
int at(int size, int r, int c) {
    int base = 0;
    while (r > 0 && c > 0 && r < size - 1 && c < size - 1) {
        base += 4 * size - 4;
        size -= 2;
        r--;
        c--;
    }
    if (c == 0 || r == size - 1) return base + r + c + 1;
    return base + 4 * size - 3 - r - c;
}
int main() {
    int size;
    scanf("%d", &size);
    putchar('[');
    for (int cell = 0; cell < size * size; cell++) {
        if (cell) putchar(',');
        printf("%d", at(size, cell / size, cell % size));
    }
    putchar(']');
    putchar('\n');
}
