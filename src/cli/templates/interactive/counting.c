// Counting up runs out of guesses.
#include <stdio.h>

int main(void) {
    char reply[16];
    for (int guess = 1;; guess++) {
        printf("%d\n", guess);
        fflush(stdout);
        if (scanf("%15s", reply) != 1 || reply[0] == 'c') return 0;
    }
}
