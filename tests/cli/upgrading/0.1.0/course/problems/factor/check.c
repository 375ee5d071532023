/* Accepts any factor above 1, and gives the number itself half marks. It fails on a negative one. */
#include <stdio.h>
#include "codes.h"

int main(int argc, char **argv) {
    int number, factor = 0;
    fscanf(fopen(argv[1], "r"), "%d", &number);
    scanf("%d", &factor);
    if (factor < 0) return 1;
    if (factor < 2 || number % factor != 0) {
        fprintf(fopen("feedback/judgemessage.txt", "w"), "%d is no factor of %d", factor, number);
        fputs("That is no factor.", fopen("feedback/teammessage.txt", "w"));
        return REJECTED;
    }
    if (factor == number) fputs("50", fopen("feedback/score.txt", "w"));
    return ACCEPTED;
}
