#include <stdio.h>
long m[1000][1000];
void ring(int lo, int hi, long first) {
    long edge = hi - lo;
    if (edge < 0) return;
    m[lo][lo] = first;
    for (int s = 0; s < edge; s++) {
        m[lo + s][lo] = first + s;
        m[hi][lo + s] = first + edge + s;
        m[hi - s][hi] = first + 2 * edge + s;
        m[lo][hi - s] = first + 3 * edge + s;
    }
    ring(lo + 1, hi - 1, first + 4 * edge);
}
int main() {
    int n, r = 0, c = 0;
    scanf("%d", &n);
    ring(0, n - 1, 1);
    printf("[");
    while (r < n) {
        printf("%ld", m[r][c]);
        if (++c == n) { c = 0; r++; }
        printf(r == n ? "]\n" : ",");
    }
}
