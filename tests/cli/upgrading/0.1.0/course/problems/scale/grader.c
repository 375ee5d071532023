#include <stdio.h>
#include "scale.h"

int main(void) {
    int number, factor;
    fscanf(fopen("scale.in", "r"), "%d", &number);
    fscanf(fopen("factor.txt", "r"), "%d", &factor);
    fprintf(fopen("scale.out", "w"), "%d\n", scale(number, factor) + OFFSET);
}
