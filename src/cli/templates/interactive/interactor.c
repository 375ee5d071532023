// Runs as `interactor INPUT ANSWER FEEDBACK/`, and talks over standard input and output.
// Exit code 42 accepts, 43 rejects, and any other is this program's own failure.
#include <stdio.h>
#include <stdlib.h>

enum { ACCEPT = 42, REJECT = 43, FAILURE = 1 };
enum { GUESSES = 10 };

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
    long long secret, guess;
    FILE *input = argc > 3 ? fopen(argv[1], "r") : NULL;
    if (!input || fscanf(input, "%lld", &secret) != 1) return FAILURE;
    feedback = argv[3];
    FILE *staff = message("judgemessage.txt");

    for (int turn = 1; turn <= GUESSES; turn++) {
        if (scanf("%lld", &guess) != 1) {
            fprintf(staff, "guess %d is missing or not an integer", turn);
            return reject("expected a guess");
        }
        puts(guess < secret ? "higher" : guess > secret ? "lower" : "correct");
        fflush(stdout);
        if (guess == secret) return ACCEPT;
    }
    fprintf(staff, "%d guesses did not find %lld", GUESSES, secret);
    return reject("too many guesses");
}
