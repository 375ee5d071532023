#include <stdio.h>
int main(int argc, char **argv) { return getchar() == getc(fopen(argv[2], "r")) ? 42 : 43; }
