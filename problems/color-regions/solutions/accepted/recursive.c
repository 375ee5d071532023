// Erases each region with a recursive flood fill, up to 10,000 calls deep.
#include <stdio.h>

static char exact[102][102], merged[102][102];

static void erase(char picture[][102], int row, int column, char color) {
    if (picture[row][column] != color) return;
    picture[row][column] = 0;
    erase(picture, row, column + 1, color);
    erase(picture, row, column - 1, color);
    erase(picture, row + 1, column, color);
    erase(picture, row - 1, column, color);
}

static int count(char picture[][102], int n) {
    int regions = 0;
    for (int row = 1; row <= n; row++)
        for (int column = 1; column <= n; column++)
            if (picture[row][column]) {
                erase(picture, row, column, picture[row][column]);
                regions++;
            }
    return regions;
}

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int row = 1; row <= n; row++) {
        if (scanf("%100s", &exact[row][1]) != 1) return 1;
        for (int column = 1; column <= n; column++)
            merged[row][column] = exact[row][column] == 'B' ? 'B' : 'R';
    }
    printf("%d %d\n", count(exact, n), count(merged, n));
    return 0;
}
