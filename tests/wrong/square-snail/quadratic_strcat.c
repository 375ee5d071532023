// Mistake: appends each number with strcat, which walks the whole text every time.
#include <stdio.h>
#include <string.h>

int table[1000][1000];
char text[8000000], word[16];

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
    for (int i = 0; i < n * n; i++) {
        sprintf(word, "%c%d", i ? ',' : '[', table[i / n][i % n]);
        strcat(text, word);
    }
    printf("%s]\n", text);
}
