// C has no driver, so this program reads and writes the JSON itself.
#include <stdio.h>

int main(void) {
    long long number, sum = 0;
    char bracket_or_comma;
    while (scanf(" %c %lld", &bracket_or_comma, &number) == 2) sum += number;
    printf("%lld\n", sum);
    return 0;
}
