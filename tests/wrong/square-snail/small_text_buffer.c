// Mistake: allows four characters for each number and its comma, so a long list is cut off.
#include <stdio.h>
#include <stdlib.h>

int table[1000][1000];

int main(void) {
    int n, number = 1;
    scanf("%d", &n);
    for (int ring = 0; ring < n / 2; ring++) {
        int last = n - 1 - ring;
        for (int i = ring; i < last; i++) table[i][ring] = number++;
        for (int i = ring; i < last; i++) table[last][i] = number++;
        for (int i = last; i > ring; i--) table[i][last] = number++;
        for (int i = last; i > ring; i--) table[ring][i] = number++;
    }
    if (n % 2) table[n / 2][n / 2] = number;
    int room = 4 * n * n + 1, used = 0;
    char *text = malloc(room);
    for (int i = 0; i < n * n && used < room; i++)
        used += snprintf(text + used, room - used, "%c%d", i ? ',' : '[', table[i / n][i % n]);
    printf("%s]\n", text);
}
