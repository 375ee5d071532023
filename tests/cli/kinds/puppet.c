/* A program that a test scripts through a case's input, as a submission, checker or interactor.

   A script is one line of commands, separated by semicolons. A submission reads its script from
   the first line of standard input. A checker or an interactor reads its own from the second line
   of the case's input, and accepts if it reaches the end. `run_command` lists the commands. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int accept_code = 0;
static int reject_code = 1;
/* What the other side prints: the submission's output, or an interactor's replies. */
static FILE *peer;

/* These three are set only in a checker or an interactor. */
static FILE *case_input;
static char *submission_script = "";
static char *answer_path = "";

/* Returns the next line without its line feed, or an empty string if there is none. */
static char *read_line(FILE *file) {
    char *line = calloc(1, 4096);
    if (file && fgets(line, 4096, file)) line[strcspn(line, "\n")] = 0;
    return line;
}

static void send(const char *line) {
    puts(line);
    fflush(stdout);
}

static void reject(const char *reason, const char *subject) {
    fprintf(stderr, "wrong answer %s %s\n", reason, subject);
    exit(reject_code);
}

static void expect(const char *expected) {
    char *line = read_line(peer);
    if (strcmp(line, expected) != 0) reject("heard", line);
    free(line);
}

static void copy(FILE *from, FILE *to) {
    for (int byte; (byte = getc(from)) != EOF;) putc(byte, to);
    fflush(to);
}

/* Sends the numbers below `count`, largest first, and expects each to come back. */
static void count_down(int count) {
    while (count--) {
        char number[16];
        sprintf(number, "%d", count);
        send(number);
        expect(number);
    }
}

static void echo_lines(int count) {
    while (count--) {
        char *line = read_line(peer);
        send(line);
        free(line);
    }
}

static void touch_memory(long bytes) {
    volatile char *memory = malloc(bytes);
    for (long offset = 0; offset < bytes; offset += 4096) memory[offset] = 1;
}

static void print_file(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file) exit(1);
    copy(file, stdout);
}

/* Writes `text` to a file, with spaces in front if it is shorter than `width`. */
static void write_file(const char *path, int width, const char *text, const char *ending) {
    FILE *file = fopen(path, "w");
    fprintf(file, "%*s%s", width, text, ending);
    fclose(file);
}

#define IS(name) (strcmp(verb, name) == 0)

/* Runs one command. `text` is what follows its first word, and `argv` is the program's own. */
static void run_command(const char *verb, char *text, char **argv) {
    if IS("say") {
        send(text);
    } else if IS("mutter") { /* Prints a line, but does not flush it. */
        puts(text);
    } else if IS("babble") { /* Prints without end. */
        for (;;) send("more");
    } else if IS("log") {
        fprintf(stderr, "%s\n", text);
    } else if IS("brief") { /* An interactor sends the submission its script. */
        send(submission_script);
    } else if IS("listen") { /* Waits for any line. */
        read_line(peer);
    } else if IS("drain") { /* Reads to the end of the input. */
        while (getc(peer) != EOF) {}
    } else if IS("close") {
        fclose(stdout);
    } else if IS("hear") { /* Rejects unless the next line is `text`. */
        expect(text);
    } else if IS("compare") { /* Rejects unless the next line is the answer's first. */
        expect(read_line(fopen(answer_path, "r")));
    } else if IS("ask") {
        count_down(atoi(text));
    } else if IS("echo") {
        echo_lines(atoi(text));
    } else if IS("exit") {
        exit(atoi(text));
    } else if IS("abort") {
        abort();
    } else if IS("sleep") {
        sleep(60);
    } else if IS("burn") { /* Runs until it has used this many milliseconds of CPU time. */
        while (clock() < atol(text) * (CLOCKS_PER_SEC / 1000)) {}
    } else if IS("hog") { /* Uses this many MiB. */
        touch_memory(atol(text) << 20);
    } else if IS("args") {
        for (int index = 1; argv[index]; index++) printf("[%s]", argv[index]);
    } else if IS("need") { /* Rejects unless it can open this file. */
        if (!fopen(text, "r")) reject("cannot open", text);
    } else if IS("show") {
        print_file(text);
    } else if IS("write") { /* `write PATH LINE` */
        char *path = strsep(&text, " ");
        write_file(path, 0, text, "\n");
    } else if IS("fill") { /* Writes 2 MiB to this file. */
        write_file(text, 2 << 20, "5", "");
    } else if IS("link") { /* `link TARGET PATH` */
        char *target = strsep(&text, " ");
        if (symlink(target, text) != 0) abort();
    } else if IS("next") { /* Asks for another pass, on the rest of the case's input. */
        copy(case_input, fopen("feedback/nextpass.in", "w"));
    } else if (*verb) {
        abort();
    }
}

/* ICPC passes `input answer feedback/`, and testlib passes `input output answer`. */
static void become_checker(char **argv) {
    case_input = fopen(argv[1], "r");
    submission_script = read_line(case_input);
    if (strcmp(argv[3], "feedback/") == 0) {
        accept_code = 42;
        reject_code = 43;
        answer_path = argv[2];
    } else {
        answer_path = argv[3];
        /* For an interactor, `output` is a file that it may yet write. */
        if (access(argv[2], F_OK) == 0) peer = fopen(argv[2], "r");
    }
}

int main(int argc, char **argv) {
    peer = stdin;
    if (argc > 3 && strcmp(argv[1], "input") == 0) become_checker(argv);

    char *script = read_line(case_input ? case_input : stdin);
    for (char *command; (command = strsep(&script, ";"));) {
        command += strspn(command, " ");
        char *verb = strsep(&command, " ");
        run_command(verb, command ? command : "", argv);
    }
    return accept_code;
}
