/* Gives the score in its argument if the group's one case is accepted. */
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    char verdict[9];
    scanf("%8s", verdict);
    printf("%s %s\n", verdict, strcmp(verdict, "AC") == 0 ? argv[1] : "0");
}
