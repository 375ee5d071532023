// Mistake: a red region takes in green cells, but a green one does not take in red.
#include <stdio.h>
#include <string.h>

int n, merged;
char picture[101][104], seen[101][104];

void fill(int r, int c, char color) {
    if (r < 0 || r >= n || c < 0 || c >= n || seen[r][c]) return;
    if (picture[r][c] != color && !(merged && color == 'R' && picture[r][c] == 'G')) return;
    seen[r][c] = 1;
    fill(r + 1, c, color);
    fill(r - 1, c, color);
    fill(r, c + 1, color);
    fill(r, c - 1, color);
}

int count(void) {
    int regions = 0;
    memset(seen, 0, sizeof seen);
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (!seen[r][c]) fill(r, c, picture[r][c]), regions++;
    return regions;
}

int main(void) {
    scanf("%d ", &n);
    for (int r = 0; r < n; r++) scanf("%s", picture[r]);
    int exact = count();
    merged = 1;
    printf("%d %d\n", exact, count());
}
