#include <stdio.h>
int a[1000][1000];
void fill(int n) {
    int top = 0, bottom = n - 1, left = 0, right = n - 1, k = 1;
    while (k <= n * n) {
        for (int i = top; i <= bottom; i++) a[i][left] = k++;
        left++;
        for (int i = left; i <= right; i++) a[bottom][i] = k++;
        bottom--;
        for (int i = bottom; i >= top; i--) a[i][right] = k++;
        right--;
        for (int i = right; i >= left; i--) a[top][i] = k++;
        top++;
    }
}
int main(void) {
    int n;
    scanf("%d", &n);
    fill(n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) printf("%c%d", i + j ? ',' : '[', a[i][j]);
    puts("]");
    return 0;
}
