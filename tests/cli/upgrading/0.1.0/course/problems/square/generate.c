/* Prints the sum of its arguments, of which the last is the seed. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int sum = 0;
    for (int index = 1; index < argc; index++) sum += atoi(argv[index]);
    printf("%d\n", sum);
}
