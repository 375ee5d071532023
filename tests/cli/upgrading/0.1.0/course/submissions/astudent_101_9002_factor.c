#include <stdio.h>
int main(void) { int n, f = 2; scanf("%d", &n); while (n % f) f++; printf("%d\n", f); }
