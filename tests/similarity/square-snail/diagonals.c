#include <stdio.h>
#include <string.h>
char text[8000000];
int value[1000][1000];
void step(int *i, int *j, int last) {
    int below = *i + *j >= last;
    if (!below && *j <= *i + 1) *i += 1;
    else if (below && *i > *j) *j += 1;
    else if (*i + *j > last) *i -= 1;
    else *j -= 1;
}
int main(int argc, char **argv) {
    int i = 0, j = 0, n, used = 0;
    fscanf(stdin, "%d", &n);
    for (int left = n * n; left > 0; left -= 1, step(&i, &j, n - 1))
        value[i][j] = n * n - left + 1;
    for (i = 0; i < n * n; i += 1) used += sprintf(text + used, ",%d", value[i / n][i % n]);
    text[0] = '[';
    strcpy(&text[used], "]\n");
    fputs(text, stdout);
}
