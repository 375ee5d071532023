#include <stdio.h>
struct turtle { int row, col, drow, dcol; };
static int paper[1000000];
static void turn(struct turtle *t) {
    int old = t->drow;
    t->drow = -t->dcol;
    t->dcol = old;
}
static int blocked(const struct turtle *t, unsigned n) {
    unsigned row = t->row + t->drow, col = t->col + t->dcol;
    return row >= n || col >= n || paper[row * n + col];
}
int main(void) {
    struct turtle t = {.drow = 1};
    unsigned n, ink = 0;
    scanf("%u", &n);
    while (ink < n * n) {
        paper[t.row * n + t.col] = ++ink;
        if (blocked(&t, n)) turn(&t);
        t.row += t.drow;
        t.col += t.dcol;
    }
    for (unsigned i = 0; i != ink; i++) printf(i ? ",%d" : "[%d", paper[i]);
    puts("]");
}
