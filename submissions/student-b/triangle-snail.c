#include <stdio.h>

int a[500500];

int main(void) {
    int n, row = 0, at = 0, value = 0;
    scanf("%d", &n);
    for (int length = n; length > 0; length--) {
        for (int i = 0; i < length; i++) {
            switch ((n - length) % 3) {
            case 0: at += row++; break;
            case 1: at++; break;
            case 2: at -= row--; break;
            }
            a[at] = ++value;
        }
    }
    for (int i = 0; i < value; i++) printf(i ? ",%d" : "[%d", a[i]);
    printf("]\n");
    return 0;
}
