/* Obeys a line of orders, separated by semicolons. As a submission it takes the first line of
   standard input. As a checker or interactor it takes the second line of the case's input, and
   accepts once its orders run out. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define IS(word) (!strcmp(verb, word))

static int accepts, rejects = 1;

static void reject(const char *why, const char *what) {
    fprintf(stderr, "wrong answer %s %s\n", why, what);
    exit(rejects);
}

static char *line(FILE *from) {
    char *text = calloc(1, 4096);
    if (from && fgets(text, 4096, from)) text[strcspn(text, "\n")] = 0;
    return text;
}

static void copy(FILE *from, FILE *to) {
    for (int c; (c = getc(from)) != EOF;) putc(c, to);
    fflush(to);
}

int main(int argc, char **argv) {
    FILE *input = argc > 3 && !strcmp(argv[1], "input") ? fopen(argv[1], "r") : 0, *heard = stdin;
    char *brief = line(input), *orders = line(input ? input : stdin), *order, *answer = "";
    if (input && !strcmp(argv[3], "feedback/")) accepts = 42, rejects = 43, answer = argv[2];
    else if (input) answer = argv[3], heard = access(argv[2], F_OK) ? stdin : fopen(argv[2], "r");

    while ((order = strsep(&orders, ";"))) {
        order += strspn(order, " ");
        char *verb = strsep(&order, " "), *text = order ? order : "", *got;
        if IS("say") puts(text), fflush(stdout);
        else if IS("mutter") puts(text);
        else if IS("log") fprintf(stderr, "%s\n", text);
        else if IS("brief") puts(brief), fflush(stdout);
        else if IS("listen") line(heard);
        else if IS("hear") { if (strcmp(got = line(heard), text)) reject("heard", got); }
        else if IS("compare") { if (strcmp(got = line(heard), line(fopen(answer, "r")))) reject("heard", got); }
        else if IS("ask") for (int n = atoi(text); n--; free(got)) {
            printf("%d\n", n), fflush(stdout);
            if (atoi(got = line(heard)) != n) reject("heard", got);
        }
        else if IS("echo") for (int n = atoi(text); n--; free(got)) puts(got = line(heard)), fflush(stdout);
        else if IS("babble") for (;;) puts("more"), fflush(stdout);
        else if IS("exit") return atoi(text);
        else if IS("abort") abort();
        else if IS("sleep") sleep(60);
        else if IS("burn") while (clock() < atol(text) * (CLOCKS_PER_SEC / 1000));
        else if IS("hog") for (volatile char *at = malloc(atol(text) << 20), *end = at + (atol(text) << 20); at < end; at += 4096) *at = 1;
        else if IS("args") { for (int n = 1; n < argc; n++) printf("[%s]", argv[n]); }
        else if IS("need") { if (!fopen(text, "r")) reject("cannot open", text); }
        else if IS("show") { if (access(text, R_OK)) return 1; copy(fopen(text, "r"), stdout); }
        else if IS("write") { FILE *to = fopen(strsep(&text, " "), "w"); fprintf(to, "%s\n", text), fclose(to); }
        else if IS("fill") { FILE *to = fopen(text, "w"); fprintf(to, "%*s", 2 << 20, "5"), fclose(to); }
        else if IS("link") { got = strsep(&text, " "); if (symlink(got, text)) abort(); }
        else if IS("next") copy(input, fopen("feedback/nextpass.in", "w"));
        else if (*verb) abort();
    }
    return accepts;
}
