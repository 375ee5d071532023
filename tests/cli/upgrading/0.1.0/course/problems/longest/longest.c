#include <stdio.h>
#include <string.h>

int main(void) {
    char word[99], longest[99] = "";
    scanf("%*d");
    while (scanf("%98s", word) == 1)
        if (strlen(word) > strlen(longest)) strcpy(longest, word);
    puts(longest);
}
