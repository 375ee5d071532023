/* Answers guesses until one is right, and writes their number as the result. */
#include <stdio.h>

int main(int argc, char **argv) {
    int secret, guess;
    fscanf(fopen(argv[1], "r"), "%d", &secret);
    for (int count = 1; scanf("%d", &guess) == 1; count++) {
        puts(guess == secret ? "yes" : "no");
        fflush(stdout);
        if (guess == secret) return fprintf(fopen(argv[2], "w"), "%d\n", count) < 0;
    }
    fputs("the secret was not found", stderr);
    return 1;
}
