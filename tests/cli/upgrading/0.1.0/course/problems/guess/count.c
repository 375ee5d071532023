/* Accepts up to five guesses. */
#include <stdio.h>

int main(int argc, char **argv) {
    int count;
    fscanf(fopen(argv[2], "r"), "%d", &count);
    return count > 5;
}
