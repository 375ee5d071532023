// Mistake: gives fgets no room for the line break after 100 letters, so it is read as a row.
#include <stdio.h>
#include <string.h>

int n;
char picture[101][104], seen[101][104];

void fill(int r, int c, char color) {
    if (r < 0 || r >= n || c < 0 || c >= n || seen[r][c] || picture[r][c] != color) return;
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
    for (int r = 0; r < n; r++) fgets(picture[r], 101, stdin);
    int exact = count();
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (picture[r][c] == 'G') picture[r][c] = 'R';
    printf("%d %d\n", exact, count());
}
