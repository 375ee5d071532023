#include <stdio.h>

int a[1000 * 1000];

int main(void) {
    int n, value = 0, sign = 1;
    scanf("%d", &n);
    int at = -n;
    for (int length = n; length > 0; length--, sign = -sign) {
        for (int i = 0; i < length; i++) a[at += sign * n] = ++value;
        for (int i = 1; i < length; i++) a[at += sign] = ++value;
    }
    for (int i = 0; i < value; i++) printf(i ? ",%d" : "[%d", a[i]);
    printf("]\n");
    return 0;
}
