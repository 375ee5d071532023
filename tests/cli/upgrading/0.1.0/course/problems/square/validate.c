/* Refuses 102, so that one declared case has to take another seed. */
#include <stdio.h>
int main(void) { int n; return scanf("%d", &n) != 1 || n == 102; }
