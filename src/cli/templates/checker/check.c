// Runs as `check INPUT ANSWER FEEDBACK/`, with the output to check on standard input.
// Exit code 42 accepts, 43 rejects, and any other is this program's own failure.
#include <stdio.h>
#include <stdlib.h>

enum { ACCEPT = 42, REJECT = 43, FAILURE = 1 };

static const char *feedback;

static FILE *message(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", feedback, name);
    FILE *file = fopen(path, "w");
    if (!file) exit(FAILURE);
    return file;
}

// Students read teammessage.txt, so it must not give a hidden case away.
static int reject(const char *for_student) {
    fputs(for_student, message("teammessage.txt"));
    return REJECT;
}

int main(int argc, char **argv) {
    long long n, a, b;
    char extra;
    FILE *input = argc > 3 ? fopen(argv[1], "r") : NULL;
    if (!input || fscanf(input, "%lld", &n) != 1) return FAILURE;
    feedback = argv[3];
    FILE *staff = message("judgemessage.txt");

    if (scanf("%lld %lld", &a, &b) != 2 || scanf(" %c", &extra) == 1) {
        fputs("the output is not two integers", staff);
        return reject("print two integers and nothing else");
    }
    if (a < 1 || b < 1) {
        fprintf(staff, "%lld and %lld are not both positive", a, b);
        return reject("both parts must be positive");
    }
    // Subtracting cannot overflow here, as adding two huge parts could.
    if (a != n - b) {
        fprintf(staff, "%lld + %lld is not %lld", a, b, n);
        return reject("the parts do not add up to n");
    }
    return ACCEPT;
}
